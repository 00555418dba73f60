package weights

import (
	"cmp"
	"math"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/sparse"
)

const (
	// maxRefinements is how many steps from a node its signature can see.
	maxRefinements = 5
	// resolution is the number of levels that weights are rounded to for a
	// signature. It is irrational so that no simple ratio falls on a boundary.
	resolution = math.Pi * (1 << 20)
)

// canonicalOrder lists the nodes that have a link, sorted by a signature of
// their surroundings (colour refinement) and then by name. Neither the input's
// order nor the weights' unit affects it.
func canonicalOrder(links rows, summaries []summary, largest float64, names []string) []int {
	var nodes []int
	for i, s := range summaries {
		if s.links > 0 {
			nodes = append(nodes, i)
		}
	}
	signature := make([]uint64, links.size)
	for classes, round := 1, 0; round < maxRefinements && classes < len(nodes); round++ {
		signature = refine(links, signature, largest)
		before, sorted := classes, slices.Clone(signature)
		slices.Sort(sorted)
		if classes = len(slices.Compact(sorted)); classes == before {
			break
		}
	}
	slices.SortFunc(nodes, func(a, b int) int {
		if signature[a] != signature[b] {
			return cmp.Compare(signature[a], signature[b])
		}
		return cmp.Or(cmp.Compare(Name(names, a), Name(names, b)), a-b)
	})
	return nodes
}

// refine hashes each node's multiset of (weight, neighbour's signature).
func refine(links rows, signature []uint64, largest float64) []uint64 {
	next, perLevel := make([]uint64, len(signature)), min(resolution/largest, math.MaxFloat64)
	parallel.Blocks(links.size, rowBlock, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, values := links.row(i)
			sum := signature[i]
			for at, v := range values {
				if j := columns[at]; v != 0 && int(j) != i {
					sum += draw.Mix(signature[j] + uint64(int64(v*perLevel)))
				}
			}
			next[i] = sum
		}
	})
	return next
}

// restrict returns the rows and columns of the symmetric a that nodes lists, in
// that order and without the diagonal. kept counts a node's entries among them.
func restrict(a rows, nodes []int, kept func(node int) int) *sparse.CSR {
	b := &sparse.CSR{Rows: len(nodes), Cols: len(nodes), Start: make([]int, len(nodes)+1)}
	for i, node := range nodes {
		b.Start[i+1] = b.Start[i] + kept(node)
	}
	b.Index, b.Value = hugepage.Make[int32](b.Start[len(nodes)]), hugepage.Make[float64](b.Start[len(nodes)])
	if a.dense {
		gather(b, a, nodes)
	} else {
		scatter(b, a, nodes)
	}
	return b
}

func gather(b *sparse.CSR, a rows, nodes []int) {
	parallel.Blocks(len(nodes), rowBlock, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			_, from := a.row(nodes[i])
			columns, values := b.Row(i)
			at := 0
			for j, node := range nodes {
				if v := from[node]; v != 0 && j != i {
					columns[at], values[at] = int32(j), v
					at++
				}
			}
		}
	})
}

// scatter writes row i as column i, which leaves each row sorted.
func scatter(b *sparse.CSR, a rows, nodes []int) {
	next := slices.Repeat([]int{-1}, a.size) // where a node's next entry goes
	for i, node := range nodes {
		next[node] = b.Start[i]
	}
	for i, node := range nodes {
		columns, values := a.row(node)
		for at, j := range columns {
			if to := next[j]; to >= 0 && values[at] != 0 && int(j) != node {
				b.Index[to], b.Value[to] = int32(i), values[at]
				next[j]++
			}
		}
	}
}
