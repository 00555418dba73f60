package graphio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// source is a file's content, with any gzip undone.
type source = *io.SectionReader

func inMemory(content []byte) source {
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
}

// extension is the lower-case extension that names path's format.
func extension(path string) (format string, gzipped bool) {
	path, gzipped = strings.CutSuffix(strings.ToLower(path), ".gz")
	return filepath.Ext(path), gzipped
}

// load parses the file at path, and names it in any error.
func load[Content any](path string, parse func(source) (Content, error)) (content Content, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return content, errors.New("there is no such file; check the path")
	} else if err != nil {
		return content, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	src, err := contentOf(file)
	if _, gzipped := extension(path); gzipped && err == nil {
		src, err = gunzip(src)
	}
	if err != nil {
		return content, err
	}
	if src.Size() == 0 {
		return content, errors.New("the file is empty; check the step that wrote it")
	}
	return parse(src)
}

func contentOf(file *os.File) (source, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; name a file in it")
	case info.Size() > MaxFileBytes:
		return nil, fmt.Errorf("the file is larger than the limit of %d GiB; save it as a sparse matrix, or split the graph", MaxFileBytes>>30)
	case info.Mode().IsRegular():
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	piped, err := io.ReadAll(io.LimitReader(file, MaxExpandedBytes+1))
	if len(piped) > MaxExpandedBytes {
		return nil, errExpansion
	}
	return inMemory(piped), err
}

func gunzip(src source) (source, error) {
	content, err := expand(src.Size(), MaxExpandedBytes, func() (io.Reader, error) {
		return gzip.NewReader(io.NewSectionReader(src, 0, src.Size()))
	})
	return inMemory(content), err
}

// expand decompresses a stream of packed bytes. One that grows more than
// ordinary data do is measured first, so that a bomb never fills the memory.
func expand(packed, limit int64, open func() (io.Reader, error)) ([]byte, error) {
	const ordinaryRatio = 16
	stream, err := open()
	if err != nil {
		return nil, damaged(err)
	}
	ordinary := min(ordinaryRatio*packed, limit)
	content, err := io.ReadAll(io.LimitReader(stream, ordinary))
	if err != nil {
		return nil, damaged(err)
	}
	rest, err := io.Copy(io.Discard, io.LimitReader(stream, limit+1-ordinary))
	if ordinary+rest > limit {
		return nil, errExpansion
	}
	if err != nil || rest == 0 {
		return content, damaged(err)
	}
	if stream, err = open(); err != nil {
		return nil, damaged(err)
	}
	content = hugepage.Make[byte](int(ordinary + rest))
	_, err = io.ReadFull(stream, content)
	return content, damaged(err)
}

func damaged(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the file is damaged, or is not what its extension says (%w); copy or save it again", err)
}

// inBlocks is parallel.Blocks for work that can fail. It returns the earliest block's error.
func inBlocks(n, size int, body func(lo, hi int) error) error {
	failures := make([]error, (n+size-1)/size)
	parallel.Blocks(n, size, func(lo, hi int) { failures[lo/size] = body(lo, hi) })
	for _, err := range failures {
		if err != nil {
			return err
		}
	}
	return nil
}

func readBytes(src source) ([]byte, error) {
	content := hugepage.Make[byte](int(src.Size()))
	return content, inBlocks(len(content), 2<<20, func(lo, hi int) error {
		_, err := src.ReadAt(content[lo:hi], int64(lo))
		return err
	})
}

func readText(src source) (string, error) {
	content, err := readBytes(src)
	if err != nil {
		return "", err
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(content), len(content)))
	return text, err
}

// lineError places a message at the line that holds text[at].
func lineError(text string, at int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", lineNumber(text, at), fmt.Errorf(format, args...))
}

func lineNumber(text string, at int) int {
	before := text[:at]
	return 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
}

// shown quotes a user's text for a message, cut to a readable length.
func shown(text string) string {
	const most = 40
	if len(text) > most {
		return fmt.Sprintf("%q…", strings.ToValidUTF8(text[:most], ""))
	}
	return fmt.Sprintf("%q", text)
}

// shownList quotes the first few texts.
func shownList(texts []string) string {
	const most = 8
	var list []string
	for _, text := range texts[:min(len(texts), most)] {
		list = append(list, shown(text))
	}
	if len(texts) > most {
		list = append(list, "…")
	}
	return strings.Join(list, ", ")
}
