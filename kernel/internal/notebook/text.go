package notebook

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	number      = regexp.MustCompile(`-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`)
	embeddedPNG = regexp.MustCompile(`data:image/png;base64,([\w+/=]+)`)
)

// compareMarkup compares text that may hold pictures, and then a chart's script.
func compareMarkup(saved, fresh string) error {
	split := func(markup string) (page, script string) {
		page, script, _ = strings.Cut(embeddedPNG.ReplaceAllString(markup, "(picture)"), "<script>")
		return page, script
	}
	savedPage, savedScript := split(saved)
	freshPage, freshScript := split(fresh)
	if err := cmp.Or(compareText(savedPage, freshPage, sameNumber), compareScripts(savedScript, freshScript)); err != nil {
		return err
	}
	freshPictures := embeddedPNG.FindAllStringSubmatch(fresh, -1)
	for i, picture := range embeddedPNG.FindAllStringSubmatch(saved, len(freshPictures)) {
		if err := comparePictures(picture[1], freshPictures[i][1]); err != nil {
			return err
		}
	}
	return nil
}

// compareText wants the same words, around numbers that are the same by the given rule.
func compareText(saved, fresh string, same func(a, b string) bool) error {
	was, is := tokens(saved), tokens(fresh)
	for i := range max(len(was), len(is)) {
		isNumber := i%2 == 1
		if i >= min(len(was), len(is)) || was[i] != is[i] && (!isNumber || !same(was[i], is[i])) {
			return fmt.Errorf("%.200q is now %.200q", around(was, i), around(is, i))
		}
	}
	return nil
}

// tokens cuts text into words and numbers in turn, words first and last.
func tokens(text string) []string {
	var cut []string
	done := 0
	for _, span := range number.FindAllStringIndex(text, -1) {
		cut = append(cut, text[done:span[0]], text[span[0]:span[1]])
		done = span[1]
	}
	return append(cut, text[done:])
}

func around(tokens []string, i int) string {
	return strings.Join(tokens[max(i-1, 0):min(i+4, len(tokens))], "")
}

// sameNumber accepts three marks of rounding: a tiny relative difference, the
// residue left where the exact result is 0, and the last of several digits tipping over.
func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	if errX != nil || errY != nil {
		return false
	}
	if isResidue(x) && isResidue(y) {
		return true
	}
	// The library's inner loops work in float32, whose errors add up to about this.
	const relative = 1e-5
	gap, size := math.Abs(x-y), max(math.Abs(x), math.Abs(y))
	unit := min(lastDigit(a), lastDigit(b))
	isCount := !strings.ContainsAny(a+b, ".e")
	isPrecise := size >= 99*unit || unit <= 1e-3 && !strings.Contains(a+b, "e")
	return !isCount && (gap <= relative*size || isPrecise && gap <= 1.5*unit)
}

// compareScripts also accepts neighbouring whole numbers, since a chart rounds its shapes to a
// fine grid, and a slight move of one number in a hundred: among thousands of simulated
// recoveries, rounding tips a few the other way.
func compareScripts(saved, fresh string) error {
	moves := len(number.FindAllStringIndex(saved, -1)) / 100
	return compareText(saved, fresh, func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		if sameNumber(a, b) || math.Abs(x-y) == 1 && !strings.ContainsAny(a+b, ".e") {
			return true
		}
		moves--
		return moves >= 0 && math.Abs(x-y) <= 0.05*math.Abs(x)
	})
}

// isResidue leaves out smaller values, which are probabilities that were computed in logs.
func isResidue(x float64) bool {
	return x == 0 || 1e-18 < math.Abs(x) && math.Abs(x) < 1e-12
}

// lastDigit is what one unit of a printed number's last digit is worth.
func lastDigit(printed string) float64 {
	mantissa, exponent, _ := strings.Cut(printed, "e")
	_, decimals, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent) // 0 when there is none
	return math.Pow10(power - len(decimals))
}
