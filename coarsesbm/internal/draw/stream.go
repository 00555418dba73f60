// Package draw samples the discrete laws that graphs are made of.
package draw

import "math/rand/v2"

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
