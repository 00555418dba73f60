// Package logspace is arithmetic on probabilities that are held as natural logs.
package logspace

import "math"

// Zero is ln 0.
var Zero = math.Inf(-1)

// Add is ln(eᵃ + eᵇ).
func Add(a, b float64) float64 {
	if a < b {
		a, b = b, a
	}
	if math.IsInf(a, 0) || b-a < -746 { // exp underflows below this
		return a
	}
	return a + math.Log1p(math.Exp(b-a))
}

// Complement is ln(1 − eᵃ), for a ≤ 0.
func Complement(a float64) float64 {
	if a > -math.Ln2 {
		return math.Log(-math.Expm1(a))
	}
	return math.Log1p(0 - math.Exp(a)) // 0 − 0 is +0, which prints as 0
}
