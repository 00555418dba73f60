// Package graphio reads and writes graphs, and the tables that go with them.
//
// [Read] takes any supported file, and [Write] and [WriteEstimate] save one. The
// format follows the extension, and a further .gz means gzip. Messages name the
// command's flags: each is the field of [Options] with the same name.
package graphio

import (
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Graph is a weighted graph as a file holds it.
type Graph struct {
	// Weights is a square *mat.Dense or *coarsesbm.Sparse. NaN marks a missing value.
	Weights mat.Matrix
	// Names has one name for each row: "0", "1", … if the file has none.
	Names []string
	// Notes say in plain sentences how the file was understood.
	Notes []string
}

// Options settles what a file leaves open. The zero value is ready to use.
type Options struct {
	// Variable picks a matrix of a .mat or .npz file, or a sheet of a workbook.
	Variable string
	// Directed keeps the directions of an edge list, and leaves a triangle unmirrored.
	Directed bool
	// Layout is "matrix" or "edges", for a table that could be either.
	Layout string
	// Header is "yes" or "no": whether a table's first row holds names.
	Header string
	// Decimal is "point" or "comma", for numbers such as 1,234.
	Decimal string
	// Source, Target and Weight pick the columns of an edge list, by name or by
	// number from 1. Weight also picks an edge attribute of GraphML or GML, and
	// "none" gives every edge the weight 1.
	Source, Target, Weight string
}

// notes collects the sentences of [Graph.Notes].
type notes []string

func (n *notes) addf(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }
