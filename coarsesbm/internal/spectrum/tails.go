package spectrum

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// temper divides the weights by the largest, so that their unit has no effect,
// and takes a root of them if they are heavy-tailed and not wanted raw.
func (n *Matrix) temper(largest float64, raw bool) {
	values := n.links.Value
	parallel.Blocks(len(values), 1<<14, func(lo, hi int) {
		for at := lo; at < hi; at++ {
			values[at] /= largest
		}
	})
	// Poisson noise gives a tail ratio of up to about 1.4, and small communities add to it.
	const tame = 1.5
	if ratio := n.tailRatio(); !raw && ratio > tame+20/float64(n.size)-0.1 {
		root := min(max(math.Ceil(math.Log(ratio)/math.Log(tame)), 2), 4)
		n.power = 1 / root
		n.Notes = append(n.Notes, fmt.Sprintf("The weights are heavy-tailed, so that a few links would decide everything: recovery uses weight^(1/%g).", root))
	}
	if n.power != 1 {
		parallel.Blocks(len(values), 1<<14, func(lo, hi int) {
			for at := lo; at < hi; at++ {
				values[at] = math.Copysign(math.Pow(math.Abs(values[at]), n.power), values[at])
			}
		})
	}
	n.unit = math.Pow(largest, n.power)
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
