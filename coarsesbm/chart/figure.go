package chart

import (
	"errors"
	"fmt"
)

// Chart is anything that can be drawn: a [*Plot] or a [*Figure].
type Chart interface{ figure() *Figure }

// Figure is a row of plots, with one legend, and perhaps a slider.
type Figure struct {
	frames  [][]*Plot // for each position of the slider, the panels
	slider  string
	stops   []string // the slider's value in each frame; nil if there is no slider
	start   int
	rescale bool
	stacked bool // one panel in each row
	err     error
}

func (p *Plot) figure() *Figure   { return Panels(p) }
func (f *Figure) figure() *Figure { return f }

// Panels puts plots side by side: up to three in a row, four as a square, and
// one under another on a narrow screen.
func Panels(plots ...*Plot) *Figure {
	f := &Figure{frames: [][]*Plot{append([]*Plot(nil), plots...)}}
	if len(plots) == 0 {
		f.err = errors.New("Panels was given no plots")
	}
	return f
}

// Slider draws a frame for each value, now, so that the chart still moves where
// there is no kernel. A frame is a plot or [Panels]. Automatic axes and colour
// scales are shared by all frames. A picture shows the frame chosen by [Figure.Start].
func Slider[T any, C Chart](label string, values []T, frame func(T) C) *Figure {
	f := &Figure{slider: label}
	if len(values) == 0 {
		f.err = fmt.Errorf("the slider %q has no values", label)
	}
	for _, value := range values {
		inner := frame(value).figure()
		switch {
		case inner.err != nil:
			return inner
		case inner.stops != nil:
			f.err = fmt.Errorf("the slider %q holds another slider; a chart has at most one", label)
		case len(f.frames) > 0 && len(inner.frames[0]) != len(f.frames[0]):
			f.err = fmt.Errorf("the frames of the slider %q have %d and %d panels; give each the same number", label, len(f.frames[0]), len(inner.frames[0]))
		}
		f.frames = append(f.frames, inner.frames[0])
		f.stops = append(f.stops, stopText(value))
	}
	return f
}

func stopText[T any](value T) string {
	switch v := any(value).(type) {
	case float64:
		return Number(v)
	case int:
		return Number(float64(v))
	}
	return fmt.Sprint(value)
}

// Start chooses the slider's first position, by its index among the values.
func (f *Figure) Start(index int) *Figure { f.start = index; return f }

// Rescale gives each frame of a slider its own automatic axes.
func (f *Figure) Rescale() *Figure { f.rescale = true; return f }

// columns is the number of panels in a row.
func (f *Figure) columns() int {
	if f.stacked {
		return 1
	}
	if panels := len(f.frames[0]); panels != 4 {
		return min(panels, 3)
	}
	return 2
}
