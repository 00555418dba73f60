package main

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

func sweepSpec(t *testing.T, extra string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.toml")
	text := "m = 40\nr = [1, 10]\nk = 2\nnu = 1\np = 0.2\nq = 0.1\ntrials = 6\n" + extra
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSweepInShardsMergesToTheWhole(t *testing.T) {
	spec, folder := sweepSpec(t, ""), filepath.Join(t.TempDir(), "new", "results")
	whole := invokeJSON[mergeResult](t, "sweep", spec, "--out", t.TempDir())
	if first, last := whole.Rows[0], whole.Rows[6]; first.Measure != "failure" || first.Mean != 1 || last.Mean != 0 {
		t.Errorf("got %+v", whole)
	}

	if got := invokeJSON[sweep.ShardReport](t, "sweep", spec, "--out", folder, "--shard", "2/3"); got.Ran != 4 {
		t.Errorf("got %+v", got)
	}
	mustRefuse(t, invoke("merge", folder), "shards 1,3 of 3")
	if got := invokeJSON[mergeResult](t, "merge", folder, "--partial"); got.Rows[0].Trials != 2 || !strings.Contains(got.Notes[0], "partial") {
		t.Errorf("got %+v", got)
	}
	mustRefuse(t, invoke("sweep", sweepSpec(t, "seed = 2"), "--out", folder), "another spec", "seed is 1, but 2")

	for _, shard := range []string{"1/3", "3/3"} {
		invokeJSON[sweep.ShardReport](t, "sweep", spec, "--out", folder, "--shard", shard)
	}
	path := filepath.Join(folder, "table.csv")
	merged := invokeJSON[mergeResult](t, "merge", folder, "--out", path, "--plot", path+".svg")
	if picture, err := os.ReadFile(path + ".svg"); err != nil || !strings.Contains(string(picture), "<svg") {
		t.Errorf("drew %d bytes, %v", len(picture), err)
	}
	written, err := sweep.Load(path)
	if err != nil || !reflect.DeepEqual(merged, whole) || !reflect.DeepEqual(written.Rows, whole.Rows) {
		t.Errorf("printed %v and wrote %v, %v; want %v", merged, written, err, whole)
	}
}

func TestSweepDrawsNoProgressOffATerminal(t *testing.T) {
	got := invoke("sweep", sweepSpec(t, ""), "--out", t.TempDir())
	if got.status != 0 || strings.Contains(got.stderr, "\r") || !strings.Contains(got.stdout, "1 [0.61, 1]") {
		t.Errorf("got %+v", got)
	}
}

func TestSweepAndMergeRefuseBadInput(t *testing.T) {
	spec := sweepSpec(t, "")
	mustRefuse(t, invoke("sweep", "absent.toml", "--out", t.TempDir()), "absent.toml")
	mustRefuse(t, invoke("sweep", spec, "--out", spec), "is a file")
	mustRefuse(t, invoke("merge", t.TempDir()), "no sweep results")
	mustRefuse(t, invoke("merge", t.TempDir(), "--out", spec), ".csv")
	for _, shard := range []string{"0/4", "5/4", "1/0", "3", "a/b", "1/2/3"} {
		if got := invoke("sweep", spec, "--out", t.TempDir(), "--shard", shard); got.status != exitBadUsage || !strings.Contains(got.stderr, "/n") {
			t.Errorf("--shard %s: got %+v", shard, got)
		}
	}
}
