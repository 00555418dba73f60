package sweep

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/coarsesbm/lab/coarsesbm/internal/version"
)

// FormatVersion is the version of the result files that this release writes.
//
// A result file is JSON Lines: a header, then one record for each finished
// trial. Each process appends to a new file of its own and readers count each
// trial once, so nothing needs a lock, on a network file system either.
const FormatVersion = 1

const (
	filePrefix, fileSuffix = "shard-", ".jsonl"
	maxLineBytes           = 16 << 20 // a header that lists MaxPoints values fits
)

type header struct {
	Format  int      `json:"format"`
	Version string   `json:"version"`
	Shard   int      `json:"shard"`
	Shards  int      `json:"shards"`
	Spec    settings `json:"spec"`
}

type record struct {
	Trial    int       `json:"trial"`
	Outcomes []outcome `json:"outcomes"` // in the order of the methods
}

// resultFile appends records, each with one write, so that a kill tears at most the last.
type resultFile struct {
	mutex   sync.Mutex
	file    *os.File
	records int
}

func createResultFile(folder string, shard Shard, spec settings) (*resultFile, error) {
	name := fmt.Sprintf("%s%d-of-%d-%s%s", filePrefix, shard.Index, shard.Count, strings.ToLower(rand.Text()[:10]), fileSuffix)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, cannotSave(err)
	}
	file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cannotSave(err)
	}
	results := &resultFile{file: file}
	if err := json.NewEncoder(file).Encode(header{FormatVersion, version.String(), shard.Index, shard.Count, spec}); err != nil {
		return nil, cannotSave(errors.Join(err, results.close()))
	}
	return results, nil
}

func (f *resultFile) append(r record) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if err := json.NewEncoder(f.file).Encode(r); err != nil {
		return cannotSave(err)
	}
	f.records++
	return nil
}

// close removes a file without records.
func (f *resultFile) close() error {
	if f.records == 0 {
		return errors.Join(f.file.Close(), os.Remove(f.file.Name()))
	}
	return errors.Join(f.file.Sync(), f.file.Close())
}

func cannotSave(err error) error {
	return fmt.Errorf("coarsesbm: cannot save the results: %w; give a folder that you can write to, with free space", err)
}

// visitor looks at a file's header, and returns what to do with its records: nil skips them.
type visitor func(path string, h header) (func(record) error, error)

// readResults visits the result files in a folder, in order of name.
func readResults(folder string, visit visitor) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("coarsesbm: %s is a file; name the folder for the sweep's results", folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, filePrefix) && strings.HasSuffix(name, fileSuffix) {
			if err := readResultFile(filepath.Join(folder, name), visit); err != nil {
				return err
			}
		}
	}
	return nil
}

// readResultFile passes over a torn or damaged record: its trial counts as not run.
// A file without records is not visited, so it keeps no corrected spec out of the folder.
func readResultFile(path string, visit visitor) (err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // an empty one, just removed by its writer
	} else if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLineBytes)
	lines.Scan()
	if !json.Valid(lines.Bytes()) && !lines.Scan() && lines.Err() == nil {
		return nil // killed before its header was whole
	}
	h, d, err := parseHeader(path, lines.Bytes())
	if err != nil {
		return err
	}
	var use func(record) error
	for err == nil && lines.Scan() {
		var r record
		if json.Unmarshal(lines.Bytes(), &r) != nil || !r.fits(d, h.Spec) {
			continue
		}
		if use == nil {
			if use, err = visit(path, h); use == nil {
				return err
			}
		}
		err = use(r)
	}
	if lines.Err() != nil {
		return damaged(path, lines.Err())
	}
	return err
}

func parseHeader(path string, line []byte) (header, design, error) {
	var h header
	err := json.Unmarshal(line, &h) // fills what it can
	switch {
	case h.Format > FormatVersion:
		return h, design{}, fmt.Errorf("coarsesbm: %s is in format %d and this release reads up to %d; use coarsesbm %s or later", path, h.Format, FormatVersion, h.Version)
	case err != nil || h.Format < 1 || (Shard{h.Shard, h.Shards}).validate() != nil:
		return h, design{}, damaged(path, errors.New("its first line is not a sweep's header"))
	}
	d, err := h.Spec.design()
	if err != nil {
		return h, d, damaged(path, err)
	}
	return h, d, nil
}

func damaged(path string, cause error) error {
	return fmt.Errorf("coarsesbm: cannot read %s: %w; move it out of the folder, and run the sweep again to replace its trials", path, cause)
}

func (r record) fits(d design, spec settings) bool {
	return 0 <= r.Trial && r.Trial < d.total() && len(r.Outcomes) == len(spec.Methods) &&
		!slices.ContainsFunc(r.Outcomes, func(o outcome) bool { return !o.valid() })
}
