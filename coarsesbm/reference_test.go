package coarsesbm_test

import (
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // a seed on the command line still wins
		panic(err)
	}
	m.Run()
}

// referenceCase is one entry of testdata/reference.json, whose values come from
// a separate extended-precision implementation.
type referenceCase[Input, Expect any] struct {
	Input  Input
	Expect Expect
	RelTol float64 `json:"rel_tol"`
}

// referenceLog reads null as ln 0.
type referenceLog float64

func (l *referenceLog) UnmarshalJSON(text []byte) error {
	*l = referenceLog(math.Inf(-1))
	return json.Unmarshal(text, (*float64)(l))
}

func referenceCases[Input, Expect any](t *testing.T, kind string) []referenceCase[Input, Expect] {
	t.Helper()
	var entries []json.RawMessage
	decodeJSON(t, valueOf(os.ReadFile("testdata/reference.json"))(t), &entries)
	var cases []referenceCase[Input, Expect]
	for _, entry := range entries {
		var header struct{ Kind string }
		if decodeJSON(t, entry, &header); header.Kind == kind {
			cases = append(cases, referenceCase[Input, Expect]{})
			decodeJSON(t, entry, &cases[len(cases)-1])
		}
	}
	if len(cases) == 0 {
		t.Fatalf("no reference case of kind %q", kind)
	}
	return cases
}

func decodeJSON[Value any](t *testing.T, text []byte, into *Value) {
	t.Helper()
	if err := json.Unmarshal(text, into); err != nil {
		t.Fatal(err)
	}
}

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatal(args ...any)
}

// valueOf stops the test on an error: valueOf(f())(t).
func valueOf[Value any](value Value, err error) func(failer) Value {
	return func(t failer) Value {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// agrees is true if |got − want| ≤ tol·max(|want|, floor), and never for NaN.
func agrees(got, want, tol, floor float64) bool {
	if math.IsInf(want, 0) {
		return got == want
	}
	return math.Abs(got-want) <= tol*max(math.Abs(want), floor)
}
