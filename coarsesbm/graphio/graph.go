// Package graphio reads and writes graphs, and the tables that go with them.
package graphio

import "gonum.org/v1/gonum/mat"

// Graph is a weighted graph as a file holds it.
type Graph struct {
	// Weights is a square *mat.Dense or *coarsesbm.Sparse. NaN marks a missing value.
	Weights mat.Matrix
	// Names has one name for each row: "0", "1", … if the file has none.
	Names []string
	// Notes say in plain sentences how the file was understood.
	Notes []string
}
