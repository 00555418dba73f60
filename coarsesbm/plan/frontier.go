package plan

import (
	"cmp"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// Frontier lists the guaranteed designs within the budget that no other beats in
// both m and r, by rising r. Where they lie closer than 1% in r, it leaves some out.
func (g Goal) Frontier() ([]Design, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	most := g.unlimited().mostR(2)
	fewest, err := g.leastM(most, 2, coarsesbm.MaxBoundM)
	if err != nil {
		return nil, err
	}
	if fewest > coarsesbm.MaxBoundM {
		return nil, g.hopeless()
	}
	frontier, err := g.between(Design{M: coarsesbm.MaxBoundM + 1}, Design{M: fewest, R: most})
	if err != nil || len(frontier) > 0 {
		return frontier, err
	}
	if frontier, err = g.unlimited().Frontier(); err != nil {
		return nil, err
	}
	cheapest := Cheapest(frontier)
	return nil, g.overBudget(cheapest.M, cheapest.R)
}

// Cheapest is the design that measures the fewest fine nodes. There must be one.
func Cheapest(designs []Design) Design {
	return slices.MinFunc(designs, func(a, b Design) int { return a.M*a.R - b.M*b.R })
}

// between is the frontier with r in (left.R, right.R]. Each end has the least m
// for its r, and that m never rises with r.
func (g Goal) between(left, right Design) ([]Design, error) {
	if left.M == right.M || right.M > g.mostM(left.R+g.step()) {
		return nil, nil
	}
	if right.R-left.R <= max(g.step(), left.R/100) && right.M <= g.mostM(right.R) {
		r, err := g.leastR(right.M, left.R, right.R)
		if err != nil {
			return nil, err
		}
		design, err := g.design(right.M, r)
		return []Design{design}, err
	}
	middle := Design{R: left.R + (right.R-left.R)/g.step()/2*g.step()}
	var err error
	if middle.M, err = g.leastM(middle.R, right.M, left.M-1); err != nil {
		return nil, err
	}
	ends, halves, errs := [3]Design{left, middle, right}, [2][]Design{}, [2]error{}
	parallel.Blocks(2, 1, func(i, _ int) { halves[i], errs[i] = g.between(ends[i], ends[i+1]) })
	return slices.Concat(halves[:]...), cmp.Or(errs[:]...)
}
