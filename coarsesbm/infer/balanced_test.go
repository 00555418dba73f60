package infer_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/infer"
	"github.com/coarsesbm/lab/coarsesbm/score"
)

// The paper's Figure 2: α = 500 and β = 50 at n = 30,000.
var figureP, figureQ = 500 * math.Log(30000) / 30000, 50 * math.Log(30000) / 30000

func figureModel(m, r int) coarsesbm.Model {
	return coarsesbm.Model{M: m, R: r, K: 5, Nu: 2, P: figureP, Q: figureQ}
}

func drawBalanced(t testing.TB, model coarsesbm.Model, seed uint64) *coarsesbm.Sample {
	t.Helper()
	s, err := model.Sample(seed)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fitBalanced(t testing.TB, w mat.Matrix, model coarsesbm.Model) *infer.Estimate {
	t.Helper()
	e, err := infer.Balanced(w, infer.Options{K: model.K, Nu: model.Nu, R: model.R})
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// rightProfiles says for each c-node whether its profile is the true one.
func rightProfiles(t *testing.T, truth *mat.Dense, e *infer.Estimate) []bool {
	t.Helper()
	aligned, err := score.Align(truth, e.Membership)
	if err != nil {
		t.Fatal(err)
	}
	right := make([]bool, len(e.Confidence))
	for i := range right {
		right[i] = floats.EqualApprox(truth.RawRowView(i), aligned.RawRowView(i), 1e-9)
	}
	return right
}

func wrongProfiles(t *testing.T, truth *mat.Dense, e *infer.Estimate) int {
	t.Helper()
	return len(slices.DeleteFunc(rightProfiles(t, truth, e), func(right bool) bool { return right }))
}

func TestBalancedRecoversEveryNode(t *testing.T) {
	only := func(weights ...float64) coarsesbm.Model {
		model := figureModel(200, 10)
		model.Prior.Weights = weights
		return model
	}
	for name, model := range map[string]coarsesbm.Model{
		"m=400 r=50":      figureModel(400, 50),
		"m=400 r=4":       figureModel(400, 4),
		"m=100 r=50":      figureModel(100, 50),
		"m=50 r=50":       figureModel(50, 50),
		"m=25":            figureModel(25, 50),
		"p below q":       {M: 100, R: 50, K: 5, Nu: 2, P: figureQ, Q: figureP},
		"p close to q":    {M: 200, R: 1000, K: 4, Nu: 2, P: 0.101, Q: 0.1},
		"p=1 q=0":         {M: 40, R: 6, K: 4, Nu: 3, P: 1},
		"p=0 q=1":         {M: 40, R: 1, K: 3, Nu: 1, Q: 1},
		"ν=K":             {M: 100, R: 60, K: 5, Nu: 5, P: figureP, Q: figureQ},
		"K=20":            {M: 300, R: 30, K: 20, Nu: 2, P: figureP, Q: figureQ},
		"sparse":          {M: 3000, R: 1, K: 4, Nu: 1, P: 0.06, Q: 0.002},
		"no pure c-node":  only(0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1),
		"only pure":       only(1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
		"an uneven prior": only(20, 5, 3, 2, 2, 8, 0, 1, 0, 0, 4, 0, 1, 0, 0),
	} {
		exact := 0
		for seed := range uint64(20) {
			s := drawBalanced(t, model, seed)
			if wrongProfiles(t, s.Shares, fitBalanced(t, s.Weights, model)) == 0 {
				exact++
			}
		}
		if exact < 19 {
			t.Errorf("%s: every c-node is right in %d of 20 graphs, want at least 19", name, exact)
		}
	}
}

func TestBalancedRecoversManyProfilesFromFewNodes(t *testing.T) {
	model := coarsesbm.Model{M: 500, R: 30, K: 20, Nu: 3, P: figureP, Q: figureQ}
	s := drawBalanced(t, model, 1)
	if wrong := wrongProfiles(t, s.Shares, fitBalanced(t, s.Weights, model)); wrong > 0 {
		t.Errorf("%d c-nodes are wrong", wrong)
	}
}

func TestBalancedReadsBinarisedWeights(t *testing.T) {
	model := figureModel(150, 50)
	for _, tau := range []float64{0.12, 0.37} { // below and above the level of two half-shared c-nodes
		s := drawBalanced(t, model, 1)
		binary, err := model.Binarise(s.Weights, tau)
		if err != nil {
			t.Fatal(err)
		}
		if wrong := wrongProfiles(t, s.Shares, fitBalanced(t, binary, model)); wrong > 0 {
			t.Errorf("τ=%g: %d c-nodes are wrong", tau, wrong)
		}
	}
}

func TestBalancedEstimatesTheModel(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		figureModel(300, 10),
		{M: 300, R: 6, K: 4, Nu: 3, P: 0.05, Q: 0.4},
		{M: 60, R: 2, K: 3, Nu: 2, P: 1},
		{M: 100, R: 20, K: 1, Nu: 1, P: 0.3, Q: 0.3},
	} {
		s := drawBalanced(t, model, 1)
		e := fitBalanced(t, s.Weights, model)
		if math.Abs(e.P-model.P) > 0.005 || math.Abs(e.Q-model.Q) > 0.005 || !e.Converged || len(e.Notes) > 0 {
			t.Errorf("%+v: p̂=%g, q̂=%g, converged %t, notes %q", model, e.P, e.Q, e.Converged, e.Notes)
		}
		var got, want mat.Dense // ΦΦᵀ does not depend on how communities are numbered
		got.Mul(e.Phi, e.Phi.T())
		want.Mul(s.Phi, s.Phi.T())
		if !mat.EqualApprox(&got, &want, 1e-12) {
			t.Errorf("%+v: Φ̂ is not Φ", model)
		}
	}
}

// genieErrors counts the c-nodes that Lemma 1's exact likelihood gets wrong when
// it is given p, q and every other profile.
func genieErrors(t *testing.T, model coarsesbm.Model, s *coarsesbm.Sample) (wrong int) {
	t.Helper()
	profiles, err := coarsesbm.Profiles(model.K, model.Nu)
	if err != nil {
		t.Fatal(err)
	}
	w, scores := mat.DenseCopyOf(s.Weights), mat.NewDense(model.M, len(profiles), nil)
	for a, profile := range profiles {
		logMass := make([][]float64, len(profiles))
		for b, other := range profiles {
			if logMass[b], err = model.EdgeLaw(profile, other).LogPMFs(); err != nil {
				t.Fatal(err)
			}
		}
		for i := range model.M {
			for j, weight := range w.RawRowView(i) {
				if j != i {
					scores.RawRowView(i)[a] += logMass[s.Profiles[j]][int(weight)]
				}
			}
		}
	}
	for i, truth := range s.Profiles {
		if floats.MaxIdx(scores.RawRowView(i)) != truth {
			wrong++
		}
	}
	return wrong
}

// calibration compares, in bands of confidence, the c-nodes that were right with
// the number that the confidences promise.
type calibration [4]struct{ nodes, right, promised float64 }

func (c *calibration) add(confidence float64, right bool) {
	band, _ := slices.BinarySearch([]float64{0.6, 0.8, 0.95}, confidence)
	c[band].nodes++
	c[band].promised += confidence
	if right {
		c[band].right++
	}
}

func TestBalancedIsCalibratedAndNearTheGenie(t *testing.T) {
	for _, model := range []coarsesbm.Model{
		figureModel(200, 2),
		{M: 300, R: 2, K: 4, Nu: 2, P: figureQ, Q: 0.14},
		{M: 300, R: 6, K: 4, Nu: 3, P: 0.065, Q: 0.03},
		{M: 500, R: 1, K: 3, Nu: 1, P: 0.9, Q: 0.8},
	} {
		var bands calibration
		var wrong, genie int
		for seed := range uint64(30) {
			s := drawBalanced(t, model, seed)
			e := fitBalanced(t, s.Weights, model)
			for i, right := range rightProfiles(t, s.Shares, e) {
				bands.add(e.Confidence[i], right)
			}
			wrong, genie = wrong+wrongProfiles(t, s.Shares, e), genie+genieErrors(t, model, s)
		}
		if ratio := float64(wrong) / float64(genie); !(0.95 < ratio && ratio < 1.4) {
			t.Errorf("%+v: %d c-nodes wrong beside the genie's %d", model, wrong, genie)
		}
		for _, b := range bands {
			p := b.promised / b.nodes
			if math.Abs(b.right/b.nodes-p) > 0.02+4*math.Sqrt(p*(1-p)/b.nodes) || b.nodes < 30 {
				t.Errorf("%+v: of %g c-nodes with mean confidence %.3f, %g are right", model, b.nodes, p, b.right)
			}
		}
	}
}

func TestBalancedDoesNotDependOnTheCores(t *testing.T) {
	model := coarsesbm.Model{M: 20000, R: 1, K: 3, Nu: 1, P: 0.0015, Q: 0.0002}
	w := drawBalanced(t, model, 1).Weights
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fitBalanced(t, w, model)
	runtime.GOMAXPROCS(5)
	if five := fitBalanced(t, w, model); !mat.Equal(one.Membership, five.Membership) || !slices.Equal(one.Confidence, five.Confidence) {
		t.Error("one core and five give different estimates")
	}
}

func BenchmarkBalanced(b *testing.B) {
	for name, model := range map[string]coarsesbm.Model{
		"paper":  figureModel(400, 50),
		"hard":   figureModel(200, 2),
		"dense":  {M: 3000, R: 10, K: 8, Nu: 2, P: figureP, Q: figureQ},
		"sparse": {M: 100_000, R: 1, K: 10, Nu: 1, P: 0.0028, Q: 0.00014},
		"K=20":   {M: 1000, R: 30, K: 20, Nu: 3, P: figureP, Q: figureQ},
	} {
		b.Run(name, func(b *testing.B) {
			w := drawBalanced(b, model, 1).Weights
			for b.Loop() {
				fitBalanced(b, w, model)
			}
		})
	}
}
