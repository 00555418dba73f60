package notebook

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Compare reports each cell whose saved outputs differ from those of a fresh
// run by more than another processor's rounding.
func Compare(saved, fresh Notebook) error {
	if len(saved.Cells) != len(fresh.Cells) {
		return fmt.Errorf("%d cells are now %d", len(saved.Cells), len(fresh.Cells))
	}
	var differences []error
	for i, cell := range saved.Cells {
		if err := compareOutputs(cell.Outputs, fresh.Cells[i].Outputs); err != nil {
			differences = append(differences, fmt.Errorf("cell %d: %w", i+1, err))
		}
	}
	return errors.Join(differences...)
}

func compareOutputs(saved, fresh []Output) error {
	if was, is := forms(saved), forms(fresh); !slices.Equal(was, is) {
		return fmt.Errorf("the outputs %q are now %q", was, is)
	}
	for i, output := range saved {
		if err := compareText(string(output.Text), string(fresh[i].Text), sameNumber); err != nil {
			return err
		}
		for _, mime := range slices.Backward(slices.Sorted(maps.Keys(output.Data))) { // text before pictures: it says more
			compare := compareMarkup
			if mime == "image/png" {
				compare = comparePictures
			}
			if err := compare(string(output.Data[mime]), string(fresh[i].Data[mime])); err != nil {
				return fmt.Errorf("%s: %w", mime, err)
			}
		}
	}
	return nil
}

func forms(outputs []Output) []string {
	var names []string
	for _, output := range outputs {
		names = append(names, fmt.Sprint(output.Type, " ", output.Name, slices.Sorted(maps.Keys(output.Data))))
	}
	return names
}
