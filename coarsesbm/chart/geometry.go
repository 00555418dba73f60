package chart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
)

func bounds(points []Point) (lo, hi Point) {
	x, y := noExtent(), noExtent()
	for _, p := range points {
		x.cover(p.X)
		y.cover(p.Y)
	}
	return Point{X: x.lo, Y: y.lo}, Point{X: x.hi, Y: y.hi}
}

// diameter is the longer side of the box round some points, or 1 if they coincide.
func diameter(points []Point) float64 {
	lo, hi := bounds(points)
	if side := max(hi.X-lo.X, hi.Y-lo.Y); side > 0 {
		return side
	}
	return 1
}

// closest is a quantile of the distance from a point to its nearest neighbour.
func closest(points []Point, quantile float64) float64 {
	nearest := Each(points, func(p Point) float64 {
		least := math.Inf(1)
		for _, q := range points {
			if p != q {
				least = min(least, r2.Norm2(r2.Sub(p, q)))
			}
		}
		return math.Sqrt(least)
	})
	slices.Sort(nearest)
	return nearest[int(quantile*float64(len(nearest)))]
}

func direction(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return Point{X: cos, Y: sin}
}

// bubble is the closed outline of a group's convex hull, widened by margin: in
// each direction, the farthest member and a margin more.
func bubble(at []Point, group []int, margin float64) []Point {
	const directions = 32
	outline := make([]Point, directions+1)
	for i := range outline {
		out := direction(2 * math.Pi * float64(i%directions) / directions)
		farthest := at[group[0]]
		for _, node := range group {
			if r2.Dot(at[node], out) > r2.Dot(farthest, out) {
				farthest = at[node]
			}
		}
		outline[i] = r2.Add(farthest, r2.Scale(margin, out))
	}
	return outline
}

// separate nudges overlapping discs apart.
func separate(centres []Point, radii []float64) {
	const rounds = 100
	for range rounds {
		settled := true
		for i := range centres {
			for j := range i {
				apart, reach := r2.Sub(centres[i], centres[j]), radii[i]+radii[j]
				if r2.Norm2(apart) >= 0.98*reach*reach {
					continue
				}
				out := direction(float64(i))
				if apart != (Point{}) {
					out = r2.Unit(apart)
				}
				push := r2.Scale((reach-r2.Norm(apart))/2, out)
				centres[i], centres[j], settled = r2.Add(centres[i], push), r2.Sub(centres[j], push), false
			}
		}
		if settled {
			return
		}
	}
}
