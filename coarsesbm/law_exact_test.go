package coarsesbm_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestReferenceTails(t *testing.T) {
	type input struct {
		R, Overlap, Threshold int
		P, Q                  float64
	}
	type expect struct {
		AtLeast referenceLog `json:"log_at_least"`
		Below   referenceLog `json:"log_below"`
	}
	for _, c := range referenceCases[input, expect](t, "tail") {
		in := c.Input
		law := coarsesbm.EdgeLaw{Within: in.Overlap, Between: in.R*in.R - in.Overlap, P: in.P, Q: in.Q}
		got := valueOf(law.LogTails(in.Threshold))(t)
		if !agrees(got.AtLeast, float64(c.Expect.AtLeast), c.RelTol, 1e-300) || !agrees(got.Below, float64(c.Expect.Below), c.RelTol, 1e-300) {
			t.Errorf("%+v: got %+v, want %+v", in, got, c.Expect)
		}
	}
}

// anyProbability favours the values that break numerical code.
var anyProbability = rapid.OneOf(
	rapid.Float64Range(0.001, 0.999),
	rapid.SampledFrom([]float64{0, 1, 0.5, 1e-300, 1e-12, 1 - 1e-12, 1 - 1e-16}))

// coinByCoin is the law's masses, by adding one coin at a time in 200 bits.
func coinByCoin(law coarsesbm.EdgeLaw) []*big.Float {
	wide := func(x float64) *big.Float { return big.NewFloat(x).SetPrec(200) }
	masses := []*big.Float{wide(1)}
	for coin := range law.Within + law.Between {
		p := wide(law.Q)
		if coin < law.Within {
			p = wide(law.P)
		}
		not := wide(0).Sub(wide(1), p)
		masses = append(masses, wide(0))
		for w := len(masses) - 1; w >= 0; w-- {
			masses[w].Mul(masses[w], not)
			if w > 0 {
				masses[w].Add(masses[w], wide(0).Mul(masses[w-1], p))
			}
		}
	}
	return masses
}

func logOfSum(terms []*big.Float) float64 {
	var sum, mantissa big.Float
	for _, term := range terms {
		sum.Add(&sum, term)
	}
	exponent := sum.MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return math.Log(fraction) + float64(exponent)*math.Ln2
}

func TestLawMatchesCoinByCoinSum(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		law := coarsesbm.EdgeLaw{
			Within: rapid.IntRange(0, 40).Draw(t, "within"), Between: rapid.IntRange(0, 40).Draw(t, "between"),
			P: anyProbability.Draw(t, "p"), Q: anyProbability.Draw(t, "q"),
		}
		masses, table := coinByCoin(law), valueOf(law.LogPMFs())(t)
		for w := range masses {
			tails, mass := valueOf(law.LogTails(w))(t), logOfSum(masses[w:w+1])
			for name, pair := range map[string][2]float64{
				"mass": {valueOf(law.LogPMF(w))(t), mass}, "table": {table[w], mass},
				"at least": {tails.AtLeast, logOfSum(masses[w:])}, "below": {tails.Below, logOfSum(masses[:w])},
			} {
				if !agrees(pair[0], pair[1], 1e-11, 1) || pair[0] > 0 {
					t.Fatalf("%s at %d: got %g, want %g", name, w, pair[0], pair[1])
				}
			}
		}
	})
}

func TestMassesAgreeWithTailsAtAMillionPairs(t *testing.T) {
	law := coarsesbm.EdgeLaw{Within: 250_000, Between: 750_000, P: 0.17, Q: 0.017}
	table := valueOf(law.LogPMFs())(t)
	for _, w := range []int{1, 35_000, 55_250, 78_000, 400_000, 999_999} {
		if got := valueOf(law.LogPMF(w))(t); !agrees(got, table[w], 1e-9, 1) {
			t.Errorf("mass at %d: %g alone, %g in the table", w, got, table[w])
		}
		if got, want := valueOf(law.LogTails(w))(t).AtLeast, floats.LogSumExp(table[w:]); !agrees(got, want, 1e-9, 1) {
			t.Errorf("tail at %d: got %g, want %g", w, got, want)
		}
	}
}

func TestFarTailAndSureWeight(t *testing.T) {
	far := valueOf(coarsesbm.EdgeLaw{Within: 18, Between: 18, P: 0.01, Q: 0.001}.LogTails(36))(t)
	if !agrees(math.Exp(far.AtLeast), 1e-90, 1e-12, 0) || !agrees(far.Below, -1e-90, 1e-12, 0) {
		t.Errorf("got %+v, want a tail of 1e-90", far)
	}
	for w, logMass := range valueOf(coarsesbm.EdgeLaw{Within: 18, Between: 18, P: 1, Q: 0}.LogPMFs())(t) {
		if mass := math.Exp(logMass); (w == 18 && mass != 1) || (w != 18 && mass != 0) {
			t.Errorf("P(X = %d) = %g, but X is surely 18", w, mass)
		}
	}
}

func TestBadLawIsRefused(t *testing.T) {
	for _, law := range []coarsesbm.EdgeLaw{
		{Within: -1}, {Within: 4, P: math.NaN()}, {Between: 4, Q: 1.5}, {Within: math.MaxInt, Between: math.MaxInt},
	} {
		_, tailErr := law.LogTails(1)
		_, massErr := law.LogPMF(1)
		_, tableErr := law.LogPMFs()
		if tailErr == nil || massErr == nil || tableErr == nil {
			t.Errorf("%+v: got errors %v, %v and %v", law, tailErr, massErr, tableErr)
		}
	}
}

func TestThresholdIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := rapid.IntRange(0, 100)
		r, p, q, tau := 10*rapid.IntRange(1, 30).Draw(t, "r/10"), percent.Draw(t, "p"), percent.Draw(t, "q"), percent.Draw(t, "τ")
		model := coarsesbm.Model{R: r, P: float64(p) / 100, Q: float64(q) / 100}
		want := (r*r*(tau*p+(100-tau)*q) + 9999) / 10000
		if got := valueOf(model.Threshold(float64(tau) / 100))(t); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

// The log survives where the probability underflows.
func ExampleEdgeLaw_LogTails() {
	law := coarsesbm.EdgeLaw{Within: 250_000, Between: 750_000, P: 0.17, Q: 0.017}
	tails, err := law.LogTails(78_000)
	fmt.Printf("%.3f %g %v\n", tails.AtLeast, math.Exp(tails.AtLeast), err)
	// Output: -4889.202 0 <nil>
}

// 100·(0.5·0.1 + 0.5·0.04) is 7, though floating point makes it a little more.
func ExampleModel_Threshold() {
	fmt.Println(coarsesbm.Model{R: 10, P: 0.1, Q: 0.04}.Threshold(0.5))
	// Output: 7 <nil>
}
