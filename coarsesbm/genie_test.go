package coarsesbm_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coarsesbm/lab/coarsesbm"
)

// twoCommunityError is the genie's error for K=2 and ν=1, which is ½Σ min(P, P′)
// over the class sizes and the total weight to each class.
func twoCommunityError(model coarsesbm.Model) float64 {
	logMass := func(n, k int, p float64) float64 { return distuv.Binomial{N: float64(n), P: p}.LogProb(float64(k)) }
	total := 0.0
	for mine := range model.M {
		a, b := mine*model.R*model.R, (model.M-1-mine)*model.R*model.R
		for x := range a + 1 {
			right, wrong := logMass(model.M-1, mine, 0.5)+logMass(a, x, model.P), logMass(model.M-1, mine, 0.5)+logMass(a, x, model.Q)
			for y := range b + 1 {
				total += math.Exp(min(right+logMass(b, y, model.Q), wrong+logMass(b, y, model.P))) / 2
			}
		}
	}
	return total
}

// nearInterval doubles the 95% interval, so that chance alone all but never fails a test.
func nearInterval(s coarsesbm.Simulated, want float64) bool {
	return s.Mean-2*(s.Mean-s.Lower) <= want && want <= s.Mean+2*(s.Upper-s.Mean)
}

func fromLogs(s coarsesbm.Simulated) coarsesbm.Simulated {
	return coarsesbm.Simulated{Mean: math.Exp(s.Mean), Lower: math.Exp(s.Lower), Upper: math.Exp(s.Upper)}
}

func TestGenieMatchesTheExactError(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		{M: 7, R: 1, K: 2, Nu: 1, P: 0.4, Q: 0.001},
		{M: 20, R: 2, K: 2, Nu: 1, P: 0.1, Q: 0.2},
		{M: 60, R: 1, K: 2, Nu: 1, P: 0.06, Q: 0.01}, // drawn sparsely
	} {
		if got, want := valueOf(model.Genie(2000, 1))(t).NodeError, twoCommunityError(model); !nearInterval(got, want) || got.Upper > 1.15*want {
			t.Errorf("%+v: got %+v, want %g", model, got, want)
		}
	}
}

func TestRareGenieIntervalsCover(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		{M: 7, R: 1, K: 2, Nu: 1, P: 0.4, Q: 0.001},
		{M: 40, R: 2, K: 2, Nu: 1, P: 0.1, Q: 0.6},
		{M: 100, R: 1, K: 2, Nu: 1, P: 0.95, Q: 0.03}, // about 1e-46
	} {
		want, covered := math.Log(twoCommunityError(model)), 0
		for seed := range uint64(60) {
			got := valueOf(model.RareGenie(1000, seed))(t).NodeErrorLog
			if got.Lower <= want && want <= got.Upper {
				covered++
			}
			if got.Upper-got.Lower > math.Log(2) {
				t.Fatalf("%+v: %+v is too wide", model, got)
			}
		}
		if covered < 51 {
			t.Errorf("%+v: %d of 60 intervals hold the exact error", model, covered)
		}
	}
}

func TestBothGeniesAgreeOnMixedProfiles(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		atFigure2(100, 2),
		{M: 40, R: 6, K: 4, Nu: 3, P: 0.05, Q: 0.3},
		{M: 30, R: 2, K: 3, Nu: 2, P: 0.3, Q: 0},
		{M: 12, R: 2, K: 3, Nu: 2, P: 1, Q: 0},
		{M: 40, R: 2, K: 3, Nu: 2, P: 0.4, Q: 0.1, Prior: coarsesbm.Prior{Weights: []float64{1, 1, 1, 0, 0, 0}}},
	} {
		whole, rare := valueOf(model.Genie(500, 1))(t).NodeError, fromLogs(valueOf(model.RareGenie(5000, 1))(t).NodeErrorLog)
		if !(math.Abs(whole.Mean-rare.Mean) <= math.Hypot(whole.Upper-whole.Lower, rare.Upper-rare.Lower)) {
			t.Errorf("%+v: %+v on whole graphs, %+v by importance sampling", model, whole, rare)
		}
	}
}

func TestGenieAtTheExtremes(t *testing.T) {
	blind := valueOf(coarsesbm.Model{M: 30, R: 4, K: 3, Nu: 2, P: 0.2, Q: 0.2}.Genie(10, 1))(t)
	if !agrees(blind.NodeError.Mean, 5.0/6, 1e-12, 0) || blind.Failure.Mean != 0 {
		t.Errorf("with p = q every profile ties, but got %+v", blind)
	}
	sure := coarsesbm.Model{M: 30, R: 4, K: 2, Nu: 1, P: 1, Q: 0}
	if got := valueOf(sure.Genie(10, 1))(t).NodeError; got.Mean != 0 || !(got.Upper > 0.1) {
		t.Errorf("ten graphs without an error prove little, but got %+v", got)
	}
	if got := fromLogs(valueOf(sure.RareGenie(10, 1))(t).FailureLog); got != (coarsesbm.Simulated{}) {
		t.Errorf("no error is possible, but got %+v", got)
	}
	checkRefusals(t, map[string]error{
		"one c-node at a time":  errorOf(atFigure2(6000, 4).Genie(10, 1)),
		"choose from 2":         errorOf(sure.Genie(1, 1)),
		"too large to simulate": errorOf(coarsesbm.Model{M: 30, R: 2, K: 100, Nu: 2, P: 0.5}.RareGenie(10, 1)),
	})
}

func TestGenieFailureLiesBetweenTheBounds(t *testing.T) {
	for _, m := range []int{40, 80, 120, 160} {
		model := coarsesbm.Model{M: m, R: 2, K: 3, Nu: 1, P: 0.15, Q: 0.02}
		bounds, genie := valueOf(model.Bounds(0.5))(t), valueOf(model.Genie(200, 1))(t)
		if genie.Failure.Upper < math.Exp(bounds.LowerLog) || genie.Failure.Lower-genie.Kappa > math.Exp(bounds.UpperLog) {
			t.Errorf("m=%d: %+v is outside %+v", m, genie, bounds)
		}
	}
}

func TestGenieIgnoresTheThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	model := atFigure2(60, 2)
	whole, rare := valueOf(model.Genie(20, 7))(t), valueOf(model.RareGenie(200, 7))(t)
	runtime.GOMAXPROCS(4)
	if whole != valueOf(model.Genie(20, 7))(t) || rare != valueOf(model.RareGenie(200, 7))(t) {
		t.Error("one thread and four disagree")
	}
}

// A thousand trials measure a failure probability that no plain simulation would see.
func ExampleModel_RareGenie() {
	model := coarsesbm.Model{M: 1_000_000, R: 1, K: 2, Nu: 1, P: 4e-4, Q: 1e-4}
	genie, err := model.RareGenie(1000, 1)
	fmt.Printf("about 1e%.0f %v\n", genie.FailureLog.Mean/math.Ln10, err)
	// Output: about 1e-17 <nil>
}
