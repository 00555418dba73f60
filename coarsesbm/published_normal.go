package coarsesbm

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
)

// berryEsseen is the constant of Lemma 5.
const berryEsseen = 0.7915

// Band is Lemma 5's normal approximation to U, and the range that U is proved
// to lie in.
type Band struct {
	Normal    float64 // Ψ((mean − threshold)/σ)
	Low, High float64 // Normal ∓ 0.7915/σ, clipped to [0, 1]
}

// PublishedLemma5 is eq. (25) for the chance that the weight reaches a threshold,
// which need not be whole. When σ = 0 the band is all of [0, 1].
func (l EdgeLaw) PublishedLemma5(threshold float64) (Band, error) {
	if math.IsNaN(threshold) {
		return Band{}, fmt.Errorf("coarsesbm: the threshold is %g; give a number", threshold)
	}
	if err := l.Validate(); err != nil {
		return Band{}, err
	}
	return l.band(threshold), nil
}

func (l EdgeLaw) band(threshold float64) Band {
	normal := normalAtLeast(l.Mean(), l.Variance(), threshold)
	return Band{Normal: normal, Low: max(normal-l.bandRadius(), 0), High: min(normal+l.bandRadius(), 1)}
}

func (l EdgeLaw) bandRadius() float64 { return berryEsseen / math.Sqrt(l.Variance()) }

func normalAtLeast(mean, variance, threshold float64) float64 {
	if variance == 0 && mean == threshold {
		return 1
	}
	return distuv.UnitNormal.CDF((mean - threshold) / math.Sqrt(variance))
}

// unroundedThreshold is r²(τp + (1−τ)q).
func (m Model) unroundedThreshold(tau float64) (float64, error) {
	_, err := m.Threshold(tau)
	return float64(m.R*m.R) * (tau*m.P + (1-tau)*m.Q), err
}

// PublishedLemma5 is the two ends of Lemma 5's band around each entry of
// [Model.PublishedU].
func (m Model) PublishedLemma5(tau float64) (low, high *mat.SymDense, err error) {
	threshold, err := m.unroundedThreshold(tau)
	if err != nil {
		return nil, nil, err
	}
	if low, err = m.profileMatrix(func(law EdgeLaw) float64 { return law.band(threshold).Low }); err != nil {
		return nil, nil, err
	}
	high, err = m.profileMatrix(func(law EdgeLaw) float64 { return law.band(threshold).High })
	return low, high, err
}

// poissonBand is the band of eq. (26) and of Figure 2. Its centre takes the mean
// for the variance, and it is not capped at 1.
func (l EdgeLaw) poissonBand(threshold float64) Band {
	normal := normalAtLeast(l.Mean(), l.Mean(), threshold)
	return Band{Normal: normal, Low: max(normal-l.bandRadius(), 0), High: normal + l.bandRadius()}
}

func (m Model) checkVariances() error {
	if m.P*(1-m.P) == 0 || m.Q*(1-m.Q) == 0 {
		return fmt.Errorf("coarsesbm: with p=%g and q=%g some weights do not vary, and this formula divides by their σ; choose both strictly between 0 and 1", m.P, m.Q)
	}
	return nil
}

// PublishedDominantTerm is Remark 1's estimate (31) of the divergence between
// two profiles. It looks at one pure profile k, that of the community where they
// differ most, and at the levels 0 and ω = max(1/|A|, 1/|B|):
//
//	s_k/2 · (√(low end of the greater U's band) − √(high end of the lesser's))²
//
// The paper calls it a lower bound on D. Where the bands overlap it can exceed D.
func (m Model) PublishedDominantTerm(a, b Profile, tau float64) (float64, error) {
	if err := m.checkProfilePair(a, b); err != nil {
		return 0, err
	}
	if m.P == m.Q || slices.Equal(a, b) {
		return 0, fmt.Errorf("coarsesbm: eq. (31) is not defined for p=%g, q=%g and profiles %v and %v; choose p ≠ q and two different profiles", m.P, m.Q, []int(a), []int(b))
	}
	threshold, err := m.unroundedThreshold(tau)
	if err != nil {
		return 0, err
	}
	prior, err := m.Prior.Probabilities(m.K, m.Nu)
	if err != nil {
		return 0, err
	}
	if err := m.checkVariances(); err != nil {
		return 0, err
	}
	narrower := min(len(a), len(b))
	greater := EdgeLaw{Within: m.R * m.R / narrower, Between: m.R*m.R - m.R*m.R/narrower, P: m.P, Q: m.Q}
	lesser := EdgeLaw{Between: m.R * m.R, P: m.P, Q: m.Q}
	if m.P < m.Q {
		greater, lesser = lesser, greater
	}
	gap := math.Sqrt(greater.poissonBand(threshold).Low) - math.Sqrt(lesser.poissonBand(threshold).High)
	return prior[mostDifferent(a.Shares(m.K), b.Shares(m.K))] / 2 * gap * gap, nil
}

// mostDifferent is the first community where two rows of shares differ most, eq. (28).
func mostDifferent(a, b []float64) int {
	most := 0
	for k := range a {
		if math.Abs(a[k]-b[k]) > math.Abs(a[most]-b[most]) {
			most = k
		}
	}
	return most
}

// Figure2Curve is eq. (13) as the paper's Figure 2 evaluates it: at the centre
// and at each end of a normal band around U, each capped at 1, and their average.
// None is a bound, and Low can be above High.
type Figure2Curve struct {
	Mean, Low, High, Plotted float64
}

// Figure2Tau is the threshold behind the solid line of the paper's Figure 2.
const Figure2Tau = 0.01

// PublishedFigure2 follows the recipe behind the solid line of the paper's
// Figure 2, which docs/bounds.md spells out. With the paper's setting and the
// prior [InverseSupport], it gives the authors' numbers.
func (m Model) PublishedFigure2() (Figure2Curve, error) {
	l, err := m.levels()
	if err != nil {
		return Figure2Curve{}, err
	}
	if err := m.checkVariances(); err != nil {
		return Figure2Curve{}, err
	}
	threshold, err := m.unroundedThreshold(Figure2Tau)
	var mean, low, high []float64
	for u := range l.count() {
		band := l.law(u).poissonBand(threshold)
		mean, low, high = append(mean, band.Normal), append(low, band.Low), append(high, band.High)
	}
	curve := Figure2Curve{Mean: l.figure2Sum(mean), Low: l.figure2Sum(low), High: l.figure2Sum(high)}
	curve.Plotted = (curve.Mean + curve.Low + curve.High) / 3
	return curve, err
}

// figure2Sum is eq. (13) for U by level, with t in {0, 0.05, …, 1} and 0⁰ = 1.
func (l levels) figure2Sum(u []float64) float64 {
	sum := 0.0
	for _, pair := range l.table.Pairs {
		divergence := 0.0
		for step := range 21 {
			t, value := float64(step)/20, 0.0
			for _, c := range pair.Thirds {
				value += c.Mass * (t*u[c.U] + (1-t)*u[c.V] - math.Pow(u[c.U], t)*math.Pow(u[c.V], 1-t))
			}
			divergence = max(divergence, value)
		}
		sum += pair.Count * math.Exp(-float64(l.model.M)*divergence)
	}
	return min(sum, 1)
}
