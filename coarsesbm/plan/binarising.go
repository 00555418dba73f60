package plan

import "github.com/coarsesbm/lab/coarsesbm"

// Binarising is what a design loses if only the binarised graph (15) is kept.
type Binarising struct {
	Tau       float64 // the best threshold for the design
	Threshold int     // the least weight that it keeps as an edge
	UpperLog  float64 // the log of the design's upper bound after binarising
	// M c-nodes of the same size, binarised at TauAtM, meet the target again,
	// budget aside. M is 0 if none do.
	M      int
	TauAtM float64
}

// Binarising prices binarisation at a design, in failure probability and in c-nodes.
func (g Goal) Binarising(m, r int) (b Binarising, err error) {
	if err := g.validateAt(m, r); err != nil {
		return b, err
	}
	model := g.Model(m, r)
	if b.Tau, err = model.BestTau(); err != nil {
		return b, err
	}
	if b.Threshold, err = model.Threshold(b.Tau); err != nil {
		return b, err
	}
	if b.UpperLog, err = model.UpperBinarisedLog(b.Tau); err != nil {
		return b, err
	}
	// The best τ depends on m: look for a better one just below each answer.
	for tau, most := b.Tau, coarsesbm.MaxBoundM; most >= 2; {
		curve, err := model.UpperBinarisedCurve(tau)
		if err != nil {
			return b, err
		}
		least, found := curve.LeastM(2, most, g.targetLog())
		if !found {
			break
		}
		b.M, b.TauAtM, most = least, tau, least-1
		if tau, err = g.Model(max(most, 2), r).BestTau(); err != nil {
			return b, err
		}
	}
	return b, nil
}
