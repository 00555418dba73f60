package score

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

type failer interface{ Fatal(args ...any) }

func all(t failer, truth, estimate mat.Matrix) Scores {
	scores, err := All(truth, estimate)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func anyCover(t *rapid.T, nodes int) (cover, int) {
	k := rapid.IntRange(1, 5).Draw(t, "k")
	return rapid.SliceOfN(rapid.UintRange(0, 1<<k-1), nodes, nodes).Draw(t, "sets"), k
}

var perfect = Scores{NF1: 1, ONMI: 1, Omega: 1, Exact: true}

func TestScoresMatchBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(1, 40).Draw(t, "nodes")
		truth, trueK := anyCover(t, nodes)
		found, foundK := anyCover(t, nodes)
		got, k := all(t, truth.matrix(trueK), found.matrix(foundK)), max(trueK, foundK)
		if !near(got.Wrong, bruteWrong(truth, found, k)) || !near(got.TotalVariation, bruteVariation(truth, found, k)) ||
			!near(got.Omega, bruteOmega(truth, found)) || got.Exact != identical(truth, found, k) {
			t.Fatalf("got %+v, want %g, %g and omega %g", got, bruteWrong(truth, found, k), bruteVariation(truth, found, k), bruteOmega(truth, found))
		}
		if !(0 <= got.NF1 && got.NF1 <= 1 && 0 <= got.ONMI && got.ONMI <= 1) {
			t.Fatalf("out of range: %+v", got)
		}
	})
}

func TestNumberingAndEmptyCommunitiesDoNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(1, 12).Draw(t, "nodes")
		truth, trueK := anyCover(t, nodes)
		found, foundK := anyCover(t, nodes)
		label := rapid.Permutation([]int{0, 1, 2, 3, 4, 5}).Draw(t, "label")
		renamed := truth.relabelled(label).matrix(len(label))
		if got := all(t, truth.matrix(trueK), renamed); got != perfect {
			t.Fatalf("an exact answer got %+v", got)
		}
		a, b := all(t, truth.matrix(trueK), found.matrix(foundK)), all(t, renamed, found.matrix(foundK))
		if !near(a.NF1, b.NF1) || !near(a.ONMI, b.ONMI) || a.Wrong != b.Wrong {
			t.Fatalf("%+v became %+v", a, b)
		}
	})
}

func randomCover(nodes, k, draws int, rng *rand.Rand) cover {
	sets := make(cover, nodes)
	for i := range sets {
		for range draws {
			sets[i] |= 1 << rng.IntN(k)
		}
	}
	return sets
}

func TestEveryWayToCountPairsAgrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	truth, found := randomCover(2000, 12, 3, rng), randomCover(2000, 12, 4, rng)
	copy(found, truth[:1400])
	c, err := compare(truth.matrix(12), found.matrix(12))
	if err != nil {
		t.Fatal(err)
	}
	table, want := c.crossTable(), bruteOmega(truth, found)
	if a, b := table.pairsBySubsets(), table.pairsByCells(maxCellPairs); !mat.Equal(a, b) || !near(omegaOf(a), want) {
		t.Errorf("by subsets %g, by cells %g, want %g", omegaOf(a), omegaOf(b), want)
	}
	if got := omegaOf(table.pairsByCells(100_000)); got == want || math.Abs(got-want) > 0.02 {
		t.Errorf("a sample of the pairs gave %g, want near %g", got, want)
	}
}

func TestOneNodeLeavesASingleCommunity(t *testing.T) {
	truth, found := make(cover, 700), make(cover, 700)
	for i := range truth {
		truth[i], found[i] = 1, 1
	}
	found[699] = 2
	got := all(t, truth.matrix(1), found.matrix(2))
	if got.ONMI != 0 || got.Omega != 0 || !near(got.Wrong, 1.0/700) || !near(got.TotalVariation, 1.0/700) {
		t.Errorf("got %+v", got)
	}
	if want := (2*699.0/1399 + 2.0/701) / 2 / 2; !near(got.NF1, want) {
		t.Errorf("nF1 is %g, want %g", got.NF1, want)
	}
	for _, same := range []*mat.Dense{truth.matrix(1), found.matrix(2)} {
		if got := all(t, same, same); got != perfect {
			t.Errorf("against itself: %+v", got)
		}
	}
}

// Truth {0–4}, {4–7}, {7, 8, 9, 0}; found {0–3}, {3–9}.
func TestOverlappingExample(t *testing.T) {
	got := all(t, cover{5, 1, 1, 1, 3, 2, 2, 6, 4, 4}.matrix(3), cover{1, 1, 1, 3, 2, 2, 2, 2, 2, 2}.matrix(2))
	const cdlibONMI = 0.30394580352318207 // overlapping_normalized_mutual_information_MGH, version 0.4.0
	if nf1 := (8.0/9 + 8.0/11) / 2 * 2 / 3; !near(got.ONMI, cdlibONMI) || !near(got.NF1, nf1) {
		t.Errorf("got %+v, want ONMI %g and nF1 %g", got, cdlibONMI, nf1)
	}
}

func TestSetIsTheNearestBalancedProfile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		shares := rapid.SliceOfN(rapid.Float64Range(0.001, 1), 1, 6).Draw(t, "shares")
		floats.Scale(1/floats.Sum(shares), shares)
		distance := func(set uint) float64 {
			profile := cover{set}.matrix(len(shares)).RawRowView(0)
			floats.Scale(1/floats.Sum(profile), profile)
			return floats.Distance(profile, shares, 2)
		}
		var chosen uint
		for _, community := range Set(shares) {
			chosen |= 1 << community
		}
		for other := uint(1); other < 1<<len(shares); other++ {
			if !(distance(chosen) <= distance(other)+1e-8) {
				t.Fatalf("%b is nearer than %b", other, chosen)
			}
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	good := mat.NewDense(2, 1, []float64{1, 1})
	for want, names := range map[string][]string{`two nodes named "a"`: {"a", "a"}, "1 names for 2": {"a"}} {
		if _, err := Join(Named{[]string{"a", "b"}, good}, Named{names, good}, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, bad := range map[string]mat.Matrix{
		"is nil":                 nil,
		"estimate is nil":        (*mat.Dense)(nil),
		"0 nodes":                &mat.Dense{},
		"and the estimate 3":     mat.NewDense(3, 1, nil),
		"node 1 has the share -": mat.NewDense(2, 1, []float64{1, -1}),
		"share NaN":              mat.NewDense(2, 1, []float64{math.NaN(), 1}),
		"share +Inf":             mat.NewDense(2, 1, []float64{math.Inf(1), 1}),
		"at most 5000":           mat.NewDense(2, MaxCommunities+1, nil),
	} {
		if _, err := All(good, bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkAll(b *testing.B) {
	for _, c := range []struct {
		name            string
		nodes, k, draws int
	}{{"paper", 400, 5, 2}, {"K=8", 3000, 8, 3}, {"million", 1_000_000, 20, 2}, {"million well mixed", 1_000_000, 20, 6}} {
		b.Run(c.name, func(b *testing.B) {
			rng := rand.New(rand.NewPCG(1, 2))
			truth, found := randomCover(c.nodes, c.k, c.draws, rng).matrix(c.k), randomCover(c.nodes, c.k, c.draws, rng).matrix(c.k)
			for b.Loop() {
				all(b, truth, found)
			}
		})
	}
}
