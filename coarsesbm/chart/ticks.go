package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

type tick struct {
	at   float64
	text string
}

// chooseTicks returns about count ticks at places on the axis.
func (a axis) chooseTicks(count int, whole bool) []tick {
	var ticks []tick
	switch {
	case a.hidden:
	case a.ticks != nil:
		ticks = a.placed(a.ticks)
	case !a.log:
		ticks = linearTicks(a.lo, a.hi, count, whole)
	case a.hi-a.lo < 0.9 && math.Abs(a.lo) < 300:
		ticks = a.placed(linearTicks(math.Pow(10, a.lo), math.Pow(10, a.hi), count, false))
	default:
		ticks = logTicks(a.lo, a.hi, count)
	}
	slack := 1e-9 * (a.hi - a.lo)
	return slices.DeleteFunc(ticks, func(t tick) bool { return !(a.lo-slack <= t.at && t.at <= a.hi+slack) })
}

func (a axis) placed(ticks []tick) []tick {
	ticks = slices.Clone(ticks)
	for i := range ticks {
		ticks[i].at = a.place(ticks[i].at)
	}
	return ticks
}

// roundStep is the 1, 2 or 5 times a power of ten that is nearest to step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	switch ratio := step / power; {
	case ratio < 1.5:
		return power
	case ratio < 3.3:
		return 2 * power
	case ratio < 7.5:
		return 5 * power
	}
	return 10 * power
}

// multiples lists the multiples of step that cover [lo, hi].
func multiples(step, lo, hi float64) []float64 {
	const most = 50 // when step is lost in the rounding of lo
	var values []float64
	for i := math.Floor(lo / step); i <= math.Ceil(hi/step) && len(values) < most; i++ {
		values = append(values, significant(i*step, 14))
	}
	return slices.Compact(values)
}

func linearTicks(lo, hi float64, count int, whole bool) []tick {
	step := roundStep((hi - lo) / float64(count))
	if whole && hi-lo >= 2 {
		step = max(step, 1)
	}
	var ticks []tick
	for _, v := range multiples(step, lo, hi) {
		text := Number(v)
		if v != significant(v, 4) && step < 1 { // Number would write neighbours alike
			text = strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), "-", "−", 1)
		}
		ticks = append(ticks, tick{v, text})
	}
	return ticks
}

// logTicks marks powers of ten, and 2 and 5 times them on a short axis.
func logTicks(lo, hi float64, count int) []tick {
	mantissas := []float64{1}
	if hi-lo < 2.5 {
		mantissas = []float64{1, 2, 5}
	}
	plain := lo > -4.3 && hi < 5.3
	var ticks []tick
	for _, exponent := range multiples(max(1, roundStep((hi-lo)/float64(count))), lo, hi) {
		for _, mantissa := range mantissas {
			at := exponent + math.Log10(mantissa)
			text := scientific(at, 1)
			if plain || exponent == 0 {
				text = Number(significant(math.Pow(10, at), 1))
			}
			ticks = append(ticks, tick{at, text})
		}
	}
	return ticks
}
