package graphio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

// numpyArray is a .npy file whose header has been read.
type numpyArray struct {
	array
	shape    []int
	byColumn bool
}

var errNotNumPy = errors.New("it has no valid .npy header; write it with numpy.save, or give it the extension of its format")

// openNumPy reads the header with npyio, and leaves the numbers to [array], which is faster.
func openNumPy(src source) (a numpyArray, err error) {
	const longestHeader = 1 << 16
	var start [12]byte // magic, version, and the header's length
	if _, err := src.ReadAt(start[:], 0); err != nil || start[6] > 1 && binary.LittleEndian.Uint32(start[8:]) > longestHeader {
		return a, errNotNumPy
	}
	defer func() {
		if recover() != nil { // npyio slices a malformed header out of range
			err = errNotNumPy
		}
	}()
	header := io.NewSectionReader(src, 0, src.Size())
	file, err := npy.NewReader(header)
	if err != nil {
		return a, errNotNumPy
	}
	offset, err := header.Seek(0, io.SeekCurrent)
	descr := strings.Trim(file.Header.Descr.Type, "'")
	a.array = array{data: io.NewSectionReader(src, offset, src.Size()-offset), kind: strings.TrimLeft(descr, "<>|="), bigEndian: strings.HasPrefix(descr, ">")}
	a.shape, a.byColumn = file.Header.Descr.Shape, file.Header.Descr.Fortran
	return a, err
}

func (a numpyArray) checkNumeric() error {
	switch {
	case converters[a.kind] != nil:
		return nil
	case strings.HasPrefix(a.kind, "c"):
		return errComplex
	}
	return fmt.Errorf("the array holds %s, not plain numbers; save array.astype(float), or a sparse matrix with scipy.sparse.save_npz", shown(a.kind))
}

func (a numpyArray) matrix() (*Graph, error) {
	if err := a.checkNumeric(); err != nil {
		return nil, err
	}
	if len(a.shape) != 2 {
		return nil, fmt.Errorf("the array has the shape %v; save one square matrix", a.shape)
	}
	return a.graph(a.shape[0], a.shape[1], a.byColumn)
}

func readNumPy(src source, _ Options) (*Graph, error) {
	a, err := openNumPy(src)
	if err != nil {
		return nil, err
	}
	return a.matrix()
}

func writeNumPy(out io.Writer, g *Graph) error {
	const mostEntries = 10_000 * 10_000 // that a sparse matrix is spelled out to
	w, dense := g.Weights.(*mat.Dense)
	if n := len(g.Names); !dense && n*n > mostEntries {
		return fmt.Errorf(".npy would list all %d×%d entries of a sparse matrix; write .mtx or .csv", n, n)
	} else if !dense {
		w = mat.NewDense(n, n, nil)
		eachWeight(g.Weights, w.Set)
	}
	return npy.Write(out, w)
}
