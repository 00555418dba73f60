package baseline_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/baseline"
	"github.com/coarsesbm/lab/coarsesbm/infer"
	"github.com/coarsesbm/lab/coarsesbm/score"
)

type failer interface{ Fatal(args ...any) }

// valueOf stops the test on an error: valueOf(f())(t).
func valueOf[Value any](value Value, err error) func(failer) Value {
	return func(t failer) Value {
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func run(t failer, name string, w mat.Matrix, opts infer.Options) *infer.Estimate {
	return valueOf(valueOf(baseline.ByName(name))(t)(w, opts))(t)
}

func TestPlantedCommunitiesAreFound(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		{M: 90, R: 2, K: 3, Nu: 1, P: 0.3, Q: 0.005},
		{M: 1050, R: 1, K: 3, Nu: 1, P: 0.1, Q: 0.002}, // too large for m×m matrices
	} {
		sample := valueOf(model.Sample(1))(t)
		for _, name := range baseline.Names() {
			found := run(t, name, sample.Weights, infer.Options{K: 3})
			if wrong := valueOf(score.Wrong(sample.Shares, found.Membership))(t); wrong > 0.01 || found.K != 3 || found.Method != name {
				t.Errorf("m=%d: %s got %g wrong with K=%d", model.M, found.Method, wrong, found.K)
			}
		}
	}
}

// Two cliques of 14 nodes share two of them.
func TestOverlapsAreFound(t *testing.T) {
	truth, w := mat.NewDense(26, 2, nil), &mat.Dense{}
	for i := range 14 {
		truth.Set(i, 0, 1)
		truth.Set(25-i, 1, 1)
	}
	w.Mul(truth, truth.T())
	w.Apply(func(_, _ int, shared float64) float64 { return min(shared, 1) }, w)
	for _, name := range baseline.Names() {
		exact := 0
		for seed := range uint64(10) {
			if valueOf(score.Wrong(truth, run(t, name, w, infer.Options{K: 2, Seed: seed}).Membership))(t) == 0 {
				exact++
			}
		}
		if want := map[bool]int{true: 3, false: 9}[name == "slpa"]; exact < want {
			t.Errorf("%s found the overlap with %d of 10 seeds", name, exact)
		}
	}
}

func TestTunedIsNoWorse(t *testing.T) {
	sample := valueOf(coarsesbm.Model{M: 60, R: 2, K: 4, Nu: 2, P: 0.2, Q: 0.02}.Sample(1))(t)
	gain := 0.0
	for _, name := range baseline.Names() {
		tuned := valueOf(valueOf(baseline.Tuned(name, sample.Shares))(t)(sample.Weights, infer.Options{K: 4}))(t)
		blind := run(t, name, sample.Weights, infer.Options{K: 4})
		difference := valueOf(score.NF1(sample.Shares, tuned.Membership))(t) - valueOf(score.NF1(sample.Shares, blind.Membership))(t)
		if gain += difference; difference < -1e-9 {
			t.Errorf("%s lost %g by seeing the truth", name, -difference)
		}
	}
	if gain == 0 {
		t.Error("the truth was never used")
	}
}

func TestOrderUnitAndThreadsDoNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	w := valueOf(coarsesbm.Model{M: 80, R: 6, K: 3, Nu: 2, P: 0.2, Q: 0.02}.Sample(1))(t).Weights
	order := rand.New(rand.NewPCG(1, 1)).Perm(80)
	shuffled := mat.NewDense(80, 80, nil)
	shuffled.Apply(func(i, j int, _ float64) float64 { return math.Ldexp(w.At(order[i], order[j]), -700) }, shuffled)
	for _, name := range baseline.Names() {
		runtime.GOMAXPROCS(1)
		first := run(t, name, w, infer.Options{K: 3})
		runtime.GOMAXPROCS(4)
		second := run(t, name, shuffled, infer.Options{K: 3})
		if first.Membership.PermuteRows(order, false); !mat.Equal(first.Membership, second.Membership) {
			t.Errorf("%s changed its answer", name)
		}
	}
}

func TestAnyGraphGivesShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := rapid.IntRange(2, 9).Draw(t, "m")
		w := mat.NewSymDense(m+1, nil) // the last node is isolated
		for i := 1; i < m; i++ {
			for j := range i {
				w.SetSym(i, j, rapid.SampledFrom([]float64{0, 0, 1, 1, 3, 1e-30, 1e30}).Draw(t, "weight"))
			}
			w.SetSym(i, i-1, w.At(i, i-1)+1)
		}
		opts := infer.Options{K: rapid.IntRange(1, m).Draw(t, "k")}
		for _, name := range baseline.Names() {
			found := run(t, name, w, opts)
			for i := range m + 1 {
				if sum := floats.Sum(found.Membership.RawRowView(i)); !(math.Abs(sum-float64(min(1, m-i))) < 1e-9) {
					t.Fatalf("%s: node %d's shares sum to %g", name, i, sum)
				}
			}
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	pair := func(weight float64) mat.Matrix {
		return mat.NewDense(3, 3, []float64{0, weight, 1, weight, 0, 1, 1, 1, 0})
	}
	for want, c := range map[string]struct {
		w mat.Matrix
		k int
	}{
		`"0" and "1" is -2`: {pair(-2), 2},
		"missing":           {pair(math.NaN()), 2},
		"give K":            {pair(1), 0},
		"only 3 nodes":      {pair(1), 4},
		"no edges":          {mat.NewDense(3, 3, nil), 2},
	} {
		if _, err := baseline.NNSED(c.w, infer.Options{K: c.k}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func ExampleByName() {
	model := coarsesbm.Model{M: 150, R: 20, K: 3, Nu: 2, P: 0.2, Q: 0.02}
	sample, err := model.Sample(1)
	if err != nil {
		log.Fatal(err)
	}
	method, err := baseline.ByName("MNMF")
	if err != nil {
		log.Fatal(err)
	}
	found, err := method(sample.Weights, infer.Options{K: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(score.Wrong(sample.Shares, found.Membership))
	_, err = baseline.ByName("louvain")
	fmt.Println(err)
	// Output:
	// 0 <nil>
	// coarsesbm: there is no baseline "louvain"; choose one of m-nmf, slpa, nnsed, bigclam
}

func BenchmarkFigure2(b *testing.B) {
	model := coarsesbm.Model{M: 400, R: 50, K: 5, Nu: 2, P: 0.1718, Q: 0.01718, Prior: coarsesbm.InverseSupport}
	w := valueOf(model.Binarise(valueOf(model.Sample(1))(b).Weights, 1.0/3))(b)
	for _, name := range baseline.Names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(b, name, w, infer.Options{K: 5})
			}
		})
	}
}
