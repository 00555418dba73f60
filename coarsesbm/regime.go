package coarsesbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// Order is a rate of growth, Scale·m^Power·(ln m)^LogPower.
type Order struct{ Scale, Power, LogPower float64 }

// sharpOrder is ln m / m, the density at which exact recovery becomes possible.
var sharpOrder = Order{Scale: 1, Power: -1, LogPower: 1}

func (o Order) times(other Order) Order {
	return Order{o.Scale * other.Scale, o.Power + other.Power, o.LogPower + other.LogPower}
}

func (o Order) over(other Order) Order {
	return o.times(Order{1 / other.Scale, -other.Power, -other.LogPower})
}

// trend is −1, 0 or 1 as the order tends to 0, to its scale or to ∞.
func (o Order) trend() int {
	const grain = 1e12 // exponents such as 0.1+0.2−0.3 count as 0
	return cmp.Or(cmp.Compare(math.Round(o.Power*grain), 0), cmp.Compare(math.Round(o.LogPower*grain), 0))
}

func (o Order) limit() float64 { return [...]float64{0, o.Scale, math.Inf(1)}[o.trend()+1] }

func (o Order) usable() bool {
	sum := o.Scale + o.Power + o.LogPower
	return o.Scale > 0 && !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// Regime says how a model scales as m grows: p = α·F and q = β·F, with R fine
// nodes in a c-node. The tables' conditions on f and n say only that the fine
// graph is large enough, m·r ≤ n, which is taken for granted.
type Regime struct {
	Alpha, Beta float64
	K, Nu       int
	F, R        Order
}

// Verdict is whether the failure probability can tend to 0.
type Verdict string

// The verdicts.
const (
	Possible   Verdict = "possible"
	Impossible Verdict = "impossible"
	Undecided  Verdict = "undecided"
)

// TableCell places a regime in one of the paper's tables. Its Ω means "of
// strictly greater order", as in the paper.
type TableCell struct {
	Density, Coverage string  // the row: the orders of f and of r
	Classic           Verdict // the table's, for the same f without coarsening
	Published         Verdict // the table's
	Proved            Verdict // by Theorems U and L, from the weights off the diagonal
}

// Validate reports the first unusable parameter.
func (g Regime) Validate() error {
	switch {
	case !(g.Alpha > 0 && g.Beta > 0) || math.IsInf(g.Alpha+g.Beta, 0):
		return fmt.Errorf("coarsesbm: α=%g and β=%g; choose both positive and finite", g.Alpha, g.Beta)
	case g.K < 2 || g.Nu < 1 || g.Nu > g.K:
		return fmt.Errorf("coarsesbm: K=%d and ν=%d; choose K ≥ 2 and 1 ≤ ν ≤ K", g.K, g.Nu)
	case !g.F.usable() || !g.R.usable():
		return fmt.Errorf("coarsesbm: the orders are f=%+v and r=%+v; give each a positive scale and finite powers", g.F, g.R)
	case max(g.Alpha, g.Beta)*g.F.limit() >= 1:
		return errors.New("coarsesbm: p or q reaches 1 as m grows; choose an f that shrinks, or a smaller constant")
	case g.R.limit() < 1:
		return errors.New("coarsesbm: r falls below 1 as m grows, but a c-node has at least one fine node; choose an r that is constant or grows")
	}
	return nil
}

// Table1 places the regime in the paper's Table 1, for any ν and a threshold τ.
// Its "impossible" is false wherever ln m / m ≪ r²f ≪ 1.
func (g Regime) Table1(tau float64) (TableCell, error) {
	if err := g.Validate(); err != nil {
		return TableCell{}, err
	}
	squared := g.R.times(g.R).times(g.F)
	cell := g.cell([...]string{"o(1/√f)", "c₁/√f", "Ω(1/√f)"}[squared.trend()+1])
	if squared.trend() < 0 {
		cell.Published = Impossible
	} else if g.Alpha != g.Beta {
		delta, err := Corollary1{Alpha: g.Alpha, Beta: g.Beta, Nu: g.Nu, Tau: tau, F0: g.F.limit()}.PublishedDelta()
		if err != nil {
			return TableCell{}, err
		}
		if math.Sqrt(squared.limit()) > delta {
			cell.Published = Possible
		}
	}
	return cell, nil
}

// Table2 places the regime in the paper's Table 2, for ν = 1. The table includes
// the threshold itself, where nothing is proved.
func (g Regime) Table2() (TableCell, error) {
	if err := g.validatePure(); err != nil {
		return TableCell{}, err
	}
	trend := g.signal().trend()
	cell := g.cell([...]string{"o(√(ln m/(f·m)))", "c₀·√(ln m/(f·m))", "Ω(√(ln m/(f·m)))"}[trend+1])
	if trend < 0 {
		cell.Published = Impossible
	} else if g.side(g.signal()) >= 0 {
		cell.Published = Possible
	}
	return cell, nil
}

// PublishedTheorem2 reports whether condition (16) holds as m grows, for ν = 1
// and f → 0. Then failure tends to 0.
func (g Regime) PublishedTheorem2() (bool, error) {
	err := g.validatePure()
	return err == nil && g.F.trend() < 0 && g.side(g.signal()) > 0, err
}

// PublishedTheorem2FixedM is the other line of (16): m stays fixed, and the orders
// are read as functions of n. It needs α ≠ β, f → 0 and r√f → ∞.
func (g Regime) PublishedTheorem2FixedM() (bool, error) {
	err := g.validatePure()
	return err == nil && g.F.trend() < 0 && g.Alpha != g.Beta && g.R.times(g.R).times(g.F).trend() > 0, err
}

func (g Regime) validatePure() error {
	if g.Nu > 1 {
		return fmt.Errorf("coarsesbm: Theorem 2 and Table 2 are about pure c-nodes, but ν=%d; choose ν=1, or use Table1", g.Nu)
	}
	return g.Validate()
}

// signal is r²f·m/ln m, which decides the verdict.
func (g Regime) signal() Order { return g.R.times(g.R).times(g.F).over(sharpOrder) }

// side is −1, 0 or 1 as a signal is below, on or above the threshold of (16),
// signal·(√α − √β)² = K.
func (g Regime) side(signal Order) int {
	if g.Alpha == g.Beta {
		return -1
	}
	gap := math.Sqrt(g.Alpha) - math.Sqrt(g.Beta)
	if excess := signal.limit()*gap*gap/float64(g.K) - 1; math.Abs(excess) > 1e-12 {
		return cmp.Compare(excess, 0)
	}
	return 0
}

// cell fills in all but the table's own verdict.
func (g Regime) cell(coverage string) TableCell {
	density := g.F.over(sharpOrder)
	cell := TableCell{
		Density:  [...]string{"o(ln m/m)", "c₀·ln m/m", "Ω(ln m/m)"}[density.trend()+1],
		Coverage: coverage, Classic: Impossible, Published: Undecided, Proved: Undecided,
	}
	if g.side(density) >= 0 {
		cell.Classic = Possible
	}
	if signal := g.signal(); g.Nu == 1 || signal.trend() != 0 || g.Alpha == g.Beta {
		cell.Proved = [...]Verdict{Impossible, Undecided, Possible}[g.side(signal)+1]
	}
	return cell
}
