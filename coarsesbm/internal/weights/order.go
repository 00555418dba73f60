package weights

import (
	"cmp"
	"math"
	"slices"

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
func canonicalOrder(links *sparse.CSR, largest float64, names []string) []int {
	var nodes []int
	for i := range links.Rows {
		if links.Start[i+1] > links.Start[i] {
			nodes = append(nodes, i)
		}
	}
	signature := make([]uint64, links.Rows)
	for classes, round := 1, 0; round < maxRefinements && classes < len(nodes); round++ {
		signature = refine(links, signature, largest)
		before := classes
		if classes = len(slices.Compact(slices.Sorted(slices.Values(signature)))); classes == before {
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
func refine(links *sparse.CSR, signature []uint64, largest float64) []uint64 {
	next := make([]uint64, len(signature))
	parallel.Blocks(links.Rows, 256, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, values := links.Row(i)
			sum := signature[i]
			for at, j := range columns {
				sum += mix(signature[j] + uint64(int64(values[at]/largest*resolution)))
			}
			next[i] = sum
		}
	})
	return next
}

// mix is SplitMix64's step.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// restrict returns the rows and columns of the symmetric a that nodes lists, in that order.
func restrict(a *sparse.CSR, nodes []int) *sparse.CSR {
	position := make([]int32, a.Rows) // counted from 1, and 0 if left out
	for i, node := range nodes {
		position[node] = int32(i + 1)
	}
	next := make([]int, len(nodes)+2)
	for i, node := range nodes {
		columns, _ := a.Row(node)
		next[i+2] = next[i+1]
		for _, j := range columns {
			next[i+2] += int(min(position[j], 1))
		}
	}
	entries := next[len(nodes)+1]
	b := &sparse.CSR{Rows: len(nodes), Cols: len(nodes), Index: make([]int32, entries), Value: make([]float64, entries)}
	for i, node := range nodes { // row i is written as column i, which leaves each row sorted
		columns, values := a.Row(node)
		for at, j := range columns {
			if row := position[j]; row > 0 {
				b.Index[next[row]], b.Value[next[row]] = int32(i), values[at]
				next[row]++
			}
		}
	}
	b.Start = next[:len(nodes)+1]
	return b
}
