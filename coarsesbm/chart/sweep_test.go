package chart_test

import (
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/chart"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// sweptTable has a row for each point of the grid and each method.
func sweptTable(t *testing.T, grid sweep.Grid, methods ...string) *sweep.Table {
	t.Helper()
	points, err := sweep.Experiment{Grid: grid, Trials: 10, Trial: func(t *sweep.Trial) error {
		t.Event("failure", t.Seed%2 == 0)
		return nil
	}}.Run(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	table := &sweep.Table{Parameters: points.Parameters}
	for _, row := range points.Rows {
		for _, row.Method = range methods {
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func TestSweepGivesEachParameterAPart(t *testing.T) {
	few, many := []float64{100, 400}, sweep.Steps(1, 8, 1)
	for _, c := range []struct {
		table *sweep.Table
		want  []string
	}{
		{sweptTable(t, sweep.Grid{"m": {100}}, "balanced", "slpa"), []string{"method", "slpa"}},
		{sweptTable(t, sweep.Grid{"m": few, "r": many}, "balanced"), []string{"m = 100", "m = 400"}},
		{sweptTable(t, sweep.Grid{"m": few, "r": many}, "balanced", "slpa"), []string{"slpa", "m = 100"}},
		{sweptTable(t, sweep.Grid{"p": many, "q": many}, "balanced", "slpa"), []string{"mean of 10 trials", "method = balanced"}},
	} {
		drawn, err := chart.Render(chart.Sweep(c.table))
		for _, want := range c.want {
			if err != nil || !strings.Contains(drawn.Text, want) {
				t.Errorf("got %q, %v; want %q in it", drawn.Text, err, want)
			}
		}
	}
}

func TestSweepRefusesWhatItCannotShow(t *testing.T) {
	wide := sweep.Steps(1, 11, 1)
	for want, table := range map[string]*sweep.Table{
		"no rows":       sweptTable(t, nil, "balanced").Of("misspelt"),
		"121 positions": sweptTable(t, sweep.Grid{"m": wide, "r": wide, "p": wide, "q": wide}, "balanced"),
	} {
		if _, err := chart.Render(chart.Sweep(table)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
