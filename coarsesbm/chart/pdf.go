package chart

import (
	"image"
	"image/color"
	"io"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

func (pg *page) writePDF(w io.Writer) error {
	// With fixed dates and order, the same chart gives the same file.
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
	canvas := pdfCanvas{vgpdf.New(vg.Length(pg.width), vg.Length(pg.height))}
	pg.paint(painter{canvas, pg.height, printDensity})
	_, err := canvas.WriteTo(w)
	return err
}

// pdfCanvas mends gonum/plot's PDF, whose text has no Greek, whose
// translucent colours come out dark, and whose images are upside down.
type pdfCanvas struct{ *vgpdf.Canvas }

// SetColor hands over channels that are not multiplied by the opacity.
func (c pdfCanvas) SetColor(colour color.Color) {
	if straight, ok := colour.(color.NRGBA); ok {
		colour = color.RGBA(straight)
	}
	c.Canvas.SetColor(colour)
}

func (c pdfCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{Y: r.Min.Y + r.Max.Y})
	c.Scale(1, -1)
	c.Canvas.DrawImage(r, picture)
}

// FillString draws the outlines of the letters.
func (c pdfCanvas) FillString(f font.Face, at vg.Point, text string) {
	const em = 1024
	scale := f.Font.Size / (em * 64)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	var path vg.Path
	for _, letter := range text {
		var last vg.Point
		for _, segment := range outlineOf(f.Face, letter, fixed.I(em)) {
			end := point(segment.Args[0])
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				control := end
				end = point(segment.Args[1])
				path.CubeTo(last.Add(control.Sub(last).Scale(2.0/3)), end.Add(control.Sub(end).Scale(2.0/3)), end)
			default:
				path.Line(end)
			}
			last = end
		}
		at.X += f.Width(string(letter))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}

// outlineOf is empty for a letter that the typeface cannot draw.
func outlineOf(typeface *sfnt.Font, letter rune, size fixed.Int26_6) sfnt.Segments {
	glyph, err := typeface.GlyphIndex(nil, letter)
	if err != nil {
		return nil
	}
	outline, err := typeface.LoadGlyph(nil, glyph, size, nil)
	if err != nil {
		return nil
	}
	return outline
}
