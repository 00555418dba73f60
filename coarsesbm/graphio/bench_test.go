package graphio_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/graphio"
	"github.com/coarsesbm/lab/coarsesbm/infer"
)

// BenchmarkRead reads each file in the folder that $GRAPH_FILES names.
func BenchmarkRead(b *testing.B) {
	folder := os.Getenv("GRAPH_FILES")
	files, err := os.ReadDir(folder)
	if err != nil {
		b.Skip("set GRAPH_FILES to a folder of graphs")
	}
	for _, file := range files {
		b.Run(file.Name(), func(b *testing.B) {
			for b.Loop() {
				if _, err := graphio.Read(filepath.Join(folder, file.Name()), graphio.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkWriteEstimate(b *testing.B) {
	const m, k = 100_000, 10
	r, shares := rand.New(rand.NewPCG(1, 1)), mat.NewDense(m, k, nil)
	shares.Apply(func(int, int, float64) float64 { return r.Float64() }, shares)
	e := &infer.Estimate{K: k, Membership: shares, Lower: shares, Upper: shares}
	for _, name := range []string{"shares.csv", "shares.json"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := graphio.WriteEstimate(filepath.Join(b.TempDir(), name), &graphio.Graph{}, e); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
