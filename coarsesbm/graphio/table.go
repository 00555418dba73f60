package graphio

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// table is a text table, with its first rows already split into cells.
type table struct {
	dialect
	text  string
	head  []row
	notes notes
}

// cursor starts a walk at a place in the text.
func (t *table) cursor(at int) *cursor { return &cursor{dialect: t.dialect, text: t.text, at: at} }

func (t *table) errorAt(at int, format string, args ...any) error {
	return lineError(t.text, at, format, args...)
}

// parseTable hands text to parse as a table. A separator of 0 is found from the text.
func parseTable[Content any](text string, separator byte, parse func(*table) (Content, error)) (content Content, err error) {
	t, err := newTable(text, separator)
	if err != nil {
		return content, err
	}
	return parse(t)
}

func newTable(text string, separator byte) (*table, error) {
	if strings.Contains(text[:min(len(text), 1024)], "\x00") {
		return nil, errors.New("it holds NUL bytes, so it is not a text table; give it the extension of its format, or save it as CSV UTF-8")
	}
	t, start := &table{dialect: dialect{separator: separator}, text: text}, 0
	if hint := text[:lineEnd(text, 0)]; len(hint) == len("sep=;") && strings.EqualFold(hint[:4], "sep=") {
		t.separator, start = hint[4], len(hint)
	} else if separator == 0 {
		t.separator = t.findSeparator()
	}
	t.head = t.sample(start)
	t.hashNames = slices.ContainsFunc(t.head, func(r row) bool { return slices.ContainsFunc(r.cells[1:], isHashName) })
	if t.hashNames {
		t.head = t.sample(start)
	}
	if len(t.head) == 0 {
		return nil, errors.New("it has no rows, only comments and empty lines; check the step that wrote it")
	}
	return t, nil
}

// sample reads enough rows from start to see the table's form.
func (t *table) sample(start int) []row {
	const fewest, most, cellsWanted = 6, 200, 2000
	c := t.cursor(start)
	var rows []row
	for cells := 0; len(rows) < most && (len(rows) < fewest || cells < cellsWanted) && c.nextRow(len(t.text)); {
		rows = append(rows, c.row(nil))
		cells += len(rows[len(rows)-1].cells)
	}
	return rows
}

// findSeparator picks the mark that splits the most rows, or else spaces.
func (t *table) findSeparator() byte {
	spaced := (&table{dialect: dialect{separator: ' '}, text: t.text}).sample(0)
	best, bestRows, bestShare := byte(' '), spaced, 0.49
	for _, separator := range []byte("\t;,|") {
		if len(spaced) == 0 || strings.IndexByte(t.text[:lineEnd(t.text, spaced[len(spaced)-1].at)], separator) < 0 {
			continue
		}
		rows := (&table{dialect: dialect{separator: separator}, text: t.text}).sample(0)
		if share := shareOf(rows, func(r row) bool { return len(r.cells) > 1 }); share > bestShare {
			best, bestRows, bestShare = separator, rows, share
		}
	}
	if best != ' ' && spacesSeparate(spaced, bestRows, best) {
		return ' '
	}
	return best
}

// spacesSeparate reports whether a rival separator only seems to be one: commas
// that are decimal marks or lie in braces, or tabs mixed with spaces.
func spacesSeparate(spaced, rival []row, separator byte) bool {
	width := len(spaced[len(spaced)-1].cells)
	return shareOf(spaced[len(spaced)/2:], func(r row) bool {
		if len(r.cells) != width || width < 3 {
			return false
		}
		if separator == '\t' {
			return r.count(isNumber) == width && width > len(rival[len(rival)-1].cells)
		}
		return !slices.ContainsFunc(r.cells, func(cell string) bool {
			return strings.IndexByte(cell, separator) >= 0 && !isNumber(cell) && !isAttributes(cell)
		})
	}) == 1
}

func shareOf(rows []row, test func(row) bool) float64 {
	passed := 0
	for _, r := range rows {
		if test(r) {
			passed++
		}
	}
	return float64(passed) / float64(max(1, len(rows)))
}

// findDecimalMark settles the decimal mark from the numbers that can be read
// only one way, in the columns that hold numbers.
func (t *table) findDecimalMark(choice string, numeric func(column int) bool) error {
	if choice != "" {
		t.decimal = map[string]decimalMark{"point": '.', "comma": ','}[choice]
		return nil
	}
	var twoWays string
	for _, r := range slices.Concat(t.head, t.rowsWithCommas()) {
		for column, cell := range r.cells {
			if !numeric(column) || !strings.ContainsAny(cell, ".,") || isMissing(cell) {
				continue
			}
			if t.decimal = markOf(cell); t.decimal != 0 {
				return nil
			}
			if isNumber(cell) {
				twoWays = cell
			}
		}
	}
	if t.separator == ';' && twoWays != "" {
		return fmt.Errorf("the mark in %s could be decimal or stand for thousands; pass --decimal point or --decimal comma", shown(twoWays))
	}
	return nil
}

// rowsWithCommas samples the first rows after the head that may hold a decimal comma.
func (t *table) rowsWithCommas() []row {
	start := t.head[len(t.head)-1].at
	at := strings.IndexByte(t.text[start:], ',')
	if t.separator == ',' || at < 0 {
		return nil
	}
	return t.sample(strings.LastIndexAny(t.text[:start+at], "\r\n") + 1)
}

// dropTitles removes the rows above a table that hold a title or a row of group names.
func (t *table) dropTitles() {
	titles := 0
	for titles+1 < len(t.head) && t.isTitle(t.head[titles], t.head[titles+1:]) {
		titles++
	}
	t.dropRows(titles)
}

func (t *table) isTitle(r row, below []row) bool {
	next, last := below[0], below[len(below)-1]
	filled := r.count(isFilled)
	if r.count(isText) == 0 || filled >= max(next.count(isFilled), last.count(isFilled)) && t.separator != ' ' {
		return false
	}
	if filled == 1 && t.separator != ' ' {
		// The top row of a triangle is short too, but then the next row is not much longer.
		return next.count(isNumber) != 1 || next.count(isFilled) != 2 || last.count(isFilled) == 2
	}
	headerFollows := next.count(isText) == next.count(isFilled) && last.count(isNumber) > 0
	if t.separator == ' ' {
		return headerFollows && len(next.cells) >= len(last.cells)-1 || filled == 1 && len(next.cells) == len(last.cells) && len(next.cells) > 1
	}
	return headerFollows && filled < next.count(isFilled)
}

func (t *table) dropRows(n int) {
	if n > 0 {
		t.notes.addf("Skipped %s above the table, starting with %s.", counted(n, "row"), shown(t.text[t.head[0].at:lineEnd(t.text, t.head[0].at)]))
		t.head = t.head[n:]
	}
}

// margin counts the columns on the left that are empty in every row of the head.
func (t *table) margin() int {
	margin := maxColumns
	for _, r := range t.head {
		margin = min(margin, max(0, slices.IndexFunc(r.cells, isFilled)))
	}
	return margin
}

// commentHeader is the comment just above the first row, split like a row.
func (t *table) commentHeader() row {
	above := strings.TrimRight(t.text[:t.head[0].at], "\r\n")
	line := above[strings.LastIndexAny(above, "\r\n")+1:]
	if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "%") {
		return row{}
	}
	c := cursor{dialect: t.dialect, text: strings.TrimLeft(line, "#% "), more: true}
	return c.row(nil)
}

// isUnitsRow reports whether r, found under a header, holds only units such as (km) or -.
func isUnitsRow(r row, nameColumns ...int) bool {
	return r.count(isNumber) == 0 && !slices.ContainsFunc(nameColumns, func(column int) bool { return r.cell(column) != "" })
}

func isTotal(name string) bool {
	return slices.Contains([]string{"total", "totals", "grandtotal", "sum", "all"}, keyword(name))
}
