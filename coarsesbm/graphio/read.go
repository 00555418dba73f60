package graphio

import (
	"fmt"
	"slices"
)

// reader parses one format.
type reader func(src source, opts Options) (*Graph, error)

// Read loads the graph in a file. The extension names the format: .npy, .npz,
// .mtx, .mat, .xlsx, .graphml, .gml or .net, and anything else is a text table
// that holds a matrix or an edge list. Any of them may end in .gz.
func Read(path string, opts Options) (*Graph, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	format, _ := extension(path)
	return load(path, func(src source) (*Graph, error) { return parse(format, src, opts) })
}

func parse(format string, src source, opts Options) (*Graph, error) {
	g, err := readerFor(format)(src, opts)
	if err == nil && !opts.Directed {
		mirrorTriangle(g)
	}
	return g, err
}

func readerFor(format string) reader {
	switch format {
	case ".npy":
		return readNumPy
	case ".mtx", ".mm":
		return fromText(readMatrixMarket)
	case ".npz":
		return readNumPyArchive
	case ".mat":
		return readMATLAB
	case ".xlsx", ".xlsm":
		return readWorkbook
	case ".graphml", ".xml":
		return fromText(readGraphML)
	case ".gml":
		return fromText(readGML)
	case ".net", ".paj", ".pajek":
		return fromText(readPajek)
	case ".xls", ".ods", ".adjlist", ".gexf", ".json", ".zip", ".bz2", ".xz", ".zst", ".h5", ".hdf5", ".parquet", ".pkl", ".rds", ".rdata":
		return func(source, Options) (*Graph, error) {
			return nil, fmt.Errorf("%s files are not read; save the graph as .csv, .xlsx, .npy, .npz, .mtx, .mat, .graphml, .gml or .net, gzipped or not", format)
		}
	}
	return fromText(readTable)
}

func fromText(read func(text string, opts Options) (*Graph, error)) reader {
	return func(src source, opts Options) (*Graph, error) {
		text, err := readText(src)
		if err != nil {
			return nil, err
		}
		return read(text, opts)
	}
}

func (opts Options) validate() error {
	for _, option := range []struct{ flag, value, one, other string }{
		{"--layout", opts.Layout, "matrix", "edges"},
		{"--header", opts.Header, "yes", "no"},
		{"--decimal", opts.Decimal, "point", "comma"},
	} {
		if !slices.Contains([]string{"", option.one, option.other}, option.value) {
			return fmt.Errorf("%s cannot be %s; choose %s or %s", option.flag, shown(option.value), option.one, option.other)
		}
	}
	return nil
}
