package coarsesbm

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// Prior is the law s of a c-node's profile. The zero value is uniform.
type Prior struct {
	// InverseSupport makes s proportional to 1/|A|, as in the paper's Figure 2.
	InverseSupport bool
	// Weights, if set, makes s proportional to them, in the order of [Profiles].
	Weights []float64
}

// The named priors.
var (
	Uniform        = Prior{}
	InverseSupport = Prior{InverseSupport: true}
)

// Probabilities is s, in the order of [Profiles].
func (s Prior) Probabilities(k, nu int) ([]float64, error) {
	profiles, err := Profiles(k, nu)
	if err != nil {
		return nil, err
	}
	if err := s.check(k, nu); err != nil {
		return nil, err
	}
	probabilities := make([]float64, len(profiles))
	for h, profile := range profiles {
		switch {
		case s.Weights != nil:
			probabilities[h] = s.Weights[h]
		case s.InverseSupport:
			probabilities[h] = 1 / float64(len(profile))
		default:
			probabilities[h] = 1
		}
	}
	floats.Scale(1/floats.Sum(probabilities), probabilities)
	return probabilities, nil
}

func (s Prior) check(k, nu int) error {
	if s.Weights == nil {
		return nil
	}
	count, err := ProfileCount(k, nu)
	if err != nil {
		return err
	}
	if len(s.Weights) != count {
		return fmt.Errorf("coarsesbm: the prior has %d weights but K=%d and ν=%d give %d profiles; give one weight for each", len(s.Weights), k, nu, count)
	}
	if sum := floats.Sum(s.Weights); slices.Min(s.Weights) < 0 || sum == 0 || math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("coarsesbm: the prior's weights sum to %g and the least is %g; give finite weights, none negative and at least one positive", sum, slices.Min(s.Weights))
	}
	return nil
}

// String is the prior's name.
func (s Prior) String() string {
	switch {
	case s.Weights != nil:
		return "custom"
	case s.InverseSupport:
		return "inverse-support"
	}
	return "uniform"
}

// UnmarshalText reads the name of a prior.
func (s *Prior) UnmarshalText(name []byte) error {
	for _, named := range []Prior{Uniform, InverseSupport} {
		if strings.EqualFold(string(name), named.String()) {
			*s = named
			return nil
		}
	}
	return fmt.Errorf("unknown prior %q; choose uniform or inverse-support", name)
}
