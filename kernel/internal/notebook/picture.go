package notebook

import (
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
)

// comparePictures wants two base64 PNGs to look the same, whatever their bytes.
// Rounding may move an edge or a label's last digit, which is a few pixels.
func comparePictures(saved, fresh string) error {
	if saved == fresh {
		return nil
	}
	was, errWas := decode(saved)
	is, errIs := decode(fresh)
	if err := errors.Join(errWas, errIs); err != nil {
		return err
	}
	size := was.Bounds().Size()
	if size != is.Bounds().Size() {
		return fmt.Errorf("a picture of size %v is now %v", size, is.Bounds().Size())
	}
	changed := 0
	for y := range size.Y {
		for x := range size.X {
			if !lookAlike(was.At(x, y), is.At(x, y)) {
				changed++
			}
		}
	}
	if changed > size.X*size.Y/1000 {
		return fmt.Errorf("%d pixels of a picture have changed", changed)
	}
	return nil
}

func decode(picture string) (image.Image, error) {
	return png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(picture)))
}

func lookAlike(a, b color.Color) bool {
	near := func(u, v uint32) bool { return max(u, v)-min(u, v) < 0x1000 } // a sixteenth of the range
	r1, g1, b1, a1 := a.RGBA()
	r2, g2, b2, a2 := b.RGBA()
	return near(r1, r2) && near(g1, g2) && near(b1, b2) && near(a1, a2)
}
