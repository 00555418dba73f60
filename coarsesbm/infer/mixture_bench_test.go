package infer_test

import (
	"fmt"
	"testing"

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
