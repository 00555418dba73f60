package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scoreArgs saves two tables and returns the command line that compares them.
func scoreArgs(t *testing.T, truth, estimate string) []string {
	t.Helper()
	args := []string{"score"}
	for _, table := range []string{truth, estimate} {
		path := filepath.Join(t.TempDir(), "table.csv")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(table, " ", "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, path)
	}
	return args
}

const fourNodes = "node,c1,c2 a,1,0 b,1,0 c,0.5,0.5 d,0,1"

func TestScoreJoinsByName(t *testing.T) {
	for _, c := range []struct {
		estimate, note   string
		wrong, variation float64
	}{
		{"node,community d,x c,y c,x b,y a,y", "", 0, 0},
		{"node,c1,c2,c3 d,0,1,0 c,0,0.5,0.5 b,0,0,1 a,1,0,0", "", 0.25, 0.25},
		{"node,c1,c2 a,, b,1,0 c,0.5,0.5 d,0,1", "", 0.25, 0.25},
		{"node,c1,c2 b,1,0 c,0.5,0.5 d,0,1", `not placed: "a"`, 0.25, 0.25},
		{fourNodes + " e,1,0", `left out: "e"`, 0, 0},
	} {
		args := scoreArgs(t, fourNodes, c.estimate)
		got := invokeJSON[scoreResult](t, args...)
		if got.Nodes != 4 || got.Wrong != c.wrong || got.TotalVariation != c.variation || (got.NF1 == 1 && got.ONMI == 1 && got.Omega == 1) != (c.wrong == 0) {
			t.Errorf("%s: got %+v", c.estimate, got)
		}
		if table := invoke(args...); !strings.Contains(table.stderr, c.note) || !strings.Contains(table.stdout, "total variation") {
			t.Errorf("%s: got %+v", c.estimate, table)
		}
	}
}

func TestScoreRefusesNamesThatDoNotMatch(t *testing.T) {
	mustRefuse(t, invoke(scoreArgs(t, fourNodes, "node,community A,1 B,2")...), "no node that the truth places", `"a"`, `"A"`)
	shifted := scoreArgs(t, "node,community 0,x 1,x 2,y", "node,community 1,x 2,x 3,y")
	mustRefuse(t, invoke(shifted...), `"0"`, `"3"`, "--common")
	if got := invokeJSON[scoreResult](t, append(shifted, "--common")...); got.Nodes != 2 || got.Wrong != 0.5 {
		t.Errorf("got %+v", got)
	}
}

func TestScoreLeavesOutAnUnknownTruth(t *testing.T) {
	got := invokeJSON[scoreResult](t, scoreArgs(t, "node,community a,x b,NA c,y", "node,community a,1 b,1 c,2")...)
	if got.Nodes != 2 || !got.Exact {
		t.Errorf("got %+v", got)
	}
}
