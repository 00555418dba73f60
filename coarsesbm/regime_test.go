package coarsesbm_test

import (
	"fmt"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm"
)

// With f = 1/m and r = m^¼, the paper's Table 1 is wrong.
func ExampleRegime_Table1() {
	regime := coarsesbm.Regime{
		Alpha: 9, Beta: 1, K: 4, Nu: 2,
		F: coarsesbm.Order{Scale: 1, Power: -1}, R: coarsesbm.Order{Scale: 1, Power: 0.25},
	}
	cell, err := regime.Table1(0.2)
	fmt.Println(cell.Coverage, cell.Published, cell.Proved, err)
	// Output: o(1/√f) impossible possible <nil>
}

// In these regimes (√α − √β)² = K, so Theorem 2's threshold is r²f·m/ln m = 1.
func TestTables(t *testing.T) {
	type order = coarsesbm.Order
	const yes, no, open = coarsesbm.Possible, coarsesbm.Impossible, coarsesbm.Undecided
	sparse, sharp := order{Scale: 1, Power: -1}, order{Scale: 0.25, Power: -1, LogPower: 1}
	for name, c := range map[string]struct {
		f, r                                 order
		classic, table1, table2, pure, mixed coarsesbm.Verdict
	}{
		"too small":        {sparse, order{Scale: 5}, no, no, no, no, no},
		"below threshold":  {sharp, order{Scale: 1}, no, no, open, no, open},
		"on threshold":     {sharp, order{Scale: 2}, no, no, yes, open, open},
		"above threshold":  {sharp, order{Scale: 3}, no, no, yes, yes, open},
		"just ln m more":   {sparse, order{Scale: 1, LogPower: 1}, no, no, yes, yes, yes},
		"r√f below Δ":      {sparse, order{Scale: 0.1, Power: 0.5}, no, open, yes, yes, yes},
		"r√f above Δ":      {order{Scale: 1, Power: -0.1 - 0.2}, order{Scale: 10, Power: 0.15}, yes, yes, yes, yes, yes},
		"r√f beyond bound": {order{Scale: 0.01}, order{Scale: 1, LogPower: 1}, yes, yes, yes, yes, yes},
	} {
		regime := coarsesbm.Regime{Alpha: 9, Beta: 1, K: 4, Nu: 1, F: c.f, R: c.r}
		pure, holds := valueOf(regime.Table2())(t), valueOf(regime.PublishedTheorem2())(t)
		regime.Nu = 2
		mixed := valueOf(regime.Table1(0.2))(t)
		if pure.Classic != c.classic || mixed.Published != c.table1 || pure.Published != c.table2 || pure.Proved != c.pure || mixed.Proved != c.mixed {
			t.Errorf("%s: Table 1 gives %+v and Table 2 %+v", name, mixed, pure)
		}
		if holds != (c.pure == yes && c.f.Power < 0) {
			t.Errorf("%s: Theorem 2 gives %v", name, holds)
		}
		regime.Beta = regime.Alpha
		if cell := valueOf(regime.Table1(0.2))(t); cell.Proved != no || cell.Published == yes {
			t.Errorf("%s with α = β: got %+v", name, cell)
		}
	}
}

func TestTheorem2AtFixedM(t *testing.T) {
	for power, want := range map[float64]bool{0.4: false, 0.5: false, 0.6: true} {
		regime := coarsesbm.Regime{Alpha: 2, Beta: 1, K: 3, Nu: 1, F: coarsesbm.Order{Scale: 1, Power: -1}, R: coarsesbm.Order{Scale: 1, Power: power}}
		if got := valueOf(regime.PublishedTheorem2FixedM())(t); got != want {
			t.Errorf("r = n^%g: got %v", power, got)
		}
	}
}

func TestRegimeRefusals(t *testing.T) {
	one, falling := coarsesbm.Order{Scale: 1}, coarsesbm.Order{Scale: 1, Power: -1}
	table2 := func(nu int, f, r coarsesbm.Order) error {
		return errorOf(coarsesbm.Regime{Alpha: 2, Beta: 1, K: 3, Nu: nu, F: f, R: r}.Table2())
	}
	checkRefusals(t, map[string]error{
		"choose ν=1": table2(2, falling, one), "p or q reaches 1": table2(1, one, one),
		"r falls below 1": table2(1, falling, falling), "a positive scale": table2(1, falling, coarsesbm.Order{}),
	})
}
