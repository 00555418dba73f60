package coarsesbm

import (
	"fmt"
	"math"
)

// Corollary1 is the setting of the paper's Corollary 1: p = αf and q = βf with
// f ≤ F0, binarised at τ. It says that failure tends to 0 as m grows, if r√f > Δ.
// The condition is sufficient and far from necessary: see [Regime].
type Corollary1 struct {
	Alpha, Beta float64
	Nu          int
	Tau, F0     float64
}

// Validate reports the first unusable parameter.
func (c Corollary1) Validate() error {
	switch {
	case !(c.Alpha > 0 && c.Beta > 0) || c.Alpha == c.Beta:
		return fmt.Errorf("coarsesbm: Δ is not defined for α=%g and β=%g; choose them positive and different", c.Alpha, c.Beta)
	case c.Nu < 1 || !(c.Tau > 0 && c.Tau < 1/float64(c.Nu)):
		return fmt.Errorf("coarsesbm: Corollary 1 does not cover τ=%g with ν=%d; choose ν ≥ 1 and 0 < τ < 1/ν", c.Tau, c.Nu)
	case !(c.F0 >= 0 && max(c.Alpha, c.Beta)*c.F0 < 1):
		return fmt.Errorf("coarsesbm: f₀=%g makes p=%g and q=%g; choose it so that both are in [0, 1)", c.F0, c.Alpha*c.F0, c.Beta*c.F0)
	}
	return nil
}

// Rhos is ρ₁, ρ₂ and ρ₃ of eq. (38). In units of r√f, the first two are the
// threshold's distances, in standard deviations, from the means at levels 1/ν
// and 0. In the inverse unit, the third is the sum of the two bands' radii.
func (c Corollary1) Rhos() (rho [3]float64, err error) {
	if err := c.Validate(); err != nil {
		return rho, err
	}
	gap, share := c.Alpha-c.Beta, 1/float64(c.Nu)
	within, between := c.Alpha*(1-c.Alpha*c.F0), c.Beta*(1-c.Beta*c.F0)
	return [3]float64{
		gap * (share - c.Tau) / math.Sqrt(gap*share+c.Beta),
		gap * c.Tau / math.Sqrt(c.Beta),
		berryEsseen * (1/math.Sqrt(min(within*share+between*(1-share), within)) + 1/math.Sqrt(between)),
	}, nil
}

// Delta is the Δ that the corollary's proof supports: eq. (45) with the lesser
// of |ρ₁| and |ρ₂|, since step (42) must bound the greater of two exponentials.
func (c Corollary1) Delta() (float64, error) { return c.delta(math.Min) }

// PublishedDelta is eq. (45) as printed, with the greater of |ρ₁| and |ρ₂|. It is
// too small for step (41) of its own proof. Use [Corollary1.Delta].
func (c Corollary1) PublishedDelta() (float64, error) { return c.delta(math.Max) }

// delta is the real root of x³ − ρ₃x² − 2ρ₃/ρ², by Cardano's formula in units of ρ₃.
func (c Corollary1) delta(choose func(a, b float64) float64) (float64, error) {
	rho, err := c.Rhos()
	if err != nil {
		return 0, err
	}
	scaled := choose(math.Abs(rho[0]), math.Abs(rho[1])) * rho[2]
	half := 27 / (scaled * scaled)
	w := math.Cbrt(1 + half + math.Sqrt(half)*math.Sqrt(half+2))
	return rho[2] * (w + 1/w + 1) / 3, nil
}
