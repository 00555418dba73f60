package balanced

import (
	"math"

	"github.com/coarsesbm/lab/coarsesbm/internal/eigen"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/vector"
)

// embedding places each node so that, but for noise, its point is its shares θ,
// centred, scaled and rotated. That holds because E W = r²(q + (p−q)·ΘΘᵀ).
type embedding struct {
	points    *vector.Block
	standsOut bool // the leading eigenvalue is more than noise would give
}

// centred is the operator S·P·W·P·S. P subtracts the mean over the nodes, and
// S = (1 + degree/mean degree)^(−½) keeps hubs from taking the eigenvectors over.
// The diagonal and the missing pairs of W count as the mean weight.
type centred struct {
	g              *graph
	scale, present []float32 // both 0 at a node with no weight
	input, imputed *vector.Block
}

func embed(g *graph, dimensions int) (embedding, error) {
	a := &centred{g: g, scale: make([]float32, g.Size), present: make([]float32, g.Size)}
	for _, i := range g.nodes {
		a.scale[i], a.present[i] = float32(1/math.Sqrt(1+g.Degree[i]/g.meanDegree())), 1
	}
	found, err := eigen.Solve(a.apply, g.Size, dimensions, eigen.Options{
		End: eigen.Dominant, Tolerance: 0.01, Bulk: g.noiseEdge(), Seed: g.seed, Keys: g.keys,
	})
	if err != nil {
		return embedding{}, err
	}
	sign := math.Copysign(1, found.Values[0]) // that of p − q
	for c, value := range found.Values {
		column, length := found.Vectors.Col(c), float32(math.Sqrt(max(sign*value, 0)))
		for i, scale := range a.scale {
			if scale > 0 {
				column[i] *= length / scale
			}
		}
	}
	return embedding{found.Vectors, sign*found.Values[0] > g.noiseEdge()*g.lumpiness()}, nil
}

func (a *centred) apply(dst, x *vector.Block) {
	if a.input == nil {
		a.input = vector.NewBlock(x.Rows, x.Cols)
	}
	count, columnsPerTask := float64(len(a.g.nodes)), 1+(1<<16)/x.Rows
	parallel.Blocks(x.Cols, columnsPerTask, func(lo, hi int) {
		for c := lo; c < hi; c++ {
			from, to := x.Col(c), a.input.Col(c)
			mean := float32(dot(from, a.scale) / count)
			for i, v := range from {
				to[i] = v*a.scale[i] - mean*a.present[i]
			}
		}
	})
	a.g.Mul(dst, a.input)
	vector.AddScaled(dst.Data, float32(a.g.mean), a.input.Data)
	if a.g.missing != nil {
		if a.imputed == nil {
			a.imputed = vector.NewBlock(x.Rows, x.Cols)
		}
		a.g.missing.Mul(a.imputed, a.input)
		vector.AddScaled(dst.Data, float32(a.g.mean), a.imputed.Data)
	}
	parallel.Blocks(x.Cols, columnsPerTask, func(lo, hi int) {
		for c := lo; c < hi; c++ {
			column := dst.Col(c)
			mean := float32(dot(column, a.present) / count)
			for i, v := range column {
				column[i] = (v - mean) * a.scale[i]
			}
		}
	})
}

func dot(a, b []float32) (sum float64) {
	for i, v := range a {
		sum += float64(v * b[i])
	}
	return sum
}

func (g *graph) meanDegree() float64 { return g.mean * g.pairs / float64(len(g.nodes)) }

// noiseEdge is where the eigenvalues of the centred operator would end if the
// weights were all noise: Wigner's 2σ√m, halved by S, and a margin for the
// edge's fluctuation, which is of order m^(−⅔).
func (g *graph) noiseEdge() float64 {
	m := float64(len(g.nodes))
	return math.Sqrt(g.rowVariance()) * (1.02 + 1.5*math.Pow(m, -2.0/3))
}

// lumpiness is how far past that edge noise can reach when a few weights make up
// most of a row's variance, as in a sparse or a heavy-tailed graph.
func (g *graph) lumpiness() float64 {
	jump := max(g.mean, g.Largest-g.mean)
	return 1 + jump*jump/g.rowVariance()
}

// rowVariance is σ²m, for the variance σ² of all the weights.
func (g *graph) rowVariance() float64 {
	return max(g.Squares-g.pairs*g.mean*g.mean, roundingVariance*g.Squares) / float64(len(g.nodes))
}
