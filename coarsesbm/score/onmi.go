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
	trueEntropy, trueLeft := entropies(n, trueSize, foundSize, both)
	foundEntropy, foundLeft := entropies(n, foundSize, trueSize, both.T())
	most := max(trueEntropy, foundEntropy)
	if most == 0 { // every community holds all nodes or none
		return oneIf(floats.Sum(trueSize) == floats.Sum(foundSize))
	}
	information := (trueEntropy - trueLeft + foundEntropy - foundLeft) / 2
	return min(1, max(0, information/most))
}

// entropies returns H(X) = Σ_a H(X_a) and H(X|Y) = Σ_a min_b H(X_a|Y_b), where
// X_a says whether a node is in community a. A Y_b that resembles the complement
// of X_a more than X_a itself explains nothing.
func entropies(n float64, xSize, ySize []float64, both mat.Matrix) (total, left float64) {
	h := func(nodes float64) float64 { return -nodes / n * math.Log(max(nodes, 1)/n) }
	var terms []float64
	for a, x := range xSize {
		entropy := h(x) + h(n-x)
		least := entropy
		for b, y := range ySize {
			common := both.At(a, b)
			if agree, differ := h(common)+h(n-x-y+common), h(x-common)+h(y-common); agree >= differ {
				least = min(least, agree+differ-(h(y)+h(n-y)))
			}
		}
		terms, left = append(terms, entropy), left+least
	}
	slices.Sort(terms) // so that rounding does not depend on the numbering
	for _, term := range terms {
		total += term
	}
	return total, left
}
