// Package infer recovers the communities of a coarse graph from its weights alone.
package infer

import "gonum.org/v1/gonum/mat"

// Options says what is known about the graph. The zero value is ready to use.
type Options struct {
	K     int       // communities; 0 chooses K from the data
	Nu    int       // at least 1 asks for the paper's balanced profiles; 0 allows any mixture
	R     int       // fine nodes in every c-node; 0 if unknown or unequal
	Sizes []float64 // fine nodes in each c-node; nil if unknown
	Names []string  // of the c-nodes, for messages and for breaking ties; nil means "0", "1", …
	Raw   bool      // never take a root of heavy-tailed weights
	Seed  uint64    // 0 is an ordinary seed
}

// Method is the call shape of every recovery method, the baselines included.
// The matrix is square, dense or sparse, and is not changed. NaN marks a pair
// that was not observed.
type Method func(w mat.Matrix, opts Options) (*Estimate, error)
