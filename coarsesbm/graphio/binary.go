package graphio

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// array is a run of binary numbers in a NumPy or MATLAB file.
type array struct {
	data      source
	kind      string // as NumPy names it: "f8", "i4", "u1", …
	bigEndian bool
}

// converters turn each kind of number, in this machine's byte order, into float64.
var converters = map[string]func(to []float64, from []byte){
	"f8": convert[float64], "f4": convert[float32], "f2": convertHalves, "b1": convert[uint8],
	"i8": convert[int64], "i4": convert[int32], "i2": convert[int16], "i1": convert[int8],
	"u8": convert[uint64], "u4": convert[uint32], "u2": convert[uint16], "u1": convert[uint8],
}

func convert[Number float64 | float32 | int64 | int32 | int16 | int8 | uint64 | uint32 | uint16 | uint8](to []float64, from []byte) {
	for i, number := range unsafe.Slice((*Number)(unsafe.Pointer(&from[0])), len(to)) {
		to[i] = float64(number)
	}
}

// convertHalves reads IEEE 754 half precision: a sign, 5 bits of exponent and 10 of fraction.
func convertHalves(to []float64, from []byte) {
	for i := range to {
		half := binary.NativeEndian.Uint16(from[2*i:])
		exponent, fraction := int(half>>10&31), float64(half&1023)
		switch {
		case exponent == 0:
			to[i] = math.Ldexp(fraction, -24)
		case exponent < 31:
			to[i] = math.Ldexp(1024+fraction, exponent-25)
		case fraction == 0:
			to[i] = math.Inf(1)
		default:
			to[i] = math.NaN()
		}
		to[i] *= 1 - 2*float64(half>>15)
	}
}

func (a array) itemSize() int { return int(a.kind[1] - '0') }

func (a array) length() int { return int(a.data.Size()) / a.itemSize() }

// blockItems is how many numbers are read at once: few enough to stay in the cache.
const blockItems = 1 << 15

var blockBuffers = sync.Pool{New: func() any { return new([blockItems]uint64) }}

// readAt fills up to blockItems numbers, from the first-th on.
func (a array) readAt(numbers []float64, first int) error {
	buffer := blockBuffers.Get().(*[blockItems]uint64)
	defer blockBuffers.Put(buffer)
	size := a.itemSize()
	raw := unsafe.Slice((*byte)(unsafe.Pointer(buffer)), len(numbers)*size)
	if n, _ := a.data.ReadAt(raw, int64(first*size)); n < len(raw) {
		return errTruncated
	}
	if machineIsBigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1; a.bigEndian != machineIsBigEndian {
		for item := range slices.Chunk(raw, size) {
			slices.Reverse(item)
		}
	}
	converters[a.kind](numbers, raw)
	return nil
}

// floats reads the first n numbers.
func (a array) floats(n int) ([]float64, error) {
	const hugePageItems = 8 * blockItems // so that no two cores wait for one page
	if n > a.length() {
		return nil, errTruncated
	}
	numbers := hugepage.Make[float64](n)
	return numbers, inBlocks(n, hugePageItems, func(lo, hi int) (err error) {
		for ; lo < hi && err == nil; lo += blockItems {
			err = a.readAt(numbers[lo:min(lo+blockItems, hi)], lo)
		}
		return err
	})
}

// graph reads the array as a full matrix.
func (a array) graph(rows, cols int, byColumn bool) (*Graph, error) {
	if err := checkShape(rows, cols, true); err != nil {
		return nil, err
	}
	data, err := a.floats(rows * cols)
	if err != nil {
		return nil, err
	}
	if byColumn {
		transpose(data, rows)
	}
	return &Graph{Weights: mat.NewDense(rows, cols, data), Names: numberedNames(rows)}, nil
}

func transpose(data []float64, n int) {
	eachTileRow(n, func(i, from, to int) {
		for j := from; j < to; j++ {
			data[i*n+j], data[j*n+i] = data[j*n+i], data[i*n+j]
		}
	})
}

// eachTileRow visits the entries above the diagonal of an n×n matrix as short
// runs of a row, tile by tile so that their mirror images stay in the cache, on all cores.
func eachTileRow(n int, visit func(i, from, to int)) {
	const tile = 64
	parallel.Blocks(n, tile, func(lo, hi int) {
		for left := lo; left < n; left += tile {
			for i := lo; i < hi; i++ {
				visit(i, max(left, i+1), min(left+tile, n))
			}
		}
	})
}
