package main

import (
	"encoding/json"
	"fmt"
	"math"

	"github.com/coarsesbm/lab/coarsesbm"
)

// logValue is the natural log of a probability. In JSON, ln 0 is null. In a
// table it is the probability, even where that would underflow.
type logValue float64

func (l logValue) MarshalJSON() ([]byte, error) {
	if math.IsInf(float64(l), -1) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(l))
}

func (l logValue) String() string {
	switch size := math.Abs(float64(l)); {
	case size < 700 || math.IsInf(size, 0):
		return fmt.Sprintf("%.3g", math.Exp(float64(l)))
	case size > 1e9: // the leading digits are lost in rounding
		return fmt.Sprintf("exp(%.4g)", float64(l))
	}
	decimal := float64(l) / math.Ln10
	exponent := math.Floor(decimal - math.Log10(0.9995)) // 9.996 rounds to 1, not 10
	return fmt.Sprintf("%.3ge%+.0f", math.Pow(10, decimal-exponent), exponent)
}

// simulatedLog is an estimate and its 95% interval.
type simulatedLog struct {
	Mean  logValue `json:"mean_log"`
	Lower logValue `json:"lower_log"`
	Upper logValue `json:"upper_log"`
}

func newSimulatedLog(logs coarsesbm.Simulated) *simulatedLog {
	return &simulatedLog{logValue(logs.Mean), logValue(logs.Lower), logValue(logs.Upper)}
}

func (s simulatedLog) String() string {
	return fmt.Sprintf("%v (%v to %v)", s.Mean, s.Lower, s.Upper)
}
