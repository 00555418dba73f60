package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// inFolderWith moves the test to a new folder that holds the files, given as pairs of a name and content.
func inFolderWith(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for at := 0; at < len(files); at += 2 {
		if err := os.WriteFile(files[at], []byte(files[at+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

const friends = "source,target,weight\nann,bob,2\nbob,cy,3\ncy,dee,5\ndee,eve,7\n"

func TestInfo(t *testing.T) {
	inFolderWith(t, "friends.csv", friends, "odd.csv", ",a,b\na,Inf,NA\nb,NA,1.5\n", "either.csv", "0,1,2\n1,0,3\n2,3,0\n")
	type facts struct {
		Nodes     int     `json:"nodes"`
		Total     float64 `json:"total_weight"`
		Symmetric bool    `json:"symmetric"`
	}
	for args, want := range map[string]facts{
		"friends.csv":                {5, 34, true},
		"friends.csv --directed":     {5, 17, false},
		"friends.csv --weight none":  {5, 8, true},
		"odd.csv":                    {2, 1.5, true},
		"either.csv --layout matrix": {3, 12, true},
		"either.csv --layout edges":  {4, 10, true},
	} {
		if got := invokeJSON[facts](t, strings.Fields("info "+args)...); got != want {
			t.Errorf("%s: got %+v, want %+v", args, got, want)
		}
	}
	if got := invoke("info", "odd.csv"); !strings.Contains(got.stdout, "missing entries") || strings.Contains(got.stdout, "NaN") {
		t.Errorf("got %+v", got)
	}
	mustRefuse(t, invoke("info", "either.csv"), "either.csv", "--layout")
}

func TestCoarsen(t *testing.T) {
	inFolderWith(t, "friends.csv", friends, "blocks.csv", "node,group\nann,=north\nbob,=north\ncy,south\ndee,south\n")
	for flags, want := range map[string]string{
		"":           "node,'=north,south\n'=north,4,3\nsouth,3,10\n",
		"--directed": "node,'=north,south\n'=north,2,3\nsouth,0,5\n",
	} {
		got := invoke(strings.Fields("coarsen friends.csv --groups blocks.csv --out coarse.csv " + flags)...)
		written, err := os.ReadFile("coarse.csv")
		if err != nil || string(written) != want || !strings.Contains(got.stderr, `"eve"`) {
			t.Errorf("%s: wrote %q (%v), said %+v", flags, written, err, got)
		}
	}
	if got := invoke("coarsen", "friends.csv", "--groups", "blocks.csv", "--out", "coarse.npy"); !strings.Contains(got.stderr, "keeps no names") {
		t.Errorf("got %+v", got)
	}
}

func TestOutputsNeverReplaceInputs(t *testing.T) {
	inFolderWith(t, "friends.csv", friends, "blocks.csv", "ann,x\n")
	if err := os.Link("friends.csv", "link.csv"); err != nil {
		t.Fatal(err)
	}
	for _, out := range []string{"friends.csv", "./blocks.csv", "link.csv"} {
		mustRefuse(t, invoke("coarsen", "friends.csv", "--groups", "blocks.csv", "--out", out), "overwrite")
	}
	mustRefuse(t, invoke("coarsen", "friends.csv", "--groups", "blocks.csv", "--out", filepath.Join("absent", "w.csv")), "no folder")
	if guardOutputs(nil, "new.csv", "", "./new.csv") == nil {
		t.Error("two outputs may share a name")
	}
}
