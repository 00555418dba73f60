package simplex

import "math"

// Points in the quadrature of one share's marginal: while fitting, and for its quantiles.
const (
	coarseGrid = 8
	fineGrid   = 24
)

// marginal is the posterior of one share: a mass at 0, and masses on a grid of
// cells of width step that begins at from.
type marginal struct {
	zero           float64
	from, step     float64
	mass           []float64 // in units of unit
	unit           float64
	mean, variance float64
}

// tilt sets the marginal to N(centre, variance) times the prior's factor for community c.
func (g *marginal) tilt(centre, variance float64, p *prior, c int) {
	const reach = 3.4 // standard deviations
	sd := math.Sqrt(variance)
	to := min(centre+reach*sd, 1+min(reach*sd, 0.05))
	if centre < 0 { // as far from 0 as makes the density fall by the same factor
		to = min(centre+math.Sqrt(centre*centre+reach*reach*variance), 1)
	}
	g.from = max(min(centre, to)-reach*sd, 0)
	g.step = (to - g.from) / float64(len(g.mass))

	// Densities are relative to the Gaussian's largest on [0, to], and follow by their ratios.
	nearest, x, half := min(max(centre, 0), to)-centre, g.from+g.step/2, 0.5/variance
	gauss := g.step * exp(max((nearest*nearest-(x-centre)*(x-centre))*half, -300))
	ratio := exp(min(max(-g.step*(2*(x-centre)+g.step)*half, -300), 30))
	decay := exp(-2 * g.step * g.step * half)
	g.zero = 0
	if exponent := (nearest*nearest - centre*centre) * half; exponent > -30 {
		g.zero = p.atom[c] * exp(exponent)
	}
	total, first, second := g.zero, 0.0, 0.0
	for j := range g.mass {
		mass := gauss * p.density(x)
		g.mass[j] = mass
		total, first, second = total+mass, first+mass*x, second+mass*x*x
		x, gauss, ratio = x+g.step, gauss*ratio, ratio*decay
	}
	g.unit = 1 / total
	g.zero, g.mean = g.zero*g.unit, first*g.unit
	g.variance = second*g.unit - g.mean*g.mean
}

// countAtKnots adds the mass away from 0 to the knots near it, as two points with its mean and variance.
func (g *marginal) countAtKnots(counts []float64) {
	mass := 1 - g.zero
	if mass < 1e-3 {
		return
	}
	mean := g.mean / mass
	sd := math.Sqrt(max((g.variance+g.mean*g.mean)/mass-mean*mean, 0))
	for _, x := range [...]float64{max(mean-sd, 0), mean + sd} {
		b, along := knotBelow(x)
		counts[b] += mass / 2 * (1 - along)
		counts[b+1] += mass / 2 * along
	}
}

func (g *marginal) quantile(level float64) float64 {
	if level = (level - g.zero) / g.unit; level <= 0 {
		return 0
	}
	for j, mass := range g.mass {
		if level < mass {
			return g.from + g.step*(float64(j)+level/mass)
		}
		level -= mass
	}
	return g.from + g.step*float64(len(g.mass))
}

// exp is e^x to about 1e-5, for |x| < 700, and three times as fast as math.Exp:
// 2^n times a Taylor series on what is left.
func exp(x float64) float64 {
	n := int64(x*math.Log2E + 1023.5)
	r := x - float64(n-1023)*math.Ln2
	square := r * r
	return math.Float64frombits(uint64(n)<<52) * (1 + r + square*(1.0/2+r*(1.0/6)+square*(1.0/24+r*(1.0/120))))
}
