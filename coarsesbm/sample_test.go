package coarsesbm_test

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coarsesbm/lab/coarsesbm"
)

// coins is the pmf of the heads among some p-coins and some q-coins, tossed one by one.
func coins(pCoins, qCoins int, p, q float64) []float64 {
	pmf := make([]float64, pCoins+qCoins+1)
	pmf[0] = 1
	for tossed := range pCoins + qCoins {
		chance := q
		if tossed < pCoins {
			chance = p
		}
		for heads := tossed; heads >= 0; heads-- {
			pmf[heads+1] += pmf[heads] * chance
			pmf[heads] *= 1 - chance
		}
	}
	return pmf
}

// fitChance is the p-value of Pearson's test that the draws come from the pmf.
func fitChance(draws, pmf []float64) float64 {
	observed := make([]float64, len(pmf))
	for _, value := range draws {
		if value != math.Trunc(value) || int(value) >= len(pmf) || pmf[int(value)] == 0 {
			return 0
		}
		observed[int(value)]++
	}
	got, want := []float64{0}, []float64{0}
	left := float64(len(draws))
	for value, mass := range pmf {
		if want[len(want)-1] >= 10 && left >= 10 {
			got, want = append(got, 0), append(want, 0)
		}
		got[len(got)-1] += observed[value]
		want[len(want)-1] += mass * float64(len(draws))
		left -= mass * float64(len(draws))
	}
	if len(got) == 1 {
		return 1
	}
	return distuv.ChiSquared{K: float64(len(got) - 1)}.Survival(stat.ChiSquare(got, want))
}

// worstFit sorts the weights by the fine pairs behind them, diagonal apart, and
// returns the least p-value times the number of tests.
func worstFit(t *testing.T, w mat.Matrix, phi *mat.Dense, p, q float64) float64 {
	t.Helper()
	type pairs struct{ within, all, copies int }
	draws := map[pairs][]float64{}
	m, _ := phi.Dims()
	for i := range m {
		a := phi.RowView(i)
		size := int(mat.Sum(a))
		inside := pairs{(int(mat.Dot(a, a)) - size) / 2, size * (size - 1) / 2, 2}
		draws[inside] = append(draws[inside], w.At(i, i)/2)
		for j := range i {
			across := pairs{int(mat.Dot(a, phi.RowView(j))), size * int(mat.Sum(phi.RowView(j))), 1}
			draws[across] = append(draws[across], w.At(i, j))
			if w.At(i, j) != w.At(j, i) {
				t.Fatalf("entry (%d, %d) is not symmetric", i, j)
			}
		}
	}
	least := 1.0
	for kind, weights := range draws {
		least = min(least, fitChance(weights, coins(kind.within, kind.all-kind.within, p, q)))
	}
	return least * float64(len(draws))
}

// cycled repeats the profiles to fill m rows.
func cycled(m int, profiles ...[]float64) *mat.Dense {
	phi := mat.NewDense(m, len(profiles[0]), nil)
	for i := range m {
		phi.SetRow(i, profiles[i%len(profiles)])
	}
	return phi
}

func TestBothRoutesFollowTheLaw(t *testing.T) {
	balanced := cycled(600, []float64{4, 0, 0}, []float64{2, 2, 0}, []float64{0, 2, 2})
	unequal := cycled(600, []float64{1, 0, 0}, []float64{5, 2, 1}, []float64{0, 3, 0}, []float64{0, 0, 0})
	varied := mat.NewDense(400, 2, nil) // too many laws for tables
	varied.Apply(func(i, c int, _ float64) float64 { return float64((i >> (3 * c)) % (8 - c)) }, varied)
	apart := mat.NewDense(600, 20, nil) // mostly 0, yet heavy elsewhere
	for i := range 600 {
		apart.Set(i, i%20, 5)
	}
	for _, c := range []struct {
		name   string
		phi    *mat.Dense
		p, q   float64
		sparse bool
	}{
		{"dense", balanced, 0.4, 0.1, false},
		{"p < q", balanced, 0.05, 0.7, false},
		{"sure", balanced, 1, 0, false},
		{"mostly zero", balanced, 0.04, 0.01, true},
		{"sparse", balanced, 0.01, 0.002, true},
		{"unequal", cycled(600, []float64{1, 0, 0}, []float64{5, 2, 1}, []float64{0, 3, 0}), 0.9, 0.6, false},
		{"unequal and sparse", unequal, 0.002, 0.012, true},
		{"varied", varied, 0.45, 0.2, false},
		{"apart", apart, 0.6, 0, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			direct := valueOf(coarsesbm.SampleWeights(c.phi, c.p, c.q, 1))(t)
			if _, sparse := direct.(*coarsesbm.Sparse); sparse != c.sparse {
				t.Errorf("got a %T", direct)
			}
			_, k := c.phi.Dims()
			fine := valueOf(coarsesbm.SSBM{N: 4400, K: k, P: c.p, Q: c.q}.Sample(1))(t)
			measured := valueOf(coarsesbm.Coarsen(fine, valueOf(coarsesbm.Realise(c.phi, fine.Community, 1))(t)))(t)
			for route, w := range map[string]mat.Matrix{"direct": direct, "fine graph": measured} {
				if chance := worstFit(t, w, c.phi, c.p, c.q); chance < 1e-4 {
					t.Errorf("%s: the law is rejected, with p-value %g", route, chance)
				}
			}
			if chance := worstFit(t, direct, c.phi, 0.9*c.p, 0.9*c.q); chance > 1e-4 {
				t.Errorf("a wrong law passes, with p-value %g", chance)
			}
		})
	}
}

func TestEdgeLawSample(t *testing.T) {
	for _, law := range []coarsesbm.EdgeLaw{
		{Within: 625, Between: 1875, P: 0.17, Q: 0.017},
		{Within: 20, P: 0.5},
		{Within: 30, Between: 500, P: 0.97, Q: 0.019},
		{Within: 9000, P: 0.6},
		{Within: 3, Between: 4, P: 1},
	} {
		if chance := fitChance(valueOf(law.Sample(400_000, 1))(t), coins(law.Within, law.Between, law.P, law.Q)); chance < 1e-4 {
			t.Errorf("%+v is rejected, with p-value %g", law, chance)
		}
	}
	huge := coarsesbm.EdgeLaw{Within: 4e11, Between: 6e11, P: 0.3, Q: 1e-9}
	mean, variance := stat.MeanVariance(valueOf(huge.Sample(400_000, 1))(t), nil)
	if math.Abs(mean-huge.Mean()) > 4*math.Sqrt(huge.Variance()/400_000) || math.Abs(variance/huge.Variance()-1) > 0.01 {
		t.Errorf("mean %g and variance %g, want %g and %g", mean, variance, huge.Mean(), huge.Variance())
	}
}

func TestProfilesFollowThePrior(t *testing.T) {
	model := coarsesbm.Model{M: 20_000, R: 2, K: 3, Nu: 2, Prior: coarsesbm.Prior{Weights: []float64{4, 0, 1, 2, 0, 1}}}
	truth := valueOf(model.SampleTruth(1))(t)
	rows := [][]float64{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}}
	draws := make([]float64, model.M)
	for i, h := range truth.Profiles {
		if draws[i] = float64(h); !reflect.DeepEqual(truth.Phi.RawRowView(i), rows[h]) || truth.Shares.At(i, 0) != rows[h][0]/2 {
			t.Fatalf("c-node %d has profile %d but the row %v", i, h, truth.Phi.RawRowView(i))
		}
	}
	if chance := fitChance(draws, []float64{0.5, 0, 0.125, 0.25, 0, 0.125}); chance < 1e-4 {
		t.Errorf("the prior is rejected, with p-value %g", chance)
	}
}

func TestSeedAloneDecidesTheSample(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	drawAll := func(threads int, seed uint64) []mat.Matrix {
		runtime.GOMAXPROCS(threads)
		return []mat.Matrix{
			valueOf(coarsesbm.Model{M: 200, R: 4, K: 3, Nu: 2, P: 0.5, Q: 0.1}.Sample(seed))(t).Weights,
			valueOf(coarsesbm.Model{M: 5000, R: 4, K: 3, Nu: 2, P: 1e-3, Q: 1e-4}.Sample(seed))(t).Weights,
			valueOf(coarsesbm.SSBM{N: 2000, K: 3, P: 0.1, Q: 0.01}.Sample(seed))(t),
		}
	}
	one, many, other := drawAll(1, 7), drawAll(5, 7), drawAll(5, 8)
	for i := range one {
		if !reflect.DeepEqual(one[i], many[i]) || reflect.DeepEqual(one[i], other[i]) {
			t.Errorf("a %T depends on the threads, or not on the seed", one[i])
		}
	}
}

func TestABillionFineNodes(t *testing.T) {
	fine := coarsesbm.Scaled(1e9, 4, 0.02, 0.002, coarsesbm.LogScaling(1e9))
	for _, model := range []coarsesbm.Model{{M: 1000, R: 1e6}, {M: 100_000, R: 1000}} {
		model.K, model.Nu, model.P, model.Q = fine.K, 2, fine.P, fine.Q
		total, w := 0.0, valueOf(model.Sample(1))(t).Weights
		if stored, isSparse := w.(*coarsesbm.Sparse); isSparse {
			stored.DoNonZero(func(_, _ int, weight float64) { total += weight })
		} else {
			total = mat.Sum(w)
		}
		if want := 2 * (coarsesbm.SSBM{N: model.M * model.R, K: fine.K, P: fine.P, Q: fine.Q}).ExpectedEdges(); math.Abs(total/want-1) > 0.01 {
			t.Errorf("m=%d: total weight %g, want about %g", model.M, total, want)
		}
	}
}

func TestThePapersFineGraphIsSmall(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	edges := float64(valueOf(paperSSBM.Sample(1))(t).Edges())
	runtime.ReadMemStats(&after)
	if bytes := float64(after.TotalAlloc - before.TotalAlloc); bytes > 5*edges || math.Abs(edges/paperSSBM.ExpectedEdges()-1) > 0.002 {
		t.Errorf("%g edges took %g bytes", edges, bytes)
	}
}

func errorOf[Value any](_ Value, err error) error { return err }

func checkRefusals(t *testing.T, refusals map[string]error) {
	t.Helper()
	for want, err := range refusals {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadSamplingIsRefused(t *testing.T) {
	weights := func(p float64, counts ...float64) error {
		return errorOf(coarsesbm.SampleWeights(mat.NewDense(len(counts), 1, counts), p, 0, 1))
	}
	checkRefusals(t, map[string]error{
		"Φ is empty":              errorOf(coarsesbm.SampleWeights(nil, 0, 0, 1)),
		"c-node 1 a count of 0.5": weights(0.5, 1, 0.5),
		"count of -1":             weights(0.5, -1),
		"count of NaN":            weights(0.5, math.NaN()),
		"size of +Inf":            weights(0.5, math.Inf(1)),
		"p=NaN":                   weights(math.NaN(), 1),
		"multiple of 6":           errorOf(coarsesbm.Model{M: 1, R: 4, K: 3, Nu: 3}.Sample(1)),
		"keep m ≤":                errorOf(coarsesbm.Model{M: 1e12, R: 1, K: 2, Nu: 1}.Sample(1)),
		"10000000 c-nodes would":  errorOf(coarsesbm.Model{M: 1e7, R: 1, K: 20, Nu: 1, P: 0.5}.Sample(1)),
		"non-zero weights":        errorOf(coarsesbm.Model{M: 1e5, R: 1, K: 2, Nu: 1, P: 0.5, Q: 0.1}.Sample(1)),
		"draw the coarse graph":   errorOf(coarsesbm.SSBM{N: 1e6, K: 2, P: 0.5}.Sample(1)),
		"1 <= K <= n":             errorOf(coarsesbm.SSBM{N: 3, K: 4}.Sample(1)),
		"cannot draw -1":          errorOf(coarsesbm.EdgeLaw{}.Sample(-1, 1)),
	})
}

// With p = 1 and q = 0 a weight counts the fine pairs that share a community.
func ExampleSampleWeights() {
	phi := mat.NewDense(3, 2, []float64{3, 0, 1, 1, 0, 2})
	w, err := coarsesbm.SampleWeights(phi, 1, 0, 1)
	fmt.Printf("%v %v\n", mat.Formatted(w, mat.FormatMATLAB()), err)
	// Output: [6 3 0; 3 0 2; 0 2 2] <nil>
}

func ExampleModel_Sample() {
	model := coarsesbm.Model{M: 400, R: 50, K: 5, Nu: 2, P: 0.17, Q: 0.017}
	sample, err := model.Sample(1)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(sample.Weights.Dims())
	fmt.Println(sample.Phi.Dims())
	// Output:
	// 400 400
	// 400 5
}
