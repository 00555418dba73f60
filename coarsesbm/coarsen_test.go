package coarsesbm_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/coarsesbm/lab/coarsesbm"
)

// anyMeasurement has empty groups and unmeasured nodes, and at times so many
// groups that the coarse graph is sparse.
func anyMeasurement(t *rapid.T, n int) coarsesbm.Measurement {
	b := make(coarsesbm.Measurement, rapid.SampledFrom([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 1030}).Draw(t, "m"))
	for u := range n {
		if i := rapid.IntRange(-1, min(len(b), 5)-1).Draw(t, "c-node"); i >= 0 {
			b[i] = append(b[i], u)
		}
	}
	return b
}

func TestCoarsenIsTheMatrixProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(2, 12).Draw(t, "n")
		signed := mat.NewDense(n, n, nil)
		signed.Apply(func(int, int, float64) float64 { return float64(rapid.IntRange(-2, 2).Draw(t, "weight")) }, signed)
		fine := valueOf(coarsesbm.SSBM{N: n, K: 2, P: 0.8, Q: 0.3}.Sample(rapid.Uint64().Draw(t, "seed")))(t)
		b := anyMeasurement(t, n)
		w := rapid.SampledFrom([]mat.Matrix{signed, signed.T(), fine}).Draw(t, "graph")
		measure := mat.DenseCopyOf(valueOf(b.Matrix(n))(t))
		var want mat.Dense
		want.Product(measure, mat.DenseCopyOf(w), measure.T())
		got := valueOf(coarsesbm.Coarsen(w, b))(t)
		if _, sparse := got.(*coarsesbm.Sparse); !mat.Equal(got, &want) || sparse != (len(b) > 1000) {
			t.Fatalf("the %T differs from BWBᵀ", got)
		}
	})
}

func TestRealiseGivesBackPhi(t *testing.T) {
	fine := valueOf(coarsesbm.SSBM{N: 900, K: 3}.Sample(1))(t)
	phi := valueOf(coarsesbm.Model{M: 100, R: 6, K: 3, Nu: 3}.SampleTruth(1))(t).Phi
	b := valueOf(coarsesbm.Realise(phi, fine.Community, 1))(t)
	if !mat.Equal(valueOf(b.Phi(fine.Community, 3))(t), phi) {
		t.Error("BPᵀ is not Φ")
	}
	for _, err := range []error{coarsesbm.CheckHomogeneous(phi, 6), coarsesbm.CheckOverlap(phi, 3), coarsesbm.CheckBalanced(phi)} {
		if err != nil {
			t.Error(err)
		}
	}
}

func TestBadMeasurementsAreNamed(t *testing.T) {
	phi, square := mat.NewDense(3, 2, []float64{4, 0, 2, 2, 1, 2}), mat.NewDense(3, 3, nil)
	checkRefusals(t, map[string]error{
		"c-node 2 covers 3 fine nodes; Definition 1":        coarsesbm.CheckHomogeneous(phi, 4),
		"c-node 1 meets 2 communities; Definition 2":        coarsesbm.CheckOverlap(phi, 1),
		"c-node 0 meets 0":                                  coarsesbm.CheckOverlap(square, 1),
		"c-node 2 takes 1 of its fine nodes from c1 but 2":  coarsesbm.CheckBalanced(phi),
		"7 fine nodes from community c1, which has only 2":  errorOf(coarsesbm.Realise(phi, []int{0, 0, 1}, 1)),
		"fine node 1 has the community number 2":            errorOf(coarsesbm.Realise(phi, []int{0, 2}, 1)),
		"fine node 1 is in c-node 0 and again in c-node 1":  errorOf(coarsesbm.Coarsen(square, coarsesbm.Measurement{{0, 1}, {1}})),
		"c-node 0 covers fine node 3, but there are only 3": errorOf(coarsesbm.Coarsen(square, coarsesbm.Measurement{{3}})),
		"nothing to measure":                                errorOf(coarsesbm.Coarsen(square, nil)),
		"is 3×2":                                            errorOf(coarsesbm.Coarsen(phi, coarsesbm.Measurement{{0}})),
		"no pair of c-nodes (0, 3)":                         errorOf(coarsesbm.PairLaw(phi, 0, 3, 0.5, 0.1)),
	})
}

func TestBinariseUsesTheExactThreshold(t *testing.T) {
	model := coarsesbm.Model{R: 10, P: 0.1, Q: 0.04} // T is 7, which floating point would make 8
	w := mat.NewDense(3, 3, []float64{9, 7, 6, 7, 0, math.NaN(), 6, 0, 8})
	var entries []coarsesbm.Entry
	for at, weight := range w.RawMatrix().Data {
		entries = append(entries, coarsesbm.Entry{Row: int32(at / 3), Col: int32(at % 3), Value: weight})
	}
	for _, form := range []mat.Matrix{w, valueOf(coarsesbm.NewSparse(3, 3, entries))(t)} {
		got := mat.DenseCopyOf(valueOf(model.Binarise(form, 0.5))(t))
		if text := fmt.Sprint(got.RawMatrix().Data); text != "[0 1 0 1 0 NaN 0 0 0]" {
			t.Errorf("%T: got %s", form, text)
		}
	}
	empty := valueOf(coarsesbm.NewSparse(3, 3, nil))(t)
	if kept := mat.Sum(valueOf(coarsesbm.Model{R: 1, P: 0.5}.Binarise(empty, 0))(t)); kept != 6 {
		t.Errorf("a threshold of 0 kept %g of 6 pairs", kept)
	}
}

// A path 0–1–2–3–4, seen as two pairs; node 4 is unmeasured.
func ExampleCoarsen() {
	path := mat.NewSymDense(5, nil)
	for u := range 4 {
		path.SetSym(u, u+1, 1)
	}
	w, err := coarsesbm.Coarsen(path, coarsesbm.Measurement{{0, 1}, {2, 3}})
	fmt.Printf("%v %v\n", mat.Formatted(w, mat.FormatMATLAB()), err)
	// Output: [2 1; 1 2] <nil>
}

func ExampleCheckBalanced() {
	fmt.Println(coarsesbm.CheckBalanced(mat.NewDense(2, 2, []float64{2, 2, 3, 1})))
	// Output: coarsesbm: c-node 1 takes 3 of its fine nodes from c1 but 1 from c2; Definition 3 needs equal numbers
}

func ExamplePairLaw() {
	phi := mat.NewDense(2, 2, []float64{3, 1, 2, 4})
	law, err := coarsesbm.PairLaw(phi, 0, 1, 0.5, 0.1)
	fmt.Printf("%+v %v\n", law, err)
	// Output: {Within:10 Between:14 P:0.5 Q:0.1} <nil>
}

func ExampleScaled() {
	fine := coarsesbm.Scaled(30_000, 5, 500, 50, coarsesbm.LogScaling(30_000))
	fmt.Printf("p = %.4f, q = %.4f, %.1f million edges\n", fine.P, fine.Q, fine.ExpectedEdges()/1e6)
	// Output: p = 0.1718, q = 0.0172, 21.6 million edges
}

func ExampleRealise() {
	community := []int{0, 0, 0, 1, 1}
	_, err := coarsesbm.Realise(mat.NewDense(2, 2, []float64{2, 1, 0, 2}), community, 1)
	fmt.Println(err)
	// Output: coarsesbm: Φ needs 3 fine nodes from community c2, which has only 2; raise n, or lower m or r
}

// Halfway between q and p, four pairs give the threshold 2.
func ExampleModel_Binarise() {
	w := mat.NewDense(3, 3, []float64{2, 3, 1, 3, 0, 2, 1, 2, 2})
	edges, err := coarsesbm.Model{R: 2, P: 0.9, Q: 0.1}.Binarise(w, 0.5)
	fmt.Printf("%v %v\n", mat.Formatted(edges, mat.FormatMATLAB()), err)
	// Output: [0 1 0; 1 0 1; 0 1 0] <nil>
}
