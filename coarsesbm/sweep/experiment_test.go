package sweep_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

type runner interface {
	Run(context.Context, sweep.Progress) (*sweep.Table, error)
}

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatal(...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustRun(t failer, r runner) *sweep.Table {
	t.Helper()
	table, err := r.Run(context.Background(), nil)
	check(t, err)
	return table
}

func mustMention(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got error %v, want one with %q", err, word)
		}
	}
}

func coin(t *sweep.Trial) error {
	random := rand.New(t.Source)
	t.Event("heads", random.Float64() < t.At["bias"])
	t.Value("noise", t.At["bias"]+random.NormFloat64())
	return nil
}

func TestIntervalsCoverTheTruthNineteenTimesInTwenty(t *testing.T) {
	table := mustRun(t, sweep.Experiment{Grid: sweep.Grid{"bias": sweep.Steps(0.1, 0.9, 0.0005)}, Trials: 40, Trial: coin})
	for _, measure := range []string{"heads", "noise"} {
		rows, covered := table.Of(measure).Rows, 0
		for _, row := range rows {
			if row.Covers(row.At["bias"]) {
				covered++
			}
		}
		if rate := float64(covered) / float64(len(rows)); !(0.93 < rate && rate < 0.97) {
			t.Errorf("%s: the intervals cover in %.3f of %d rows", measure, rate, len(rows))
		}
	}
}

func TestTableIsTheSameOnAnyNumberOfCores(t *testing.T) {
	experiment := sweep.Experiment{Grid: sweep.Grid{"bias": {0.2, 0.5}}, Trials: 2000, Trial: func(t *sweep.Trial) error {
		t.Value(fmt.Sprint("sometimes ", t.Seed%5), 1)
		runtime.Gosched()
		return coin(t)
	}}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := mustRun(t, experiment)
	runtime.GOMAXPROCS(7)
	if got := mustRun(t, experiment); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRandomnessFollowsSeedAndUnpairedValuesOnly(t *testing.T) {
	noise := func(grid sweep.Grid, seed uint64, paired ...string) []float64 {
		table := mustRun(t, sweep.Experiment{Grid: grid, Trials: 5, Seed: seed, Paired: paired, Trial: coin})
		_, means, _, _ := table.Of("noise").Where("bias", 0.5).Curve("x")
		return means
	}
	grid := sweep.Grid{"bias": {0.5}, "x": {1, 2}}
	base := noise(grid, 1)
	if base[0] == base[1] || slices.Equal(base, noise(grid, 2)) {
		t.Errorf("points or seeds share their draws: %v", base)
	}
	if wider := noise(sweep.Grid{"bias": {0.9, 0.5, 0.1}, "x": {2, 1}}, 1); !slices.Equal(wider, base) {
		t.Errorf("a wider grid changed %v to %v", base, wider)
	}
	if paired := noise(grid, 1, "x"); paired[0] != paired[1] {
		t.Errorf("paired values got different draws: %v", paired)
	}
}

func TestProgressCountsEveryTrial(t *testing.T) {
	var got [][2]int
	experiment := sweep.Experiment{Grid: sweep.Grid{"bias": {0, 1}}, Trials: 2, Trial: coin}
	_, err := experiment.Run(t.Context(), func(done, total int) { got = append(got, [2]int{done, total}) })
	if want := [][2]int{{0, 4}, {1, 4}, {2, 4}, {3, 4}, {4, 4}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCancellationStopsTheTrials(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	last := 0
	_, err := sweep.Experiment{Trials: 100_000, Trial: coin}.Run(ctx, func(done, _ int) {
		if last = done; done == 10 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || last > 10+runtime.GOMAXPROCS(0) {
		t.Errorf("got %v after %d trials", err, last)
	}
}

func TestBadExperimentsAreRefused(t *testing.T) {
	wide := sweep.Steps(1, 1000, 1)
	for want, e := range map[string]sweep.Experiment{
		"x has no values":   {Grid: sweep.Grid{"x": sweep.Steps(1, 0, 1)}, Trials: 1, Trial: coin},
		"x lists 0 twice":   {Grid: sweep.Grid{"x": {0, math.Copysign(0, -1)}}, Trials: 1, Trial: coin},
		"x includes NaN":    {Grid: sweep.Grid{"x": {1, math.NaN()}}, Trials: 1, Trial: coin},
		"1000000000 points": {Grid: sweep.Grid{"x": wide, "y": wide, "z": wide}, Trials: 1, Trial: coin},
		"pass the limit":    {Grid: sweep.Grid{"x": wide}, Trials: math.MaxInt, Trial: coin},
		"trials is 0":       {Trial: coin},
		"no Trial":          {Trials: 1},
		`"y" is paired`:     {Trials: 1, Paired: []string{"y"}, Trial: coin},
		`"heads" twice`:     {Trials: 1, Trial: func(t *sweep.Trial) error { return errors.Join(coin(t), coin(t)) }},
		"recorded +Inf":     {Trials: 1, Trial: func(t *sweep.Trial) error { t.Value("v", math.Inf(1)); return nil }},
		"broken (at x=1)":   {Grid: sweep.Grid{"x": wide}, Trials: 1, Trial: func(*sweep.Trial) error { return errors.New("broken") }},
	} {
		_, err := e.Run(t.Context(), nil)
		mustMention(t, err, want)
	}
}

func TestSteps(t *testing.T) {
	for _, c := range []struct {
		from, to, step float64
		want           []float64
	}{
		{0.1, 0.7, 0.2, []float64{0.1, 0.3, 0.5, 0.7}},
		{-0.3, 0.05, 0.1, []float64{-0.3, -0.2, -0.1, 0}},
		{1e-9, 3e-9, 1e-9, []float64{1e-9, 2e-9, 3e-9}},
		{1e9, 3e9, 1e9, []float64{1e9, 2e9, 3e9}},
		{3, 1, -1, []float64{3, 2, 1}},
		{0, 0, 1, []float64{0}},
		{1, 2, 0, nil},
		{0, 1, 1e-12, nil},
		{0, 1, math.Inf(1), nil},
		{0, math.NaN(), 1, nil},
	} {
		if got := sweep.Steps(c.from, c.to, c.step); !slices.Equal(got, c.want) {
			t.Errorf("Steps(%g, %g, %g) = %v, want %v", c.from, c.to, c.step, got, c.want)
		}
	}
}
