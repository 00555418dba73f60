package infer_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// mixedGraph draws coarse graphs with gonum's samplers alone: log-normal sizes,
// Dirichlet-multinomial profiles, and weights of mean φ_iᵀΩφ_j.
type mixedGraph struct {
	m, k       int
	r, sizeSD  float64
	dirichlet  float64 // 0 makes every c-node pure
	p, q       float64
	density    []float64                                  // multiplies p in each community; nil means 1
	popularity []float64                                  // multiplies the Dirichlet parameters; nil means 1
	weight     func(mean float64, rng *rand.Rand) float64 // nil means Poisson
}

var mostlyPure = mixedGraph{m: 200, k: 4, r: 30, sizeSD: 0.5, dirichlet: 0.3, p: 0.05, q: 0.005}

func (g mixedGraph) with(change func(*mixedGraph)) mixedGraph {
	change(&g)
	return g
}

func (g mixedGraph) draw(seed uint64) (w, shares *mat.Dense, sizes []float64) {
	rng := rand.New(rand.NewPCG(seed, 7))
	alpha, omega := slices.Repeat([]float64{g.dirichlet}, g.k), mat.NewDense(g.k, g.k, slices.Repeat([]float64{g.q}, g.k*g.k))
	for c := range g.k {
		omega.Set(c, c, g.p)
		if g.density != nil {
			omega.Set(c, c, g.p*g.density[c])
		}
		if g.popularity != nil {
			alpha[c] *= g.popularity[c]
		}
	}
	phi, shares, sizes := mat.NewDense(g.m, g.k, nil), mat.NewDense(g.m, g.k, nil), make([]float64, g.m)
	for i := range g.m {
		sizes[i] = max(math.Round(g.r*math.Exp(g.sizeSD*rng.NormFloat64())), 1)
		dirichlet := make([]float64, g.k)
		for c, a := range alpha {
			if a > 0 {
				dirichlet[c] = distuv.Gamma{Alpha: a, Beta: 1, Src: rng}.Rand()
			}
		}
		dirichlet[i%g.k] += 1e-300
		community := distuv.NewCategorical(dirichlet, rng)
		for range int(sizes[i]) {
			phi.RawRowView(i)[int(community.Rand())]++
		}
		for c := range g.k {
			shares.Set(i, c, phi.At(i, c)/sizes[i])
		}
	}
	w = new(mat.Dense)
	w.Product(phi, omega, phi.T())
	for i := range g.m {
		w.Set(i, i, 0)
		for j := range i {
			weight := 0.0
			if mean := w.At(i, j); g.weight != nil {
				weight = g.weight(mean, rng)
			} else if mean > 0 {
				weight = distuv.Poisson{Lambda: mean, Src: rng}.Rand()
			}
			w.Set(i, j, weight)
			w.Set(j, i, weight)
		}
	}
	return w, shares, sizes
}
