package notebook

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"
)

func printing(text Text) Notebook {
	return Notebook{[]Cell{{Outputs: []Output{{Type: "stream", Name: "stdout", Text: text}}}}}
}

func showing(mime string, content Text) Notebook {
	return Notebook{[]Cell{{Outputs: []Output{{Type: "display_data", Data: map[string]Text{mime: content}}}}}}
}

func TestCompareText(t *testing.T) {
	for _, c := range []struct {
		saved, fresh Text
		stale        bool
	}{
		{"p = 0.30000000000000004", "p = 0.3", false},
		{"[0.123, 4.56]", "[0.124, 4.55]", false},
		{"0.1", "0.09999", false},
		{"share 0.012", "share 0.013", false},
		{"1.23e-200", "1.24e-200", false},
		{"off by 2.2e-16", "off by 0", false},
		{"-0.00", "0.00", false},
		{"19 of 20", "20 of 20", true},
		{"1000000 edges", "1000001 edges", true},
		{"0.45", "0.46", true},
		{"0.123", "0.125", true},
		{"0.123", "-0.123", true},
		{"1e-300", "1e-200", true},
		{"1e-30", "2e-30", true},
		{"1e-30", "0", true},
		{"0.5", "NaN", true},
		{"holds", "fails", true},
		{"1, 2", "1, 2, 3", true},
		{"1", "", true},
	} {
		for _, err := range []error{Compare(printing(c.saved), printing(c.fresh)), Compare(printing(c.fresh), printing(c.saved))} {
			if (err != nil) != c.stale {
				t.Errorf("%q and %q: got %v, want stale = %t", c.saved, c.fresh, err, c.stale)
			}
		}
	}
}

func TestCompareForms(t *testing.T) {
	for name, saved := range map[string]Notebook{
		"never run":    {[]Cell{{}}},
		"another form": showing("text/plain", "1"),
		"another cell": {append(printing("1").Cells, Cell{})},
	} {
		if Compare(saved, printing("1")) == nil {
			t.Errorf("%s: passes for up to date", name)
		}
	}
}

func TestCompareCharts(t *testing.T) {
	saved := showing("text/html", "7 wrong<script>[[120,1999]]</script>")
	for fresh, stale := range map[Text]bool{
		"7 wrong<script>[[121,2000]]</script>": false,
		"7 wrong<script>[[125,1999]]</script>": true,
		"8 wrong<script>[[120,1999]]</script>": true,
		"7 wrong":                              true,
	} {
		if err := Compare(saved, showing("text/html", fresh)); (err != nil) != stale {
			t.Errorf("%s: got %v, want stale = %t", fresh, err, stale)
		}
	}
}

func TestCompareLongCurves(t *testing.T) {
	curve := func(points int, moved string) Notebook {
		return showing("text/html", Text("<script>"+strings.Repeat(moved+",", points)+strings.Repeat("0.500,", 200-points)))
	}
	for _, c := range []struct {
		points int
		moved  string
		stale  bool
	}{{2, "0.505", false}, {3, "0.505", true}, {1, "0.600", true}} {
		if err := Compare(curve(0, ""), curve(c.points, c.moved)); (err != nil) != c.stale {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// line is a PNG of one horizontal line.
func line(t *testing.T, y, length int, shade uint8) Text {
	picture := image.NewGray(image.Rect(0, 0, 600, 400))
	for x := range length {
		picture.SetGray(x, y, color.Gray{Y: shade})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return Text(base64.StdEncoding.EncodeToString(file.Bytes()))
}

func TestComparePictures(t *testing.T) {
	saved := line(t, 100, 500, 200)
	inPage := func(picture Text) Notebook {
		return showing("text/html", `<img src="data:image/png;base64,`+picture+`">`)
	}
	for _, c := range []struct {
		name  string
		fresh Text
		stale bool
	}{
		{"another shade", line(t, 100, 500, 202), false},
		{"an end moves", line(t, 100, 501, 200), false},
		{"the line moves", line(t, 110, 500, 200), true},
		{"another colour", line(t, 100, 500, 100), true},
		{"not a picture", "AAAA", true},
	} {
		for _, err := range []error{Compare(showing("image/png", saved), showing("image/png", c.fresh)), Compare(inPage(saved), inPage(c.fresh))} {
			if (err != nil) != c.stale {
				t.Errorf("%s: got %v, want stale = %t", c.name, err, c.stale)
			}
		}
	}
}

func TestOutline(t *testing.T) {
	for _, c := range []struct {
		saved, fresh Notebook
		stale        bool
	}{
		{printing("11 of 20 fail"), printing("12 of 20 fail"), false},
		{showing("image/png", line(t, 100, 500, 200)), showing("image/png", line(t, 110, 500, 200)), false},
		{showing("text/markdown", "11 of 20 fail"), showing("text/markdown", "11 of 20 succeed"), true},
		{showing("image/png", line(t, 100, 500, 200)), printing(""), true},
	} {
		if err := Compare(c.saved.Outline(), c.fresh.Outline()); (err != nil) != c.stale {
			t.Errorf("got %v, want stale = %t", err, c.stale)
		}
	}
}
