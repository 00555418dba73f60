package spectrum

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Evidence sets the strength of a pattern beside the most that noise would give it.
type Evidence struct{ Signal, Noise float64 }

// Supported reports whether the pattern stands out.
func (e Evidence) Supported() bool { return e.Signal > e.Noise }

// MaxChosen is the largest K that [Matrix.Choose] considers.
const MaxChosen = 30

// clearGap is the ratio between neighbouring patterns that marks the end of the communities.
const clearGap = 1.15

// Choose returns the number of communities, and the evidence for each candidate
// from K = 1 to a little past the last that is supported.
func (n *Matrix) Choose() (int, []Evidence, error) {
	const firstCount, beyond, maxRounds = 10, 2, 8
	most := min(MaxChosen, max(n.size/2, 1))
	count, last := min(firstCount, n.size), 0
	var p *patterns
	var evidence []Evidence
	for range maxRounds {
		var err error
		if p, err = n.solve(count, p, 0.05, 12); err != nil {
			return 0, nil, err
		}
		evidence = n.evidence(p)
		before := last
		last = lastSupported(evidence[:min(most, count)])
		// Patterns that are not yet found count as noise, so a signal near the noise calls for more.
		if end := evidence[count-1]; count < min(most+beyond, n.size) && (last+beyond > count || end.Signal > 0.97*end.Noise) {
			count = min(2*count+2, most+beyond, n.size)
			continue
		}
		if change := n.impute(p, last); change < 0.01 || last == before && change < 0.05 {
			break
		}
	}
	return coarsest(evidence, last), evidence[:min(last+beyond, len(evidence))], nil
}

func lastSupported(evidence []Evidence) int {
	k := len(evidence)
	for k > 1 && !evidence[k-1].Supported() {
		k--
	}
	return k
}

// coarsest returns last if a clear gap follows it. Otherwise the patterns fade
// into the noise, as sub-communities make them do, and the widest gap decides.
func coarsest(evidence []Evidence, last int) int {
	gap := func(k int) float64 { return evidence[k-1].Signal / evidence[k].Signal }
	if last == 1 || last == len(evidence) || gap(last) > clearGap {
		return last
	}
	best := last
	for k := 2; k < last; k++ {
		if evidence[k-1].Supported() && gap(k) > gap(best) {
			best = k
		}
	}
	return best
}

// evidence tests each pattern against what is left once it and the stronger
// ones are taken out. Noise whose rows have energy x² has no eigenvalue much
// beyond 2x. A pattern that dwells on rows of energy r gets an echo from them,
// up to x + r/x: the Bethe Hessian's rule (Saade, Krzakala and Zdeborová, 2014).
func (n *Matrix) evidence(p *patterns) []Evidence {
	evidence := make([]Evidence, len(p.values))
	energy := slices.Clone(p.energy)
	for a, value := range p.values {
		var dwelt float64
		for i, e := range energy {
			dwelt += p.vectors.At(i, a) * p.vectors.At(i, a) * e
		}
		x := math.Sqrt(floats.Sum(energy) / float64(n.size))
		x = max(x, math.Sqrt(dwelt))
		p.remove(a, energy)
		free := float64(max(n.size-a, 2))
		// The edge of a finite matrix wanders (Tracy and Widom); about 1 in 100 pass this.
		edge := n.noiseLevel(energy, a+1) * (2 + 2.4*math.Pow(free, -2.0/3) + 12*math.Pow(free, -1.3))
		evidence[a] = Evidence{Signal: math.Abs(value), Noise: max(edge, 1.01*(x+dwelt/x))}
	}
	return evidence
}

// noiseLevel is x, from the rows' energies once k patterns are taken out.
func (n *Matrix) noiseLevel(energy []float64, k int) float64 {
	m, free := float64(n.size), float64(max(n.size-k+1, 2))
	// The patterns fit the hidden entries for nothing, and the rest more closely for it.
	lost := min((float64(n.hidden.NNZ())-m)/(m*m)*float64(2*k)/free+1/free, 0.5)
	return math.Sqrt(floats.Sum(energy) / free / (1 - lost))
}
