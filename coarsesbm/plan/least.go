package plan

import (
	"fmt"

	"github.com/coarsesbm/lab/coarsesbm"
)

// LeastM is the guaranteed design with the fewest c-nodes of size r. The bound
// is not monotone in m, so a slightly greater m need not be guaranteed too.
func (g Goal) LeastM(r int) (Design, error) {
	if err := g.validateAt(2, r); err != nil {
		return Design{}, err
	}
	m, err := g.leastM(r, 2, coarsesbm.MaxBoundM)
	switch {
	case err != nil:
		return Design{}, err
	case m > coarsesbm.MaxBoundM:
		return Design{}, fmt.Errorf("%w at r=%d with m up to %d; choose a larger r or target", ErrNoGuarantee, r, coarsesbm.MaxBoundM)
	case m > g.mostM(r):
		return Design{}, g.overBudget(m, r)
	}
	return g.design(m, r)
}

// LeastR is the guaranteed design with the smallest c-nodes, of which there are m.
func (g Goal) LeastR(m int) (Design, error) {
	if err := g.Validate(); err != nil {
		return Design{}, err
	}
	if err := g.validateAt(m, g.step()); err != nil {
		return Design{}, err
	}
	most := g.unlimited().mostR(m)
	r, err := g.leastR(m, 0, most+g.step())
	switch {
	case err != nil:
		return Design{}, err
	case r > most:
		return Design{}, g.tooFew(m)
	case r > g.mostR(m):
		return Design{}, g.overBudget(m, r)
	}
	return g.design(m, r)
}

// leastM is the least guaranteed m in [from, to], or to+1.
func (g Goal) leastM(r, from, to int) (int, error) {
	curve, err := g.Model(2, r).UpperCurve()
	if err != nil {
		return 0, err
	}
	if m, found := curve.LeastM(from, to, g.targetLog()); found {
		return m, nil
	}
	return to + 1, nil
}

// leastR is the least guaranteed r strictly between short and enough, or enough.
// Bisection is sound here: every distance is r² times a constant, and
// docs/proofs.md shows that the bound never rises with that factor.
func (g Goal) leastR(m, short, enough int) (int, error) {
	return bisect(short, enough, g.step(), func(r int) (bool, error) {
		least, err := g.leastM(r, m, m)
		return least == m, err
	})
}

// bisect finds a multiple of step in (no, yes] that passes while the one before
// does not. It takes the two ends on trust.
func bisect(no, yes, step int, passes func(int) (bool, error)) (int, error) {
	for yes-no > step {
		middle := no + (yes-no)/step/2*step
		passed, err := passes(middle)
		if err != nil {
			return 0, err
		}
		if passed {
			yes = middle
		} else {
			no = middle
		}
	}
	return yes, nil
}

func (g Goal) overBudget(m, r int) error {
	return fmt.Errorf("%w within the budget of n=%d: it takes m=%d and r=%d; raise n to %d, or raise the target", ErrNoGuarantee, g.Budget, m, r, m*r)
}

// tooFew explains an m at which no r is enough.
func (g Goal) tooFew(m int) error {
	most := g.unlimited().mostR(m)
	least, err := g.leastM(most, m, coarsesbm.MaxBoundM)
	if err != nil {
		return err
	}
	if least > coarsesbm.MaxBoundM {
		return g.hopeless()
	}
	r, err := g.leastR(least, 0, most)
	if err != nil {
		return err
	}
	return fmt.Errorf("%w at m=%d for any r up to %d; raise m to %d, with r=%d, or raise the target", ErrNoGuarantee, m, most, least, r)
}

func (g Goal) hopeless() error {
	return fmt.Errorf("%w with m up to %d and r up to %d: p and q are too close, or a pure profile is too rare; raise the target, or change those", ErrNoGuarantee, coarsesbm.MaxBoundM, coarsesbm.MaxBoundR)
}
