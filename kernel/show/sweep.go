package show

import (
	"context"

	"github.com/coarsesbm/lab/coarsesbm/chart"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// Runner is a [sweep.Spec] or a [sweep.Experiment].
type Runner interface {
	Run(context.Context, sweep.Progress) (*sweep.Table, error)
}

// Sweep runs a sweep under a [Progress] bar, and displays its notes.
func Sweep(runner Runner) *sweep.Table {
	table := Must(runner.Run(context.Background(), Progress("trials")))
	sweepNotes(table)
	return table
}

// SweepTable displays a sweep's means with their 95% intervals.
func SweepTable(table *sweep.Table) {
	cells := table.Cells()
	rows := make([][]any, len(cells)-1)
	for i, line := range cells[1:] {
		for _, text := range line {
			rows[i] = append(rows[i], text)
		}
	}
	Rows(cells[0], rows...)
}

// Merged plots what `coarsesbm sweep` found, from its folder or from the CSV
// file of `coarsesbm merge --out`. It shows the measures and methods named, or
// else the chance of failure and the share of wrong c-nodes.
func Merged(path string, names ...string) {
	table := Must(sweep.Load(path))
	shown := table.Of(names...)
	if usual := shown.Of("failure", "wrong"); len(usual.Rows) > 0 && len(shown.Measures()) == len(table.Measures()) {
		shown = usual
	}
	Chart(chart.Sweep(shown))
	sweepNotes(table)
}

func sweepNotes(table *sweep.Table) {
	for _, note := range table.Notes {
		Text("%s", note)
	}
}
