package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// receipts is the folder, inside the user's, that holds the checksum of each notebook as it was
// handed out. A notebook that no longer matches its receipt has been edited.
const receipts = ".course"

// copies lists paths in the user's folder.
type copies struct {
	unedited []string // the same as the course's
	outdated []string // edited, while the course's has changed too
}

// update brings work up to date with the notebooks of course.
func update(course, work string) (copies, error) {
	var c copies
	entries, err := os.ReadDir(course)
	if err != nil {
		return c, err
	}
	if err := os.MkdirAll(filepath.Join(work, receipts), 0o777); err != nil {
		return c, err
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".ipynb" {
			continue
		}
		if err := c.update(course, work, entry.Name()); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c *copies) update(course, work, name string) error {
	path, receiptPath := filepath.Join(work, name), filepath.Join(work, receipts, name+".sha256")
	latest, err := os.ReadFile(filepath.Join(course, name))
	if err != nil {
		return err
	}
	receipt, err := os.ReadFile(receiptPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	current, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist): // new to the course, or removed to start afresh
	case err != nil:
		return err
	case !bytes.Equal(current, latest) && !bytes.Equal(checksum(current), receipt):
		if !bytes.Equal(checksum(latest), receipt) {
			c.outdated = append(c.outdated, path)
		}
		return nil
	}
	c.unedited = append(c.unedited, path)
	if err := replace(path, current, latest); err != nil {
		return err
	}
	return replace(receiptPath, receipt, checksum(latest))
}

func checksum(content []byte) []byte {
	return fmt.Appendf(nil, "%x\n", sha256.Sum256(content))
}

// replace changes path's content in one step, so that half a notebook never passes for an edit.
func replace(path string, old, content []byte) error {
	if bytes.Equal(old, content) {
		return nil
	}
	partial := filepath.Join(filepath.Dir(path), ".partial-"+filepath.Base(path))
	if err := os.WriteFile(partial, content, 0o666); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
