// Package version names the release that is running.
package version

import "runtime/debug"

const module = "github.com/coarsesbm/lab"

// String is the version that the go command recorded for this module: a tag, a
// pseudo-version that ends in the commit, or "(devel)" outside version control.
func String() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
