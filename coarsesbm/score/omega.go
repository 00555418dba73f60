package score

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

const (
	maxSubsets   = 30_000_000
	maxCellPairs = 2_000_000_000
	subsetCost   = 50 // in pairs of cells
)

func (t *crossTable) omega() float64 {
	subsets, cells := 0.0, float64(len(t.cells))
	for _, c := range t.cells {
		subsets += math.Ldexp(1, len(c.truth)+len(c.found))
	}
	if subsets <= maxSubsets && subsets*subsetCost < cells*cells/2 {
		return omegaOf(t.pairsBySubsets())
	}
	return omegaOf(t.pairsByCells(maxCellPairs))
}

// omegaOf is 1 − (pairs that disagree)/(pairs that would by chance). Entry (a, b)
// counts the pairs of nodes that share a true communities and b found ones.
func omegaOf(pairs *mat.Dense) float64 {
	size, _ := pairs.Dims()
	total, observed, expected := mat.Sum(pairs), 0.0, 0.0
	for shared := range size {
		inTruth := floats.Sum(pairs.RawRowView(shared))
		observed += inTruth - pairs.At(shared, shared)
		expected += inTruth * ((total - mat.Sum(pairs.ColView(shared))) / total)
	}
	if observed == 0 {
		return 1
	}
	return 1 - observed/expected
}

// tableSize is one more than the largest set.
func (t *crossTable) tableSize() int {
	largest := 0
	for _, c := range t.cells {
		largest = max(largest, len(c.truth), len(c.found))
	}
	return largest + 1
}

// pairsBySubsets takes time linear in the cells when sets are small. For every
// a true communities and b found ones it counts the pairs of nodes that are in
// all of them. The total is Σ_pairs C(true shared, a)·C(found shared, b), and
// binomial inversion undoes that sum.
func (t *crossTable) pairsBySubsets() *mat.Dense {
	size := t.tableSize()
	moments := make([]int, size*size) // may wrap around, which the inversion undoes
	seen := map[uint64]int{}
	var trueHashes, foundHashes []uint64
	for _, c := range t.cells {
		trueHashes, foundHashes = hashSubsets(trueHashes, c.truth, 0), hashSubsets(foundHashes, c.found, MaxCommunities)
		for x, trueHash := range trueHashes {
			for y, foundHash := range foundHashes {
				before := seen[trueHash+foundHash]
				seen[trueHash+foundHash] = before + c.nodes
				moments[bits.OnesCount(uint(x))*size+bits.OnesCount(uint(y))] += c.nodes*before + c.nodes*(c.nodes-1)/2
			}
		}
	}
	pairs := mat.NewDense(size, size, nil)
	pairs.Apply(func(a, b int, _ float64) float64 {
		count := 0
		for x := a; x < size; x++ {
			for y := b; y < size; y++ {
				count += (1 - (x-a+y-b)%2*2) * combin.Binomial(x, a) * combin.Binomial(y, b) * moments[x*size+y]
			}
		}
		return float64(count)
	}, pairs)
	return pairs
}

// hashSubsets gives a 64-bit hash of each subset; the bits of its index say which.
func hashSubsets(hashes []uint64, set []int32, offset int32) []uint64 {
	hashes = append(hashes[:0], 0)
	for _, community := range set {
		for _, without := range hashes {
			hashes = append(hashes, without+draw.Mix(uint64(community+offset)))
		}
	}
	return hashes
}

// pairsByCells pairs each cell with those after it round a shuffled circle: with
// all of them, or with as many as the limit allows, scaled up.
func (t *crossTable) pairsByCells(limit int) *mat.Dense {
	cells, size := slices.Clone(t.cells), t.tableSize()
	n := len(cells)
	rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	truth := newBitSets(cells, t.trueK, func(c cell) []int32 { return c.truth })
	found := newBitSets(cells, t.foundK, func(c cell) []int32 { return c.found })
	reach := min(n/2, max(1, limit/(n*max(truth.words, found.words))))
	across, visited := make([]int, size*size), 0
	var merging sync.Mutex
	parallel.Blocks(n, 256+n/16, func(lo, hi int) {
		counts := make([]int, size*size)
		for i := lo; i < hi; i++ {
			for step, j := 1, i; step <= reach && (2*step < n || i < step); step++ {
				if j++; j == n {
					j = 0
				}
				counts[truth.shared(i, j)*size+found.shared(i, j)] += cells[i].nodes * cells[j].nodes
			}
		}
		merging.Lock()
		defer merging.Unlock()
		for at, count := range counts {
			across[at], visited = across[at]+count, visited+count
		}
	})
	pairs, left := mat.NewDense(size, size, nil), t.nodes*(t.nodes-1)/2
	for _, c := range cells {
		inside := c.nodes * (c.nodes - 1) / 2
		pairs.RawRowView(len(c.truth))[len(c.found)] += float64(inside)
		left -= inside
	}
	for at, count := range across {
		pairs.RawMatrix().Data[at] += float64(count) * (float64(left) / float64(max(visited, 1)))
	}
	return pairs
}

// bitSets holds one set for each cell, in words of 64 communities.
type bitSets struct {
	bits  []uint64
	words int
}

func newBitSets(cells []cell, k int, side func(cell) []int32) bitSets {
	words := (k + 63) / 64
	sets := bitSets{make([]uint64, len(cells)*words), words}
	for i, c := range cells {
		for _, community := range side(c) {
			sets.bits[i*words+int(community)/64] |= 1 << (community % 64)
		}
	}
	return sets
}

func (s bitSets) shared(i, j int) int {
	count := 0
	for word := range s.words {
		count += bits.OnesCount64(s.bits[i*s.words+word] & s.bits[j*s.words+word])
	}
	return count
}
