// Package weights turns a matrix as it comes into the one form that recovery
// works on, and says what it did.
package weights

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/coarsesbm/lab/coarsesbm/internal/sparse"
	"github.com/coarsesbm/lab/coarsesbm/internal/wording"
	"gonum.org/v1/gonum/mat"
)

// Graph holds the nodes that have a link, in an order that does not depend on
// their order in the input.
type Graph struct {
	Links   *sparse.CSR // symmetric and finite, with no diagonal
	Missing *sparse.CSR // symmetric: the pairs that were not observed
	Nodes   []int       // each node's row in the input
	Total   int         // rows in the input, isolated nodes included

	Largest  float64 // of the links, in size
	Diagonal bool    // the input's diagonal was not all zero
	Directed bool    // Links is W + Wᵀ
	Counts   bool    // every link is a whole number, and none is negative
	Negative string  // describes the first negative entry; empty if there is none
	Notes    []string
}

// Prepare checks w and builds its Graph. names may be nil.
func Prepare(w mat.Matrix, names []string) (*Graph, error) {
	if err := CheckShape(w, names); err != nil {
		return nil, err
	}
	input := rowsOf(w)
	g := &Graph{Total: input.size}
	summaries, all := survey(input)
	if all.infinite {
		return nil, fmt.Errorf("coarsesbm: %s; give a finite weight, or NaN if it is unknown", input.first(names, func(v float64) bool { return math.IsInf(v, 0) }))
	}
	if g.Diagonal = all.diagonal; all.negative {
		g.Negative = input.first(names, func(v float64) bool { return v < 0 })
	}
	missing := &sparse.CSR{Rows: g.Total, Cols: g.Total, Start: make([]int, g.Total+1)}
	if all.skew != 0 || all.missing {
		input = rowsOf(g.undirected(sparse.From(w), all.largest, missing))
		summaries, all = survey(input)
	}
	if all.links == 0 {
		return nil, errors.New("coarsesbm: the graph has no edges between different nodes, so it has no communities; check that the weights were read")
	}
	g.Largest, g.Counts = all.largest, !all.negative && !all.fraction
	g.Nodes = canonicalOrder(input, summaries, all.largest, names)
	g.Links = restrict(input, g.Nodes, func(node int) int { return summaries[node].links })
	g.Missing = restrict(rowsOf(missing), g.Nodes, func(node int) int {
		others, _ := missing.Row(node)
		return len(slices.DeleteFunc(slices.Clone(others), func(j int32) bool { return summaries[j].links == 0 }))
	})
	if pairs := missing.NNZ() / 2; pairs > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("Missing weights are left out as unobserved, not read as zero: %s.", wording.Counted(pairs, "pair")))
	}
	if isolated := g.Total - len(g.Nodes); isolated > 0 {
		g.Notes = append(g.Notes, IsolatedNote(isolated))
	}
	return g, nil
}

// IsolatedNote says that this many nodes were left out.
func IsolatedNote(nodes int) string {
	return fmt.Sprintf("Isolated nodes, which have no weight to any other, are given no membership: %s.", wording.Counted(nodes, "node"))
}

// CheckShape reports a matrix that is absent or not square, or names that do not fit it.
func CheckShape(w mat.Matrix, names []string) error {
	if w == nil {
		return errors.New("coarsesbm: the weight matrix is nil; pass a square matrix")
	}
	switch rows, cols := w.Dims(); {
	case rows != cols:
		return fmt.Errorf("coarsesbm: the weight matrix is %d×%d; pass a square one, with a row and a column for each node", rows, cols)
	case rows == 0:
		return errors.New("coarsesbm: the graph has no nodes and no edges; check that the weights were read")
	case names != nil && len(names) != rows:
		return fmt.Errorf("coarsesbm: %d names for %d nodes; give one for each row, or none", len(names), rows)
	}
	return nil
}

// CheckK reports a number of communities that the graph cannot have.
func (g *Graph) CheckK(k int) error {
	switch {
	case k < 1:
		return fmt.Errorf("coarsesbm: K=%d communities; choose K of at least 1", k)
	case k > g.Total:
		return fmt.Errorf("coarsesbm: K=%d communities but only %d nodes; K must not exceed the node count", k, g.Total)
	case k > len(g.Nodes):
		return fmt.Errorf("coarsesbm: K=%d communities but only %d of the %d nodes have an edge; K must not exceed that node count", k, len(g.Nodes), g.Total)
	}
	return nil
}

// Expand puts a matrix with a row for each node of g into the input's order.
// Isolated nodes get rows of zeros.
func (g *Graph) Expand(rows *mat.Dense) *mat.Dense {
	_, cols := rows.Dims()
	full := mat.NewDense(g.Total, cols, nil)
	for i, node := range g.Nodes {
		full.SetRow(node, rows.RawRowView(i))
	}
	return full
}

// Select undoes [Graph.Expand].
func (g *Graph) Select(full *mat.Dense) *mat.Dense {
	_, cols := full.Dims()
	rows := mat.NewDense(len(g.Nodes), cols, nil)
	for i, node := range g.Nodes {
		rows.SetRow(i, full.RawRowView(node))
	}
	return rows
}

// ExpandValues is [Graph.Expand] for one value a node.
func (g *Graph) ExpandValues(values []float64) []float64 {
	return g.Expand(mat.NewDense(len(values), 1, values)).RawMatrix().Data
}

// Name is node i's name, which is its number if names is nil.
func Name(names []string, i int) string {
	if names == nil {
		return strconv.Itoa(i)
	}
	return names[i]
}
