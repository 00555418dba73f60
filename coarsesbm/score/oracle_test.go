package score

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
)

// A cover has a bit mask of communities for each node. The functions here score
// covers straight from the definitions, by brute force.
type cover []uint

func (c cover) matrix(k int) *mat.Dense {
	flags := mat.NewDense(len(c), k, nil)
	flags.Apply(func(i, community int, _ float64) float64 { return float64(c[i] >> community & 1) }, flags)
	return flags
}

func (c cover) relabelled(label []int) cover {
	renamed := make(cover, len(c))
	for i, set := range c {
		for community, to := range label {
			renamed[i] |= set >> community & 1 << to
		}
	}
	return renamed
}

func bruteWrong(truth, found cover, k int) float64 {
	least := len(truth)
	for _, label := range combin.Permutations(k, k) {
		wrong := 0
		for i, set := range found.relabelled(label) {
			if set != truth[i] {
				wrong++
			}
		}
		least = min(least, wrong)
	}
	return float64(least) / float64(len(truth))
}

func bruteVariation(truth, found cover, k int) float64 {
	least := math.Inf(1)
	for _, label := range combin.Permutations(k, k) {
		total := 0.0
		for i, set := range found.relabelled(label) {
			if set != truth[i] {
				total += 1 - float64(bits.OnesCount(set&truth[i]))/float64(max(bits.OnesCount(set), bits.OnesCount(truth[i])))
			}
		}
		least = min(least, total)
	}
	return least / float64(len(truth))
}

func bruteOmega(truth, found cover) float64 {
	var inTruth, inFound [65]float64
	var pairs, agree, chance float64
	for i := range truth {
		for j := range i {
			a, b := bits.OnesCount(truth[i]&truth[j]), bits.OnesCount(found[i]&found[j])
			inTruth[a]++
			inFound[b]++
			if pairs++; a == b {
				agree++
			}
		}
	}
	if agree == pairs {
		return 1
	}
	for shared := range inTruth {
		chance += inTruth[shared] * inFound[shared] / pairs
	}
	return (agree - chance) / (pairs - chance)
}

func identical(a, b cover, k int) bool {
	return slices.ContainsFunc(combin.Permutations(k, k), func(label []int) bool { return slices.Equal(a, b.relabelled(label)) })
}
