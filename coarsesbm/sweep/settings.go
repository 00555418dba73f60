package sweep

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// settings is a [Spec] with defaults filled in and values sorted, as result
// files keep it. Two specs are the same if their settings are.
type settings struct {
	Grid         Grid      `json:"grid"`
	Prior        string    `json:"prior"`
	PriorWeights []float64 `json:"prior_weights,omitempty"`
	Methods      []string  `json:"methods"`
	Trials       int       `json:"trials"`
	Seed         uint64    `json:"seed"`
}

func (s settings) design() (design, error) {
	return newDesign(s.Grid, s.Trials, s.Seed, []string{"tau"})
}

// difference describes the first setting that differs, or is empty.
func (s settings) difference(other settings) string {
	mine, theirs := s.texts(), other.texts()
	for _, name := range slices.Concat(ordered(mine), ordered(theirs)) {
		if mine[name] != theirs[name] {
			return fmt.Sprintf("%s is %s, but %s", name, abridged(mine[name]), abridged(theirs[name]))
		}
	}
	return ""
}

func (s settings) texts() map[string]string {
	texts := map[string]string{
		"prior":   s.Prior,
		"methods": strings.Join(s.Methods, " "),
		"trials":  fmt.Sprint(s.Trials),
		"seed":    fmt.Sprint(s.Seed),
	}
	lists := Grid{"the prior's weights": s.PriorWeights}
	maps.Copy(lists, s.Grid)
	for name, values := range lists {
		var words []string
		for _, value := range values {
			words = append(words, formatNumber(value))
		}
		texts[name] = strings.Join(words, " ")
	}
	return texts
}

func abridged(text string) string {
	const most = 12
	words := strings.Fields(text)
	switch {
	case len(words) == 0:
		return "not set"
	case len(words) == 1:
		return text
	case len(words) > most:
		words = slices.Replace(words, most/2, len(words)-most/2, "…")
	}
	return "[" + strings.Join(words, ", ") + "]"
}
