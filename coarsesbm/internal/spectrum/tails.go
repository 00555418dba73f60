package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// root is the root to take of the weights so that a few of them do not decide
// everything. It is 1 unless they are heavy-tailed.
func (n *Matrix) root() float64 {
	const tame, mostRoot = 1.5, 4 // tame is a tail ratio
	ratio := n.tailRatio()
	if ratio < 1.35+10/float64(n.size) { // Poisson noise gives up to about this
		return 1
	}
	if n.size < 6*MaxChosen { // a few strong links may simply be a small community
		k, evidence, err := n.Choose()
		firstInNoise := slices.IndexFunc(evidence, func(e Evidence) bool { return !e.Supported() })
		if err == nil && k > 1 && firstInNoise == k && gap(evidence, k) > 2 {
			return 1
		}
	}
	return min(max(math.Ceil(math.Log(ratio)/math.Log(tame)), 2), mostRoot)
}

// transform lets change rewrite the weights, a block at a time.
func (n *Matrix) transform(change func(weights []float64)) {
	parallel.Blocks(n.links.NNZ(), 1<<14, func(lo, hi int) { change(n.links.Value[lo:hi]) })
}

// tailRatio is the median, over some nodes, of the strongest link over the fifth
// strongest. A link is measured against what the strengths of its ends explain,
// with a few of the weakest links added to both so that small counts do not dominate.
func (n *Matrix) tailRatio() float64 {
	const sample, fewestLinks, rank = 64, 10, 5
	strength, total := n.strength, floats.Sum(n.strength)
	var ratios []float64
	for i := 0; i < n.size; i += (n.size + sample - 1) / sample {
		columns, values := n.links.Row(i)
		if len(values) < fewestLinks {
			continue
		}
		weakest := math.Inf(1)
		for _, v := range values {
			weakest = min(weakest, math.Abs(v))
		}
		var top [rank]float64 // ascending
		for at, v := range values {
			if v = (math.Abs(v) + 3*weakest) / (strength[i]/total*strength[columns[at]] + 3*weakest); v > top[0] {
				top[0] = v
				slices.Sort(top[:])
			}
		}
		ratios = append(ratios, top[rank-1]/top[0])
	}
	if len(ratios) == 0 {
		return 1
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}
