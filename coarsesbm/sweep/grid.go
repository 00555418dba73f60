package sweep

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The largest sweep that is accepted.
const (
	MaxPoints = 100_000
	MaxTrials = 10_000_000 // over all points
)

// Grid lists the values of each parameter. Its points are all their combinations.
type Grid map[string][]float64

// Point gives each parameter one value.
type Point map[string]float64

// String lists the values by name, as in "m=400 r=4".
func (p Point) String() string {
	var pairs []string
	for _, name := range ordered(p) {
		pairs = append(pairs, name+"="+formatNumber(p[name]))
	}
	return strings.Join(pairs, " ")
}

// Steps is from, from+step, … as far as to, rounded so that 0.1 + 0.2 is 0.3.
// It is empty if step does not lead there within [MaxPoints] values.
func Steps(from, to, step float64) []float64 {
	const slack = 1e-9 // of a step
	last := math.Floor((to-from)/step + slack)
	if !(0 <= last && last < MaxPoints) || math.IsInf(step, 0) {
		return nil
	}
	values := make([]float64, int(last)+1)
	scale := math.Pow10(max(0, 13-int(math.Ceil(math.Log10(max(math.Abs(from), math.Abs(to), math.Abs(step)))))))
	for i := range values {
		values[i] = math.Round((from+float64(i)*step)*scale) / scale
	}
	return values
}

// sorted returns a copy with each parameter's values increasing, and its number of points.
func (g Grid) sorted() (Grid, int, error) {
	sorted, points := Grid{}, 1.0
	for _, name := range ordered(g) {
		values := slices.Sorted(slices.Values(g[name]))
		if len(values) == 0 {
			return nil, 0, fmt.Errorf("coarsesbm: %s has no values; give it at least one", name)
		}
		for i, value := range values {
			if value == 0 {
				value, values[i] = 0, 0 // not −0
			}
			switch {
			case math.IsNaN(value) || math.IsInf(value, 0):
				return nil, 0, fmt.Errorf("coarsesbm: %s includes %g; give finite numbers", name, value)
			case i > 0 && value == values[i-1]:
				return nil, 0, fmt.Errorf("coarsesbm: %s lists %s twice; list it once, and raise trials for more graphs", name, formatNumber(value))
			}
		}
		sorted[name] = values
		points *= float64(len(values))
	}
	if points > MaxPoints {
		return nil, 0, fmt.Errorf("coarsesbm: the grid has %s points, and the limit is %d; list fewer values, or split it into several sweeps", formatNumber(points), MaxPoints)
	}
	return sorted, int(points), nil
}

// ordered lists the names in a map: the model's parameters in their usual order, then others alphabetically.
func ordered[Value any](byName map[string]Value) []string {
	names := slices.DeleteFunc(Parameters(), func(name string) bool {
		_, present := byName[name]
		return !present
	})
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// formatNumber is the shortest text that reads back as x, with whole numbers in full.
func formatNumber(x float64) string {
	if isWhole(x) {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func isWhole(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= 1<<53 }
