package draw

import (
	"math"
	"math/rand/v2"
)

// Binomial is the law Bin(n, p) for one p and any n.
type Binomial struct {
	flipped       bool // count failures, so that p ≤ ½
	p, odds, logQ float64
}

// NewBinomial is the law for trials that succeed with probability p.
func NewBinomial(p float64) Binomial {
	rare := min(p, 1-p)
	return Binomial{flipped: p > 0.5, p: rare, odds: rare / (1 - rare), logQ: math.Log1p(-rare)}
}

// Draw counts the successes in n trials, in a time that does not grow with n.
func (b *Binomial) Draw(n int, src *rand.PCG) int {
	var count int
	switch mean := float64(n) * b.p; {
	case mean >= 10:
		count = b.reject(float64(n), src)
	case mean > 0:
		count = b.invert(float64(n), src)
	}
	if b.flipped {
		return n - count
	}
	return count
}

func uniform(src *rand.PCG) float64 { return float64(src.Uint64()>>11) / (1 << 53) }

// invert walks up the distribution function, and starts again if rounding
// carries it past the last mass.
func (b *Binomial) invert(n float64, src *rand.PCG) int {
	none := math.Exp(n * b.logQ)
	for {
		u := uniform(src)
		for k, mass := 0.0, none; mass > 0; k++ {
			if u -= mass; u < 0 {
				return int(k)
			}
			mass *= (n - k) * b.odds / (k + 1)
		}
	}
}

// reject is transformed rejection with a squeeze, for np ≥ 10: algorithm BTRS of
// Hörmann, "The generation of binomial random variates" (1993).
func (b *Binomial) reject(n float64, src *rand.PCG) int {
	sigma := math.Sqrt(n * b.p * (1 - b.p))
	slope := 1.15 + 2.53*sigma
	bend := -0.0873 + 0.0248*slope + 0.01*b.p
	for {
		u, v := uniform(src)-0.5, uniform(src)
		edge := 0.5 - math.Abs(u)
		k := math.Floor((2*bend/edge+slope)*u + n*b.p + 0.5)
		if k < 0 || k > n {
			continue
		}
		if edge >= 0.07 && v <= 0.92-4.2/slope {
			return int(k)
		}
		height := v * (2.83 + 5.1/slope) * sigma / (bend/(edge*edge) + slope)
		if height <= b.massOverMode(n, k) {
			return int(k)
		}
	}
}

// massOverMode is P(X = k)/P(X = mode).
func (b *Binomial) massOverMode(n, k float64) float64 {
	mode := math.Floor((n + 1) * b.p)
	if math.Abs(k-mode) > 40 {
		return math.Exp((k-mode)*math.Log(b.odds) + logFactorialRatio(mode, k) + logFactorialRatio(n-mode, n-k))
	}
	above, below := 1.0, 1.0
	for i := min(k, mode) + 1; i <= max(k, mode); i++ {
		above *= (n - i + 1) * b.odds / (mode + 1)
		below *= i / (mode + 1)
	}
	if k < mode {
		return below / above
	}
	return above / below
}

// logFactorialRatio is ln(a!/b!). For large arguments, Stirling's series is
// arranged so that its leading terms do not cancel.
func logFactorialRatio(a, b float64) float64 {
	if min(a, b) < 1000 {
		top, _ := math.Lgamma(a + 1)
		bottom, _ := math.Lgamma(b + 1)
		return top - bottom
	}
	return (b+0.5)*math.Log1p((a-b)/b) + (a-b)*(math.Log(a)-1) + (1/a-1/b)/12
}
