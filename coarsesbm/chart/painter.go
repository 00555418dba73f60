package chart

import (
	"image"
	"math"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/plot/vg"
)

// painter draws on a gonum/plot canvas as on a page: in pixels, from the top left.
type painter struct {
	canvas vg.Canvas
	height float64
	// density is the number of a heat map's pixels in one of the page's.
	density float64
}

// rectangle is part of the page.
type rectangle struct{ left, top, width, height float64 }

// at maps the unit square, whose y runs upward, to the rectangle.
func (r rectangle) at(unit Point) Point {
	return Point{X: r.left + unit.X*r.width, Y: r.top + (1-unit.Y)*r.height}
}

func (p painter) point(at Point) vg.Point {
	return vg.Point{X: vg.Length(at.X), Y: vg.Length(p.height - at.Y)}
}

func (p painter) path(runs [][]Point, closed bool) vg.Path {
	var path vg.Path
	for _, run := range runs {
		path.Move(p.point(run[0]))
		for _, at := range run[1:] {
			path.Line(p.point(at))
		}
		if closed {
			path.Close()
		}
	}
	return path
}

func (p painter) stroke(pen mark, runs ...[]Point) {
	if len(runs) == 0 {
		return
	}
	dash := make([]vg.Length, len(pen.dash))
	for i, length := range pen.dash {
		dash[i] = vg.Length(length)
	}
	p.canvas.SetColor(pen.colour.withOpacity(pen.opacity))
	p.canvas.SetLineWidth(vg.Length(pen.width))
	p.canvas.SetLineDash(dash, 0)
	p.canvas.Stroke(p.path(runs, false))
}

func (p painter) fill(colour Colour, opacity float64, polygons ...[]Point) {
	if len(polygons) > 0 {
		p.canvas.SetColor(colour.withOpacity(opacity))
		p.canvas.Fill(p.path(polygons, true))
	}
}

// sector is the slice of a disc between two shares of a turn, clockwise from the top.
func sector(centre Point, radius, from, to float64) []Point {
	sides := int(math.Ceil((to - from) * (12 + 2*radius)))
	var corners []Point
	if to-from < 1 {
		corners = append(corners, centre)
	}
	for i := 0; i <= sides; i++ {
		turn := from + (to-from)*float64(i)/float64(sides)
		corners = append(corners, r2.Add(centre, r2.Scale(radius, direction(2*math.Pi*(turn-0.25)))))
	}
	return corners
}

func disc(centre Point, radius float64) []Point { return sector(centre, radius, 0, 1) }

// lettering is how to write a line of text. align is the share of its width that
// lies before the anchor.
type lettering struct {
	size, align float64
	colour      Colour
	upright     bool
}

// write puts the middle of the text's height at the anchor.
func (p painter) write(text string, anchor Point, how lettering) {
	text = strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' ' // XML allows no control character
	}, text)
	if text == "" {
		return
	}
	p.canvas.Push()
	defer p.canvas.Pop()
	p.canvas.Translate(p.point(anchor))
	if how.upright {
		p.canvas.Rotate(math.Pi / 2)
	}
	p.canvas.SetColor(how.colour.withOpacity(1))
	start := vg.Point{X: vg.Length(-how.align * textWidth(text, how.size)), Y: vg.Length(-0.34 * how.size)}
	base, exponent := splitExponent(text)
	p.canvas.FillString(face(how.size), start, base)
	if exponent != "" {
		raised := start.Add(vg.Point{X: vg.Length(textWidth(base, how.size)), Y: vg.Length(0.36 * how.size)})
		p.canvas.FillString(face(exponentSize*how.size), raised, exponent)
	}
}

// image fills a rectangle with the picture that sample makes at the right size.
func (p painter) image(r rectangle, sample func(width, height int) *image.Paletted) {
	width, height := int(math.Round(r.width*p.density)), int(math.Round(r.height*p.density))
	if width > 0 && height > 0 {
		p.canvas.DrawImage(vg.Rectangle{Min: p.point(r.at(Point{})), Max: p.point(r.at(Point{X: 1, Y: 1}))}, sample(width, height))
	}
}
