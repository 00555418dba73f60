package coarsesbm_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/coarsesbm/lab/coarsesbm"
)

// Eq. (13) is below the failure probability that it claims to bound.
func ExampleModel_PublishedTheorem1Log() {
	model := coarsesbm.Model{M: 7, R: 1, K: 2, Nu: 1, P: 0.4, Q: 0.001}
	published, _ := model.PublishedTheorem1Log(0.5)
	exact, _ := model.ExactFailure()
	fmt.Printf("%.3f < %.3f\n", math.Exp(published), exact)
	// Output: 0.283 < 0.449
}

func theorem1(t *testing.T, model coarsesbm.Model, tau float64) float64 {
	t.Helper()
	return valueOf(model.PublishedTheorem1Log(tau))(t)
}

func TestTheorem1FailsAtAThousandNodes(t *testing.T) {
	model := coarsesbm.Model{M: 1000, R: 1, K: 2, Nu: 1, P: 0.015, Q: 0.001}
	published, lower := math.Exp(theorem1(t, model, 0.5)), math.Exp(valueOf(model.LowerLog())(t))
	if genie := valueOf(model.Genie(100, 1))(t); !agrees(published, 0.016, 0.02, 0) || lower < 0.1 || genie.Failure.Lower < 0.75 {
		t.Errorf("(13) is %g, the lower bound %g and the genie %+v", published, lower, genie)
	}
}

// With only the six mixed profiles of K=4, complementing every support changes no level.
func TestTheorem1MissesCollectiveErrors(t *testing.T) {
	model := atFigure2(400, 50)
	model.K, model.Prior = 4, coarsesbm.Prior{Weights: []float64{0, 0, 0, 0, 1, 1, 1, 1, 1, 1}}
	if got := theorem1(t, model, 1.0/3); math.Round(got) != -58 {
		t.Errorf("ln (13) is %g, want -58", got)
	}
	mixed := valueOf(coarsesbm.Profiles(4, 2))(t)[4:]
	for i, a := range mixed {
		for j, b := range mixed {
			if model.EdgeLaw(a, b) != model.EdgeLaw(mixed[5-i], mixed[5-j]) || a.Common(mixed[5-i]) != 0 {
				t.Errorf("complementing %v and %v changes their law", a, b)
			}
		}
	}
}

// Rotating the hexagon {0}, {0,1}, {1}, {1,2}, {2}, {0,2} swaps pure and mixed.
func TestBinarisingCanHideWhichProfilesArePure(t *testing.T) {
	u := valueOf(coarsesbm.Model{M: 10, R: 200, K: 3, Nu: 2, P: 0.5, Q: 0.1}.PublishedU(0.4))(t)
	hexagon := []int{0, 3, 1, 5, 2, 4}
	for i, a := range hexagon {
		for j, b := range hexagon {
			if turned := u.At(hexagon[(i+1)%6], hexagon[(j+1)%6]); math.Abs(u.At(a, b)-turned) > 1e-12 {
				t.Errorf("U[%d,%d] is %g, and %g after a turn", a, b, u.At(a, b), turned)
			}
		}
	}
}

func TestRemark1TrendsFail(t *testing.T) {
	for _, c := range []struct {
		model     coarsesbm.Model
		tau, want float64
	}{
		{atFigure2(400, 4), 0.01, math.Log(0.033)}, {atFigure2(400, 6), 0.01, math.Log(0.42)},
		{atFigure2(400, 8), 0.01, math.Log(0.0030)}, {atFigure2(400, 10), 0.01, math.Log(0.49)},
		{coarsesbm.Model{M: 100, R: 2, K: 2, Nu: 1, P: 0.27, Q: 0.01}, 0.9, math.Log(7.8e-10)},
		{coarsesbm.Model{M: 100, R: 2, K: 2, Nu: 1, P: 0.28, Q: 0.01}, 0.9, math.Log(6.0e-7)},
		{coarsesbm.Model{M: 2000, R: 12, K: 7, Nu: 1, P: 0.99, Q: 0.1}, 0.15, -282},
		{coarsesbm.Model{M: 2000, R: 12, K: 7, Nu: 2, P: 0.99, Q: 0.1}, 0.15, -309},
	} {
		if got := theorem1(t, c.model, c.tau); !agrees(got, c.want, 0.002, 10) {
			t.Errorf("%+v: ln (13) is %g, want %g", c.model, got, c.want)
		}
	}
}

func TestEqualProbabilitiesGiveNoDivergence(t *testing.T) {
	model := coarsesbm.Model{M: 100, R: 4, K: 3, Nu: 2, P: 0.2, Q: 0.2}
	if got := math.Exp(theorem1(t, model, 0.3)); !agrees(got, 15, 1e-9, 0) {
		t.Errorf("(13) is %g, want C(6,2)", got)
	}
}

// The oracle is eq. (12) as printed, on a fine grid of t and under any prior.
func TestCHDivergenceMatchesItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := coarsesbm.Model{M: 30, R: 4, K: 3, Nu: 2, P: rapid.Float64Range(0.05, 0.95).Draw(t, "p"), Q: rapid.Float64Range(0.05, 0.95).Draw(t, "q")}
		model.Prior.Weights = append(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 3}), 5, 5).Draw(t, "prior"), 1)
		u, s := valueOf(model.PublishedU(0.3))(t), valueOf(model.Prior.Probabilities(3, 2))(t)
		profiles, sum := valueOf(coarsesbm.Profiles(3, 2))(t), 0.0
		for a := range profiles {
			for b := range a {
				at := func(x float64) (d float64) {
					for c := range profiles {
						d += s[c] * (x*u.At(a, c) + (1-x)*u.At(b, c) - math.Pow(u.At(a, c), x)*math.Pow(u.At(b, c), 1-x))
					}
					return d
				}
				got := valueOf(model.PublishedCHDivergence(profiles[a], profiles[b], 0.3))(t)
				if !agrees(at(got.T), got.D, 1e-12, 1) || max(at(got.T*0.999), at(0.001+got.T*0.999)) > got.D+1e-12 {
					t.Fatalf("profiles %d and %d: %+v is not the peak, where the sum is %g", a, b, got, at(got.T))
				}
				sum += math.Exp(-30 * got.D)
			}
		}
		if got := valueOf(model.PublishedTheorem1Log(0.3))(t); !agrees(got, math.Log(sum), 1e-9, 1) {
			t.Fatalf("ln (13) is %g, want %g", got, math.Log(sum))
		}
	})
}

func TestLemma5HoldsU(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model, tau := usefulModel.Draw(t, "model"), rapid.Float64Range(0, 1).Draw(t, "τ")
		u := valueOf(model.PublishedU(tau))(t)
		low, high, err := model.PublishedLemma5(tau)
		if err != nil {
			t.Fatal(err)
		}
		for i := range u.SymmetricDim() {
			if !(low.At(0, i) <= u.At(0, i) && u.At(0, i) <= high.At(0, i)) {
				t.Fatalf("U=%g is outside [%g, %g]", u.At(0, i), low.At(0, i), high.At(0, i))
			}
		}
	})
}

// The values are eq. (31) worked with scipy's normal distribution.
func TestDominantTerm(t *testing.T) {
	a, b := coarsesbm.Profile{0, 1}, coarsesbm.Profile{0, 2}
	model := atFigure2(400, 50)
	swapped := model
	swapped.P, swapped.Q = model.Q, model.P
	got := []float64{valueOf(model.PublishedDominantTerm(a, b, 0.01))(t), valueOf(swapped.PublishedDominantTerm(a, b, 0.01))(t)}
	if want := []float64{0.005763309032266236, 0.012128740920799522}; !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v, want %v", got, want)
	}
	model.R = 2 // the bands overlap
	if term, d := valueOf(model.PublishedDominantTerm(a, b, 0.01))(t), valueOf(model.PublishedCHDivergence(a, b, 0.01))(t).D; term <= d {
		t.Errorf("(31) is %g, which should exceed D=%g here", term, d)
	}
}

func TestPublishedDeltaBreaksItsOwnProof(t *testing.T) {
	for _, tau := range []float64{1.0 / 3, 0.01} {
		c := coarsesbm.Corollary1{Alpha: 500, Beta: 50, Nu: 2, Tau: tau, F0: coarsesbm.LogScaling(30000)}
		rho := valueOf(c.Rhos())(t)
		step41 := func(d float64) bool {
			return math.Exp(-rho[0]*rho[0]*d*d/2)+math.Exp(-rho[1]*rho[1]*d*d/2) < 2-2*rho[2]/d
		}
		if step41(1.001*valueOf(c.PublishedDelta())(t)) || !step41(valueOf(c.Delta())(t)) {
			t.Errorf("τ=%g: (41) should fail just above the published Δ and hold at the corrected one", tau)
		}
	}
}

// Δ is larger than the paper's.
func ExampleCorollary1() {
	c := coarsesbm.Corollary1{Alpha: 500, Beta: 50, Nu: 2, Tau: 0.01, F0: coarsesbm.LogScaling(30000)}
	corrected, _ := c.Delta()
	published, _ := c.PublishedDelta()
	fmt.Printf("%.3f %.3f\n", corrected, published)
	// Output: 0.992 0.208
}

func TestLemma3MatchesTheFullSum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		model := usefulModel.Draw(t, "model")
		model.Nu, model.R = 1, 1
		if rapid.Bool().Draw(t, "nearly flat") {
			model.Q = model.P * (1 + logUniform(t, 1e-6, 1e-2, "gap"))
		}
		m, k := float64(model.M), float64(model.K)
		renyi := -2 * math.Log(math.Sqrt(model.P*model.Q)+math.Sqrt((1-model.P)*(1-model.Q)))
		var terms []float64
		for j := 1.0; j <= m; j++ {
			cost := 2 * j * m / (9 * k)
			if j <= m/(2*k) {
				cost = j * (m/k - j)
			}
			terms = append(terms, min(j*math.Log(math.E*m*k/j), m*math.Log(k))-cost*renyi)
		}
		if got, want := valueOf(model.PublishedLemma3Log())(t), floats.LogSumExp(terms); !agrees(got, want, 1e-6, 1) || !agrees(valueOf(model.PublishedRenyi())(t), renyi, 1e-12, 1) {
			t.Fatalf("got %g, want %g", got, want)
		}
	})
}

// With p = q most terms equal K^m, and none can be skipped as small.
func TestLemma3SumsABillionEqualTerms(t *testing.T) {
	const m = 1e9
	got := valueOf(coarsesbm.Model{M: m, R: 1, K: 2, Nu: 1, P: 0.5, Q: 0.5}.PublishedLemma3Log())(t)
	if terms := math.Exp(got - m*math.Ln2); !(terms > 0.75*m && terms < m) {
		t.Errorf("the sum is %g times K^m", terms)
	}
}

// Sizes (28,1,1) and (28,2,0) differ in one c-edge, which misleads with probability 0.001 each way.
func TestLemma3FailsForThreeCommunities(t *testing.T) {
	model := coarsesbm.Model{M: 30, R: 1, K: 3, Nu: 1, P: 0.999, Q: 0.001}
	atLeast := 435 * 6 * math.Pow(3, -30) * 0.002
	published, upper := math.Exp(valueOf(model.PublishedLemma3Log())(t)), math.Exp(valueOf(model.UpperLog())(t))
	if !agrees(published, 6.4e-20, 0.01, 0) || !slices.IsSorted([]float64{published, atLeast, upper}) {
		t.Errorf("(19) is %g and the upper bound %g, with failure at least %g", published, upper, atLeast)
	}
}

// Both bounds turn where the ratio passes 1, more sharply as m grows.
func TestBoundsMeetAtTheorem2(t *testing.T) {
	const m = 1_000_000_000
	atRatio := func(ratio float64) coarsesbm.Model {
		q := ratio * 2 * math.Log(m) / m / 4 // (√p − √q)² = q, and r² = 4
		model := coarsesbm.Model{M: m, R: 2, K: 2, Nu: 1, P: 4 * q, Q: q}
		if got := valueOf(model.PublishedTheorem2Ratio())(t); !agrees(got, ratio, 1e-9, 0) {
			t.Errorf("the ratio is %g, want %g", got, ratio)
		}
		return model
	}
	if lower, upper := valueOf(atRatio(0.6).LowerLog())(t), valueOf(atRatio(1.4).UpperLog())(t); lower < math.Log(0.5) || upper > math.Log(0.01) {
		t.Errorf("failure is at least %g below the threshold and at most %g above", math.Exp(lower), math.Exp(upper))
	}
}

func TestPublishedFormulasRefuseBadInput(t *testing.T) {
	paper, sure := atFigure2(400, 50), coarsesbm.Model{M: 10, R: 2, K: 2, Nu: 1, P: 1}
	checkRefusals(t, map[string]error{
		"choose ν=1":             errorOf(paper.PublishedLemma3Log()),
		"[0 5] is not a profile": errorOf(paper.PublishedCHDivergence(coarsesbm.Profile{0}, coarsesbm.Profile{0, 5}, 0.1)),
		"two different profiles": errorOf(paper.PublishedDominantTerm(coarsesbm.Profile{0}, coarsesbm.Profile{0}, 0.1)),
		"strictly between":       errorOf(sure.PublishedFigure2()),
		"at most 5000":           errorOf(coarsesbm.Model{M: 10, R: 2, K: 200, Nu: 2}.PublishedU(0.1)),
		"positive and different": errorOf(coarsesbm.Corollary1{Alpha: 2, Beta: 2, Nu: 2, Tau: 0.1}.Delta()),
		"0 < τ < 1/ν":            errorOf(coarsesbm.Corollary1{Alpha: 3, Beta: 2, Nu: 2, Tau: 0.5}.Delta()),
		"f₀=NaN":                 errorOf(coarsesbm.Corollary1{Alpha: 3, Beta: 2, Nu: 2, Tau: 0.1, F0: math.NaN()}.Delta()),
	})
	if got := valueOf(sure.PublishedLemma3Log())(t); !math.IsInf(got, -1) {
		t.Errorf("with p=1 and q=0, ln (19) is %g, want -Inf", got)
	}
}
