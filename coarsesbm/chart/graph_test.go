package chart_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/chart"
)

const darkest chart.Colour = 0xff081d58 // of a heat map

func TestOrder(t *testing.T) {
	shares := mat.NewDense(6, 3, []float64{0, 0, 0, 0, 2, 0, 0.5, 0, 0.5, 0.9, 0.1, 0, 0.6, 0.4, 0, 1, 0, 0})
	if got, want := chart.Order(shares), []int{5, 3, 4, 2, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSharesSetAreas(t *testing.T) {
	const m = 1000 // more than there are bars
	shares := mat.NewDense(m, 2, slices.Repeat([]float64{3, 1}, m))
	for name, p := range map[string]*chart.Plot{
		"bars": chart.Memberships("", shares, nil, nil),
		"pies": chart.Network("", mat.NewDense(2, 2, nil), chart.Nodes{Shares: shares.Slice(0, 2, 0, 2)}),
	} {
		first, second := patchOf(t, p, chart.Community(0)), patchOf(t, p, chart.Community(1))
		if ratio := float64(first.pixels) / float64(second.pixels); math.Abs(ratio-3) > 0.25 {
			t.Errorf("%s: the areas are in the ratio %.2f, want 3", name, ratio)
		}
	}
}

func TestSortedGathersACommunity(t *testing.T) {
	const m = 600
	labels := make([]int, m)
	for i := range labels {
		labels[i] = min(1, i%3) // a third are in the first community
	}
	w := mat.NewDense(m, m, nil)
	w.Apply(func(i, j int, _ float64) float64 { return float64(1 - max(labels[i], labels[j])) }, w)
	p := chart.Sorted("", w, chart.OneHot(labels, 2))
	block, first, second := patchOf(t, p, darkest), patchOf(t, p, chart.Community(0)), patchOf(t, p, chart.Community(1))
	side := float64(second.box.Max.X-block.box.Min.X) / 3
	if share := float64(block.pixels) / (side * side); math.Abs(share-1) > 0.05 || block.box.Min.Y-first.box.Min.Y > 40 {
		t.Errorf("the dark block is %.2f of its due size, at %v", share, block.box)
	}
}

func TestLargeMatricesShowBlockMeans(t *testing.T) {
	const m = 1_000_000
	entries := []coarsesbm.Entry{{Row: 0, Col: 0, Value: 1e30}, {Row: 1, Col: 2, Value: math.NaN()}}
	for i := range int32(m / 2) {
		entries = append(entries, coarsesbm.Entry{Row: i, Col: m - 1 - i, Value: 5000})
	}
	w, err := coarsesbm.NewSparse(m, m, entries)
	if err != nil {
		t.Fatal(err)
	}
	// 200 blocks a side, of which those on half an antidiagonal hold 5000 entries of 5000 among 5000².
	key := liveDataOf(t, chart.Matrix("", w)).Panels[0].Options[0].Page.Key
	if key.Label != "mean weight" || key.Lo != "0" || key.Hi != "1" {
		t.Errorf("the colours show %v", key)
	}
}

func TestColoursSuitTheWeights(t *testing.T) {
	keyOf := func(entry func(i, j int) float64) string {
		w := mat.NewDense(30, 30, nil)
		w.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, w)
		key := liveDataOf(t, chart.Matrix("", w)).Panels[0].Options[0].Page.Key
		return strings.Join([]string{key.Label, key.Lo, key.Hi}, "|")
	}
	for want, entry := range map[string]func(i, j int) float64{
		"weight|0|≥ 1":             func(i, j int) float64 { return float64((i+j)%2) + 1000*float64(max(0, 1-(i-j)*(i-j))) },
		"weight|−3|3":              func(i, j int) float64 { return float64((i+j)%5 - 1) },
		"weight (log scale)|1|10⁴": func(i, j int) float64 { return math.Pow(10, float64((i+j)%5)) },
		"weight|0|1":               func(int, int) float64 { return math.NaN() },
	} {
		if got := keyOf(entry); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestHeatRisesWithY(t *testing.T) {
	p := chart.New("", "x", "y").Heat("z", []float64{1, 2}, []float64{1, 10, 100}, mat.NewDense(3, 2, []float64{0, 0, 0, 0, 1, 0})).
		LogY().Points("", []float64{1}, []float64{100}, chart.Red)
	cell, dot := patchOf(t, p, darkest).box, patchOf(t, p, chart.Red).box
	if dot.Min.Y > 100 || dot.Min.X > 400 || !dot.In(cell) {
		t.Errorf("the dot is at %v and the dark cell in %v, want both at the top left", dot, cell)
	}
}

func TestLayoutSeparatesCommunities(t *testing.T) {
	for seed := range uint64(4) {
		g, err := coarsesbm.SSBM{N: 90, K: 3, P: 0.3, Q: 0.01}.Sample(seed)
		if err != nil {
			t.Fatal(err)
		}
		at := chart.Layout(g, nil)
		if !slices.Equal(at, chart.Layout(g, nil)) {
			t.Error("two layouts of one graph differ")
		}
		var sum, count [2]float64
		for i := range at {
			for j := range i {
				distance, apart := r2.Norm(r2.Sub(at[i], at[j])), min(1, max(g.Community[i]-g.Community[j], g.Community[j]-g.Community[i]))
				if sum[apart], count[apart] = sum[apart]+distance, count[apart]+1; distance < 0.8 {
					t.Fatalf("seed %d: nodes %d and %d overlap", seed, i, j)
				}
			}
		}
		if within, between := sum[0]/count[0], sum[1]/count[1]; between < 1.6*within {
			t.Errorf("seed %d: the mean distance is %.1f within communities and %.1f between", seed, within, between)
		}
	}
}

func TestLayoutOfALargeDenseGraphStaysTogether(t *testing.T) {
	g, err := coarsesbm.SSBM{N: 500, K: 4, P: 0.9, Q: 0.05}.Sample(1)
	if err != nil {
		t.Fatal(err)
	}
	distances := chart.Each(chart.Layout(g, nil), r2.Norm)
	if slices.Sort(distances); !(distances[499] < 3*distances[250]) {
		t.Errorf("the farthest node lies at %g and the median at %g", distances[499], distances[250])
	}
}

func TestCoarseningShowsOnlyMeasuredNodes(t *testing.T) {
	g, err := coarsesbm.SSBM{N: 50, K: 2, P: 0.5, Q: 0.1}.Sample(1)
	if err != nil {
		t.Fatal(err)
	}
	text := rendered(t, chart.Coarsening(g, coarsesbm.Measurement{{3, 40, 7}, {9, 2}}, chart.OneHot([]int{0, 1}, 2))).Text
	if !strings.Contains(text, "of 5 nodes") || strings.Count(text, "of 2 nodes") != 2 {
		t.Errorf("got %q", text)
	}
}
