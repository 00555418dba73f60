package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/graphio"
)

func TestSampleWritesWhatTheLibraryDraws(t *testing.T) {
	scaled := coarsesbm.Scaled(1e9, 3, 2e5, 1e4, coarsesbm.LogScaling(1e9))
	for flags, model := range map[string]coarsesbm.Model{
		"--p 0.5 --q 0.1 --prior inverse-support": {P: 0.5, Q: 0.1, Prior: coarsesbm.InverseSupport},
		"--n 1000000000 --alpha 2e5 --beta 1e4":   {P: scaled.P, Q: scaled.Q}, // sparse, with isolated c-nodes
	} {
		model.M, model.R, model.K, model.Nu = 40, 4, 3, 2
		want, err := model.Sample(7)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"w.csv", "w.npy", "w.mtx"} {
			out, truth := filepath.Join(t.TempDir(), name), filepath.Join(t.TempDir(), "truth.csv")
			result := invokeJSON[sampleResult](t, append(strings.Fields("sample --m 40 --r 4 --k 3 --nu 2 --seed 7 "+flags), "--out", out, "--truth", truth)...)
			g, err := graphio.Read(out, graphio.Options{})
			if err != nil {
				t.Fatal(err)
			}
			shares, err := graphio.ReadMembership(truth)
			if err != nil {
				t.Fatal(err)
			}
			if !mat.Equal(g.Weights, want.Weights) || !mat.Equal(shares.Shares, want.Shares) || result.Nodes != 40 || result.P != model.P {
				t.Errorf("%s, %s: the files differ from the sample", flags, name)
			}
		}
	}
}

func TestSampleRefusesBeforeWriting(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"--m 9 --r 3 --out w.csv":                        "multiple of 2",
		"--m 9 --r 4 --n 30 --out w.csv":                 "do not fit in n=30",
		"--m 1000000000000 --r 4 --out w.csv":            "keep m ≤",
		"--m 9 --r 4 --out w.csv --truth w.csv":          "two outputs",
		"--m 9 --r 4 --out w.csv --truth t.npy":          "use .csv or .tsv",
		"--m 9 --r 4 --out w.csv --truth nowhere/t.csv":  "no folder",
		"--m 9 --r 4 --out w.docx --truth t.csv":         "use .csv",
		"--m 9 --r 4 --out w.csv --truth t.csv --nu 4":   "ν=4",
		"--m 9 --r 4 --out w.csv --truth t.csv --p 1.25": "p=1.25",
	} {
		mustRefuse(t, invoke(strings.Fields("sample --k 3 --nu 2 --p 0.5 --q 0.1 "+flags)...), want)
		if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
			t.Errorf("%s: left %v, %v", flags, left, err)
		}
	}
	if got := invoke(strings.Fields("sample --m 9 --r 4 --k 3 --nu 2 --p 0.5 --out w.csv")...); got.status != exitBadUsage {
		t.Errorf("with no q: %+v", got)
	}
}
