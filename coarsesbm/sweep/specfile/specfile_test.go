package specfile_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
	"github.com/coarsesbm/lab/coarsesbm/sweep/specfile"
)

const clean = `m = [100, 400]
r = { from = 2, to = 6, step = 2 }
k = 5
nu = 2
p = [0.25, 1]
q = 0.02
methods = ["slpa"]
prior = "inverse-support"
trials = 1000
`

func read(t *testing.T, text string) (sweep.Spec, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return specfile.Read(path)
}

func edited(old, replacement string) string { return strings.Replace(clean, old, replacement, 1) }

func TestSpecsAsPeopleTypeThem(t *testing.T) {
	want := sweep.Spec{
		Model:   coarsesbm.Model{Prior: coarsesbm.InverseSupport},
		Grid:    sweep.Grid{"m": {100, 400}, "r": {2, 4, 6}, "k": {5}, "nu": {2}, "p": {0.25, 1}, "q": {0.02}},
		Methods: []string{"slpa"}, Trials: 1000, Seed: 1,
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":       clean,
		"Notepad":     "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"PowerShell":  utf16,
		"capital K":   edited("k =", "K ="),
		"one method":  edited(`["slpa"]`, `"slpa"`),
		"exponent":    edited("1000", "1e3"),
		"dotted keys": edited("r = { from = 2, to = 6, step = 2 }", "r.from = 2\nr.to = 7\nr.step = 2"),
	} {
		if got, err := read(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakesAreLocated(t *testing.T) {
	for want, text := range map[string]string{
		`spec.toml:9: unknown key "trails"`:   edited("trials", "trails"),
		`spec.toml:1: unknown key "grid"`:     "[grid]\n" + clean,
		"spec.toml:10: K is already set":      clean + "K = 4",
		"spec.toml:10: Key 'k'":               clean + "k = 4",
		"spec.toml:6: q must be a number":     edited("0.02", `"0.02"`),
		"spec.toml:6: expected":               edited("0.02", "0,02"),
		"spec.toml:2: r is a range":           edited("step", "by"),
		"spec.toml:2: r does not get from":    edited("to = 6", "to = 1e12"),
		"spec.toml:7: methods must list":      edited(`["slpa"]`, "[]"),
		`spec.toml:8: unknown prior "flat"`:   edited("inverse-support", "flat"),
		"spec.toml:9: trials must be one":     edited("1000", "[1, 2]"),
		"spec.toml:10: seed must be one":      clean + "seed = -1",
		"spec.toml: trials is not set":        "",
		"spec.toml: nu is not set":            edited("nu = 2", ""),
		"spec.toml: q includes NaN":           edited("0.02", "nan"),
		"spec.toml: the grid has 1200000 poi": edited("0.02", "{ from = 0, to = 0.99999, step = 1e-5 }"),
		"over the limit of 4 MiB":             strings.Repeat("#", specfile.MaxBytes+1),
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

func TestTheShippedSpecIsValid(t *testing.T) {
	if _, err := specfile.Read("../slurm/spec.toml"); err != nil {
		t.Error(err)
	}
}
