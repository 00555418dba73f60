package coarsesbm

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
)

// Measurement is the matrix B of eq. (5), as the list of fine nodes in each
// c-node. The lists are disjoint and of any size. A fine node in none is unmeasured.
type Measurement [][]int

// Matrix is B itself, m×n, for n fine nodes.
func (b Measurement) Matrix(n int) (*Sparse, error) {
	if _, err := b.cNodes(n); err != nil {
		return nil, err
	}
	var entries []Entry
	for i, group := range b {
		for _, u := range group {
			entries = append(entries, Entry{Row: int32(i), Col: int32(u), Value: 1})
		}
	}
	return NewSparse(len(b), n, entries)
}

// cNodes gives the c-node of each of n fine nodes, or m if it is unmeasured.
func (b Measurement) cNodes(n int) ([]int32, error) {
	if len(b) == 0 || n < 1 {
		return nil, errors.New("coarsesbm: there is nothing to measure; give at least one fine node and one group")
	}
	cNode, unmeasured := make([]int32, n), int32(len(b))
	for u := range cNode {
		cNode[u] = unmeasured
	}
	for i, group := range b {
		for _, u := range group {
			if u < 0 || u >= n {
				return nil, fmt.Errorf("coarsesbm: c-node %d covers fine node %d, but there are only %d; count them from 0", i, u, n)
			}
			if cNode[u] != unmeasured {
				return nil, fmt.Errorf("coarsesbm: fine node %d is in c-node %d and again in c-node %d; measure each fine node at most once", u, cNode[u], i)
			}
			cNode[u] = int32(i)
		}
	}
	return cNode, nil
}

// Phi is the profile matrix Φ = BPᵀ of eq. (6), for fine nodes in the given
// communities, which are counted from 0 to k−1.
func (b Measurement) Phi(community []int, k int) (*mat.Dense, error) {
	if _, err := b.cNodes(len(community)); err != nil {
		return nil, err
	}
	if k < 1 || k > MaxShares/len(b) {
		return nil, fmt.Errorf("coarsesbm: K=%d communities for m=%d c-nodes; choose K of at least 1, with m·K ≤ %d", k, len(b), MaxShares)
	}
	if err := checkCommunities(community, k); err != nil {
		return nil, err
	}
	phi := mat.NewDense(len(b), k, nil)
	for i, group := range b {
		for _, u := range group {
			phi.RawRowView(i)[community[u]]++
		}
	}
	return phi, nil
}

// Realise picks at random a measurement whose profile matrix is phi, for fine
// nodes in the given communities.
func Realise(phi mat.Matrix, community []int, seed uint64) (Measurement, error) {
	counts, err := newProfileMatrix(phi)
	if err != nil {
		return nil, err
	}
	if err := checkCommunities(community, counts.Cols); err != nil {
		return nil, err
	}
	free, needed := make([][]int, counts.Cols), make([]int, counts.Cols)
	for _, u := range rand.New(draw.Stream(seed, forMeasurement, 0)).Perm(len(community)) {
		free[community[u]] = append(free[community[u]], u)
	}
	counts.DoNonZero(func(_, c int, count float64) { needed[c] += int(count) })
	for c := range needed {
		if needed[c] > len(free[c]) {
			return nil, fmt.Errorf("coarsesbm: Φ needs %d fine nodes from community c%d, which has only %d; raise n, or lower m or r", needed[c], c+1, len(free[c]))
		}
	}
	b := make(Measurement, counts.Rows)
	counts.DoNonZero(func(i, c int, count float64) {
		b[i], free[c] = append(b[i], free[c][:int(count)]...), free[c][int(count):]
	})
	return b, nil
}

func checkCommunities(community []int, k int) error {
	for u, c := range community {
		if c < 0 || c >= k {
			return fmt.Errorf("coarsesbm: fine node %d has the community number %d; with K=%d, number them from 0 to %d", u, c, k, k-1)
		}
	}
	return nil
}
