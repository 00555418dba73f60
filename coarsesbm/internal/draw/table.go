package draw

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

const (
	cellBits = 12 // so that one random word serves five draws
	// Cells is the size of a [Table].
	Cells = 1 << cellBits
)

// Table draws from a law by looking 12 random bits up. Each value owns the whole
// cells that its mass covers. The few cells left over hold −1, and lead to an
// alias table of the remainders, so the law is exact (Marsaglia, Tsang and Wang, 2004).
type Table struct {
	cells [Cells]int32
	rest  Alias
}

// NewTable is the law that gives first+i a chance in proportion to masses[i].
func NewTable(first int, masses []float64) *Table {
	t := &Table{}
	remainders := floats.ScaleTo(make([]float64, len(masses)), Cells/floats.Sum(masses), masses)
	free := t.cells[:]
	for i, covered := range remainders {
		if first+i <= math.MaxInt32 {
			owned := min(int(covered), len(free)-1)
			for at := range owned {
				free[at] = int32(first + i)
			}
			free, remainders[i] = free[owned:], covered-float64(owned)
		}
	}
	for at := range free {
		free[at] = -1
	}
	t.rest = NewAlias(first, remainders)
	return t
}

// Fill sets each out[j] to a draw from tables[class[j]].
func Fill(out []float64, tables []*Table, class []int32, seed uint64) {
	src := quick(seed)
	pick := func(class int32, random uint64) float64 {
		t := tables[class]
		value := int(t.cells[random%Cells])
		if value < 0 {
			value = t.rest.Draw(src.next())
		}
		return float64(value)
	}
	for class = class[:len(out)]; len(out) >= 5 && len(class) >= 5; out, class = out[5:], class[5:] {
		random := src.next()
		out[0] = pick(class[0], random)
		out[1] = pick(class[1], random>>cellBits)
		out[2] = pick(class[2], random>>(2*cellBits))
		out[3] = pick(class[3], random>>(3*cellBits))
		out[4] = pick(class[4], random>>(4*cellBits))
	}
	for j, c := range class {
		out[j] = pick(c, src.next())
	}
}

// quick is the generator wyrand, which fits in a register.
type quick uint64

func (q *quick) next() uint64 {
	*q += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*q), uint64(*q)^0xe7037ed1a0b428db)
	return high ^ low
}
