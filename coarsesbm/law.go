package coarsesbm

// EdgeLaw is the law of a c-edge's weight, Bin(Within, P) + Bin(Between, Q):
// Lemmas 1 and 2, and eq. (22) for c-nodes of unequal size.
type EdgeLaw struct {
	Within, Between int // fine pairs inside one community, across two
	P, Q            float64
}

// EdgeLaw is the law of the weight between c-nodes with profiles a and b, eq. (7).
func (m Model) EdgeLaw(a, b Profile) EdgeLaw {
	within := a.Common(b) * (m.R / len(a)) * (m.R / len(b))
	return EdgeLaw{Within: within, Between: m.R*m.R - within, P: m.P, Q: m.Q}
}

// Mean is the expected weight.
func (l EdgeLaw) Mean() float64 {
	return float64(l.Within)*l.P + float64(l.Between)*l.Q
}

// Variance is Lemma 5's σ².
func (l EdgeLaw) Variance() float64 {
	return float64(l.Within)*l.P*(1-l.P) + float64(l.Between)*l.Q*(1-l.Q)
}
