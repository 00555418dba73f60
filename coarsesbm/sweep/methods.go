package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/coarsesbm/lab/coarsesbm/baseline"
	"github.com/coarsesbm/lab/coarsesbm/infer"
)

// Methods lists the methods that a [Spec] may name. All are told K, and "balanced" ν too.
func Methods() []string { return append([]string{"balanced"}, baseline.Names()...) }

// lookUp returns the methods and their names as [Methods] spells them.
func lookUp(asked []string) (names []string, methods []infer.Method, err error) {
	if len(asked) == 0 {
		asked = []string{"balanced"}
	}
	plain := strings.NewReplacer("-", "", "_", "").Replace
	for _, spelling := range asked {
		at := slices.IndexFunc(Methods(), func(name string) bool { return strings.EqualFold(plain(name), plain(spelling)) })
		if at < 0 {
			return nil, nil, fmt.Errorf("coarsesbm: there is no method %q; choose among %s", spelling, strings.Join(Methods(), ", "))
		}
		name := Methods()[at]
		if slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("coarsesbm: methods lists %s twice; list it once", name)
		}
		method, err := methodNamed(name)
		if err != nil {
			return nil, nil, err
		}
		names, methods = append(names, name), append(methods, method)
	}
	return names, methods, nil
}

func methodNamed(name string) (infer.Method, error) {
	if name == "balanced" {
		return infer.Balanced, nil
	}
	return baseline.ByName(name)
}
