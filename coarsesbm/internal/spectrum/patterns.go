package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coarsesbm/lab/coarsesbm/internal/eigen"
	"github.com/coarsesbm/lab/coarsesbm/internal/vector"
)

// patterns are leading eigenpairs of N, the largest in magnitude first.
type patterns struct {
	values  []float64
	vectors *vector.Block // U
	image   *vector.Block // N·U
	energy  []float64     // Σ_j N_ij²
	filled  int           // how many patterns had filled the hidden entries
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
		change, residual := n.impute(p, k), p.residual(k)
		if round < maxQuietenings && n.quieten(residual) {
			continue
		}
		// The error of the hidden entries must be small beside the noise, however faint that is.
		if noise := n.noiseLevel(residual, k) / math.Abs(p.values[k-1]); !(change > min(0.01, noise/4)) {
			break
		}
	}
	return p, nil
}

// solve finds count patterns, starting from earlier ones if there are any.
func (n *Matrix) solve(count int, earlier *patterns, opts eigen.Options) (*patterns, error) {
	opts.Seed = n.seed
	if earlier != nil {
		opts.Start = earlier.vectors
	}
	apply := n.operator()
	found, err := eigen.Solve(apply, n.size, count, opts)
	if err != nil {
		return nil, err
	}
	image := vector.NewBlock(n.size, count)
	apply(image, found.Vectors)
	p := &patterns{filled: n.filled, values: found.Values, vectors: found.Vectors, image: image, energy: make([]float64, n.size)}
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
	predicted, leverage := make([]float64, n.hidden.NNZ()), make([]float64, n.size)
	for a, value := range p.values[:k] {
		u := p.vectors.Col(a)
		for i, own := range u {
			leverage[i] += float64(own * own)
			for at := n.hidden.Start[i]; at < n.hidden.Start[i+1]; at++ {
				predicted[at] += value * float64(own*u[n.hidden.Index[at]])
			}
		}
	}
	var change float64
	for i := range n.size {
		moved := 0.0
		for at := n.hidden.Start[i]; at < n.hidden.Start[i+1]; at++ {
			j := n.hidden.Index[at]
			unit, limit := n.scale[i]*n.scale[j], min(n.ceiling[i], n.ceiling[j])
			next := min(max(predicted[at]/unit, -limit), limit)
			moved += math.Abs(next-n.hidden.Value[at]) * unit
			n.hidden.Value[at] = next
		}
		change += moved * moved * leverage[i]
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
	image := p.image.Col(a)
	for i, u := range p.vectors.Col(a) {
		fitted := p.values[a] * float64(u)
		energy[i] = max(energy[i]+fitted*(fitted-2*float64(image[i])), precision*p.energy[i])
	}
}

// precision is the share of a row's energy that rounding may leave behind.
const precision = 1e-6
