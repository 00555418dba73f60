package chart

import (
	"slices"
	"strings"
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// typeface is DejaVu Sans, which has the superscripts and symbols of mathematics.
var typeface = sync.OnceValue(func() *sfnt.Font {
	parsed, err := sfnt.Parse(dejavusans.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	return parsed
})

// face is the typeface at a size that matches a browser's narrower letters of the given size.
func face(size float64) font.Face {
	return font.Face{Font: font.Font{Typeface: "DejaVu", Size: vg.Length(0.94 * size)}, Face: typeface()}
}

func textWidth(text string, size float64) float64 {
	base, exponent := splitExponent(text)
	large, small := face(size), face(exponentSize*size)
	return float64(large.Width(base) + small.Width(exponent))
}

// exponentSize is the size of an exponent beside its base.
const exponentSize = 0.8

// splitExponent takes the exponent off a closing power of ten, in full digits:
// superscript letters are too small to read.
func splitExponent(text string) (base, exponent string) {
	const raised = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
	if base = strings.TrimRight(text, raised); !strings.HasSuffix(base, "10") {
		return text, ""
	}
	return base, strings.Map(func(r rune) rune { return []rune("0123456789−")[slices.Index([]rune(raised), r)] }, text[len(base):])
}

// wrap breaks text between words into lines no wider than width.
func wrap(text string, size, width float64) []string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word, size) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
