package keep

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// program stands for the file that GoNB makes of a notebook.
const program = `package main

import "notebook/library"

const (
	first = iota
	second
)

type shape struct{ sides int }

type given int

var unrelated = 1

func (s shape) area() int { return s.sides * 2 }

func (g given) twice() int { return 2 * int(g) }

func helper() int { return shape{second}.area() + library.Value() }

func Keep(f func() int, inputs ...int) int { return f() }

func slow(m int) int {
	const local = 10
	return Keep(func() int { return helper() + m + local }, m)
}

func main() { println(slow(1)) }
`

// notebook is a kernel's folder, in which cells run one after another.
type notebook struct {
	*testing.T
	folder string
}

func newNotebook(t *testing.T) notebook {
	t.Setenv("GOWORK", "off")
	n := notebook{t, t.TempDir()}
	n.write("go.mod", "module notebook\n\ngo 1.26\n")
	n.write("library/library.go", "package library\n\nimport \"notebook/deep\"\n\nfunc Value() int { return deep.Value() }\n")
	n.write("deep/deep.go", "package deep\n\n//go:noinline\nfunc Value() int { return 1 }\n")
	return n
}

func (n notebook) write(name, text string) {
	path := filepath.Join(n.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		n.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		n.Fatal(err)
	}
}

// start begins a cell whose program has some edits, each an old text and a new one.
func (n notebook) start(edits ...string) Call {
	source := strings.NewReplacer(edits...).Replace(program)
	n.write("main.go", source)
	listing.Once = sync.Once{}
	return Call{filepath.Join(n.folder, "main.go"), 1 + strings.Count(source[:strings.Index(source, "return Keep")], "\n")}
}

func (n notebook) computes(call Call, inputs ...any) bool {
	n.Helper()
	computed := false
	if got, err := Result(call, func() int { computed = true; return 7 }, inputs); err != nil || got != 7 {
		n.Fatalf("got %d and %v", got, err)
	}
	return computed
}

func TestOnlyRelevantEditsRecompute(t *testing.T) {
	n := newNotebook(t)
	if !n.computes(n.start()) {
		t.Fatal("the first cell computed nothing")
	}
	for _, c := range []struct {
		old, new string
		want     bool
	}{
		{"println(slow(1))", "println(slow(1), unrelated)", false},
		{"var unrelated = 1", "var unrelated = 2\n\nfunc other() {}", false},
		{"2 * int(g)", "3 * int(g)", false},
		{"helper() + m", "helper() - m", true},
		{"local = 10", "local = 11", true},
		{"area() + library", "area() - library", true},
		{"s.sides * 2", "s.sides * 3", true},
		{"first = iota", "zeroth = iota\n\tfirst", true},
	} {
		if got := n.computes(n.start(c.old, c.new)); got != c.want {
			t.Errorf("after %q became %q, computed = %v", c.old, c.new, got)
		}
	}
	n.write("deep/deep.go", "package deep\n\n//go:noinline\nfunc Value() int { return 2 }\n")
	if !n.computes(n.start()) {
		t.Error("a change two packages down went unseen")
	}
}

func TestMethodsOfInputsAreCode(t *testing.T) {
	n := newNotebook(t)
	before, beforeErr := codeReached(n.start(), []string{"given"})
	after, afterErr := codeReached(n.start("2 * int(g)", "3 * int(g)"), []string{"given"})
	if beforeErr != nil || afterErr != nil || strings.Join(before.text, "") == strings.Join(after.text, "") {
		t.Errorf("the method's change went unseen (%v, %v)", beforeErr, afterErr)
	}
}

func TestEveryInputCounts(t *testing.T) {
	type hidden struct{ value *int }
	n := newNotebook(t)
	call := n.start()
	inputs := func() [][]any {
		return [][]any{
			{1}, {2}, {1.0}, {"1"}, {true}, {false}, {nil}, {"a", "b"}, {"ab", ""}, {[]int{1}, []int{}}, {[]int{}, []int{1}},
			{hidden{}}, {hidden{new(0)}}, {hidden{new(1)}}, {strings.ToLower}, {strings.ToUpper},
			{map[string]int{"a": 1, "b": 2, "c": 3}}, {map[string]int{"a": 2, "b": 1, "c": 3}},
			{mat.NewDense(1, 2, []float64{1, 2})}, {mat.NewDense(2, 1, []float64{1, 2})},
		}
	}
	for _, want := range []bool{true, false} {
		for _, input := range inputs() {
			if got := n.computes(call, input...); got != want {
				t.Errorf("with %#v, computed = %v", input, got)
			}
		}
	}
}

func TestNamedFilesCount(t *testing.T) {
	n := newNotebook(t)
	call := n.start()
	for _, name := range []string{"data/a.csv", "data"} {
		n.write("data/a.csv", "1")
		path := filepath.Join(n.folder, name)
		if !n.computes(call, path) || n.computes(call, path) {
			t.Fatalf("%s was not computed exactly once", name)
		}
		if n.write("data/a.csv", "22"); !n.computes(call, path) {
			t.Errorf("a change in %s went unseen", name)
		}
	}
}

func TestResultsComeBackWhole(t *testing.T) {
	type result struct {
		Weights mat.Matrix
		Empty   []int
	}
	call, w := newNotebook(t).start(), mat.NewDense(3, 3, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}).Slice(0, 2, 1, 3)
	for range 2 {
		if got, err := Result(call, func() result { return result{w, []int{}} }, nil); err != nil || !mat.Equal(got.Weights, w) {
			t.Errorf("got %v and %v", got, err)
		}
	}
}

func TestWhatCouldGoStaleIsRefused(t *testing.T) {
	type partly struct{ Shown, hidden int }
	type loop struct{ Next *loop }
	n, one, ring := newNotebook(t), func() int { return 1 }, &loop{}
	ring.Next = ring
	errorOf := func(_ int, err error) error { return err }
	_, lossy := Result(n.start(), func() partly { return partly{1, 2} }, nil)
	for want, err := range map[string]error{
		"depends on m,":         errorOf(Result(n.start("}, m)", "})"), one, nil)),
		"depends on unrelated,": errorOf(Result(n.start("s.sides * 2", "s.sides * unrelated"), one, nil)),
		"closure":               errorOf(Result(n.start(), one, []any{one})),
		"chan int":              errorOf(Result(n.start(), one, []any{make(chan int)})),
		"points back":           errorOf(Result(n.start(), one, []any{ring})),
		"would be lost":         lossy,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
