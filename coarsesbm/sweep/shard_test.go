package sweep_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// noisy has 24 trials with differing outcomes, some of them refusals.
func noisy() sweep.Spec {
	model := coarsesbm.Model{M: 12, R: 1, K: 2, Nu: 1}
	return sweep.Spec{Model: model, Grid: sweep.Grid{"p": {0, 0.5}, "q": {0, 0.3}}, Trials: 6, Seed: 3}
}

func runShard(t failer, spec sweep.Spec, folder string, index, count int) sweep.ShardReport {
	t.Helper()
	report, err := spec.RunShard(context.Background(), folder, sweep.Shard{Index: index, Count: count}, nil)
	check(t, err)
	return report
}

func mustMergeTo(t failer, folder string, want *sweep.Table) {
	t.Helper()
	got, err := sweep.Merge(folder)
	check(t, err)
	if !reflect.DeepEqual(got, want) {
		t.Fatal("got ", got, ", want ", want)
	}
}

// rewrite edits every file in the folder.
func rewrite(t failer, folder string, edit func([]byte) []byte) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	check(t, err)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		content, err := os.ReadFile(path)
		check(t, err)
		check(t, os.WriteFile(path, edit(content), 0o666))
	}
}

func replacing(old, replacement string) func([]byte) []byte {
	return func(content []byte) []byte { return bytes.Replace(content, []byte(old), []byte(replacement), 1) }
}

// A kill leaves a prefix of the file, cut at any byte.
func TestAnyHistoryOfSplitsAndKillsGivesTheSameTable(t *testing.T) {
	want, scratch := mustRun(t, noisy()), t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		folder, err := os.MkdirTemp(scratch, "results [1]")
		check(t, err)
		for range rapid.IntRange(0, 3).Draw(t, "kills") {
			count := rapid.IntRange(1, 4).Draw(t, "count")
			runShard(t, noisy(), folder, rapid.IntRange(1, count).Draw(t, "index"), count)
			kept := rapid.IntRange(0, 1000).Draw(t, "thousandths kept")
			rewrite(t, folder, func(content []byte) []byte { return content[:len(content)*kept/1000] })
		}
		saved := map[string]bool{}
		rewrite(t, folder, func(content []byte) []byte {
			for _, line := range bytes.Split(content, []byte("\n")) {
				if bytes.HasPrefix(line, []byte(`{"trial"`)) && bytes.HasSuffix(line, []byte("]}")) {
					saved[string(line)] = true
				}
			}
			return content
		})
		count, ran := rapid.SampledFrom([]int{1, 2, 3, 5, 25}).Draw(t, "last count"), 0
		for index := range count {
			ran += runShard(t, noisy(), folder, index+1, count).Ran
		}
		if ran != 24-len(saved) {
			t.Fatalf("ran %d of 24 trials though %d were saved", ran, len(saved))
		}
		mustMergeTo(t, folder, want)
	})
}

func TestTwoProcessesOnOneShardCountEachTrialOnce(t *testing.T) {
	folder := t.TempDir()
	var started, finished sync.WaitGroup
	started.Add(2)
	for range 2 {
		finished.Go(func() {
			report, err := noisy().RunShard(t.Context(), folder, sweep.Whole, func(done, _ int) {
				if done == 0 {
					started.Done()
					started.Wait()
				}
			})
			if err != nil || report.Ran != 24 {
				t.Errorf("got %+v, %v", report, err)
			}
		})
	}
	finished.Wait()
	mustMergeTo(t, folder, mustRun(t, noisy()))
}

func TestADamagedRecordIsRunAgain(t *testing.T) {
	for _, damage := range []func([]byte) []byte{
		replacing(`{"trial":5,`, "\x00\x00\x00"),
		replacing(`{"trial":5,`, `{"trial":24,`),
		replacing(`"wrong":1,`, `"wrong":7,`),
	} {
		folder := t.TempDir()
		runShard(t, noisy(), folder, 1, 1)
		rewrite(t, folder, damage)
		if report := runShard(t, noisy(), folder, 1, 1); report != (sweep.ShardReport{Trials: 24, Earlier: 23, Ran: 1}) {
			t.Errorf("got %+v", report)
		}
		mustMergeTo(t, folder, mustRun(t, noisy()))
	}
}

func TestAnotherSpecIsRefused(t *testing.T) {
	folder := t.TempDir()
	runShard(t, noisy(), folder, 1, 2)
	for want, change := range map[string]func(*sweep.Spec){
		"seed is 3, but 4":                      func(s *sweep.Spec) { s.Seed = 4 },
		"trials is 6, but 7":                    func(s *sweep.Spec) { s.Trials = 7 },
		"m is 12, but 13":                       func(s *sweep.Spec) { s.Model.M = 13 },
		"q is [0, 0.3], but 0.3":                func(s *sweep.Spec) { s.Grid["q"] = []float64{0.3} },
		"tau is not set, but 0":                 func(s *sweep.Spec) { s.Grid["tau"] = []float64{0} },
		"methods is balanced, but slpa":         func(s *sweep.Spec) { s.Methods = []string{"slpa"} },
		"prior is uniform, but inverse-support": func(s *sweep.Spec) { s.Model.Prior = coarsesbm.InverseSupport },
	} {
		other := noisy()
		change(&other)
		_, err := other.RunShard(t.Context(), folder, sweep.Shard{Index: 2, Count: 2}, nil)
		mustMention(t, err, "another spec", want)

		mixed := t.TempDir()
		runShard(t, other, mixed, 2, 2)
		check(t, os.CopyFS(mixed, os.DirFS(folder)))
		_, err = sweep.Merge(mixed)
		mustMention(t, err, "different specs", want)
	}
	reordered := noisy()
	reordered.Grid["q"] = []float64{0.3, 0}
	runShard(t, reordered, folder, 2, 2)
	mustMergeTo(t, folder, mustRun(t, noisy()))
}

func TestARunKilledBeforeItsFirstTrialKeepsNoSpecOut(t *testing.T) {
	folder, corrected := t.TempDir(), noisy()
	runShard(t, noisy(), folder, 1, 1)
	rewrite(t, folder, func(content []byte) []byte { return content[:bytes.IndexByte(content, '\n')+5] })
	corrected.Model.M = 10
	runShard(t, corrected, folder, 1, 1)
	mustMergeTo(t, folder, mustRun(t, corrected))
}

func TestMergeNamesTheMissingShards(t *testing.T) {
	folder := t.TempDir()
	for _, index := range []int{1, 3, 4, 8} {
		runShard(t, noisy(), folder, index, 8)
	}
	_, err := sweep.Merge(folder)
	mustMention(t, err, "12 of 24 trials", "shards 2,5-7 of 8")

	runShard(t, noisy(), folder, 1, 2)
	_, err = sweep.Merge(folder)
	mustMention(t, err, "shard 2 of 2, or else shards 2,6 of 8")
	if incomplete, ok := errors.AsType[*sweep.IncompleteError](err); !ok || incomplete.Partial.Rows[0].Trials != 4 {
		t.Errorf("got %#v", err)
	}
}

func TestUnreadableResultsAreNamed(t *testing.T) {
	for want, edit := range map[string]func([]byte) []byte{
		"is in format 2":       replacing(`"format":1`, `"format":2`),
		"not a sweep's header": replacing(`{"format"`, `format`),
		"pass the limit":       replacing(`"trials":6`, `"trials":1000000000000`),
	} {
		folder := t.TempDir()
		runShard(t, noisy(), folder, 1, 1)
		rewrite(t, folder, edit)
		_, err := sweep.Merge(folder)
		mustMention(t, err, want, "shard-1-of-1")
	}
	_, err := sweep.Merge(t.TempDir())
	mustMention(t, err, "no sweep results")
}

func TestResultsOfTwoReleasesAreNoted(t *testing.T) {
	folder := t.TempDir()
	runShard(t, noisy(), folder, 1, 2)
	rewrite(t, folder, replacing(`"version":"`, `"version":"older `))
	runShard(t, noisy(), folder, 2, 2)
	table, err := sweep.Merge(folder)
	check(t, err)
	mustMention(t, errors.New(table.Notes[len(table.Notes)-1]), "different releases", "older")
}
