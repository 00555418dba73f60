package draw

import (
	"math"
	"math/rand/v2"
)

// Gaps is the geometric law of the failures before a success.
type Gaps struct{ scale float64 }

// NewGaps is the law for trials that succeed with probability p.
func NewGaps(p float64) Gaps { return Gaps{math.Abs(1 / math.Log1p(-p))} }

// Draw returns ⌊E/−ln(1−p)⌋ for an exponential E, or 2⁶² if that is less.
func (g Gaps) Draw(rng *rand.Rand) int {
	const never = 1 << 62
	if gap := rng.ExpFloat64() * g.scale; gap < never {
		return int(gap)
	}
	return never
}

// Trials finds the successes among many trials, in time that grows with the successes.
type Trials struct {
	gaps Gaps
	// steps gives the distance to the next success, or longStep for that or more.
	// It is nil if successes are too rare, or too few, to repay a table.
	steps *Table
}

const longStep = 2048

// NewTrials is for about so many trials, which succeed with probability p.
func NewTrials(p, trials float64) Trials {
	t := Trials{gaps: NewGaps(p)}
	if p*longStep >= 4 && p*trials >= 4*Cells {
		masses, none := make([]float64, longStep), 1.0
		for at := range longStep - 1 {
			masses[at], none = none*p, none*(1-p)
		}
		masses[longStep-1] = none
		t.steps = NewTable(1, masses)
	}
	return t
}

// AppendSuccesses appends those of the trials numbered from to to−1.
func (t Trials) AppendSuccesses(found []int32, from, to int, rng *rand.Rand) []int32 {
	if t.steps == nil {
		for at := from + t.gaps.Draw(rng); at < to; at += 1 + t.gaps.Draw(rng) {
			found = append(found, int32(at))
		}
		return found
	}
	at, first, src := from-1, len(found), quick(rng.Uint64())
	cells := &t.steps.cells
	advance := func(random uint64) int32 {
		step := int(cells[random%Cells])
		if uint(step) >= longStep {
			step = t.rareStep(step, rng)
		}
		at += step
		return int32(at)
	}
	for at < to {
		random := src.next()
		found = append(found, advance(random), advance(random>>cellBits), advance(random>>(2*cellBits)), advance(random>>(3*cellBits)), advance(random>>(4*cellBits)))
	}
	for len(found) > first && int(found[len(found)-1]) >= to {
		found = found[:len(found)-1]
	}
	return found
}

// rareStep finishes a step whose cell did not settle it.
func (t Trials) rareStep(cell int, rng *rand.Rand) int {
	if cell < 0 {
		cell = t.steps.rest.Draw(rng.Uint64())
	}
	if cell == longStep {
		cell += t.gaps.Draw(rng) // the law has no memory
	}
	return cell
}
