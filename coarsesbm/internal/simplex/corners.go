package simplex

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func firstCorners(cloud *Cloud, learners []belief, seed uint64) *mat.Dense {
	_, k := cloud.Points.Dims()
	n := len(learners)
	pts, wt := make([][]float64, n), make([]float64, n)
	for i, b := range learners {
		pts[i] = floats.ScaleTo(make([]float64, k), 1/cloud.Strength[b.node], cloud.Points.RawRowView(b.node))
		wt[i] = cloud.Strength[b.node]
	}
	rng := rand.New(rand.NewPCG(seed, 1))
	nc := min(3*k, n)
	d2 := func(a, b []float64) (s float64) {
		for i, v := range a {
			s += (v - b[i]) * (v - b[i])
		}
		return
	}
	var cs [][]float64
	near, cum := make([]float64, n), make([]float64, n)
	for i := range near {
		near[i] = 1e100
	}
	for range nc {
		floats.MulTo(cum, near, wt)
		floats.CumSum(cum, cum)
		u, p := rng.Float64()*cum[n-1], 0
		for p < n-1 && cum[p] < u {
			p++
		}
		cs = append(cs, append([]float64{}, pts[p]...))
		for i := range near {
			near[i] = min(near[i], d2(pts[i], pts[p]))
		}
	}
	for range 4 {
		sum, w := make([]float64, nc*k), make([]float64, nc)
		for i, p := range pts {
			best, bd := 0, math.Inf(1)
			for c := range cs {
				if d := d2(p, cs[c]); d < bd {
					best, bd = c, d
				}
			}
			addScaled(sum[best*k:][:k], wt[i], p)
			w[best] += wt[i]
		}
		for c := range cs {
			if w[c] > 0 {
				floats.ScaleTo(cs[c], 1/w[c], sum[c*k:][:k])
			}
		}
	}
	res := make([][]float64, nc)
	for c := range res {
		res[c] = append([]float64{}, cs[c]...)
	}
	out := mat.NewDense(k, k, nil)
	for c := range k {
		best := 0
		for j := range res {
			if floats.Dot(res[j], res[j]) > floats.Dot(res[best], res[best]) {
				best = j
			}
		}
		out.SetRow(c, cs[best])
		ax := append([]float64{}, res[best]...)
		for j := range res {
			addScaled(res[j], -floats.Dot(res[j], ax)/(floats.Dot(ax, ax)+1e-300), ax)
		}
	}
	return out
}
