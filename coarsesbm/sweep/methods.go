package sweep

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/baseline"
	"github.com/coarsesbm/lab/coarsesbm/infer"
)

// Methods lists the methods that a [Spec] may name. All are told K, and "balanced" ν too.
func Methods() []string { return append([]string{"balanced", "mixture"}, baseline.Names()...) }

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
	switch name {
	case "balanced":
		return infer.Recover, nil
	case "mixture":
		return func(w mat.Matrix, known infer.Options) (*infer.Estimate, error) {
			known.Nu = 0
			return infer.Recover(w, known)
		}, nil
	}
	return baseline.ByName(name)
}
