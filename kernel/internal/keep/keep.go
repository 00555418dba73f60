// Package keep stores a result under a digest of all that it depends on: the
// inputs, the notebook's code that computes it, and the packages that this uses.
package keep

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
)

// Call is where a notebook's program calls show.Keep.
type Call struct {
	File string
	Line int
}

// stored lets gob encode a nil result too.
type stored[T any] struct{ Result T }

// Result is what compute returns, or returned before. Results live beside call.File.
func Result[T any](call Call, compute func() T, inputs []any) (T, error) {
	gob.Register(&mat.Dense{})
	gob.Register(&coarsesbm.Sparse{})
	var kept stored[T]
	key, err := keyOf(call, append([]any{reflect.TypeFor[T]().String()}, inputs...))
	if err != nil {
		return kept.Result, err
	}
	path := filepath.Join(filepath.Dir(call.File), fmt.Sprintf("kept-%x", key))
	encoded, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		encoded, err = store(path, stored[T]{compute()})
	}
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded)).Decode(&kept)
	}
	return kept.Result, err
}

func keyOf(call Call, inputs []any) ([]byte, error) {
	digest := sha256.New()
	values := newDigester(digest)
	if err := values.all(inputs); err != nil {
		return nil, fmt.Errorf("an input %w", err)
	}
	code, err := codeReached(call, values.declared)
	if err != nil {
		return nil, err
	}
	builds, err := buildIDs(filepath.Dir(call.File), code.imports, code.qualifiers, values.packages)
	if err != nil {
		return nil, err
	}
	err = values.all([]any{code.text, builds, fileStates(append(code.strings, values.strings...))})
	return digest.Sum(nil), err
}

// store writes a result whole or not at all, once it is sure to read back the same.
func store[T any](path string, result stored[T]) ([]byte, error) {
	var encoded bytes.Buffer
	var back stored[T]
	err := gob.NewEncoder(&encoded).Encode(result)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(encoded.Bytes())).Decode(&back)
	}
	if err == nil && !alike(result, back) {
		err = errors.New("part of it would be lost")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep a %T: %w; return numbers, strings, matrices, or slices, maps and structs of them, with every field's name in capitals", result.Result, err)
	}
	partial, err := os.CreateTemp(filepath.Dir(path), "partial")
	if err != nil {
		return nil, err
	}
	_, err = partial.Write(encoded.Bytes())
	if err = errors.Join(err, partial.Close()); err != nil {
		return nil, err
	}
	return encoded.Bytes(), os.Rename(partial.Name(), path)
}

func alike[T any](a, b T) bool {
	first, second := sha256.New(), sha256.New()
	return newDigester(first).all([]any{a}) == nil && newDigester(second).all([]any{b}) == nil &&
		bytes.Equal(first.Sum(nil), second.Sum(nil))
}

// fileStates gives the size and time of each file, or each file in a folder,
// that one of the texts names.
func fileStates(texts []string) []string {
	var states []string
	note := func(path string) bool {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			states = append(states, fmt.Sprint(path, info.Size(), info.ModTime().UnixNano()))
		}
		return err == nil && info.IsDir()
	}
	for _, text := range texts {
		if !note(text) {
			continue
		}
		entries, _ := os.ReadDir(text) // what cannot be listed cannot have been read
		for _, entry := range entries {
			note(filepath.Join(text, entry.Name()))
		}
	}
	return states
}
