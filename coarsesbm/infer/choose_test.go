package infer_test

import (
	"math/rand/v2"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/infer"
)

// chosenRight counts the seeds on which K is chosen right.
func chosenRight(t *testing.T, g mixedGraph, seeds uint64) (right int) {
	t.Helper()
	for seed := range seeds {
		w, _, _ := g.draw(seed)
		k, evidence, err := infer.ChooseK(w, infer.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if len(evidence) <= k || !evidence[k-1].Supported {
			t.Errorf("K = %d has the evidence %+v", k, evidence)
		}
		if k == g.k {
			right++
		}
	}
	return right
}

func TestChooseKFindsPlantedCommunities(t *testing.T) {
	for name, change := range map[string]func(*mixedGraph){
		"mixed":          func(g *mixedGraph) { g.m = 150 },
		"few c-nodes":    func(g *mixedGraph) { g.m, g.dirichlet = 6*g.k, 0 },
		"disassortative": func(g *mixedGraph) { g.m, g.dirichlet, g.p, g.q = 150, 0.1, 0.005, 0.05 },
		"faint noise":    func(g *mixedGraph) { g.m, g.r, g.sizeSD = 10*g.k, 3000, 0 },
		"sparse":         func(g *mixedGraph) { g.m, g.r, g.sizeSD, g.p, g.q = 50*g.k, 1, 0, 0.3, 0.01 },
	} {
		right := 0
		for k := 2; k <= 10; k++ {
			right += chosenRight(t, mostlyPure.with(func(g *mixedGraph) { g.k = k }).with(change), 3)
		}
		if t.Logf("%s: right in %d of 27 graphs", name, right); right < 25 {
			t.Errorf("%s: under 90%%", name)
		}
	}
}

func TestChooseKFindsNothingInNoise(t *testing.T) {
	for name, change := range map[string]func(*mixedGraph){
		"even":        func(g *mixedGraph) { g.sizeSD = 0 },
		"hubs":        func(g *mixedGraph) { g.sizeSD = 1.2 },
		"tiny":        func(g *mixedGraph) { g.m = 9 },
		"sparse hubs": func(g *mixedGraph) { g.m, g.sizeSD, g.p = 250, 1, 1e-5 },
		"heavy tails": func(g *mixedGraph) { g.weight = logNormal(1.5) },
		"noisy hubs":  func(g *mixedGraph) { g.sizeSD, g.weight = 1, logNormal(0.5) },
		"sparse, heavy tails": func(g *mixedGraph) {
			g.m, g.weight = 400, func(_ float64, rng *rand.Rand) float64 { return logNormal(2)(float64(rng.IntN(50)/49), rng) }
		},
		"signed":       func(g *mixedGraph) { g.weight = func(_ float64, rng *rand.Rand) float64 { return rng.NormFloat64() } },
		"large counts": func(g *mixedGraph) { g.m, g.p = 40, 1000 },
	} {
		right := chosenRight(t, mostlyPure.with(func(g *mixedGraph) { g.m, g.k = 100, 1 }).with(change), 40)
		if t.Logf("%s: K = 1 in %d of 40 graphs", name, right); right < 38 {
			t.Errorf("%s: under 95%%", name)
		}
	}
}
