package chart

import (
	"bytes"
	"encoding/base64"
	"image/png"
	"math"

	"github.com/go-echarts/go-echarts/v2/opts"
)

// series is an echarts series. Lines and dots are echarts' own; the other kinds
// are custom series, which live.js draws from the fields after Kind.
type series struct {
	Type       string          `json:"type"`
	Name       string          `json:"name,omitempty"`
	Data       [][2]*float64   `json:"data,omitempty"` // null is a gap
	SymbolSize float64         `json:"symbolSize,omitempty"`
	LineStyle  *lineStyle      `json:"lineStyle,omitempty"`
	ItemStyle  *opts.ItemStyle `json:"itemStyle,omitempty"`
	Silent     bool            `json:"silent,omitempty"`

	Kind  markKind  `json:"kind"`
	Texts []string  `json:"texts,omitempty"`
	Runs  [][]int   `json:"runs,omitempty"` // x, y, x, y, … in [gridUnits]
	Ticks *liveAxes `json:"ticks,omitempty"`
	Pies  []livePie `json:"pies,omitempty"`
	Heat  *liveHeat `json:"heat,omitempty"`
}

// lineStyle takes lengths of dashes, which go-echarts' own does not.
type lineStyle struct {
	opts.LineStyle
	Type []float64 `json:"type,omitempty"`
}

// gridUnits is the side of the area inside the axes, in the whole numbers that place shapes.
const gridUnits = 2000

func onGrid(unit float64) int { return int(math.Round(unit * gridUnits)) }

func (s *scene) series() ([]series, error) {
	var all []series
	if s.heat != nil {
		heat, err := s.liveHeat()
		if err != nil {
			return nil, err
		}
		all = append(all, series{Type: "custom", Kind: "heat", Heat: heat})
	}
	if !s.x.hidden {
		all = append(all, series{Type: "custom", Kind: "axes", Silent: true, Ticks: &liveAxes{s.liveAxis(s.x), s.liveAxis(s.y)}})
	}
	for _, m := range s.drawn {
		if len(m.points)+len(m.runs) > 0 {
			all = append(all, s.markSeries(m))
		}
	}
	if s.nodes != nil {
		all = append(all, series{Type: "custom", Kind: "pies", Pies: s.livePies()})
	}
	return all, nil
}

func (s *scene) markSeries(m mark) series {
	opacity := opts.Float(float32(m.opacity))
	out := series{
		Type: "custom", Name: m.name, Kind: m.kind, Texts: m.texts, Silent: m.aside || m.points == nil,
		ItemStyle: &opts.ItemStyle{Color: m.colour.String(), Opacity: opacity},
	}
	if m.kind == lineMark || m.kind == strokeMark {
		out.LineStyle = &lineStyle{opts.LineStyle{Width: float32(significant(m.width, 3)), Opacity: opacity}, m.dash}
	}
	switch m.kind {
	case lineMark, readoutMark:
		out.Type = "line"
	case dotsMark:
		out.Type, out.SymbolSize = "scatter", significant(m.width, 3)
	case textMark, strokeMark, fillMark:
	}
	for _, p := range m.points {
		out.Data = append(out.Data, [2]*float64{s.x.datum(p.X), s.y.datum(p.Y)})
	}
	for _, run := range m.runs {
		flat := make([]int, 0, 2*len(run))
		for _, p := range run {
			flat = append(flat, onGrid(p.X), onGrid(p.Y))
		}
		out.Runs = append(out.Runs, flat)
	}
	return out
}

func (a axis) datum(place float64) *float64 {
	if !finite(place) {
		return nil
	}
	return new(a.rounded(place))
}

type liveAxes [2]liveAxis

type liveAxis struct {
	At      []int    `json:"at"`
	Texts   []string `json:"texts"`
	Widest  int      `json:"widest"`
	Grid    bool     `json:"grid"`
	Named   bool     `json:"named,omitempty"`
	Upright bool     `json:"upright,omitempty"`
}

func (s *scene) liveAxis(a axis) liveAxis {
	out := liveAxis{At: []int{}, Widest: int(widest(a.ticks)), Grid: s.heat == nil && !a.named, Named: a.named, Upright: a.upright}
	for _, t := range a.ticks {
		out.At, out.Texts = append(out.At, onGrid(a.unit(t.at))), append(out.Texts, t.text)
	}
	return out
}

type livePie struct {
	Disc    [3]int `json:"o"` // x, y and radius
	Shares  []int  `json:"s"` // in thousandths
	Inside  string `json:"in,omitempty"`
	Readout string `json:"t"`
}

func (s *scene) livePies() []livePie {
	pies := make([]livePie, len(s.nodes))
	for i, node := range s.nodes {
		pies[i] = livePie{
			Disc:   [3]int{onGrid(s.x.unit(node.at.X)), onGrid(s.y.unit(node.at.Y)), onGrid(node.radius / (s.x.hi - s.x.lo))},
			Shares: []int{}, Inside: node.inside, Readout: node.readout,
		}
		for _, share := range node.shares {
			pies[i].Shares = append(pies[i].Shares, int(math.Round(1000*share)))
		}
	}
	return pies
}

type liveHeat struct {
	Image  string `json:"image"`
	Bounds [4]int `json:"bounds"`
	// A small heat map answers the pointer with the value of the cell whose centre is nearest.
	X      []*float64 `json:"x,omitempty"`
	Y      []*float64 `json:"y,omitempty"`
	Values []string   `json:"values,omitempty"`
}

func (s *scene) liveHeat() (*liveHeat, error) {
	const mostReadouts = 1000
	h := s.heat
	var picture bytes.Buffer
	if err := png.Encode(&picture, s.heatImage(pixelsFor(s.x, h.xEdges), pixelsFor(s.y, h.yEdges))); err != nil {
		return nil, err
	}
	lo, hi := s.heatBounds()
	out := &liveHeat{
		Image:  "data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes()),
		Bounds: [4]int{onGrid(lo.X), onGrid(lo.Y), onGrid(hi.X), onGrid(hi.Y)},
	}
	if len(h.xs)*len(h.ys) > mostReadouts {
		return out, nil
	}
	for _, x := range h.xs {
		out.X = append(out.X, s.x.datum(s.x.place(x)))
	}
	for _, y := range h.ys {
		out.Y = append(out.Y, s.y.datum(s.y.place(y)))
	}
	for _, v := range h.values.RawMatrix().Data {
		out.Values = append(out.Values, Number(significant(v, 3)))
	}
	return out, nil
}

// pixelsFor is one pixel for each cell if they are equal and all in view, and
// otherwise enough to place their edges.
func pixelsFor(a axis, edges []float64) int {
	const enough = 600
	cells := len(edges) - 1
	size := (edges[cells] - edges[0]) / float64(cells)
	for i, edge := range edges {
		if math.Abs(edge-edges[0]-float64(i)*size) > size/100 || math.Abs(a.unit(edge)-0.5) > 0.501 {
			return enough
		}
	}
	return min(cells, enough)
}
