package plan

import (
	"errors"
	"math"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm"
)

// Region is what the bounds say of a design.
type Region string

// The regions.
const (
	Guaranteed Region = "guaranteed" // the upper bound meets the target
	Impossible Region = "impossible" // the lower bound exceeds it
	Open       Region = "open"       // neither
)

// Assessment places a design in its region.
type Assessment struct {
	Design
	LowerLog float64
	Region   Region
	// SimulatedLog estimates the log failure probability of an open design: see
	// [coarsesbm.RareGenie]. It is not a bound. It is nil for other designs, and
	// for models too large to simulate.
	SimulatedLog *coarsesbm.Simulated
}

// Classify is the region of a design with these log bounds, for a target failure probability.
func Classify(lowerLog, upperLog, target float64) Region {
	switch {
	case upperLog <= math.Log(target):
		return Guaranteed
	case lowerLog > math.Log(target):
		return Impossible
	}
	return Open
}

// Assess places a design in its region, and simulates it if that is open.
func (g Goal) Assess(m, r int) (a Assessment, err error) {
	if err := g.validateAt(m, r); err != nil {
		return a, err
	}
	if a.Design, err = g.design(m, r); err != nil {
		return a, err
	}
	if a.LowerLog, err = g.Model(m, r).LowerLog(); err != nil {
		return a, err
	}
	if a.Region = Classify(a.LowerLog, a.UpperLog, g.Target); a.Region != Open {
		return a, nil
	}
	trials, err := affordableTrials(g.Model(m, r))
	if err != nil || trials < 64 {
		return a, err
	}
	genie, err := g.Model(m, r).RareGenie(trials, g.Seed)
	if errors.Is(err, coarsesbm.ErrTooLargeToSimulate) {
		return a, nil
	}
	a.SimulatedLog = &genie.FailureLog
	return a, err
}

// affordableTrials is a thousand, or as many as fit in 2·10⁷ random draws. A
// trial deals the other c-nodes among the classes and their likely weights, and
// then scores every profile against every class.
func affordableTrials(model coarsesbm.Model) (int, error) {
	profiles, err := coarsesbm.ProfileCount(model.K, model.Nu)
	classes, sigma := float64(profiles), float64(model.R)*math.Sqrt(max(model.P*(1-model.P), model.Q*(1-model.Q)))
	draws := min(float64(model.M), classes*(20*sigma+10)) + classes*classes/32
	return int(min(2e7/draws, 1000)), err
}

// RegionsInR assesses a few designs with m c-nodes, by rising r: the largest
// found to be impossible, some open ones, and the least that is guaranteed.
// Any of the three can be missing.
func (g Goal) RegionsInR(m int) ([]Assessment, error) {
	least, err := g.LeastR(m)
	if err != nil && !errors.Is(err, ErrNoGuarantee) {
		return nil, err
	}
	return axis{
		first: g.step(), step: g.step(), last: g.mostR(m), guaranteed: least.R,
		assess: func(r int) (Assessment, error) { return g.Assess(m, r) },
		notImpossible: func(r int) (bool, error) {
			lowerLog, err := g.Model(m, r).LowerLog()
			return lowerLog <= g.targetLog(), err
		},
	}.survey()
}

// RegionsInM is [Goal.RegionsInR] for c-nodes of size r, by rising m.
func (g Goal) RegionsInM(r int) ([]Assessment, error) {
	least, err := g.LeastM(r)
	if err != nil && !errors.Is(err, ErrNoGuarantee) {
		return nil, err
	}
	line, err := g.axisOfM(r, least.M)
	if err != nil {
		return nil, err
	}
	return line.survey()
}

// ImpossibleM is the largest m found below a guaranteed design's that the lower
// bound rules out at the same r, or 0.
func (g Goal) ImpossibleM(guaranteed Design) (int, error) {
	if err := g.validateAt(guaranteed.M, guaranteed.R); err != nil {
		return 0, err
	}
	line, err := g.axisOfM(guaranteed.R, guaranteed.M)
	if err != nil {
		return 0, err
	}
	return line.lastImpossible()
}

func (g Goal) axisOfM(r, guaranteed int) (axis, error) {
	curve, err := g.Model(2, r).LowerCurve()
	return axis{
		first: 2, step: 1, last: g.mostM(r), guaranteed: guaranteed,
		assess: func(m int) (Assessment, error) { return g.Assess(m, r) },
		notImpossible: func(m int) (bool, error) {
			lowerLog, err := curve.Log(m)
			return lowerLog <= g.targetLog(), err
		},
	}, err
}

// axis is the designs that differ only in m, or only in r.
type axis struct {
	first, step, last int
	guaranteed        int // the least that is, or 0
	assess            func(int) (Assessment, error)
	notImpossible     func(int) (bool, error)
}

// top is the last position that is not guaranteed.
func (x axis) top() int {
	if x.guaranteed == 0 {
		return x.last
	}
	return x.guaranteed - x.step
}

// lastImpossible walks down in steps of 6%, as the lower bound is not monotone,
// and then finds the edge within the last step. It is 0 if there is none.
func (x axis) lastImpossible() (int, error) {
	for above, at := x.top()+x.step, x.top(); at >= x.first; above, at = at, at-max(1, at/x.step/16)*x.step {
		passed, err := x.notImpossible(at)
		if err != nil {
			return 0, err
		}
		if !passed {
			edge, err := bisect(at, above, x.step, x.notImpossible)
			return edge - x.step, err
		}
	}
	return 0, nil
}

func (x axis) survey() ([]Assessment, error) {
	impossible, err := x.lastImpossible()
	if err != nil {
		return nil, err
	}
	from, to := max(impossible+x.step, x.first), x.top()
	if x.guaranteed == 0 { // the open region has no end: look at its start
		to = min(to, 4*from)
	}
	positions := slices.Concat([]int{impossible}, x.spread(from, to), []int{x.guaranteed})
	var assessments []Assessment
	for _, at := range slices.DeleteFunc(positions, func(at int) bool { return at == 0 }) {
		assessment, err := x.assess(at)
		if err != nil {
			return nil, err
		}
		assessments = append(assessments, assessment)
	}
	return assessments, nil
}

// spread is up to five positions from one to another, evenly spaced in the log.
func (x axis) spread(from, to int) []int {
	var positions []int
	for i := 0.0; i <= 4 && from <= to; i++ {
		at := float64(from) * math.Pow(float64(to)/float64(from), i/4)
		positions = append(positions, int(math.Round(at/float64(x.step)))*x.step)
	}
	return slices.Compact(positions)
}
