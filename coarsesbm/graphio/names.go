package graphio

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// numberedNames is "0", "1", … for n nodes.
func numberedNames(n int) []string { return namesOfNumbers(n, func(i int) int { return i }) }

// namesOfNumbers writes n numbers, which increase, into one shared string.
func namesOfNumbers(n int, number func(i int) int) []string {
	names := make([]string, n)
	if n == 0 {
		return names
	}
	var all strings.Builder
	var digits [20]byte
	all.Grow(n * len(strconv.Itoa(number(n-1))))
	for i := range names {
		start := all.Len()
		all.Write(strconv.AppendInt(digits[:0], int64(number(i)), 10))
		names[i] = all.String()[start:]
	}
	return names
}

// cellName is the name in a table's cell. It undoes [spreadsheetText], and
// writes in full the whole numbers that NumPy, R and MATLAB write as 1e+05 or 7.000000.
func cellName(cell string) (string, error) {
	if strings.HasPrefix(cell, "'") && looksLikeFormula(cell) {
		cell = cell[1:]
	}
	if strings.Contains(cell, "e+") || strings.Contains(cell, "E+") || strings.HasSuffix(cell, ".000000") {
		if value, err := strconv.ParseFloat(cell, 64); err == nil && value == float64(int32(value)) {
			return strconv.Itoa(int(value)), nil
		}
	}
	return cleanName(cell)
}

// cleanName gives an accent one spelling, and copies the name out of the file's text.
func cleanName(name string) (string, error) {
	if !utf8.ValidString(name) {
		return "", fmt.Errorf("the name %s is not UTF-8; save the file again with that encoding (in Excel, as CSV UTF-8)", shown(name))
	}
	return strings.Clone(norm.NFC.String(strings.TrimSpace(name))), nil
}

func looksLikeFormula(name string) bool {
	name = strings.TrimLeft(name, "' \t\r\n")
	if name == "" || !strings.Contains("=+-@", name[:1]) {
		return false
	}
	return name[0] != '-' || !isDigits(strings.Replace(name[1:], ".", "", 1))
}

// spreadsheetText puts an apostrophe before a name that a spreadsheet would run as a formula.
func spreadsheetText(name string) string {
	if looksLikeFormula(name) {
		return "'" + name
	}
	return name
}

// keyword reduces a heading to its lower-case letters and digits.
func keyword(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// isOneOf reports whether heading is among the space-separated keywords.
func isOneOf(heading, keywords string) bool {
	word := keyword(heading)
	return word != "" && strings.Contains(" "+keywords+" ", " "+word+" ")
}

// indexOf maps each name to its place, and returns a name that occurs twice.
func indexOf(names []string) (index map[string]int, repeated string, distinct bool) {
	index, distinct = make(map[string]int, len(names)), true
	for i, name := range names {
		if _, seen := index[name]; seen {
			repeated, distinct = name, false
			continue
		}
		index[name] = i
	}
	return index, repeated, distinct
}

func areDistinct(names []string) bool {
	_, _, distinct := indexOf(names)
	return distinct
}

// noteLookalikes warns of two names that differ only in letter case, spacing or a final period.
func noteLookalikes(notes *notes, what string, names []string) {
	seen := make(map[string]string, len(names))
	for _, name := range names {
		folded := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(name)), ".")
		if other, found := seen[folded]; found {
			notes.addf("%s and %s were kept as different %s; if they are one, spell them alike.", shown(other), shown(name), what)
			return
		}
		seen[folded] = name
	}
}
