package coarsesbm_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
)

var paperSSBM = coarsesbm.Scaled(30_000, 5, 500, 50, coarsesbm.LogScaling(30_000))

func BenchmarkFineGraph(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		valueOf(paperSSBM.Sample(1))(b)
	}
}

func BenchmarkCoarsen(b *testing.B) {
	fine := valueOf(paperSSBM.Sample(1))(b)
	phi := valueOf(coarsesbm.Model{M: 400, R: 50, K: 5, Nu: 2}.SampleTruth(1))(b).Phi
	groups := valueOf(coarsesbm.Realise(phi, fine.Community, 1))(b)
	for b.Loop() {
		valueOf(coarsesbm.Coarsen(fine, groups))(b)
	}
}

func BenchmarkSample(b *testing.B) {
	p, q := paperSSBM.P, paperSSBM.Q
	for name, model := range map[string]coarsesbm.Model{
		"m=400":       {M: 400, R: 50, K: 5, Nu: 2, P: p, Q: q},
		"m=50":        {M: 50, R: 50, K: 5, Nu: 2, P: p, Q: q},
		"r=2":         {M: 400, R: 2, K: 5, Nu: 2, P: p, Q: q},
		"m=3000":      {M: 3000, R: 50, K: 5, Nu: 2, P: p, Q: q},
		"K=20":        {M: 3000, R: 60, K: 20, Nu: 3, P: p, Q: q},
		"r=1,000,000": {M: 1000, R: 1e6, K: 5, Nu: 2, P: p, Q: q},
		"m=1,000,000": {M: 1e6, R: 2, K: 10, Nu: 2, P: 7e-5, Q: 3.5e-6},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				valueOf(model.Sample(1))(b)
			}
		})
	}
}

func BenchmarkUnequalSizes(b *testing.B) {
	phi := mat.NewDense(1000, 5, nil)
	phi.Apply(func(i, c int, _ float64) float64 { return float64(i * (c + 3) % (17 + c)) }, phi)
	for b.Loop() {
		valueOf(coarsesbm.SampleWeights(phi, 0.05, 0.005, 1))(b)
	}
}
