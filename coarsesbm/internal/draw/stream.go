// Package draw samples the discrete laws that graphs are made of.
package draw

import (
	"math"
	"math/rand/v2"
)

// Stream is a generator for one piece of a seeded job. Pieces with different
// purposes or indices are unrelated, so they can run in any order.
func Stream(seed, purpose uint64, index int) *rand.PCG {
	job := Mix(Mix(seed) + purpose)
	return rand.NewPCG(Mix(job+uint64(index)), Mix(job-uint64(index)-1))
}

// Mix scrambles the bits of x, one to one. It is SplitMix64's step.
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Gaps is the geometric law of the failures before a success.
type Gaps struct{ scale float64 }

// NewGaps is the law for trials that succeed with probability p.
func NewGaps(p float64) Gaps { return Gaps{math.Abs(1 / math.Log1p(-p))} }

// Draw returns ⌊E/−ln(1−p)⌋ for an exponential E, or 2⁶² if that is less.
func (g Gaps) Draw(rng *rand.Rand) int {
	const never = 1 << 62
	if gap := rng.ExpFloat64() * g.scale; gap < never {
		return int(gap)
	}
	return never
}
