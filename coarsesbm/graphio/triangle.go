package graphio

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// mirrorTriangle completes a full matrix of which only one triangle is given.
func mirrorTriangle(g *Graph) {
	w, dense := g.Weights.(*mat.Dense)
	if !dense {
		return
	}
	noUpper, noLower := isMissingAbove(w), isMissingAbove(w.T())
	if noUpper == noLower {
		return
	}
	given := "upper"
	if noUpper {
		given = "lower"
	}
	for i := range g.Names {
		for j := range i {
			if noUpper {
				w.Set(j, i, w.At(i, j))
			} else {
				w.Set(i, j, w.At(j, i))
			}
		}
	}
	g.Notes = append(g.Notes, "Only the "+given+" triangle is given; it was mirrored.")
}

func isMissingAbove(w mat.Matrix) bool {
	n, _ := w.Dims()
	for i := range n {
		for j := i + 1; j < n; j++ {
			if !math.IsNaN(w.At(i, j)) {
				return false
			}
		}
	}
	return true
}
