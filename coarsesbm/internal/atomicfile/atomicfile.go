// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// unfinished holds the temporary files being written.
var unfinished sync.Map

// Abandon removes what the writes in progress have written, for a process about to die.
func Abandon() {
	for key := range unfinished.Range {
		file := key.(*os.File)
		_ = file.Close() // Windows cannot remove an open file
		_ = os.Remove(file.Name())
	}
}

// Write puts what fill writes at path. On any error, path is left as it was.
func Write(path string, fill func(io.Writer) error) error {
	folder := filepath.Dir(path)
	file, err := os.OpenFile(filepath.Join(folder, ".partial-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: there is no folder %s; create it first", path, folder)
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	unfinished.Store(file, nil)
	defer unfinished.Delete(file)
	buffer := bufio.NewWriterSize(file, 1<<16)
	err = errors.Join(fill(buffer), buffer.Flush(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(file.Name()))
	}
	return nil
}
