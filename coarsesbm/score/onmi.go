package score

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func (t *crossTable) onmi() float64 {
	trueSize, foundSize, both := t.overlaps()
	n := float64(t.nodes)
	trueEntropy, trueExplained := entropies(n, trueSize, foundSize, both)
	foundEntropy, foundExplained := entropies(n, foundSize, trueSize, both.T())
	most := max(trueEntropy, foundEntropy)
	if most == 0 { // every community holds all nodes or none
		return oneIf(floats.Sum(trueSize) == floats.Sum(foundSize))
	}
	return min(1, (trueExplained+foundExplained)/2/most)
}

// entropies returns H(X) = Σ_a H(X_a) and H(X) − Σ_a min_b H(X_a|Y_b), where X_a
// says whether a node is in community a. A Y_b that resembles the complement of
// X_a more than X_a itself explains nothing.
func entropies(n float64, xSize, ySize []float64, both mat.Matrix) (total, explained float64) {
	h := func(nodes float64) float64 { return -nodes / n * math.Log(max(nodes, 1)/n) }
	var entropy, gain []float64
	for a, x := range xSize {
		own := h(x) + h(n-x)
		left := own
		for b, y := range ySize {
			common := both.At(a, b)
			if agree, differ := h(common)+h(n-x-y+common), h(x-common)+h(y-common); agree >= differ {
				left = min(left, agree+differ-(h(y)+h(n-y)))
			}
		}
		entropy, gain = append(entropy, own), append(gain, own-left)
	}
	slices.Sort(entropy) // so that rounding does not depend on the numbering
	slices.Sort(gain)
	for a := range gain {
		total, explained = total+entropy[a], explained+gain[a]
	}
	return total, explained
}
