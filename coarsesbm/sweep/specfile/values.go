package specfile

import (
	"errors"
	"fmt"
	"math"

	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// The errors here continue a sentence that starts with the key.

func number(value any) (float64, bool) {
	if whole, ok := value.(int64); ok {
		return float64(whole), true
	}
	x, ok := value.(float64)
	return x, ok
}

func list(value any) []any {
	if items, ok := value.([]any); ok {
		return items
	}
	return []any{value}
}

func numbers(value any) ([]float64, error) {
	if table, ok := value.(map[string]any); ok {
		return steps(table)
	}
	var values []float64
	for _, item := range list(value) {
		x, ok := number(item)
		if !ok {
			return nil, errors.New("must be a number without quotes, a list such as [2, 4], or a range such as { from = 2, to = 10, step = 2 }")
		}
		values = append(values, x)
	}
	return values, nil
}

func steps(table map[string]any) ([]float64, error) {
	from, hasFrom := number(table["from"])
	to, hasTo := number(table["to"])
	step, hasStep := number(table["step"])
	if !hasFrom || !hasTo || !hasStep || len(table) != 3 {
		return nil, errors.New("is a range, which takes exactly three numbers, as in { from = 2, to = 10, step = 2 }")
	}
	values := sweep.Steps(from, to, step)
	if values == nil {
		return nil, fmt.Errorf("does not get from %g to %g in steps of %g within the limit of %d values; change the step", from, to, step, sweep.MaxPoints)
	}
	return values, nil
}

func names(value any) ([]string, error) {
	var texts []string
	for _, item := range list(value) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 || len(texts) < len(list(value)) {
		return nil, fmt.Errorf("must list one or more of %q", sweep.Methods())
	}
	return texts, nil
}

func count(value any) (int, error) {
	if whole, ok := value.(int64); ok && whole >= 0 {
		return int(whole), nil
	}
	if x, ok := value.(float64); ok && x >= 0 && x < 1<<53 && x == math.Trunc(x) {
		return int(x), nil // such as 1e4
	}
	return 0, errors.New("must be one whole number, not negative and without quotes")
}
