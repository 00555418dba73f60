package packed

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/sparse"
)

// PackInUnits packs w/unit. The unit is the weights' greatest common divisor if
// they are multiples of one, and otherwise the largest of them, so that every
// positive multiple of w gives the same matrix.
func PackInUnits(w mat.Matrix) (packed *Matrix, unit float64) {
	const finest = 1 << 20 // units in a weight
	w = plain(w)
	var largest float64
	for v := range magnitudes(w) {
		if largest = max(largest, v); unit*finest >= largest || unit == 0 {
			unit = commonDivisor(unit, v, largest/finest)
		}
		if unit == 1 && packed == nil { // counts, the usual case, need no more looking at
			if packed = Pack(w); packed.Whole {
				return packed, 1
			}
		}
	}
	if unit*finest >= largest {
		unit = largest / math.Round(largest/unit)
	} else {
		unit = largest
	}
	if !(0 < unit && unit < math.Inf(1)) {
		unit = 1
	}
	return packScaled(w, 1/unit), unit
}

// commonDivisor is Euclid's algorithm, taking a remainder far below least for 0.
func commonDivisor(unit, v, least float64) float64 {
	for unit > least/100 {
		v, unit = unit, math.Abs(v-unit*math.RoundToEven(v/unit))
	}
	return v
}

// magnitudes yields the absolute value of each entry off the diagonal that is not 0.
func magnitudes(w mat.Matrix) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		size, _ := w.Dims()
		compressed, _ := w.(*sparse.CSR)
		var columns []int32
		var values []float64
		for i := range size {
			if compressed != nil {
				columns, values = compressed.Row(i)
			} else {
				values = mat.Row(values, i, w)
			}
			for j, v := range values {
				if compressed != nil {
					j = int(columns[j])
				}
				if v != 0 && j != i && !yield(math.Abs(v)) {
					return
				}
			}
		}
	}
}
