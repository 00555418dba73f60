package balanced

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coarsesbm/lab/coarsesbm/internal/packed"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/vector"
)

// state is a labelling of the nodes and the model that is fitted to it. It gives
// the law of one node's profile when all the others are known.
type state struct {
	g       *graph
	set     *profileSet
	labels  []int32
	tally   packed.Tally
	missing packed.Tally // nil if every pair was observed
	counts  []float64    // of nodes, by profile
	weight  []float64    // the total between nodes, by level

	law      edgeLaw
	pseudo   []float64 // the prior's counts
	logPrior float64   // of the labels

	// Scores over the profiles are padded to width. Row b of slopes and of offsets
	// holds the law's coefficients between each profile and profile b.
	width           int
	slopes, offsets []float32
	base            []float32  // the score of a further node with no weight
	leaveOut        []float32  // what a profile's log prior loses with one of its nodes
	bySubsets       *subsetSum // stands in for slopes when there are many profiles; else nil
}

// row is scratch space for one node's tally.
type row struct {
	classes []int32
	weights []float32
	subsetScratch
}

func (r *row) read(t packed.Tally, i int32) {
	r.classes, r.weights = t.Row(int(i), r.classes[:0], r.weights[:0])
}

func newState(g *graph, set *profileSet, labels []int32) *state {
	count := len(set.profiles)
	width := vector.RoundUp(count, vector.Lanes)
	s := &state{
		g: g, set: set, labels: labels, tally: g.Tally(labels, count), counts: make([]float64, count), width: width,
		slopes: vector.Make[float32](count * width), offsets: vector.Make[float32](count * width),
		base: make([]float32, width), leaveOut: make([]float32, count), bySubsets: newSubsetSum(set),
	}
	if g.missing != nil {
		s.missing = g.missing.Tally(slices.Clone(labels), count)
	}
	for _, i := range g.nodes {
		s.counts[labels[i]]++
	}
	s.weight = s.byLevel(s.tally)
	s.refit()
	return s
}

// byLevel adds up a matrix's entries at each level.
func (s *state) byLevel(t packed.Tally) []float64 {
	const task = 1024
	levels := len(s.set.levels)
	parts := make([][]float64, vector.RoundUp(len(s.labels), task)/task)
	parallel.Blocks(len(s.labels), task, func(lo, hi int) {
		var r row
		part := make([]float64, levels)
		for i := lo; i < hi; i++ {
			r.read(t, int32(i))
			s.addByLevel(part, 1, s.labels[i], &r)
		}
		parts[lo/task] = part
	})
	for _, part := range parts[1:] {
		floats.Add(parts[0], part)
	}
	return parts[0]
}

func (s *state) addByLevel(totals []float64, factor float64, label int32, r *row) {
	levels := s.set.levelsFrom(label)
	for at, class := range r.classes {
		totals[levels[class]] += factor * float64(r.weights[at])
	}
}

// refit fits the edge law and the prior to the labels.
func (s *state) refit() {
	s.law = fitLaw(s.g, s.set.levels, s.weight, s.pairsByLevel())
	s.pseudo, s.logPrior = s.set.pseudoCounts(s.counts)
	if s.bySubsets != nil {
		s.bySubsets.use(s.law.slope)
	}
	for a := range s.counts {
		slopes, offsets := s.slopes[a*s.width:], s.offsets[a*s.width:]
		var base float64
		for b, level := range s.set.levelsFrom(int32(a)) {
			slopes[b], offsets[b] = s.law.slope[level], s.law.offset[level]
			base += s.counts[b] * float64(offsets[b])
		}
		s.base[a] = float32(base + math.Log(s.counts[a]+s.pseudo[a]))
		s.setLeaveOut(int32(a))
	}
	for a := len(s.counts); a < s.width; a++ {
		s.base[a] = float32(math.Inf(-1))
	}
}

// logPosterior is that of the labels at the last fit, beside a model with no communities.
func (s *state) logPosterior() float64 { return s.law.gain + s.logPrior }

// pairsByLevel counts the observed ordered pairs at each level.
func (s *state) pairsByLevel() []float64 {
	pairs := make([]float64, len(s.set.levels))
	for a, count := range s.counts {
		if count > 0 {
			levels := s.set.levelsFrom(int32(a))
			for b, level := range levels {
				pairs[level] += count * s.counts[b]
			}
			pairs[levels[a]] -= count
		}
	}
	if s.missing != nil {
		floats.Sub(pairs, s.byLevel(s.missing))
	}
	return pairs
}

func (s *state) setLeaveOut(a int32) {
	if s.leaveOut[a] = 0; s.counts[a] > 0 {
		s.leaveOut[a] = float32(math.Log(1 - 1/(s.counts[a]+s.pseudo[a])))
	}
}

func (s *state) offsetsFrom(b int32) []float32 { return s.offsets[int(b)*s.width:][:s.width] }

// score writes the log-probability of each profile for node i, up to a constant.
func (s *state) score(scores []float32, i int32, r *row) {
	own := s.labels[i]
	copy(scores, s.base)
	scores[own] += s.leaveOut[own]
	vector.AddScaled(scores, -1, s.offsetsFrom(own))
	if s.missing != nil {
		r.read(s.missing, i)
		for at, class := range r.classes {
			vector.AddScaled(scores, -r.weights[at], s.offsetsFrom(class))
		}
	}
	r.read(s.tally, i)
	if s.bySubsets != nil && s.bySubsets.pays(len(r.classes)) {
		s.bySubsets.addTo(scores, r)
	} else {
		vector.Combine(scores, r.weights, r.classes, s.slopes, s.width)
	}
}

// move gives node i another profile.
func (s *state) move(i, to int32, r *row) {
	from := s.labels[i]
	r.read(s.tally, i)
	s.addByLevel(s.weight, -2, from, r)
	s.addByLevel(s.weight, 2, to, r)
	s.tally.Move(int(i), to)
	if s.missing != nil {
		s.missing.Move(int(i), to)
	}

	s.base[from] += s.leaveOut[from]
	s.counts[from]--
	s.counts[to]++
	s.setLeaveOut(from)
	s.setLeaveOut(to)
	s.base[to] -= s.leaveOut[to]
	vector.AddScaled(s.base, -1, s.offsetsFrom(from))
	vector.AddScaled(s.base, 1, s.offsetsFrom(to))
}
