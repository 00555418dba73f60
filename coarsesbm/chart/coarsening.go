package chart

import (
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
)

// Coarsening tells the whole story for a small graph, in three panels: the
// measured fine nodes in their groups, the coarse graph that is all one sees,
// and the shares recovered from it. For their colours to match the fine nodes',
// align the shares with the truth first.
func Coarsening(fine *coarsesbm.FineGraph, b coarsesbm.Measurement, recovered mat.Matrix) *Figure {
	var singly coarsesbm.Measurement
	var communities []int
	coarse, err := coarsesbm.Coarsen(fine, b)
	if err != nil {
		return &Figure{err: err}
	}
	groups := make([][]int, len(b))
	for g, group := range b {
		for _, node := range group {
			groups[g] = append(groups[g], len(singly))
			singly, communities = append(singly, []int{node}), append(communities, fine.Community[node])
		}
	}
	nodes := Nodes{Groups: groups}
	if err := nodes.check(len(singly)); err != nil {
		return &Figure{err: err}
	}
	measured, err := coarsesbm.Coarsen(fine, singly)
	if err != nil {
		return &Figure{err: err}
	}
	nodes.Shares, nodes.At = OneHot(communities, fine.K), Layout(measured, groups)
	centres := Centres(nodes.At, groups)
	panels := []*Plot{
		Network("Hidden: nodes and links", measured, nodes),
		Network("Seen: totals between groups", coarse, Nodes{At: centres}),
		Network("Recovered from the totals", coarse, Nodes{At: centres, Shares: recovered}),
	}
	var corners []Point
	for _, p := range panels {
		corners = append(corners, box(p.x.lo, p.y.lo, p.x.hi, p.y.hi)...)
	}
	for _, p := range panels {
		p.frame(corners, 0)
	}
	return Panels(panels...)
}
