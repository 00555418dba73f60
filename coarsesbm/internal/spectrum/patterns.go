package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/eigen"
	"github.com/coarsesbm/lab/coarsesbm/internal/vector"
)

// patterns are leading eigenpairs of N, the largest in magnitude first.
type patterns struct {
	values  []float64
	block   *vector.Block
	vectors *mat.Dense // U
	image   *mat.Dense // N·U
	energy  []float64  // Σ_j N_ij²
	filled  int        // how many patterns had filled the hidden entries
}

// maxQuietenings limits the rounds in which [Matrix.quieten] may change N.
const maxQuietenings = 4

// fit finds k patterns and the hidden entries that agree with them.
func (n *Matrix) fit(k int, end eigen.End) (p *patterns, err error) {
	const maxRounds = 30
	for round := range maxRounds {
		if p, err = n.solve(k, p, eigen.Options{End: end, Tolerance: 0.01, MaxProducts: 30}); err != nil {
			return nil, err
		}
		change := n.impute(p, k)
		if round < maxQuietenings && n.quieten(p.residual(k)) {
			continue
		}
		if change < 0.01 {
			break
		}
	}
	return p, nil
}

// solve finds count patterns, starting from earlier ones if there are any.
func (n *Matrix) solve(count int, earlier *patterns, opts eigen.Options) (*patterns, error) {
	opts.Seed = n.seed
	if earlier != nil {
		opts.Start = earlier.block
	}
	apply := n.operator()
	found, err := eigen.Solve(apply, n.size, count, opts)
	if err != nil {
		return nil, err
	}
	image := vector.NewBlock(n.size, count)
	apply(image, found.Vectors)
	p := &patterns{filled: n.filled, values: found.Values, block: found.Vectors, vectors: found.Vectors.Dense(), image: image.Dense(), energy: make([]float64, n.size)}
	copy(p.energy, n.observed)
	n.hidden.DoNonZero(func(i, j int, v float64) {
		v *= n.scale[i] * n.scale[j]
		p.energy[i] += v * v
	})
	return p, nil
}

// impute sets the hidden entries to what the first k patterns predict. It
// returns how much that changes N along those patterns, against the k-th of them.
func (n *Matrix) impute(p *patterns, k int) float64 {
	n.filled = k
	change, scaled := 0.0, make([]float64, k)
	for i := range n.size {
		own := p.vectors.RawRowView(i)[:k]
		floats.MulTo(scaled, own, p.values[:k])
		columns, values := n.hidden.Row(i)
		moved := 0.0
		for at, j := range columns {
			unit := n.scale[i] * n.scale[j]
			limit := min(n.ceiling[i], n.ceiling[j])
			next := min(max(floats.Dot(scaled, p.vectors.RawRowView(int(j))[:k])/unit, -limit), limit)
			moved += math.Abs(next-values[at]) * unit
			values[at] = next
		}
		change += moved * moved * floats.Dot(own, own)
	}
	return math.Sqrt(change/float64(k)) / (math.Abs(p.values[k-1]) + 1e-300)
}

// residual is each row's energy once the first k patterns are taken out.
func (p *patterns) residual(k int) []float64 {
	energy := slices.Clone(p.energy)
	for a := range k {
		p.remove(a, energy)
	}
	return energy
}

// quieten scales down the rows that are far noisier than the rest, as hubs are
// when a weight's variance grows faster than its mean. It reports whether there were any.
func (n *Matrix) quieten(residual []float64) bool {
	sum := floats.Sum(residual)
	if unevenness := floats.Dot(residual, residual) * float64(n.size) / (sum * sum); unevenness < 1.25+6/float64(n.size) {
		return false
	}
	typical, scale := sum/float64(n.size), slices.Clone(n.scale)
	for i, r := range residual {
		scale[i] *= math.Sqrt(2 * typical / (r + typical))
	}
	n.rescale(scale)
	return true
}

// remove takes pattern a out of the rows' energies: ‖N_i − λ·U_ia·U_aᵀ‖².
func (p *patterns) remove(a int, energy []float64) {
	for i := range energy {
		fitted := p.values[a] * p.vectors.At(i, a)
		energy[i] = max(energy[i]+fitted*(fitted-2*p.image.At(i, a)), precision*p.energy[i])
	}
}

// precision is the share of a row's energy that rounding may leave behind.
const precision = 1e-6
