// Package datasets loads the real graphs that set-up installs for the course.
package datasets

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// path is where set-up put a file: under $COARSESBM_DATA, which the kernel
// sets, or else in the checkout that holds this source.
func path(name string) string {
	folder := os.Getenv("COARSESBM_DATA")
	if folder == "" {
		_, source, _, _ := runtime.Caller(0)
		folder = filepath.Join(filepath.Dir(source), "..", "..", ".tools", "data")
	}
	return filepath.Join(folder, filepath.FromSlash(name))
}

func open(name string) (*os.File, error) {
	file, err := os.Open(path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("datasets: %s is not installed; run make setup in the checkout", name)
	}
	return file, err
}

// records reads the rows of a CSV file.
func records(name string) ([][]string, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(file).ReadAll()
	if err == nil && len(rows) == 0 {
		err = errors.New("the file is empty")
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("datasets: %s: %w", name, err)
	}
	return rows, nil
}
