package coarsesbm

import (
	"fmt"
	"math"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm/internal/logspace"
)

// Limits on the fine pairs of an [EdgeLaw].
const (
	MaxPairs      = 1e12 // for a tail or one mass: r up to a million
	maxTablePairs = 1e8  // for all the masses at once
)

// Tails holds both tails of a law at a threshold T, as logs. Each is accurate
// even where the other rounds to 0.
type Tails struct {
	AtLeast, Below float64 // ln P(X ≥ T), ln P(X < T)
}

// Validate reports the first unusable parameter.
func (l EdgeLaw) Validate() error {
	if l.Within < 0 || l.Between < 0 || float64(l.Within)+float64(l.Between) > MaxPairs {
		return fmt.Errorf("coarsesbm: a c-edge covers %d fine pairs within communities and %d between; choose neither negative and at most %g in all", l.Within, l.Between, MaxPairs)
	}
	return checkProbabilities(l.P, l.Q)
}

// LogTails is the exact chance that the weight reaches the threshold, which is
// U of eq. (10), and the chance that it does not. It takes time in proportion
// to the standard deviation, however small the tail.
func (l EdgeLaw) LogTails(threshold int) (Tails, error) {
	if err := l.Validate(); err != nil {
		return Tails{}, err
	}
	return l.logTails(threshold), nil
}

func (l EdgeLaw) logTails(threshold int) Tails {
	sure, sum := l.split()
	switch t := threshold - sure; {
	case threshold <= sure:
		return Tails{AtLeast: 0, Below: logspace.Zero}
	case t > sum.trials():
		return Tails{AtLeast: logspace.Zero, Below: 0}
	case float64(threshold)-0.5 > l.Mean(): // sum the smaller tail
		atLeast := sum.logAtLeast(t)
		return Tails{AtLeast: atLeast, Below: logspace.Complement(atLeast)}
	default:
		below := sum.flipped().logAtLeast(sum.trials() - t + 1)
		return Tails{AtLeast: logspace.Complement(below), Below: below}
	}
}

// LogPMF is ln P(X = weight), in time proportional to the standard deviation.
func (l EdgeLaw) LogPMF(weight int) (float64, error) {
	if err := l.Validate(); err != nil {
		return 0, err
	}
	return l.logPMF(weight), nil
}

func (l EdgeLaw) logPMF(weight int) float64 {
	sure, sum := l.split()
	if weight < sure || weight > sure+sum.trials() {
		return logspace.Zero
	}
	return sum.logMass(weight - sure)
}

// LogPMFs is ln P(X = w) for w = 0, …, Within+Between, in time proportional to
// their number.
func (l EdgeLaw) LogPMFs() ([]float64, error) {
	if err := l.Validate(); err != nil {
		return nil, err
	}
	if l.Within+l.Between > maxTablePairs {
		return nil, fmt.Errorf("coarsesbm: a table of %d masses is past the limit of %g; call LogPMF for the weights that you need", l.Within+l.Between+1, maxTablePairs)
	}
	return l.logPMFs(), nil
}

func (l EdgeLaw) logPMFs() []float64 {
	table := slices.Repeat([]float64{logspace.Zero}, l.Within+l.Between+1)
	sure, sum := l.split()
	sum.fillLogMasses(table[sure : sure+sum.trials()+1])
	return table
}

// split separates the edges that are certain from the sum of those that are not.
func (l EdgeLaw) split() (sure int, sum binomialSum) {
	random := func(n int, p float64) binomial {
		if p == 1 {
			sure += n
		}
		if n == 0 || p == 0 || p == 1 {
			return binomial{p: 0.5, not: 0.5}
		}
		return binomial{n: n, p: p, not: 1 - p, logOdds: math.Log(p) - math.Log1p(-p)}
	}
	sum = newBinomialSum(random(l.Within, l.P), random(l.Between, l.Q))
	return sure, sum
}
