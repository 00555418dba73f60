package chart

import (
	"math"
	"slices"
)

const maxBins = 10_000

// Histogram draws the density of the samples, so that a pmf or pdf lies on it.
// Bins are centred on multiples of binWidth; 0 chooses the width.
func (p *Plot) Histogram(name string, samples []float64, binWidth float64, styles ...Style) *Plot {
	samples = slices.DeleteFunc(slices.Clone(samples), func(v float64) bool { return !finite(v) })
	if len(samples) == 0 {
		return p
	}
	lo, hi := slices.Min(samples), slices.Max(samples)
	if binWidth == 0 {
		binWidth = automaticBinWidth(samples, hi-lo)
	}
	bin := func(v float64) float64 { return math.Floor(v/binWidth + 0.5) }
	first, bins := bin(lo), bin(hi)-bin(lo)+1
	if !(binWidth > 0 && finite(binWidth) && bins <= maxBins) {
		return p.failf("histogram %q spans %g to %g in bins of width %g; give a positive width that makes at most %d bins, or 0", name, lo, hi, binWidth, maxBins)
	}
	centres, density := make([]float64, int(bins)), make([]float64, int(bins))
	for i := range centres {
		centres[i] = (first + float64(i)) * binWidth
	}
	for _, v := range samples {
		density[int(bin(v)-first)] += 1 / (binWidth * float64(len(samples)))
	}
	return p.add(layer{shape: histogramLayer, name: name, x: centres, y: density, width: binWidth}, styles)
}

// automaticBinWidth follows Rice's rule of 2∛n bins. Whole samples get an odd
// whole width, so that every bin holds equally many values.
func automaticBinWidth(samples []float64, span float64) float64 {
	width := span / math.Ceil(2*math.Cbrt(float64(len(samples))))
	if width == 0 || allWhole(samples) {
		return 2*math.Floor(width/2) + 1
	}
	return width
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return finite(v) && v != math.Trunc(v) })
}
