package weights

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/sparse"
)

// rows reads a square matrix, dense or sparse, without copying it. A row may
// include zeros and the diagonal.
type rows struct {
	size  int
	dense bool
	row   func(i int) (columns []int32, values []float64)
}

// rowBlock is the number of rows in one piece of parallel work.
const rowBlock = 32

func rowsOf(w mat.Matrix) rows {
	size, _ := w.Dims()
	dense, ok := w.(*mat.Dense)
	if !ok {
		return rows{size, false, sparse.From(w).Row}
	}
	every := make([]int32, size)
	for j := range every {
		every[j] = int32(j)
	}
	return rows{size, true, func(i int) ([]int32, []float64) { return every, dense.RawRowView(i) }}
}

// first describes the first entry off the diagonal that matches.
func (r rows) first(names []string, matches func(v float64) bool) string {
	for i := range r.size {
		columns, values := r.row(i)
		for at, v := range values {
			if j := int(columns[at]); j != i && matches(v) {
				return fmt.Sprintf("the weight between %q and %q is %g", Name(names, i), Name(names, j), v)
			}
		}
	}
	return ""
}

// summary describes the entries off the diagonal of one row, or of all.
type summary struct {
	links   int     // entries that are not zero
	largest float64 // in size
	// skew adds up a hash of each entry above the diagonal and subtracts those
	// below, so that it is 0 over a symmetric matrix.
	skew uint64

	negative, fraction, missing, infinite bool
	diagonal                              bool // is not zero
}

func survey(r rows) (each []summary, all summary) {
	each = make([]summary, r.size)
	parallel.Blocks(r.size, rowBlock, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			columns, values := r.row(i)
			each[i] = summarise(i, columns, values)
		}
	})
	for _, s := range each {
		all.links, all.largest, all.skew = all.links+s.links, max(all.largest, s.largest), all.skew+s.skew
		all.negative, all.fraction, all.diagonal = all.negative || s.negative, all.fraction || s.fraction, all.diagonal || s.diagonal
		all.missing, all.infinite = all.missing || s.missing, all.infinite || s.infinite
	}
	return each, all
}

func summarise(i int, columns []int32, values []float64) (s summary) {
	for at, v := range values {
		j := int(columns[at])
		if v == 0 {
			continue
		}
		if j == i {
			s.diagonal = true
			continue
		}
		if hash := draw.Mix(math.Float64bits(v) + uint64(i*j)*0x9e3779b97f4a7c15 + uint64(i+j)); j > i {
			s.skew += hash
		} else {
			s.skew -= hash
		}
		if size := math.Abs(v); size > s.largest {
			s.largest = size
		}
		s.links++
		if v < 0 || v != math.Trunc(v) {
			s.negative, s.fraction, s.missing = s.negative || v < 0, true, s.missing || math.IsNaN(v)
		}
	}
	s.infinite = math.IsInf(s.largest, 0)
	return s
}
