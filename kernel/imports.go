// Package kernel pins what a notebook may import with no network: set-up
// downloads and compiles everything that this package imports.
package kernel

import (
	// Each import brings its module, and the modules that it needs, into go.mod.
	_ "github.com/coarsesbm/lab/coarsesbm"
	_ "github.com/janpfeifer/gonb/gonbui"
	_ "gonum.org/v1/gonum/graph/community"
	_ "gonum.org/v1/gonum/graph/simple"
	_ "gonum.org/v1/gonum/mat"
	_ "gonum.org/v1/gonum/optimize"
	_ "gonum.org/v1/gonum/stat/distuv"
)
