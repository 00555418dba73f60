package coarsesbm

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"gonum.org/v1/gonum/floats"
)

// Limits on an enumeration.
const (
	maxLabellings = 1 << 20
	maxExactWork  = 1 << 33 // graphs × orbits
)

// ExactFailure is the failure probability of the MAP estimator, which no other
// beats, from the weights off the diagonal. It visits every graph and every
// labelling, so the model must be tiny: m = 7 at r = 1, or m = 4 at r = 2.
func (m Model) ExactFailure() (float64, error) {
	return m.exactFailure(float64(m.R)*float64(m.R)+1, func(law EdgeLaw) []float64 {
		return law.exact().LogMasses(0, law.Within+law.Between)
	})
}

// ExactBinarisedFailure is [Model.ExactFailure] for the graph binarised at τ.
func (m Model) ExactBinarisedFailure(tau float64) (float64, error) {
	threshold, err := m.Threshold(tau)
	if err != nil {
		return 0, err
	}
	return m.exactFailure(2, func(law EdgeLaw) []float64 {
		atLeast, below := law.exact().LogTails(threshold)
		return []float64{below, atLeast}
	})
}

// exactFailure enumerates the graphs whose c-edges take the given number of values.
func (m Model) exactFailure(values float64, logMasses func(EdgeLaw) []float64) (float64, error) {
	if err := m.validateRecovery(); err != nil {
		return 0, err
	}
	profiles, err := Profiles(m.K, m.Nu)
	if err != nil {
		return 0, err
	}
	prior, err := m.Prior.Probabilities(m.K, m.Nu)
	if err != nil {
		return 0, err
	}
	tooLarge := fmt.Errorf("coarsesbm: m=%d and r=%d with %d profiles are too many cases to enumerate; choose a tiny model, such as m=7 at r=1 and K=2 or m=4 at r=2, or use the bounds", m.M, m.R, len(profiles))
	graphs := math.Pow(values, float64(m.M)*float64(m.M-1)/2)
	if values > 1e6 || graphs > maxExactWork || math.Pow(float64(len(profiles)), float64(m.M)) > maxLabellings {
		return 0, tooLarge
	}
	members, masses := m.orbits(profiles, prior)
	if graphs*float64(len(masses)) > maxExactWork {
		return 0, tooLarge
	}
	return sumOverGraphs(masses, m.likelihoods(members, int(values), logMasses)), nil
}

// orbits gives one labelling from each orbit, and the orbit's total prior.
func (m Model) orbits(profiles []Profile, prior []float64) (members [][]Profile, masses []float64) {
	position := map[string]int{}
	var extend func(labelling []Profile, mass float64)
	extend = func(labelling []Profile, mass float64) {
		if len(labelling) < m.M {
			for h, profile := range profiles {
				extend(append(labelling, profile), mass*prior[h])
			}
			return
		}
		key := orbitKey(labelling, m.K)
		if _, seen := position[key]; !seen {
			position[key] = len(members)
			members, masses = append(members, slices.Clone(labelling)), append(masses, 0)
		}
		masses[position[key]] += mass
	}
	extend(make([]Profile, 0, m.M), 1)
	return members, masses
}

// orbitKey is the communities as sets of c-nodes, without their names.
func orbitKey(labelling []Profile, k int) string {
	sets := make([]uint32, k)
	for node, profile := range labelling {
		for _, community := range profile {
			sets[community] |= 1 << node
		}
	}
	sets = slices.DeleteFunc(sets, func(set uint32) bool { return set == 0 })
	slices.Sort(sets)
	var key []byte
	for _, set := range sets {
		key = binary.LittleEndian.AppendUint32(key, set)
	}
	return string(key)
}

// likelihoods is P(value | orbit), indexed by c-edge, value and orbit.
func (m Model) likelihoods(members [][]Profile, values int, logMasses func(EdgeLaw) []float64) [][][]float64 {
	known := map[int][]float64{}
	var edges [][][]float64
	for i := range m.M {
		for j := range i {
			edge := make([][]float64, values)
			for _, labelling := range members {
				law := m.EdgeLaw(labelling[i], labelling[j])
				if known[law.Within] == nil {
					known[law.Within] = logMasses(law)
				}
				for value, logMass := range known[law.Within] {
					edge[value] = append(edge[value], math.Exp(logMass))
				}
			}
			edges = append(edges, edge)
		}
	}
	return edges
}

// sumOverGraphs is Σ over graphs of the joint probability of every orbit but the
// likeliest, sharing the first c-edge's values among the cores.
func sumOverGraphs(masses []float64, edges [][][]float64) float64 {
	sums := make([]float64, len(edges[0]))
	parallel.Blocks(len(sums), 1, func(value, _ int) {
		mine := slices.Concat([][][]float64{edges[0][value : value+1]}, edges[1:])
		sums[value] = sumOverRest(masses, mine, make([]float64, len(edges)*len(masses)))
	})
	return min(floats.Sum(sums), 1)
}

// sumOverRest takes each orbit's joint probability with the c-edges so far.
func sumOverRest(joint []float64, edges [][][]float64, scratch []float64) float64 {
	sum, next := 0.0, scratch[:len(joint)]
	for _, likelihood := range edges[0] {
		if len(edges) == 1 {
			sum += allButGreatest(joint, likelihood)
		} else {
			sum += sumOverRest(floats.MulTo(next, joint, likelihood), edges[1:], scratch[len(joint):])
		}
	}
	return sum
}

// allButGreatest sums the products a[i]·b[i] but the greatest. It never subtracts,
// so a tiny failure probability keeps its digits.
func allButGreatest(a, b []float64) float64 {
	var greatest, rest float64
	for i, x := range a {
		if x *= b[i]; x > greatest {
			greatest, x = x, greatest
		}
		rest += x
	}
	return rest
}
