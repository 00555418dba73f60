package chart

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

const (
	mostSweepLines  = 6 // of one parameter; with more values it becomes a heat map's y axis
	mostSweepFrames = 100
	byMethod        = "method" // stands for the method where a parameter could
)

var sweepTitles = map[string]string{
	"failure":         "Chance that some c-node is wrong",
	"wrong":           "Share of wrong c-nodes",
	"total_variation": "Total variation",
	"nf1":             "nF1",
	"onmi":            "Overlapping NMI",
	"omega":           "Omega index",
}

// Sweep draws a sweep's table, with a panel for each measure. The parameter with
// the most values runs along x. The methods, or else a second parameter, give
// lines with their intervals; if that parameter has many values, it gives a heat
// map. A slider moves through whatever else varies.
func Sweep(table *sweep.Table) *Figure {
	if len(table.Rows) == 0 {
		return &Figure{err: errors.New("the sweep's table has no rows; check the names given to Of and Where")}
	}
	layout := newSweepLayout(table)
	measures := table.Measures()
	panels := func(part *sweep.Table) *Figure {
		var plots []*Plot
		for _, measure := range measures {
			plots = append(plots, layout.plot(part.Of(measure), cmp.Or(sweepTitles[measure], measure)))
		}
		return Panels(plots...)
	}
	stops, parts := splitSweep(table, layout.slider)
	switch {
	case len(layout.slider) == 0:
		return panels(table)
	case len(stops) > mostSweepFrames:
		return &Figure{err: fmt.Errorf("a slider over %s would have %d positions, and the limit is %d; fix a parameter first, with the table's Where", strings.Join(layout.slider, ", "), len(stops), mostSweepFrames)}
	}
	return Slider(strings.Join(layout.slider, ", "), stops, func(stop string) *Figure { return panels(parts[stop]) })
}

// sweepLayout gives each thing that varies its part in the chart. Any may be empty.
type sweepLayout struct {
	x, y, lines string
	slider      []string
}

func newSweepLayout(table *sweep.Table) sweepLayout {
	free := table.Varying()
	slices.SortStableFunc(free, func(a, b string) int { return len(table.Values(b)) - len(table.Values(a)) })
	var l sweepLayout
	if len(free) > 0 {
		l.x, free = free[0], free[1:]
	}
	if len(free) > 0 && len(table.Values(free[0])) > mostSweepLines {
		l.y, free = free[0], free[1:]
	}
	if len(table.Methods()) > 1 {
		free = slices.Insert(free, 0, byMethod)
	}
	if len(free) > 0 && l.y == "" {
		l.lines, free = free[0], free[1:]
	}
	l.slider = free
	return l
}

func (l sweepLayout) plot(table *sweep.Table, title string) *Plot {
	switch {
	case l.x == "":
		return sweepPoint(table, title)
	case l.y != "":
		return sweepHeat(table, title, l.x, l.y)
	}
	plot := New(title, l.x, "mean and 95% interval")
	values, parts := splitSweep(table, []string{l.lines})
	for _, value := range values {
		name := l.lines + " = " + value
		if l.lines == "" || l.lines == byMethod {
			name = parts[value].Rows[0].Method
		}
		x, mean, lower, upper := parts[value].Curve(l.x)
		plot.ErrorBars(name, x, mean, lower, upper, Marked)
	}
	if xs := table.Values(l.x); len(xs) > 2 && xs[0] > 0 && xs[len(xs)/2] <= xs[len(xs)-1]/4 {
		plot.LogX() // most of the values would crowd at the left
	}
	return plot
}

// sweepPoint compares the methods at a sweep's only point.
func sweepPoint(table *sweep.Table, title string) *Plot {
	plot := New(title, "method", "mean and 95% interval").XNames(table.Methods()...)
	for i, row := range table.Rows {
		plot.ErrorBars(row.Method, []float64{float64(i)}, []float64{row.Mean}, []float64{row.Lower}, []float64{row.Upper})
	}
	return plot
}

func sweepHeat(table *sweep.Table, title, x, y string) *Plot {
	xs, ys := table.Values(x), table.Values(y)
	if len(xs) == 0 {
		return New(title, x, y)
	}
	means := mat.NewDense(len(ys), len(xs), slices.Repeat([]float64{math.NaN()}, len(xs)*len(ys)))
	for _, row := range table.Rows {
		i, _ := slices.BinarySearch(ys, row.At[y])
		j, _ := slices.BinarySearch(xs, row.At[x])
		means.Set(i, j, row.Mean)
	}
	return New(title, x, y).Heat(fmt.Sprintf("mean of %d trials", table.Rows[0].Trials), xs, ys, means)
}

// splitSweep groups the rows by their values of some parameters, in order of appearance.
func splitSweep(table *sweep.Table, parameters []string) (keys []string, parts map[string]*sweep.Table) {
	parts = map[string]*sweep.Table{}
	for _, row := range table.Rows {
		var values []string
		for _, name := range parameters {
			if name == byMethod {
				values = append(values, row.Method)
			} else {
				values = append(values, fmt.Sprint(row.At[name]))
			}
		}
		key := strings.Join(values, ", ")
		if parts[key] == nil {
			keys, parts[key] = append(keys, key), &sweep.Table{Parameters: table.Parameters}
		}
		parts[key].Rows = append(parts[key].Rows, row)
	}
	return keys, parts
}
