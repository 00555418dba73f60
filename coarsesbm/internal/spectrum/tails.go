package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

var roots = [...]func(float64) float64{2: math.Sqrt, 3: math.Cbrt, 4: func(v float64) float64 { return math.Sqrt(math.Sqrt(v)) }}

// rootDegree is the root to take of the weights so that a few of them do not decide
// everything. It is 1 unless they are heavy-tailed.
func (n *Matrix) rootDegree() int {
	const tame = 1.5 // a tail ratio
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
	return int(min(max(math.Ceil(math.Log(ratio)/math.Log(tame)), 2), float64(len(roots)-1)))
}

// tailRatio is the median, over some nodes, of the strongest link over the fifth
// strongest. A link is measured against what the strengths of its ends explain,
// with a few of the weakest links added to both so that small counts do not dominate.
func (n *Matrix) tailRatio() float64 {
	const sample, fewestLinks, rank = 64, 10, 5
	strength, total := n.strength, floats.Sum(n.strength)
	var ratios []float64
	row := n.links.Reader()
	for i := 0; i < n.size; i += (n.size + sample - 1) / sample {
		columns, values := row(i)
		links, weakest := 0, uint32(math.MaxUint32) // the bits of a magnitude, less 1, so that 0 comes last
		for _, v := range values {
			bits := math.Float32bits(v) & math.MaxInt32
			links, weakest = links+int(min(bits, 1)), min(weakest, bits-1)
		}
		if links < fewestLinks {
			continue
		}
		padding, share := 3*float64(math.Float32frombits(weakest+1)), strength[i]/total
		var top [rank]float64 // ascending
		for at, v := range values {
			if seen, explained := math.Abs(float64(v))+padding, share*strength[columns[at]]+padding; seen > top[0]*explained && v != 0 {
				top[0] = seen / explained
				for r := 1; r < rank && top[r-1] > top[r]; r++ {
					top[r-1], top[r] = top[r], top[r-1]
				}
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
