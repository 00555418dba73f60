package infer_test

import (
	"fmt"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/infer"
)

func BenchmarkMixture(b *testing.B) {
	for _, size := range []struct{ m, k int }{{300, 5}, {3000, 5}, {1000, 20}} {
		w, _, _ := mostlyPure.with(func(g *mixedGraph) { g.m, g.k = size.m, size.k }).draw(1)
		for _, k := range []int{size.k, 0} {
			b.Run(fmt.Sprintf("m=%d,K=%d,chosen=%t", size.m, size.k, k == 0), func(b *testing.B) {
				for b.Loop() {
					if _, err := infer.Mixture(w, infer.Options{K: k}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkMixtureSparse(b *testing.B) {
	for _, m := range []int{30_000, 300_000} {
		graph, err := coarsesbm.Model{M: m, R: 1, K: 10, Nu: 1, P: 280 / float64(m), Q: 13 / float64(m)}.Sample(1)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(fmt.Sprint("m=", m), func(b *testing.B) {
			for b.Loop() {
				if _, err := infer.Mixture(graph.Weights, infer.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
