package simplex

import "math"

// Points in the quadrature of one share's marginal: while fitting, and for its quantiles.
const (
	coarseGrid = 10
	fineGrid   = 32
)

// marginal is the posterior of one share: a mass at 0, and masses on a grid of
// cells of width step that begins at from.
type marginal struct {
	zero           float64
	from, step     float64
	mass           []float64
	mean, variance float64
}

// tilt sets the marginal to N(centre, variance) times the prior's factor for community c.
func (g *marginal) tilt(centre, variance float64, p *prior, c int) {
	const reach = 3.6 // standard deviations
	sd := math.Sqrt(variance)
	to := min(centre+reach*sd, 1+min(reach*sd, 0.05))
	if centre < 0 { // as far from 0 as makes the density fall by the same factor
		to = min(centre+math.Sqrt(centre*centre+reach*reach*variance), 1)
	}
	g.from = max(min(centre, to)-reach*sd, 0)
	g.step = (to - g.from) / float64(len(g.mass))

	// Densities are relative to the Gaussian's largest on [0, to], and follow by their ratios.
	nearest, x, half := min(max(centre, 0), to)-centre, g.from+g.step/2, 0.5/variance
	gauss := g.step * math.Exp(max((nearest*nearest-(x-centre)*(x-centre))*half, -300))
	ratio := math.Exp(min(-g.step*(2*(x-centre)+g.step)*half, 30))
	decay := math.Exp(-2 * g.step * g.step * half)
	g.zero = 0
	if exponent := (nearest*nearest - centre*centre) * half; exponent > -30 {
		g.zero = p.atom[c] * math.Exp(exponent)
	}
	total, first, second := g.zero, 0.0, 0.0
	for j := range g.mass {
		mass := gauss * p.density(x)
		g.mass[j] = mass
		total, first, second = total+mass, first+mass*x, second+mass*x*x
		x, gauss, ratio = x+g.step, gauss*ratio, ratio*decay
	}
	scale := 1 / total
	for j := range g.mass {
		g.mass[j] *= scale
	}
	g.zero, g.mean = g.zero*scale, first*scale
	g.variance = second*scale - g.mean*g.mean
}

// countAtKnots adds the mass away from 0 to the two knots on either side of it.
func (g *marginal) countAtKnots(counts []float64) {
	x := g.from + g.step/2
	for _, mass := range g.mass {
		b, along := knotBelow(x)
		counts[b] += mass * (1 - along)
		counts[b+1] += mass * along
		x += g.step
	}
}

func (g *marginal) quantile(level float64) float64 {
	if level -= g.zero; level <= 0 {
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
