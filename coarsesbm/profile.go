package coarsesbm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
)

// MaxProfiles is the largest profile set that is accepted.
const MaxProfiles = 100_000

// Profile is a balanced profile, given by its support: the communities that a
// c-node meets, in increasing order and counted from 0.
type Profile []int

// ProfileCount is K^(ν) = Σ_{j≤ν} C(K, j), eq. (8).
func ProfileCount(k, nu int) (int, error) {
	if k < 1 {
		return 0, fmt.Errorf("coarsesbm: K=%d communities; choose K of at least 1", k)
	}
	if nu < 1 || nu > k {
		return 0, fmt.Errorf("coarsesbm: a c-node cannot meet ν=%d of K=%d communities; choose 1 <= ν <= K", nu, k)
	}
	count, choose := 0, 1
	for size := 1; size <= nu; size++ {
		choose = choose * (k - size + 1) / size
		if count += choose; count > MaxProfiles {
			return 0, fmt.Errorf("coarsesbm: K=%d and ν=%d give more than the limit of %d profiles; lower K or ν", k, nu, MaxProfiles)
		}
	}
	return count, nil
}

// Profiles lists the profile set Υ of eq. (9) by size of support and then
// lexicographically. A profile's position in the list is its index h.
func Profiles(k, nu int) ([]Profile, error) {
	count, err := ProfileCount(k, nu)
	if err != nil {
		return nil, err
	}
	profiles := make([]Profile, 0, count)
	for size := 1; size <= nu; size++ {
		for _, support := range combin.Combinations(k, size) {
			profiles = append(profiles, support)
		}
	}
	return profiles, nil
}

// Shares is the profile as K fractions that sum to 1.
func (a Profile) Shares(k int) []float64 {
	shares := make([]float64, k)
	for _, community := range a {
		shares[community] = 1 / float64(len(a))
	}
	return shares
}

// Common counts the communities in both profiles.
func (a Profile) Common(b Profile) int {
	common := 0
	for _, community := range a {
		if slices.Contains(b, community) {
			common++
		}
	}
	return common
}

// Level is ω = |A∩B|/(|A||B|), the share of the fine pairs between two c-nodes
// that lie within a community.
func (a Profile) Level(b Profile) float64 {
	return float64(a.Common(b)) / float64(len(a)*len(b))
}
