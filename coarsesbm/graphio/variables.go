package graphio

import (
	"fmt"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm/internal/wording"
)

// pickVariable chooses among the variables of a file, of which some are square matrices.
func pickVariable(choice string, variables, matrices []string) (string, error) {
	switch {
	case choice != "" && slices.Contains(variables, choice):
		return choice, nil
	case len(matrices) == 0:
		return "", fmt.Errorf("it holds no square matrix of numbers among its %s (%s); save the graph as one", wording.Counted(len(variables), "variable"), shownList(variables))
	case choice != "":
		return "", fmt.Errorf("it has no variable %s; pass --variable with one of %s", shown(choice), shownList(matrices))
	case len(matrices) > 1:
		return "", fmt.Errorf("it holds %d square matrices; pass --variable with one of %s", len(matrices), shownList(matrices))
	}
	return matrices[0], nil
}

func isSquare(shape []int) bool { return len(shape) == 2 && shape[0] == shape[1] && shape[0] > 1 }
