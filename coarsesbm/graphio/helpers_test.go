package graphio_test

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/graphio"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // a seed on the command line still wins
		log.Fatal(err)
	}
	m.Run()
}

// file saves content under a name in a new folder.
func file[Content string | []byte](t *testing.T, name string, content Content) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustRead(t *testing.T, path string, opts graphio.Options) *graphio.Graph {
	t.Helper()
	g, err := graphio.Read(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// spelled writes a graph as "a: 0 1; b: 1 0".
func spelled(g *graphio.Graph) string {
	var rows []string
	for i, name := range g.Names {
		row := name + ":"
		for j := range g.Names {
			row += fmt.Sprint(" ", g.Weights.At(i, j))
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, "; ")
}

// byName lists a graph's entries in a form that ignores the order of its nodes.
func byName(g *graphio.Graph) string {
	entries := slices.Clone(g.Names)
	for i, from := range g.Names {
		for j, to := range g.Names {
			if v := g.Weights.At(i, j); v != 0 {
				entries = append(entries, fmt.Sprintf("%s→%s=%v", from, to, v))
			}
		}
	}
	slices.Sort(entries)
	return strings.Join(entries, " ")
}

func mustMention(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("message %q lacks %q", err, word)
		}
	}
}

// reading is a file, and what must come of it: a graph as spelled writes it
// (with a note that has the words), or else an error with the words.
type reading struct {
	name, content string
	opts          graphio.Options
	want          string
	words         []string
}

func checkReadings(t *testing.T, extension string, readings []reading) {
	t.Helper()
	for _, r := range readings {
		t.Run(r.name, func(t *testing.T) {
			g, err := graphio.Read(file(t, "graph"+extension, r.content), r.opts)
			if r.want == "" {
				mustMention(t, err, r.words...)
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := spelled(g); got != r.want {
				t.Errorf("got  %s\nwant %s", got, r.want)
			}
			mustMention(t, fmt.Errorf("notes %v", g.Notes), r.words...)
		})
	}
}

func words(list ...string) []string { return list }
