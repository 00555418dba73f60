package show

import (
	"cmp"
	"fmt"
	"html"
	"reflect"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/chart"
)

// A table shows its first mostRows rows, and a matrix its top left corner.
const mostRows, mostMatrixRows, mostMatrixColumns = 200, 20, 12

// Table displays a slice of structs, with a column for each exported field.
// A field's tag may give its heading and a format: `show:"error,%.3f"`. The
// tag `show:"-"` hides it. A heading may hold $maths$.
func Table[T any](rows []T) {
	if reflect.TypeFor[T]().Kind() != reflect.Struct {
		Check(fmt.Errorf("show.Table needs a slice of structs, not %T; use show.Rows or show.Matrix", rows))
	}
	t := table{rows: make([][]cell, min(len(rows), mostRows)), note: leftOut(len(rows))}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		heading, format := field.Tag.Get("show"), ""
		if comma := strings.LastIndex(heading, ",%"); comma >= 0 {
			heading, format = heading[:comma], heading[comma+1:]
		}
		if !field.IsExported() || field.Anonymous || heading == "-" {
			continue
		}
		t.header = append(t.header, cmp.Or(heading, field.Name))
		for i := range t.rows {
			t.rows[i] = append(t.rows[i], cellOf(reflect.ValueOf(rows[i]).FieldByIndex(field.Index).Interface(), format))
		}
	}
	t.display()
}

// Rows displays a table given row by row.
func Rows(header []string, rows ...[]any) {
	t := table{header: header, rows: make([][]cell, min(len(rows), mostRows)), note: leftOut(len(rows))}
	for i := range t.rows {
		if len(rows[i]) != len(header) {
			Check(fmt.Errorf("show.Rows: row %d has %d values but the header has %d; give one for each column", i+1, len(rows[i]), len(header)))
		}
		for _, value := range rows[i] {
			t.rows[i] = append(t.rows[i], cellOf(value, ""))
		}
	}
	t.display()
}

// Matrix displays the numbers in a matrix, or in the corner of a large one.
// The names, if given, label its rows, and its columns too if it is square.
func Matrix(m mat.Matrix, names ...string) {
	rows, columns := m.Dims()
	if len(names) != 0 && len(names) != rows {
		Check(fmt.Errorf("show.Matrix: %d names for %d rows; give one for each, or none", len(names), rows))
	}
	label := func(i int, named bool) string {
		if named && len(names) > 0 {
			return names[i]
		}
		return fmt.Sprint(i)
	}
	t := table{header: []string{""}, plainHeader: true}
	for j := range min(columns, mostMatrixColumns) {
		t.header = append(t.header, label(j, rows == columns))
	}
	for i := range min(rows, mostMatrixRows) {
		row := []cell{{text: label(i, true), heading: true}}
		for j := range t.header[1:] {
			row = append(row, cellOf(m.At(i, j), ""))
		}
		t.rows = append(t.rows, row)
	}
	if rows > mostMatrixRows || columns > mostMatrixColumns {
		t.note = fmt.Sprintf("The corner of a %d × %d matrix.", rows, columns)
	}
	t.display()
}

func leftOut(rows int) string {
	if rows <= mostRows {
		return ""
	}
	return fmt.Sprintf("The first %d of %d rows.", mostRows, rows)
}

type cell struct {
	text                    string
	number, heading, markup bool
}

func cellOf(value any, format string) cell {
	v := reflect.ValueOf(value)
	c := cell{text: fmt.Sprint(value), number: v.CanFloat() || v.CanInt() || v.CanUint()}
	_, speaks := value.(fmt.Stringer)
	_, c.markup = value.(Markdown)
	switch {
	case format != "":
		c.text = fmt.Sprintf(format, value)
	case speaks:
		c.number = false
	case v.CanFloat():
		c.text = chart.Number(v.Float())
	case v.CanInt() && max(v.Int(), -v.Int()) < 1e9:
		c.text = chart.Number(float64(v.Int()))
	case v.Kind() == reflect.Bool:
		c.text = map[bool]string{true: "yes", false: "no"}[v.Bool()]
	}
	return c
}

type table struct {
	header      []string
	plainHeader bool
	rows        [][]cell
	note        string
}

// noMaths keeps MathJax, versions 2 and 3, off an element.
const noMaths = ` class="tex2jax_ignore mathjax_ignore"`

func (t table) display() {
	var page, text strings.Builder
	page.WriteString(`<div style="max-height:36em;overflow:auto"><table style="margin-left:0;table-layout:auto"><thead><tr>`)
	for j, heading := range t.header {
		page.WriteString(cell{text: heading, heading: true, markup: !t.plainHeader, number: len(t.rows) > 0 && t.rows[0][j].number}.html())
	}
	page.WriteString("</tr></thead><tbody>")
	text.WriteString(strings.Join(t.header, "\t"))
	for _, row := range t.rows {
		page.WriteString("\n<tr>")
		separator := "\n"
		for _, c := range row {
			page.WriteString(c.html())
			text.WriteString(separator + c.text)
			separator = "\t"
		}
		page.WriteString("</tr>")
	}
	page.WriteString("</tbody></table></div>" + t.note)
	display(output{html: page.String(), text: strings.TrimRight(text.String()+"\n"+t.note, "\n")})
}

// html relies on Jupyter's tables being aligned to the right.
func (c cell) html() string {
	tag, attributes := "td", ""
	if c.heading {
		tag = "th"
	}
	if !c.number {
		attributes = ` style="text-align:left"`
	}
	if !c.markup && strings.ContainsAny(c.text, `$\`) {
		attributes += noMaths
	}
	return fmt.Sprintf("<%s%s>%s</%[1]s>", tag, attributes, html.EscapeString(c.text))
}
