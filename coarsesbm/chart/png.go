package chart

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// Pixels of a picture in one of the page's: in a notebook, and in a file.
const screenDensity, printDensity = 1.25, 2

func (pg *page) writePNG(w io.Writer, density float64) error {
	pixels := image.NewRGBA(image.Rect(0, 0, int(math.Ceil(pg.width*density)), int(math.Ceil(pg.height*density))))
	context := gg.NewContextForRGBA(pixels)
	context.SetLineCapButt()
	context.InvertY()
	canvas := vgimg.NewWith(vgimg.UseImageWithContext(pixels, context), vgimg.UseDPI(int(density*float64(vg.Inch))))
	pg.paint(painter{pngCanvas{canvas, pixels, density}, pg.height, density})
	return png.Encode(w, paletted(pixels))
}

// pngCanvas copies images pixel for pixel, where gonum/plot would blur them.
type pngCanvas struct {
	*vgimg.Canvas
	pixels  *image.RGBA
	density float64
}

func (c pngCanvas) DrawImage(r vg.Rectangle, picture image.Image) {
	corner := image.Pt(int(math.Round(float64(r.Min.X)*c.density)), c.pixels.Rect.Dy()-int(math.Round(float64(r.Max.Y)*c.density)))
	draw.Draw(c.pixels, picture.Bounds().Add(corner), picture, image.Point{}, draw.Over)
}

// paletted reduces an opaque picture to its commonest colours, which makes its
// PNG a third of the size. Colours that agree in five bits a channel count as one.
func paletted(picture *image.RGBA) *image.Paletted {
	const most = 256
	type bucket struct {
		colour color.RGBA
		count  int
		index  uint8
	}
	buckets := make([]bucket, 1<<15)
	bucketAt := func(pixel []uint8) *bucket {
		return &buckets[int(pixel[0]>>3)<<10|int(pixel[1]>>3)<<5|int(pixel[2]>>3)]
	}
	var used []*bucket
	for pixel := range slices.Chunk(picture.Pix, 4) {
		b := bucketAt(pixel)
		if b.count == 0 {
			used = append(used, b)
		}
		// The colour at each power of two is likely to be the bucket's usual one.
		if b.count++; b.count&(b.count-1) == 0 {
			b.colour = color.RGBA{pixel[0], pixel[1], pixel[2], 255}
		}
	}
	slices.SortStableFunc(used, func(a, b *bucket) int { return cmp.Compare(b.count, a.count) })
	colours := color.Palette{color.White}
	for _, b := range used[:min(len(used), most-1)] {
		colours = append(colours, b.colour)
	}
	for _, b := range used {
		b.index = uint8(colours.Index(b.colour))
	}
	buckets[len(buckets)-1].index = 0 // the page stays pure white
	reduced := image.NewPaletted(picture.Rect, colours)
	for i := range reduced.Pix {
		reduced.Pix[i] = bucketAt(picture.Pix[4*i:]).index
	}
	return reduced
}
