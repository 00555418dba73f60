package draw

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

// A table's law is read off its cells and columns, with no sampling.
func TestTableHoldsExactlyItsLaw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		masses := append(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1e-12, 0.01, 0.3, 1}), 0, 40).Draw(t, "masses"), 1)
		first := rapid.SampledFrom([]int{0, 7, math.MaxInt32 - 3}).Draw(t, "first")
		table, got, left := NewTable(first, masses), make([]float64, 64), 0.0
		for _, value := range table.cells {
			if value < 0 {
				left += 1.0 / Cells
			} else {
				got[int(value)-first] += 1.0 / Cells
			}
		}
		for i, c := range table.rest.columns {
			own := float64(c.keep) / (1 << 64)
			got[i] += left * own / float64(len(table.rest.columns))
			got[c.other] += left * (1 - own) / float64(len(table.rest.columns))
		}
		for i, mass := range append(masses, make([]float64, 64-len(masses))...) {
			if want := mass / floats.Sum(masses); !(math.Abs(got[i]-want) < 1e-14) || mass == 0 && got[i] != 0 {
				t.Fatalf("value %d has the chance %g, want %g", i, got[i], want)
			}
		}
	})
}

func TestFillIsUncorrelated(t *testing.T) {
	const n = 500_003
	draws := make([]float64, n)
	Fill(draws, []*Table{NewTable(0, []float64{1, 1, 1})}, make([]int32, n), 1)
	for lag := 1; lag <= 10; lag++ {
		if c := stat.Correlation(draws[lag:], draws[:n-lag], nil); !(math.Abs(c) < 4/math.Sqrt(n)) {
			t.Errorf("draws %d apart have the correlation %g", lag, c)
		}
	}
}

// Rows are short, so that a fault at either end would show.
func TestTrialsAreIndependentCoins(t *testing.T) {
	for _, p := range []float64{0, 1e-3, 2e-3, 0.017, 0.5, 1} {
		const rows, pieces = 20_000, 10
		length := pieces * (1 + int(1/max(p, 1e-3)))
		trials, rng := NewTrials(p, rows*float64(length)), rand.New(Stream(1, 0, 0))
		inPiece, inRow := make([]float64, pieces), make([]float64, rows)
		for row := range inRow {
			for _, at := range trials.AppendSuccesses([]int32{1 << 30}, 5, 5+length, rng)[1:] {
				inPiece[(int(at)-5+length)*pieces/length-pieces]++
				inRow[row]++
			}
		}
		piece, row := distuv.Binomial{N: float64(rows * length / pieces), P: p}, distuv.Binomial{N: float64(length), P: p}
		for at, count := range inPiece {
			if math.Abs(count-piece.Mean()) > 4*piece.StdDev() {
				t.Errorf("p=%g: piece %d has %g successes, want about %g", p, at, count, piece.Mean())
			}
		}
		if got := stat.Variance(inRow, nil); math.Abs(got-row.Variance()) > 0.05*row.Variance() {
			t.Errorf("p=%g: the variance is %g, want %g", p, got, row.Variance())
		}
	}
}
