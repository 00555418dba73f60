package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/coarsesbm/lab/coarsesbm/plan"
)

type planCommand struct {
	Target float64 `required:"" placeholder:"EPSILON" help:"ε, the greatest acceptable failure probability."`
	M      *int    `xor:"given" help:"Find the least r for this many c-nodes."`
	R      *int    `xor:"given" help:"Find the least m for c-nodes of this size."`
	modelFlags
	Seed uint64 `default:"1" help:"Seed for the simulated estimates."`
}

func (*planCommand) Help() string {
	return `With neither --m nor --r, it lists the frontier: the designs that no other beats in both. --n is a budget, m·r ≤ n.

A design is guaranteed if the upper bound meets the target, impossible if the lower bound exceeds it, and open otherwise. If none is guaranteed, the output says what would help, and in JSON the answer is null.

Examples:

	coarsesbm plan --k 5 --nu 2 --p 0.17 --q 0.017 --target 0.001 --m 400
	coarsesbm plan --k 3 --nu 1 --p 0.002 --q 0.001 --target 1e-6 --r 20
	coarsesbm plan --k 5 --nu 2 --n 30000 --alpha 500 --beta 50 --target 0.01`
}

func (p *planCommand) Run(c *console) error {
	shape, err := p.shape()
	if err != nil {
		return err
	}
	goal := plan.Goal{K: shape.K, Nu: shape.Nu, P: shape.P, Q: shape.Q, Prior: shape.Prior, Target: p.Target, Seed: p.Seed}
	if p.N != nil {
		goal.Budget = *p.N
	}
	switch {
	case p.M != nil:
		return planResult{M: p.M}.run(c, goal, *p.M, goal.LeastR, goal.RegionsInR)
	case p.R != nil:
		return planResult{R: p.R}.run(c, goal, *p.R, goal.LeastM, goal.RegionsInM)
	}
	return runFrontier(c, goal)
}

type planResult struct {
	M           *int              `json:"m"`
	R           *int              `json:"r"`
	Upper       *logValue         `json:"upper_log"`
	NoGuarantee string            `json:"no_guarantee,omitempty"`
	Binarising  *binarisingResult `json:"binarised,omitempty"`
	Regions     []regionResult    `json:"regions"`
}

type regionResult struct {
	M         int           `json:"m"`
	R         int           `json:"r"`
	Region    plan.Region   `json:"region"`
	Lower     logValue      `json:"lower_log"`
	Upper     logValue      `json:"upper_log"`
	Simulated *simulatedLog `json:"simulated,omitempty"`
}

// run answers for a given m or a given r.
func (result planResult) run(c *console, goal plan.Goal, given int, least func(int) (plan.Design, error), regions func(int) ([]plan.Assessment, error)) error {
	design, err := least(given)
	if errors.Is(err, plan.ErrNoGuarantee) {
		result.NoGuarantee, err = err.Error(), nil
	} else if err == nil {
		result.M, result.R, result.Upper = &design.M, &design.R, new(logValue(design.UpperLog))
		result.Binarising, err = priceBinarising(goal, design)
	}
	if err != nil {
		return err
	}
	assessments, err := regions(given)
	if err != nil {
		return err
	}
	for _, a := range assessments {
		row := regionResult{M: a.M, R: a.R, Region: a.Region, Lower: logValue(a.LowerLog), Upper: logValue(a.UpperLog)}
		if a.SimulatedLog != nil {
			row.Simulated = newSimulatedLog(*a.SimulatedLog)
		}
		result.Regions = append(result.Regions, row)
	}
	return report(c, result, func(w *strings.Builder) { result.table(w, goal) })
}

func (result planResult) table(w *strings.Builder, goal plan.Goal) {
	if result.Upper == nil {
		fmt.Fprintf(w, "For failure at most %g, %s.\n", goal.Target, result.NoGuarantee)
	} else {
		fmt.Fprintf(w, "m=%d and r=%d guarantee failure at most %g: the upper bound is %v.\n", *result.M, *result.R, goal.Target, result.Upper)
		result.Binarising.write(w)
	}
	fmt.Fprintln(w, "\nm\tr\tregion\tlower bound\tupper bound\tsimulated, not a bound (95% interval)")
	for _, row := range result.Regions {
		simulated := "-"
		if row.Simulated != nil {
			simulated = row.Simulated.String()
		} else if row.Region == plan.Open {
			simulated = "too large to simulate"
		}
		fmt.Fprintf(w, "%d\t%d\t%s\t%v\t%v\t%s\n", row.M, row.R, row.Region, row.Lower, row.Upper, simulated)
	}
	fmt.Fprintln(w, "\nThe simulation guesses each c-node knowing all the others, so it is optimistic.")
	if goal.Nu > 1 {
		fmt.Fprintln(w, "The lower bound is for estimators that ignore the diagonal.")
	}
}

type binarisingResult struct {
	Tau       float64  `json:"tau"`
	Threshold int      `json:"threshold"`
	Upper     logValue `json:"upper_log"`
	M         int      `json:"least_m,omitempty"`
	TauAtM    float64  `json:"least_m_tau"`
}

func priceBinarising(goal plan.Goal, design plan.Design) (*binarisingResult, error) {
	b, err := goal.Binarising(design.M, design.R)
	return &binarisingResult{b.Tau, b.Threshold, logValue(b.UpperLog), b.M, b.TauAtM}, err
}

func (b *binarisingResult) write(w *strings.Builder) {
	fmt.Fprintf(w, "Binarised at the best threshold, τ=%g (weight %d), the bound is %v", b.Tau, b.Threshold, b.Upper)
	if b.M > 0 {
		fmt.Fprintf(w, "; the target takes m=%d, at τ=%g", b.M, b.TauAtM)
	}
	fmt.Fprintln(w, ".")
}
