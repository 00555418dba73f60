package main

import (
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These tests follow testdata/cases/README.md.

type recovered struct {
	Nodes      []string
	K          int
	Membership [][]float64
	Confidence []float64
	Notes      []string
}

func casePath(name string) string { return filepath.Join("testdata", "cases", name) }

func recoverCase(t *testing.T, name string, flags ...string) recovered {
	t.Helper()
	return invokeJSON[recovered](t, append([]string{"recover", casePath(name)}, flags...)...)
}

// groups lists the nodes by main community, each list and the lists sorted.
func (r recovered) groups(except ...string) []string {
	members := make([][]string, r.K)
	for i, row := range r.Membership {
		if main := slices.Index(row, slices.Max(row)); !slices.Contains(except, r.Nodes[i]) {
			members[main] = append(members[main], r.Nodes[i])
		}
	}
	var groups []string
	for _, names := range members {
		slices.Sort(names)
		groups = append(groups, strings.Join(names, "|"))
	}
	slices.Sort(groups)
	return groups
}

func (r recovered) says(words string) bool {
	return strings.Contains(strings.Join(r.Notes, " "), words)
}

func (r recovered) shares(node string) []float64 { return r.Membership[slices.Index(r.Nodes, node)] }

func TestCasesSplitAsPlanted(t *testing.T) {
	four := []string{"a1|a2|a3|a4", "b1|b2|b3|b4"}
	for _, c := range []struct {
		file, note string
		want       []string
	}{
		{"negative-weights/matrix.csv", "treated as signed", four},
		{"missing-values/na.csv", "unobserved", four},
		{"missing-values/nan.csv", "unobserved", four},
		{"rounding-asymmetry/rounded.csv", "", four},
		{"repeated-edges/repeated.csv", "", four},
		{"k-too-large/matrix.csv", "", []string{"a1|a2|a3", "b1|b2|b3"}},
		{"text-ids/edges.csv", "", []string{"01001|1001|36061|900000007", "Doña Ana|NA|St. Mary|x-7"}},
	} {
		for _, flags := range [][]string{{"--k", "2"}, {"--k", "2", "--nu", "1"}, nil} {
			if len(flags) == 4 && strings.HasPrefix(c.file, "negative") {
				continue
			}
			got := recoverCase(t, c.file, flags...)
			if !slices.Equal(got.groups(), c.want) || !got.says(c.note) || got.says("directed") || got.says("do not support") {
				t.Errorf("%s %v: got %q with notes %q", c.file, flags, got.groups(), got.Notes)
			}
		}
	}
}

func TestCasesThatMustAgree(t *testing.T) {
	for _, c := range []struct{ first, second, k string }{
		{"node-order/first.csv", "node-order/second.csv", "3"},
		{"rounding-asymmetry/exact.csv", "rounding-asymmetry/rounded.csv", "2"},
		{"repeated-edges/repeated.csv", "repeated-edges/summed.csv", "2"},
	} {
		first, second := recoverCase(t, c.first, "--k", c.k), recoverCase(t, c.second, "--k", c.k)
		for _, node := range first.Nodes {
			if !slices.EqualFunc(first.shares(node), second.shares(node), func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
				t.Errorf("%s: %s has %v and then %v", c.first, node, first.shares(node), second.shares(node))
			}
		}
		if again := recoverCase(t, c.first, "--k", c.k); !reflect.DeepEqual(first, again) {
			t.Errorf("%s: a second run differs", c.first)
		}
	}
}

func TestCaseOfOneMixedNode(t *testing.T) {
	got := recoverCase(t, "node-order/first.csv")
	if want := []string{"a1|a2|a3|a4", "b1|b2|b3|b4", "c1|c2|c3|c4"}; !slices.Equal(got.groups("mix"), want) {
		t.Errorf("got %q", got.groups("mix"))
	}
	if mix := got.shares("mix"); slices.Min(mix) < 0.25 || slices.Max(mix) > 0.42 {
		t.Errorf("mix has %v, want a third in each", mix)
	}
}

func TestCasesWithoutStructure(t *testing.T) {
	for _, file := range []string{"no-structure/constant.csv", "no-structure/noise.csv"} {
		if got := recoverCase(t, file); got.K != 1 {
			t.Errorf("%s: chose K = %d", file, got.K)
		}
		for _, flags := range [][]string{{"--k", "2"}, {"--k", "2", "--nu", "1"}} {
			if got := recoverCase(t, file, flags...); !got.says("do not support 2 communities") || slices.Max(got.Confidence) > 0.7 {
				t.Errorf("%s %v: notes %q, confidence %v", file, flags, got.Notes, got.Confidence)
			}
		}
	}
}

func TestCasesThatAreRefused(t *testing.T) {
	mustRefuse(t, invoke("recover", casePath("negative-weights/matrix.csv"), "--k", "2", "--nu", "1"), `"a1"`, "-0.")
	mustRefuse(t, invoke("recover", casePath("no-edges/zeros.csv"), "--k", "2"), "no edges")
	mustRefuse(t, invoke("recover", casePath("no-edges/header-only.csv"), "--k", "2"), "no edges")
	mustRefuse(t, invoke("recover", casePath("k-too-large/matrix.csv"), "--k", "7"), "K=7", "6 nodes", "must not exceed")
	mustRefuse(t, invoke("recover", casePath("k-too-large/matrix.csv"), "--k", "0"), "at least 1")
}

func TestCaseOfScoreRange(t *testing.T) {
	type scores struct{ Wrong, ONMI, Omega float64 }
	truth, found := casePath("score-range/truth.csv"), casePath("score-range/found.csv")
	if got := invokeJSON[scores](t, "score", truth, found); math.Abs(got.Wrong-1.0/700) > 1e-12 || got.ONMI != 0 || got.Omega != 0 {
		t.Errorf("got %+v", got)
	}
	for _, file := range []string{truth, found} {
		if got := invokeJSON[scores](t, "score", file, file); got != (scores{0, 1, 1}) {
			t.Errorf("%s against itself: got %+v", file, got)
		}
	}
}
