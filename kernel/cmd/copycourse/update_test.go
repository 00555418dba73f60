package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestUpdate(t *testing.T) {
	write := func(content string) func(string) error {
		return func(path string) error { return os.WriteFile(path, []byte(content), 0o666) }
	}
	leave := func(string) error { return nil }
	editAndLoseReceipts := func(path string) error {
		if err := os.RemoveAll(filepath.Join(filepath.Dir(path), receipts)); err != nil {
			return err
		}
		return write("mine")(path)
	}
	for _, c := range []struct {
		name               string
		user, course       func(path string) error // what happens after the first copy
		want               string
		unedited, outdated int
	}{
		{"nothing changes", leave, leave, "first", 1, 0},
		{"an unedited copy follows the course", leave, write("second"), "second", 1, 0},
		{"an edit is kept and not trusted", write("mine"), leave, "mine", 0, 0},
		{"an edit outlives a new course", write("mine"), write("second"), "mine", 0, 1},
		{"an emptied file is an edit", write(""), leave, "", 0, 0},
		{"a file with no receipt is the user's", editAndLoseReceipts, leave, "mine", 0, 1},
		{"a removed copy comes back", os.Remove, leave, "first", 1, 0},
		{"a copy outlives its removal from the course", leave, os.Remove, "first", 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			course, work := t.TempDir(), filepath.Join(t.TempDir(), "my work")
			original, copied := filepath.Join(course, "a.ipynb"), filepath.Join(work, "a.ipynb")
			check(t, write("first")(original))
			_, err := update(course, work)
			check(t, err)
			check(t, c.user(copied))
			check(t, c.course(original))

			for range 2 { // a later start must decide the same
				got, err := update(course, work)
				check(t, err)
				content, err := os.ReadFile(copied)
				check(t, err)
				if string(content) != c.want || len(got.unedited) != c.unedited || len(got.outdated) != c.outdated {
					t.Errorf("got %q and %+v, want %q, %d unedited and %d outdated", content, got, c.want, c.unedited, c.outdated)
				}
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
