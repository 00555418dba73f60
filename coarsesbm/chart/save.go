package chart

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/coarsesbm/lab/coarsesbm/internal/atomicfile"
)

// Save writes a chart as PNG, SVG or PDF, by the extension of path. On any
// error, path is left as it was.
func Save(path string, c Chart) error {
	write, err := writerFor(path)
	if err != nil {
		return err
	}
	d, err := compose(c)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return write(d.page(), w) })
}

// CheckPath reports whether [Save] knows the format of path, before any long work.
func CheckPath(path string) error {
	_, err := writerFor(path)
	return err
}

func writerFor(path string) (func(*page, io.Writer) error, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		return func(pg *page, w io.Writer) error { return pg.writePNG(w, printDensity) }, nil
	case ".svg":
		return (*page).writeSVG, nil
	case ".pdf":
		return (*page).writePDF, nil
	}
	return nil, fmt.Errorf("cannot tell the picture format of %s; end its name in .png, .svg or .pdf", path)
}

func (pg *page) writeSVG(w io.Writer) error {
	canvas := vgsvg.New(vg.Length(pg.width), vg.Length(pg.height))
	pg.paint(painter{canvas, pg.height, printDensity})
	var svg bytes.Buffer
	if _, err := canvas.WriteTo(&svg); err != nil {
		return err
	}
	// gonum/plot names no second font, and calls its PNG images JPEG.
	_, err := strings.NewReplacer(
		`style="font-family:DejaVu Sans;`, `style="font-family:DejaVu Sans,Verdana,sans-serif;`,
		`href="data:image/jpg;`, `href="data:image/png;`).WriteString(w, svg.String())
	return err
}
