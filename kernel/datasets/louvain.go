package datasets

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/chart"
)

// AirportCommunities is a second opinion that sees the fine graph and shares
// no code with this project's recovery: the best of a few runs of gonum's
// Louvain method. It has a row for each airport, with a 1 in its community;
// the largest comes first.
func (f *AirTraffic) AirportCommunities(seed uint64) *mat.Dense {
	const runs = 4
	n := len(f.Airports.Names)
	routes := simple.NewWeightedUndirectedGraph(0, 0)
	for a := range n {
		for b := range a {
			if flights := f.Weights.At(a, b) + f.Weights.At(b, a); flights > 0 {
				routes.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(a), T: simple.Node(b), W: flights})
			}
		}
	}
	var best community.ReducedGraph
	for run := range uint64(runs) {
		if found := community.Modularize(routes, 1, rand.NewPCG(seed, run)); best == nil || community.Q(found, nil, 1) > community.Q(best, nil, 1)+1e-12 {
			best = found
		}
	}
	labels, communities := make([]int, n), best.Communities()
	slices.SortStableFunc(communities, func(a, b []graph.Node) int { return len(b) - len(a) })
	for k, members := range communities {
		for _, airport := range members {
			labels[airport.ID()] = k
		}
	}
	return chart.OneHot(labels, len(communities))
}

// StateShares is the share of each state's departures that its airports give to each community.
func (f *AirTraffic) StateShares(airportShares mat.Matrix) *mat.Dense {
	_, k := airportShares.Dims()
	shares := mat.NewDense(len(f.ByState), k, nil)
	for state, airports := range f.ByState {
		for _, airport := range airports {
			weight := f.Airports.Departures[airport] / f.States.Departures[state]
			for c := range k {
				shares.Set(state, c, shares.At(state, c)+weight*airportShares.At(airport, c))
			}
		}
	}
	return shares
}
