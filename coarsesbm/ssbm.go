package coarsesbm

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// Limits on a fine graph that is drawn.
const (
	MaxFineNodes = 50_000_000
	MaxFineEdges = 1_000_000_000 // expected; each takes four bytes
)

// SSBM is the symmetric stochastic block model of eq. (2): N fine nodes, each
// put in one of K communities uniformly and independently.
type SSBM struct {
	N, K int
	P, Q float64 // edge probability within, between communities
}

// Scaled is the SSBM with p = α·f and q = β·f, eq. (3).
func Scaled(n, k int, alpha, beta, f float64) SSBM {
	return SSBM{N: n, K: k, P: alpha * f, Q: beta * f}
}

// LogScaling is f(n) = ln(n)/n, the scaling of the paper's Figure 2.
func LogScaling(n int) float64 { return math.Log(float64(n)) / float64(n) }

// Validate reports the first unusable parameter.
func (s SSBM) Validate() error {
	if s.K < 1 || s.K > s.N {
		return fmt.Errorf("coarsesbm: cannot split n=%d fine nodes into K=%d communities; choose 1 <= K <= n", s.N, s.K)
	}
	return checkProbabilities(s.P, s.Q)
}

// ExpectedEdges is C(n, 2)·(p + (K−1)q)/K.
func (s SSBM) ExpectedEdges() float64 {
	n, k := float64(s.N), float64(s.K)
	return n * (n - 1) / 2 * (s.P + (k-1)*s.Q) / k
}

// Sample draws a fine graph in time linear in its nodes and edges. The result
// depends on the seed alone, at any number of threads.
func (s SSBM) Sample(seed uint64) (*FineGraph, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	if s.N > MaxFineNodes || s.ExpectedEdges() > MaxFineEdges {
		return nil, fmt.Errorf("coarsesbm: n=%d fine nodes with about %.2g edges are past the limits of %d nodes and %d edges; draw the coarse graph directly, with Model.Sample", s.N, s.ExpectedEdges(), MaxFineNodes, MaxFineEdges)
	}
	g, end := s.sampleCommunities(seed)
	pairs := float64(s.N) * float64(s.N) / 2
	within, between := draw.NewTrials(s.P, pairs), draw.NewTrials(s.Q, pairs)
	space := s.reserve(end)
	parallel.Blocks(s.N, fineBlock, func(lo, hi int) {
		rng, ranks := rand.New(draw.Stream(seed, forFineEdges, lo)), space[lo/fineBlock]
		for u := lo; u < hi; u++ {
			first, last := len(ranks), end[g.Community[g.node[u]]]
			ranks = within.AppendSuccesses(ranks, u+1, last, rng)
			ranks = between.AppendSuccesses(ranks, last, s.N, rng)
			g.later[u] = ranks[first:]
		}
	})
	return g, nil
}

// fineBlock is the number of ranks that share a stream of random numbers.
const fineBlock = 512

// reserve cuts one allocation into an empty slice for each block of ranks, with
// room for six standard deviations more than its expected edges.
func (s SSBM) reserve(end []int) [][]int32 {
	expected, u := make([]float64, s.N/fineBlock+1), 0
	for _, last := range end {
		for ; u < last; u++ {
			expected[u/fineBlock] += float64(last-u-1)*s.P + float64(s.N-last)*s.Q
		}
	}
	start := make([]int, len(expected)+1)
	for block, edges := range expected {
		start[block+1] = start[block] + int(edges+6*math.Sqrt(edges))
	}
	all, space := hugepage.Make[int32](start[len(expected)]), make([][]int32, len(expected))
	for block := range space {
		space[block] = all[start[block]:start[block]:start[block+1]]
	}
	return space
}

// sampleCommunities returns a graph with no edges yet, and the rank at which each community ends.
func (s SSBM) sampleCommunities(seed uint64) (g *FineGraph, end []int) {
	g = &FineGraph{K: s.K, Community: make([]int, s.N), node: make([]int32, s.N), rank: make([]int32, s.N), later: make([][]int32, s.N)}
	rng := rand.New(draw.Stream(seed, forCommunities, 0))
	end = make([]int, s.K+1)
	for u := range g.Community {
		g.Community[u] = rng.IntN(s.K)
		end[g.Community[u]+1]++
	}
	for c := range s.K {
		end[c+1] += end[c]
	}
	for u, c := range g.Community {
		g.node[end[c]], g.rank[u] = int32(u), int32(end[c])
		end[c]++
	}
	return g, end[:s.K]
}
