package chart

import (
	"fmt"
	"slices"
	"strings"
)

// describe is the text alternative of a panel: its axes, and the course of each series.
func (s *scene) describe() string {
	sentences := []string{s.title}
	if !s.x.hidden {
		sentences = append(sentences, s.y.describe()+" against "+s.x.describe())
	}
	if s.heat != nil {
		sentences = append(sentences, fmt.Sprintf("Colour shows %s, from %s to %s", s.heat.Label, s.heat.Lo, s.heat.Hi))
	}
	for _, l := range s.layers {
		points := slices.DeleteFunc(zip(l.x, l.y), func(p Point) bool { return !drawable(p) })
		switch {
		case l.name == "":
		case len(points) == 0:
			sentences = append(sentences, "It shows "+l.name)
		default:
			ys := Each(points, func(p Point) float64 { return p.Y })
			sentences = append(sentences, fmt.Sprintf("%s starts at %s, ends at %s and peaks at %s",
				l.name, s.y.text(ys[0]), s.y.text(ys[len(ys)-1]), s.y.text(slices.Max(ys))))
		}
	}
	return joinSentences(slices.Compact(sentences)...)
}

func (a axis) describe() string {
	if a.log {
		return a.label + " (log scale)"
	}
	return a.label
}

func joinSentences(sentences ...string) string {
	var whole []string
	for _, sentence := range sentences {
		if sentence != "" {
			whole = append(whole, strings.TrimSuffix(sentence, ".")+".")
		}
	}
	return strings.Join(whole, " ")
}

// describe is the text alternative of one frame.
func (d *drawing) describe(frame int) string {
	sentences := []string{d.caption(frame)}
	for _, s := range d.scenes[frame] {
		sentences = append(sentences, s.description)
	}
	return joinSentences(sentences...)
}

// caption gives the slider's value in a frame, if there is a slider.
func (f *Figure) caption(frame int) string {
	if f.stops == nil {
		return ""
	}
	return f.slider + " = " + f.stops[frame]
}
