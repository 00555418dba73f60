package graphio

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// frame is what surrounds the numbers of a text matrix.
type frame struct {
	rows        []int // where each row of numbers starts in the text
	columns     []int // the cell of a row that holds each column of numbers
	rowNames    []string
	columnNames []string
	cells       int // no row has more
}

var errEitherHeader = errors.New("the first row and column could be names or weights; pass --header yes or --header no")

// findFrame finds a matrix's header, row names and extent.
func (t *table) findFrame(headerChoice string) (*frame, error) {
	starts := t.rowStarts(t.head[0].at, MaxDenseNodes+4)
	last := t.rowAt(starts[len(starts)-1])
	f := &frame{rows: starts, cells: max(t.head[0].width(), last.width())}
	for _, r := range t.head {
		f.cells = max(f.cells, r.width())
	}
	if len(starts) > MaxDenseNodes+3 && f.cells > MaxDenseNodes {
		return nil, checkShape(f.cells, f.cells, true)
	}
	hasHeader, err := t.hasMatrixHeader(headerChoice, f)
	if err != nil {
		return nil, err
	}
	if !hasHeader {
		t.frameWithoutHeader(f, last)
		return f, nil
	}
	if len(t.head) == 1 {
		return nil, errNoNodes
	}
	t.frameWithHeader(f, last)
	return f, nil
}

func (t *table) rowAt(at int) row {
	c := t.cursor(at)
	c.more = true
	return c.row(nil)
}

// hasMatrixHeader decides whether the first row holds names, which may be numbers.
func (t *table) hasMatrixHeader(choice string, f *frame) (bool, error) {
	if choice != "" || len(t.head) == 1 {
		return choice == "yes" || choice == "" && t.head[0].count(isText) > 0, nil
	}
	margin, first, second := t.margin(), t.head[0], t.head[1]
	rows, width := len(f.rows), f.cells-margin
	headings := first.cells[min(margin+1, first.width()):first.width()]
	_, _, distinct := indexOf(headings)
	switch {
	case 2*(first.count(isText)-textColumns(t.head[1:])) >= first.count(isNumber) && first.count(isText) > textColumns(t.head[1:]):
		return true, nil
	case !distinct || len(headings) == 0 || slices.Contains(headings, "") || !all(headings, canBeID):
		return false, nil
	case rows == width+1:
		return isIncreasing(first.cells[margin:first.width()]), nil
	case rows != width && rows != width-1:
		return isText(first.cell(margin)) && !mostlyText(t.head[1:], margin), nil
	case first.width() == f.cells-1 && second.width() == f.cells && slices.Contains(first.cells, second.cell(margin)):
		return true, nil // no cell above the row names, be it R's first column or the last
	case first.width() == f.cells-1 && second.width() == f.cells:
		return slices.Contains(first.cells, second.cell(f.cells-1)), nil
	case isText(first.cell(margin)):
		return rows == width, nil
	case first.cell(margin) == "" && (second.cell(margin+1) != "" && second.cell(margin) != "" || isSequence(headings)):
		return true, nil
	case second.cell(margin) != headings[0] || isMissing(first.cell(margin)) && !all(headings, isDigits):
		return false, nil
	case first.cell(margin) == "" && isIncreasing(headings) || len(headings) > 3 && isSequence(headings):
		return false, errEitherHeader
	}
	if first.cell(margin) == "" {
		t.notes.addf("The first row and column were read as weights; if they are names, pass --header yes.")
	}
	return false, nil
}

func all(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

// isIncreasing reports whether cells are whole numbers in increasing order, as ids are.
func isIncreasing(cells []string) bool {
	previous := -1
	return all(cells, func(cell string) bool {
		number, err := strconv.Atoi(cell)
		increases := err == nil && number > previous
		previous = number
		return increases
	})
}

func (t *table) frameWithoutHeader(f *frame, last row) {
	first := t.margin()
	if len(f.rows) > 1 && isTotal(last.cell(first)) && !mostlyText(t.head, first) {
		f.rows = f.rows[:len(f.rows)-1]
		t.notes.addf("Skipped the row of totals.")
	}
	labels := t.cellsInColumn(f.rows, first)
	if mostlyText(t.head, first) || len(f.rows) == f.cells-first-1 && isIncreasing(labels) {
		f.rowNames, first = labels, first+1
	} else if t.restoreEmptyRow(f, last) {
		first = 0
	}
	for column := first; column < f.cells; column++ {
		f.columns = append(f.columns, column)
	}
	if f.rowNames != nil && len(f.columns) == len(f.rows)-1 && t.isRaggedTriangle() {
		f.columns, f.cells = append(f.columns, f.cells), f.cells+1 // a triangle without its diagonal
	}
	if comment := t.commentHeader(); f.rowNames == nil && len(comment.cells) == len(f.rows) && len(f.rows) > 3 {
		if _, _, distinct := indexOf(comment.cells); distinct {
			f.columnNames = comment.cells
			t.notes.addf("The names come from the comment above the matrix.")
		}
	}
}

// restoreEmptyRow gives a bare triangle without a diagonal its row of empty cells back.
func (t *table) restoreEmptyRow(f *frame, last row) bool {
	first, n := t.head[0], len(f.rows)+1
	if len(first.cells) != n || !t.isRaggedTriangle() {
		return false
	}
	emptyRow := strings.Repeat(string(t.separator), n-1)
	if above := strings.TrimRight(t.text[:first.at], "\r\n"); first.width() == 1 && strings.HasSuffix(above, emptyRow) {
		f.rows, f.cells = append([]int{len(above) - len(emptyRow)}, f.rows...), n
		return true
	}
	if below := strings.TrimLeft(t.text[lineEnd(t.text, last.at):], "\r\n"); first.cell(0) == "" && strings.HasPrefix(below, emptyRow) {
		f.rows = append(f.rows, len(t.text)-len(below))
		return true
	}
	return false
}

func (t *table) frameWithHeader(f *frame, last row) {
	header, body := t.head[0], t.head[1:]
	f.rows = f.rows[1:]
	label := t.findLabelColumn(f, header, body)
	if label == t.margin() && lacksCorner(header, body, last, label, len(f.rows)) {
		header.cells = slices.Insert(slices.Clone(header.cells), label, "")
		f.cells = max(f.cells, header.width())
	}
	if len(body) > 1 && len(f.rows) > header.count(isFilled)-1 && body[0].count(isNumber) == 0 && !slices.Contains(header.cells[label+1:], body[0].cell(label)) && body[0].cell(label+1) != "NA" {
		f.rows, body = f.rows[1:], body[1:] // units, or the name of pandas' index
	}
	if len(f.rows) > 1 && isTotal(last.cell(max(label, t.margin()))) {
		f.rows = f.rows[:len(f.rows)-1]
		t.notes.addf("Skipped the row %s.", shown(last.cell(max(label, t.margin()))))
	}
	for column := t.margin(); column < max(header.width(), label); column++ {
		heading := header.cell(column)
		switch {
		case column == label:
		case mostlyText(body, column) && len(body) > 1 || isTotal(heading) && column == header.width()-1:
			t.notes.addf("Skipped the column %s.", shown(heading))
		default:
			f.columns, f.columnNames = append(f.columns, column), append(f.columnNames, heading)
		}
	}
	f.cells = max(header.width(), label+1)
	if label >= 0 {
		f.rowNames = t.cellsInColumn(f.rows, label)
	}
}

// lacksCorner reports whether the header has no cell above the row names, as R writes it.
func lacksCorner(header row, body []row, last row, label, rows int) bool {
	if header.cell(label) == "" {
		return false
	}
	return header.width()-label == rows && !isTotal(last.cell(label)) && body[0].count(isNumber) > 0 && max(body[0].width(), last.width()) > header.width() ||
		header.cell(label) == body[0].cell(label) && header.cell(label+1) != body[0].cell(label)
}

// findLabelColumn finds the column of row names, or -1.
func (t *table) findLabelColumn(f *frame, header row, body []row) int {
	margin := t.margin()
	headings, _, _ := indexOf(header.cells)
	listed := func(column int) bool {
		return shareOf(body, func(r row) bool {
			_, found := headings[r.cell(column)]
			return found && r.cell(column) != ""
		}) > 0.5
	}
	for column := margin; column < f.cells; column++ {
		if mostlyText(body, column) && listed(column) {
			return column
		}
	}
	switch {
	case header.cell(margin) == "" || mostlyText(body, margin):
		return margin
	case f.cells-margin != len(f.rows)+1:
		return -1
	case len(header.cells) == f.cells && header.cell(f.cells-1) == "" && listed(f.cells-1):
		return f.cells - 1
	case listed(margin) || isIncreasing(t.cellsInColumn(f.rows, margin)):
		return margin
	}
	return -1
}

func (t *table) cellsInColumn(rows []int, column int) []string {
	cells := make([]string, len(rows))
	for i, at := range rows {
		c := t.cursor(at)
		c.more = true
		for j := 0; j <= column; j++ {
			if cells[i] = ""; c.more {
				cells[i] = c.cell()
			}
		}
	}
	return cells
}
