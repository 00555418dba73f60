package graphio

import (
	"errors"
	"math"
	"slices"
	"strconv"
)

var errEitherLayout = errors.New("it could be a matrix or an edge list; pass --layout matrix or --layout edges")

// readTable reads delimited text as a matrix or an edge list.
func readTable(text string, opts Options) (*Graph, error) {
	return parseTable(text, 0, func(t *table) (*Graph, error) { return t.readGraph(opts) })
}

func (t *table) readGraph(opts Options) (g *Graph, err error) {
	if at := slices.IndexFunc(t.head, namesEnds); at > 0 && at < 10 && opts.Layout != "matrix" && t.isEdgeHeader(at) {
		t.dropRows(at)
	} else {
		t.dropTitles()
	}
	layout := opts.Layout
	if layout == "" {
		if layout, err = t.findLayout(opts); err != nil {
			return nil, err
		}
	}
	if layout == "matrix" {
		return t.readMatrix(opts)
	}
	return t.readEdgeList(opts)
}

// findLayout tells a matrix from an edge list, and refuses to guess.
func (t *table) findLayout(opts Options) (string, error) {
	if opts.Source != "" || opts.Target != "" {
		return "edges", nil
	}
	margin, width := t.margin(), 0
	for _, r := range t.head {
		width = max(width, r.width()-margin)
	}
	rows := len(t.rowStarts(t.head[0].at, width+3))
	switch {
	case t.namesRowsAsColumns() || t.isRaggedTriangle():
		return "matrix", nil
	case t.isEdgeHeader(0) && (width < 6 || rows != width+1):
		return "edges", nil
	case width < 2:
		return "", t.errorAt(t.head[0].at, "found only one column; separate the cells with commas, semicolons, tabs or spaces")
	case rows > 1 && textColumns(t.head[1:]) >= 2:
		return "edges", nil
	case width > 4:
		return "matrix", nil
	}
	return t.narrowLayout(rows, width, margin)
}

// narrowLayout decides for a table of two to four columns.
func (t *table) narrowLayout(rows, width, margin int) (string, error) {
	first, body := t.head[0], t.head[1:]
	named := first.count(isText) == first.count(isFilled)
	labelled := len(body) > 0 && textColumns(body) == 1
	square := rows == width && (!named || labelled) || rows == width+1 && named && !labelled
	switch {
	case rows == width && first.cell(margin) == "" || width == 4 && rows == 3 && labelled && !named:
		return "matrix", nil
	case rows == width+1 && width > 2 && isSequence(first.cells[margin:first.width()]) && isSymmetricText(body, margin):
		square = true
	case !square:
		return "edges", nil
	}
	if !named {
		body = t.head
	}
	if width == 4 {
		t.notes.addf("Read as a matrix; if it is an edge list with an extra column, pass --layout edges.")
		return "matrix", nil
	}
	if slices.ContainsFunc(body, func(r row) bool { return !canBeID(r.cell(margin)) || !canBeID(r.cell(margin+1)) }) {
		return "matrix", nil
	}
	return "", errEitherLayout
}

// canBeID rules out fractions and empty cells as the ends of an edge.
func canBeID(cell string) bool {
	value, ok := decimalMark('.').read(cell)
	return !ok || value == math.Trunc(value)
}

// textColumns counts the columns that hold text in most rows.
func textColumns(rows []row) int {
	columns := 0
	for column := range rows[len(rows)-1].cells {
		if mostlyText(rows, column) {
			columns++
		}
	}
	return columns
}

func mostlyText(rows []row, column int) bool {
	return shareOf(rows, func(r row) bool { return isText(r.cell(column)) }) > 0.5
}

// namesRowsAsColumns reports whether the first row lists the names that label the next rows.
func (t *table) namesRowsAsColumns() bool {
	if len(t.head) < 3 || t.head[0].count(isNumber) > 0 {
		return false
	}
	headings, _, _ := indexOf(t.head[0].cells)
	body := t.head[1:]
	return textColumns(body) > 0 && shareOf(body, func(r row) bool {
		label := r.cell(slices.IndexFunc(r.cells, isText))
		_, listed := headings[label]
		_, listedLast := headings[r.cell(r.width()-1)]
		return label != "" && (listed || listedLast) && r.count(isText) <= 2 && r.count(isText) < len(r.cells)
	}) > 0.6 && len(t.head) <= len(t.head[0].cells)+3 && !isText(body[0].cell(t.margin()+1))
}

// isRaggedTriangle reports whether each row has one number more than the last, or one fewer.
func (t *table) isRaggedTriangle() bool {
	rows := t.head
	if rows[0].count(isNumber) == 0 {
		rows = rows[1:]
	}
	if len(rows) < 3 {
		return false
	}
	step := rows[1].count(isNumber) - rows[0].count(isNumber)
	for i := 2; i < len(rows); i++ {
		if rows[i].count(isNumber)-rows[i-1].count(isNumber) != step {
			return false
		}
	}
	return step == 1 || step == -1
}

// isSequence reports whether cells count up in ones from 0 or 1.
func isSequence(cells []string) bool {
	offset := 0
	if len(cells) > 0 && cells[0] == "1" {
		offset = 1
	}
	for i, cell := range cells {
		if cell != strconv.Itoa(i+offset) {
			return false
		}
	}
	return len(cells) > 0
}

func isSymmetricText(rows []row, margin int) bool {
	for i, r := range rows {
		for j := range i {
			if r.cell(margin+j) != rows[j].cell(margin+i) {
				return false
			}
		}
	}
	return true
}

// rowStarts finds where up to limit rows start, from a place in the text.
func (t *table) rowStarts(from, limit int) []int {
	var starts []int
	for c := t.cursor(from); len(starts) < limit && c.nextRow(len(t.text)); c.skipRow() {
		starts = append(starts, c.at)
	}
	return starts
}
