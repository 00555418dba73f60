package chart_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/chart"
	"github.com/coarsesbm/lab/coarsesbm/infer"
)

// withText puts text in every place that a chart has for it.
func withText(text string) chart.Chart {
	xs, names := []float64{0, 1}, []string{text, "b"}
	shares := chart.OneHot([]int{0, 1}, 2)
	return chart.Slider(text, names, func(string) *chart.Figure {
		return chart.Panels(
			chart.New(text, text, text).Heat(text, xs, xs, shares).Line(text, xs, xs).Label(text, 0, 0).XNames(names...).Describe(text),
			chart.Memberships(text, shares, names, nil),
			chart.Network(text, shares, chart.Nodes{Shares: shares, Names: names, Groups: [][]int{{0}}}))
	})
}

func TestTextStaysText(t *testing.T) {
	const text = `</script><b a="&">`
	page := rendered(t, withText(text)).HTML
	if strings.Count(page, "</script") != 1 || strings.Contains(page, "<b ") {
		t.Error("text became markup in the page")
	}
	if got := liveDataOf(t, withText(text)).Legends[0][0].Name; got != text {
		t.Errorf("the legend reads %q", got)
	}
	found := false
	for svg := xml.NewDecoder(bytes.NewReader(savedAs(t, "a.svg", withText(text+"\x00\xff")))); ; {
		token, err := svg.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			found = found || bytes.HasPrefix(data, []byte(text))
		}
	}
	if !found {
		t.Error("the SVG does not hold the text")
	}
}

func TestSameChartSameBytes(t *testing.T) {
	for name, start := range map[string]string{"a.png": "\x89PNG", "a.SVG": "<?xml", "a.pdf": "%PDF"} {
		first, second := savedAs(t, name, withText("τ ≤ 10⁻³")), savedAs(t, name, withText("τ ≤ 10⁻³"))
		if !bytes.Equal(first, second) || !bytes.HasPrefix(first, []byte(start)) {
			t.Errorf("%s differs between runs, or starts %q", name, first[:5])
		}
	}
	if first, second := rendered(t, withText("a")), rendered(t, withText("a")); first.HTML != second.HTML {
		t.Error("the page differs between runs")
	}
}

func TestFailedSaveLeavesTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.png")
	if err := os.WriteFile(path, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	if chart.Save(path, chart.Panels()) == nil {
		t.Error("an empty figure was saved")
	}
	if kept, err := os.ReadFile(path); err != nil || string(kept) != "mine" {
		t.Errorf("the file now holds %q (%v)", kept, err)
	}
	if err := chart.CheckPath("a.jpg"); err == nil || !strings.Contains(err.Error(), ".png, .svg or .pdf") {
		t.Errorf("got %v", err)
	}
}

func TestCommunitiesHaveTheirOwnColours(t *testing.T) {
	labels := make([]int, 20)
	for k := range labels {
		labels[k] = k
	}
	p := chart.Memberships("", chart.OneHot(labels, len(labels)), nil, nil)
	first := 0
	for k := range labels {
		bar := patchOf(t, p, chart.Community(k))
		if k == 0 {
			first = bar.pixels
		}
		if bar.pixels < first*9/10 || bar.pixels > first*11/10 || first < 5000 {
			t.Errorf("community %d covers %d pixels and the first %d", k, bar.pixels, first)
		}
	}
}

func BenchmarkRenderEstimate(b *testing.B) {
	sample, err := coarsesbm.Model{M: 400, R: 50, K: 5, Nu: 2, P: 0.17, Q: 0.017}.Sample(1)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := chart.Render(chart.Estimate(sample.Weights, &infer.Estimate{K: 5, Membership: sample.Shares}, nil)); err != nil {
			b.Fatal(err)
		}
	}
}
