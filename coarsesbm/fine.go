package coarsesbm

import (
	"slices"

	"gonum.org/v1/gonum/mat"
)

// FineGraph is a draw from an [SSBM]. It is the symmetric 0/1 matrix W as a
// gonum mat.Matrix, and stores each edge once, in four bytes.
type FineGraph struct {
	K         int
	Community []int // of each fine node, counted from 0: the matrix P of eq. (1)

	// A node's rank is its place when the nodes are sorted by community.
	node, rank []int32
	later      [][]int32 // for each rank, its neighbours of higher rank, in order
}

// Dims returns n and n.
func (g *FineGraph) Dims() (rows, cols int) { return len(g.node), len(g.node) }

// At is 1 if fine nodes u and v are linked, and otherwise 0.
func (g *FineGraph) At(u, v int) float64 {
	a, b := g.rank[u], g.rank[v]
	if _, linked := slices.BinarySearch(g.later[min(a, b)], max(a, b)); linked {
		return 1
	}
	return 0
}

// T returns the graph itself, which is symmetric.
func (g *FineGraph) T() mat.Matrix { return g }

// Edges counts the edges.
func (g *FineGraph) Edges() int {
	edges := 0
	for _, neighbours := range g.later {
		edges += len(neighbours)
	}
	return edges
}

// DoNonZero calls fn for each edge, once in each direction.
func (g *FineGraph) DoNonZero(fn func(u, v int, weight float64)) {
	for a, neighbours := range g.later {
		for _, b := range neighbours {
			fn(int(g.node[a]), int(g.node[b]), 1)
			fn(int(g.node[b]), int(g.node[a]), 1)
		}
	}
}
