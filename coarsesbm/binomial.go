package coarsesbm

import (
	"math"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm/internal/logspace"
)

// binomial is Bin(n, p) with 0 < p < 1. It keeps not = 1 − p, so that counting
// failures in place of successes loses nothing to rounding.
type binomial struct {
	n               int
	p, not, logOdds float64
}

func (b binomial) flipped() binomial {
	return binomial{n: b.n, p: b.not, not: b.p, logOdds: -b.logOdds}
}

// logNone is ln P(X = 0).
func (b binomial) logNone() float64 {
	if b.p < 0.5 {
		return float64(b.n) * math.Log1p(-b.p)
	}
	return float64(b.n) * math.Log(b.not)
}

// cumulant is ln E e^(λX), as whole·λ + rest. The caller subtracts its
// threshold from whole first, as integers, which avoids cancellation.
func (b binomial) cumulant(lambda float64) (whole int, rest float64) {
	if b.p > 0.5 {
		return b.n, float64(b.n) * coinCumulant(b.not, -lambda)
	}
	return 0, float64(b.n) * coinCumulant(b.p, lambda)
}

// coinCumulant is ln(1 − p + p·e^λ).
func coinCumulant(p, lambda float64) float64 {
	if x := p * math.Expm1(lambda); math.Abs(x) < 0.5 {
		return math.Log1p(x)
	}
	return logspace.Add(math.Log1p(-p), math.Log(p)+lambda)
}

// tiltedMasses tabulates the law with its odds multiplied by e^λ, wherever the
// mass is not negligible: P(X = first+i) is masses[i]/total.
func (b binomial) tiltedMasses(lambda float64, buffer []float64) (first int, masses []float64, total float64) {
	const negligible = 1e-18 // beside the mode's mass
	odds, inverse, n := math.Exp(b.logOdds+lambda), math.Exp(-b.logOdds-lambda), float64(b.n)
	mode := min(math.Floor((n+1)/(1+inverse)), n)
	masses = buffer[:0]
	for k, mass := mode, 1.0; k > 0 && mass > negligible; k-- {
		mass *= k * inverse / (n - k + 1)
		masses, total = append(masses, mass), total+mass
	}
	first = int(mode) - len(masses)
	slices.Reverse(masses)
	masses, total = append(masses, 1), total+1
	for k, mass := mode, 1.0; k < n && mass > negligible; k++ {
		mass *= (n - k) * odds / (k + 1)
		masses, total = append(masses, mass), total+mass
	}
	return first, masses, total
}

// binomialSum is the sum of two independent binomials; high has the greater p.
type binomialSum struct{ high, low binomial }

func newBinomialSum(a, b binomial) binomialSum {
	if a.n == 0 { // an empty part takes the other's p, so that it is never the odd one out
		a = binomial{p: b.p, not: b.not, logOdds: b.logOdds}
	}
	if b.n == 0 {
		b = binomial{p: a.p, not: a.not, logOdds: a.logOdds}
	}
	if a.logOdds < b.logOdds {
		a, b = b, a
	}
	return binomialSum{high: a, low: b}
}

func (s binomialSum) trials() int { return s.high.n + s.low.n }

// flipped is the law of trials − X.
func (s binomialSum) flipped() binomialSum {
	return binomialSum{high: s.low.flipped(), low: s.high.flipped()}
}

// logAtLeast is ln P(X ≥ t), for t above the mean and at most the trials.
func (s binomialSum) logAtLeast(t int) float64 {
	lambda := s.tilt(float64(t) - 0.5)
	return s.logUntilted(t, lambda, math.Exp(-lambda))
}

// logMass is ln P(X = t), for t from 0 to the trials.
func (s binomialSum) logMass(t int) float64 {
	switch t {
	case 0:
		return s.high.logNone() + s.low.logNone()
	case s.trials():
		return s.flipped().logMass(0)
	}
	return min(0, s.logUntilted(t, s.tilt(float64(t)-0.25), 0))
}

// tilt is the λ that moves the mean to a value that is not whole. With w the
// tilted odds of high and ρw those of low, that is the root of
//
//	ρ(n₁+n₂−mean)·w² + (n₁−mean + ρ(n₂−mean))·w − mean.
func (s binomialSum) tilt(mean float64) float64 {
	n1, n2 := float64(s.high.n), float64(s.low.n)
	rho := math.Exp(s.low.logOdds - s.high.logOdds)
	linear := n1 - mean + rho*(n2-mean)
	root := math.Sqrt(linear*linear + 4*rho*(n1+n2-mean)*mean)
	if linear > 0 {
		return math.Log(2*mean/(root+linear)) - s.high.logOdds
	}
	return math.Log((root-linear)/(2*(n1+n2-mean))) - s.low.logOdds
}

// logUntilted is ln[E e^(λ(X−t)) · Σ_{j≥0} decay^j·P_λ(X = t+j)], with P_λ the
// tilted law. For any λ that is ln P(X ≥ t) if decay = e^−λ, and ln P(X = t) if
// decay = 0. When P_λ is centred on t, few terms matter and none underflows.
func (s binomialSum) logUntilted(t int, lambda, decay float64) float64 {
	var buffer1, buffer2 [512]float64
	first1, masses1, total1 := s.high.tiltedMasses(lambda, buffer1[:])
	first2, masses2, total2 := s.low.tiltedMasses(lambda, buffer2[:])
	var sum, above float64 // above = Σ_{k≥j} decay^(k−j)·masses2[k]
	offset := t - first1 - first2
	for j := len(masses2) - 1; offset-j < len(masses1); j-- {
		above *= decay
		if j >= 0 {
			above += masses2[j]
		}
		if j <= offset {
			sum += masses1[offset-j] * above
		}
	}
	whole1, rest1 := s.high.cumulant(lambda)
	whole2, rest2 := s.low.cumulant(lambda)
	return float64(whole1+whole2-t)*lambda + rest1 + rest2 + math.Log(sum/(total1*total2))
}

// fillLogMasses writes ln P(X = k) for k = 0, …, trials. With odds a and b,
//
//	(k+1)·P(k+1) = [(n₁−k)a + (n₂−k)b]·P(k) + ab(n₁+n₂−k+1)·P(k−1).
//
// It is run inwards from both ends to where the bracket changes sign, so that
// nothing is ever subtracted.
func (s binomialSum) fillLogMasses(table []float64) {
	rho := math.Exp(s.low.logOdds - s.high.logOdds)
	turn := int((float64(s.high.n) + rho*float64(s.low.n)) / (1 + rho))
	s.fillFromZero(table[:turn+1])
	s.flipped().fillFromZero(table[turn+1:])
	slices.Reverse(table[turn+1:])
}

func (s binomialSum) fillFromZero(table []float64) {
	n1, n2 := float64(s.high.n), float64(s.low.n)
	rho := math.Exp(s.low.logOdds - s.high.logOdds)
	logMass, lost := s.logMass(0), 0.0
	ratio := math.Inf(1) // P(k)/(a·P(k−1))
	for i := range table {
		table[i] = min(0, logMass)
		k := float64(i)
		ratio = (n1 - k + rho*(n2-k) + rho*(n1+n2-k+1)/ratio) / (k + 1)
		step := math.Log(ratio) + s.high.logOdds - lost // Kahan's summation
		next := logMass + step
		logMass, lost = next, next-logMass-step
	}
}
