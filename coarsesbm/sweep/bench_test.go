package sweep_test

import (
	"testing"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// BenchmarkSweep is 400 trials at the paper's Figure 2 setting. Compare -cpu 1,2.
func BenchmarkSweep(b *testing.B) {
	spec := sweep.Spec{
		Model:  coarsesbm.Model{K: 5, Nu: 2},
		Grid:   sweep.Grid{"m": {100, 400}, "r": {2, 4, 10, 50}, "n": {30000}, "alpha": {500}, "beta": {50}},
		Trials: 50,
	}
	for b.Loop() {
		mustRun(b, spec)
	}
}
