package infer

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/balanced"
	"github.com/coarsesbm/lab/coarsesbm/internal/packed"
	"github.com/coarsesbm/lab/coarsesbm/internal/weights"
)

// balancedInput is a problem for package balanced, and the way back to the input.
type balancedInput struct {
	balanced.Problem
	unit  float64 // of the problem's weights
	total int     // rows in the input
	rows  []int   // each node's row in the input; nil if they are the same
	notes []string
}

// readBalanced packs a clean matrix as it is. Any other goes through
// [weights.Prepare], which mends it or says what is wrong.
func readBalanced(w mat.Matrix, opts Options) (*balancedInput, error) {
	if err := weights.CheckShape(w, opts.Names); err != nil {
		return nil, err
	}
	in := &balancedInput{Problem: balanced.Problem{K: opts.K, Nu: opts.Nu, Seed: opts.Seed}}
	in.Weights, in.unit = packed.PackInUnits(w)
	in.total = in.Weights.Size
	linked := 0
	for _, degree := range in.Weights.Degree {
		if degree > 0 {
			linked++
		}
	}
	clean := in.Weights.Symmetric && in.Weights.Least == 0 && in.Weights.Largest < math.Inf(1)
	if !clean || opts.K < 1 || opts.K > linked {
		return in, in.prepare(w, opts)
	}
	if linked < in.total {
		in.notes = append(in.notes, weights.IsolatedNote(in.total-linked))
	}
	in.Keys = in.Weights.Keys(opts.Names)
	return in, nil
}

func (in *balancedInput) prepare(w mat.Matrix, opts Options) error {
	g, err := weights.Prepare(w, opts.Names)
	if err != nil {
		return err
	}
	if g.Negative != "" {
		return fmt.Errorf("coarsesbm: %s, but balanced profiles are a model of counts; leave ν out to fit signed weights", g.Negative)
	}
	if err := g.CheckK(opts.K); err != nil {
		return err
	}
	in.Weights, in.unit = packed.PackInUnits(g.Links)
	if g.Missing.NNZ() > 0 {
		in.Missing = packed.Pack(g.Missing)
	}
	if g.Directed {
		in.unit /= 2 // p̂ and q̂ are for one direction
	}
	in.Keys, in.rows, in.notes = in.Weights.Keys(nil), g.Nodes, g.Notes
	return nil
}
