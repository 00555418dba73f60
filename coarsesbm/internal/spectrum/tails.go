package spectrum

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/weights"
)

// temper takes a root of heavy-tailed weights unless they are wanted raw, and
// brings weights that are not small counts within the range of single precision.
func (n *Matrix) temper(g *weights.Graph, raw bool) {
	// Poisson noise gives a tail ratio of up to about 1.4, and small communities add to it.
	const tame = 1.5
	if ratio := n.tailRatio(); !raw && ratio > tame+20/float64(n.size)-0.1 {
		root := max(math.Ceil(math.Log(ratio)/math.Log(tame)), 2)
		n.power = 1 / root
		n.Notes = append(n.Notes, fmt.Sprintf("The weights are heavy-tailed, so that a few links would decide everything: recovery uses weight^(1/%g).", root))
	}
	largest := g.Largest
	if g.Counts && n.power == 1 && largest < 1<<24 {
		return
	}
	links := *n.links
	links.Value = make([]float64, links.NNZ())
	parallel.Blocks(links.NNZ(), 1<<16, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			v := n.links.Value[at] / largest
			if n.power != 1 {
				v = math.Copysign(math.Pow(math.Abs(v), n.power), v)
			}
			links.Value[at] = v
		}
	})
	n.links, n.unit = &links, math.Pow(largest, n.power)
}

// tailRatio is the median, over some nodes, of the strongest link over the fifth
// strongest. A link is measured against what the strengths of its ends explain,
// with a few of the weakest links added to both so that small counts do not dominate.
func (n *Matrix) tailRatio() float64 {
	const sample, fewestLinks, rank = 64, 10, 5
	strength := make([]float64, n.size)
	for i := range strength {
		_, values := n.links.Row(i)
		strength[i] = floats.Norm(values, 1)
	}
	total := floats.Sum(strength)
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
