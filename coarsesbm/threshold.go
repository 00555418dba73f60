package coarsesbm

import (
	"fmt"
	"math/big"
	"strconv"
)

// Threshold is the least weight that binarisation (15) keeps as an edge:
//
//	T = ⌈r²(τp + (1−τ)q)⌉
//
// The ceiling is exact, with p, q and τ read as their shortest decimals. In
// floating point, r=10, p=0.1, q=0.04 and τ=0.5 would give 8 in place of 7.
func (m Model) Threshold(tau float64) (int, error) {
	if !(0 <= tau && tau <= 1) { // true for NaN too
		return 0, fmt.Errorf("coarsesbm: τ=%g places the threshold between q (τ=0) and p (τ=1); choose τ in [0, 1]", tau)
	}
	if m.R < 1 || float64(m.R)*float64(m.R) > MaxPairs {
		return 0, fmt.Errorf("coarsesbm: r=%d fine nodes in a c-node; choose r from 1 to a million", m.R)
	}
	if err := checkProbabilities(m.P, m.Q); err != nil {
		return 0, err
	}
	q := shortestDecimal(m.Q)
	t := shortestDecimal(m.P)
	t.Sub(t, q).Mul(t, shortestDecimal(tau)).Add(t, q).Mul(t, big.NewRat(int64(m.R*m.R), 1))
	floor := int(new(big.Int).Quo(t.Num(), t.Denom()).Int64())
	if t.IsInt() {
		return floor, nil
	}
	return floor + 1, nil
}

func shortestDecimal(finite float64) *big.Rat {
	decimal, _ := new(big.Rat).SetString(strconv.FormatFloat(finite, 'g', -1, 64))
	return decimal
}
