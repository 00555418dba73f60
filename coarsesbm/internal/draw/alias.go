package draw

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

// Alias draws from a finite law in constant time, by Walker's alias method.
type Alias struct {
	columns []column // a power of two of them, equally likely
	first   int
}

// A column gives its own value to the draws below keep, and other to the rest.
type column struct {
	keep  uint64
	other int
}

// NewAlias is the law that gives first+i a chance in proportion to masses[i].
func NewAlias(first int, masses []float64) Alias {
	heights := make([]float64, 1<<bits.Len(uint(len(masses)-1)))
	floats.ScaleTo(heights[:len(masses)], float64(len(heights))/floats.Sum(masses), masses)
	columns := make([]column, len(heights))
	short, tall := make([]int, 0, len(heights)), make([]int, 0, len(heights))
	for i, height := range heights {
		columns[i].other = i
		if height < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for len(short) > 0 && len(tall) > 0 {
		low, high := short[len(short)-1], tall[len(tall)-1]
		short = short[:len(short)-1]
		columns[low] = column{keep: uint64(heights[low] * (1 << 64)), other: high}
		if heights[high] -= 1 - heights[low]; heights[high] < 1 {
			short, tall = append(short, high), tall[:len(tall)-1]
		}
	}
	return Alias{columns, first}
}

// Draw turns 64 random bits into a value.
func (a *Alias) Draw(random uint64) int {
	index, rest := bits.Mul64(random, uint64(len(a.columns)))
	c := a.columns[index]
	_, own := bits.Sub64(rest, c.keep, 0) // no branch: it could not be predicted
	return a.first + c.other + (int(index)-c.other)&-int(own)
}
