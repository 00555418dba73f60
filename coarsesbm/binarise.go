package coarsesbm

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Binarise is eq. (15): a c-edge becomes 1 if its weight reaches
// [Model.Threshold], and otherwise 0. The diagonal becomes 0 and a NaN stays NaN.
// A *Sparse stays sparse, unless the threshold is 0 and so keeps every pair.
func (m Model) Binarise(w mat.Matrix, tau float64) (mat.Matrix, error) {
	threshold, err := m.Threshold(tau)
	if err != nil {
		return nil, err
	}
	if err := checkSquare(w); err != nil {
		return nil, err
	}
	if stored, isSparse := w.(*Sparse); isSparse && threshold > 0 {
		return binariseSparse(stored, float64(threshold)), nil
	}
	nodes, _ := w.Dims()
	if nodes*nodes > MaxWeights {
		return nil, fmt.Errorf("coarsesbm: τ=%g gives the threshold %d and a dense graph of %d c-nodes, past the limit of %d weights; pass a sparse matrix, and a τ whose threshold is above 0", tau, threshold, nodes, MaxWeights)
	}
	edges := mat.DenseCopyOf(w)
	for i := range nodes {
		row := edges.RawRowView(i)
		for j, weight := range row {
			row[j] = edgeIfAtLeast(weight, float64(threshold))
		}
		row[i] = 0
	}
	return edges, nil
}

func binariseSparse(w *Sparse, threshold float64) *Sparse {
	edges := &Sparse{Rows: w.Rows, Cols: w.Cols, Start: make([]int, w.Rows+1)}
	for i := range w.Rows {
		columns, weights := w.Row(i)
		for at, j := range columns {
			if edge := edgeIfAtLeast(weights[at], threshold); edge != 0 && int(j) != i {
				edges.Index, edges.Value = append(edges.Index, j), append(edges.Value, edge)
			}
		}
		edges.Start[i+1] = edges.NNZ()
	}
	return edges
}

func edgeIfAtLeast(weight, threshold float64) float64 {
	if math.IsNaN(weight) {
		return weight
	}
	edge := 0 // a whole number, so that the choice needs no branch
	if weight >= threshold {
		edge = 1
	}
	return float64(edge)
}
