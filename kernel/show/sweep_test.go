package show

import (
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// textShownBy is the plain text of all that cell displays.
func textShownBy(cell func()) (text string) {
	defer func(usual func(output)) { display = usual }(display)
	display = func(o output) { text += o.text + "\n" }
	cell()
	return text
}

func TestMergedPlotsAFolderOrItsTable(t *testing.T) {
	const folder = "../../coarsesbm/sweep/testdata/format-1"
	usual := textShownBy(func() { Merged(folder) })
	if !strings.Contains(usual, "Share of wrong c-nodes") || strings.Contains(usual, "nF1") || !strings.Contains(usual, "gave no answer") {
		t.Errorf("got %q", usual)
	}
	chosen := textShownBy(func() { Merged(folder+"/table.csv", "nf1", "nnsed") })
	if !strings.Contains(chosen, "nF1") || strings.Contains(chosen, "wrong") || strings.Contains(chosen, "balanced") {
		t.Errorf("got %q", chosen)
	}
}

func TestSweepTableShowsIntervals(t *testing.T) {
	experiment := sweep.Experiment{Grid: sweep.Grid{"x": {0, 1}}, Trials: 20, Trial: func(t *sweep.Trial) error {
		t.Event("one", t.Int("x") == 1)
		return nil
	}}
	got := textShownBy(func() { SweepTable(Sweep(experiment)) })
	if want := "x\tone\n0\t0 [0, 0.161]\n1\t1 [0.839, 1]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
