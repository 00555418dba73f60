// Package interval gives 95% confidence intervals for simulated quantities.
package interval

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// upperTail is the quantile at the upper end of a two-sided 95% interval.
const upperTail = 0.975

// Wilson is the score interval for a probability, from k events in n ≥ 1 trials:
//
//	(k + z²/2 ± z·√(k(n−k)/n + z²/4)) / (n + z²)
//
// Unlike k/n ± z·σ, it keeps a width when k is 0 or n.
func Wilson(k, n int) (lower, upper float64) {
	z := distuv.UnitNormal.Quantile(upperTail)
	events, trials := float64(k), float64(n)
	centre := events + z*z/2
	radius := z * math.Sqrt(events*(trials-events)/trials+z*z/4)
	lower, upper = (centre-radius)/(trials+z*z), (centre+radius)/(trials+z*z)
	if k == 0 {
		lower = 0
	}
	if k == n {
		upper = 1
	}
	return lower, upper
}

// Mean is the mean of n ≥ 1 independent values and Student's interval,
// mean ± t·s/√n. One value says nothing of the spread: its interval is infinite.
func Mean(values []float64) (mean, lower, upper float64) {
	if len(values) == 1 {
		return values[0], math.Inf(-1), math.Inf(1)
	}
	n := float64(len(values))
	mean, variance := stat.MeanVariance(values, nil)
	radius := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upperTail) * math.Sqrt(max(variance, 0)/n)
	return mean, mean - radius, mean + radius
}
