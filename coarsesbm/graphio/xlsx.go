package graphio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

func readWorkbook(src source, opts Options) (*Graph, error) {
	g, note, err := parseSheet(src, opts.Variable, func(t *table) (*Graph, error) { return t.readGraph(opts) })
	if err == nil && note != "" {
		g.Notes = append(g.Notes, note)
	}
	return g, err
}

// parseSheet parses the chosen sheet of a workbook, or else the only one that parses.
func parseSheet[Content any](src source, choice string, parse func(*table) (Content, error)) (content Content, note string, err error) {
	sheets, texts, err := readSheets(src, choice)
	if err != nil {
		return content, "", err
	}
	var parsed []string
	var longest int // the sheet of this length explains a failure
	for at, text := range texts {
		if found, failure := parseTable(text, '\t', parse); failure == nil {
			content, parsed = found, append(parsed, sheets[at])
		} else if len(text) >= longest {
			longest, err = len(text), fmt.Errorf("sheet %s: %w", shown(sheets[at]), failure)
		}
	}
	switch {
	case len(parsed) > 1:
		return content, "", fmt.Errorf("%d sheets hold a table (%s); pass --variable with the name of one, or save that one alone", len(parsed), shownList(parsed))
	case len(parsed) == 0 || len(texts[slices.Index(sheets, parsed[0])]) < longest/2:
		return content, "", err // a small table elsewhere must not stand in for a large one with a fault
	case len(sheets) > 1:
		note = fmt.Sprintf("Read the sheet %s.", shown(parsed[0]))
	}
	return content, note, nil
}

// readSheets turns the chosen sheet, or all of them, into text with one line for each row.
func readSheets(src source, choice string) (sheets, texts []string, err error) {
	if _, err := openZip(src); err != nil {
		return nil, nil, err
	}
	defer func() {
		if cause := recover(); cause != nil { // excelize trusts the indices in a file
			err = damaged(fmt.Errorf("%v", cause))
		}
	}()
	book, err := excelize.OpenReader(src, excelize.Options{RawCellValue: true, UnzipSizeLimit: MaxExpandedBytes, UnzipXMLSizeLimit: MaxExpandedBytes})
	if err != nil {
		return nil, nil, damaged(err)
	}
	defer func() { err = errors.Join(err, book.Close()) }()
	if sheets = book.GetSheetList(); len(sheets) == 0 {
		return nil, nil, damaged(errors.New("no sheets"))
	}
	if choice != "" {
		at := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, choice) })
		if at < 0 {
			return nil, nil, fmt.Errorf("it has no sheet %s; pass --variable with one of %s", shown(choice), shownList(sheets))
		}
		sheets = sheets[at : at+1]
	}
	room := MaxExpandedBytes
	for _, sheet := range sheets {
		text, err := sheetText(book, sheet, room)
		if err != nil {
			return nil, nil, err
		}
		texts, room = append(texts, text), room-len(text)
	}
	return sheets, texts, nil
}

// sheetText writes a sheet with tabs between cells, and as many cells in each row as in the widest.
func sheetText(book *excelize.File, sheet string, room int) (string, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return "", damaged(err)
	}
	var lines []string
	var widths []int
	widest, size := 0, 0
	for rows.Next() {
		cells, err := rows.Columns()
		if err != nil {
			return "", damaged(err)
		}
		for at, cell := range cells {
			if strings.ContainsAny(cell, "\"\t\r\n") {
				cells[at] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		lines, widths = append(lines, strings.Join(cells, "\t")), append(widths, max(1, len(cells)))
		widest, size = max(widest, len(cells)), size+len(lines[len(lines)-1])
		if size+len(lines)*widest > room || len(lines) > excelize.TotalRows {
			return "", errExpansion
		}
	}
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line + strings.Repeat("\t", max(0, widest-widths[i])) + "\n")
	}
	return text.String(), damaged(errors.Join(rows.Error(), rows.Close()))
}
