package sweep

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// summaryColumns follow the parameters in a CSV table.
var summaryColumns = []string{"method", "measure", "trials", "mean", "lower", "upper"}

// WriteCSV writes the rows under a header: the parameters, then method, measure,
// trials, mean, lower and upper. Numbers keep every digit.
func (t *Table) WriteCSV(w io.Writer) error {
	lines := [][]string{slices.Concat(t.Parameters, summaryColumns)}
	for _, row := range t.Rows {
		lines = append(lines, append(row.At.format(t.Parameters), row.Method, row.Measure, strconv.Itoa(row.Trials),
			formatNumber(row.Mean), formatNumber(row.Lower), formatNumber(row.Upper)))
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// Load returns the table of a finished sweep, from its folder of results or
// from the CSV file that [Table.WriteCSV] wrote.
func Load(path string) (*Table, error) {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return Merge(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	table, err := readCSV(file)
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, fmt.Errorf("coarsesbm: %s: %w; name a sweep's folder, or the file as `coarsesbm merge --out` wrote it", path, err)
	}
	return table, nil
}

func readCSV(r io.Reader) (*Table, error) {
	in := csv.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	header, err := in.Read()
	parameters := len(header) - len(summaryColumns)
	if err != nil || parameters < 0 || !slices.Equal(header[parameters:], summaryColumns) {
		return nil, fmt.Errorf("the first line does not end with the comma-separated columns %v", summaryColumns)
	}
	table := &Table{Parameters: header[:parameters]}
	for {
		cells, err := in.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		} else if err != nil {
			return nil, err
		}
		row, err := parseRow(table.Parameters, cells)
		if err != nil {
			line, _ := in.FieldPos(0)
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		table.Rows = append(table.Rows, row)
	}
}

func parseRow(parameters, cells []string) (Row, error) {
	var failure error
	number := func(cell string) float64 {
		value, err := strconv.ParseFloat(cell, 64)
		if err != nil {
			failure = fmt.Errorf("%q is not a number", cell)
		}
		return value
	}
	at, summary := Point{}, cells[len(parameters):]
	for i, name := range parameters {
		at[name] = number(cells[i])
	}
	row := Row{at, summary[0], summary[1], int(number(summary[2])), number(summary[3]), number(summary[4]), number(summary[5])}
	return row, failure
}
