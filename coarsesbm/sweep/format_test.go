package sweep_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// Each testdata/format-N holds results as a release wrote them, with a torn
// record and repeated trials. Never change them: add a folder for a new format.
// Their table.csv was computed from the records with pandas and scipy.
func TestEveryFormatStillMerges(t *testing.T) {
	for format := 1; format <= sweep.FormatVersion; format++ {
		folder := fmt.Sprintf("testdata/format-%d", format)
		got, err := sweep.Load(folder)
		check(t, err)
		want, err := sweep.Load(folder + "/table.csv")
		check(t, err)
		if len(got.Rows) != len(want.Rows) {
			t.Fatalf("%s: got %d rows, want %d", folder, len(got.Rows), len(want.Rows))
		}
		for i, g := range got.Rows {
			w := want.Rows[i]
			gap := max(math.Abs(g.Mean-w.Mean), math.Abs(g.Lower-w.Lower), math.Abs(g.Upper-w.Upper))
			if !(gap < 1e-9) || g.At.String() != w.At.String() || g.Method != w.Method || g.Measure != w.Measure || g.Trials != w.Trials {
				t.Errorf("%s: row %d is %#v, want %#v", folder, i, g, w)
			}
		}
	}
}

// A sweep that an older release began resumes with the seeds that it would have used.
func TestSeedsNeverChange(t *testing.T) {
	var got uint64
	mustRun(t, sweep.Experiment{Grid: sweep.Grid{"m": {400}, "p": {0.5}}, Trials: 1, Seed: 1, Trial: func(t *sweep.Trial) error {
		got = t.Seed
		return nil
	}})
	// Bytes 16 to 23 of the SHA-256 of `1 0 "m"=0x1.9p+08 "p"=0x1p-01`, little-endian.
	if want := uint64(0x2b60a8c107cc544a); got != want {
		t.Errorf("got seed %#x, want %#x", got, want)
	}
}

func TestCSVKeepsEveryDigit(t *testing.T) {
	want := mustRun(t, sweep.Experiment{Grid: sweep.Grid{"bias": {1e-7, 1. / 3}, "n": {1e9}}, Trials: 7, Trial: coin})
	var text strings.Builder
	check(t, want.WriteCSV(&text))
	path := filepath.Join(t.TempDir(), "table.csv")
	check(t, os.WriteFile(path, []byte("\uFEFF"+text.String()), 0o666))
	if got, err := sweep.Load(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
	for content, cause := range map[string]string{
		"":                                     "first line",
		"node,c1,c2\n":                         "first line",
		text.String() + "1,2\n":                "line 6",
		text.String() + "1,1,,heads,7,x,0,1\n": `line 6: "x"`,
	} {
		check(t, os.WriteFile(path, []byte(content), 0o666))
		_, err := sweep.Load(path)
		mustMention(t, err, path, cause)
	}
}
