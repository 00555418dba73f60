package simplex

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// summarise places every c-node under the fitted model.
func (f *model) summarise(result *Posterior, learners []belief) {
	const sweepsFromScratch = 5
	m, k := f.cloud.Points.Dims()
	result.Shares, result.Lower, result.Upper = mat.NewDense(m, k, nil), mat.NewDense(m, k, nil), mat.NewDense(m, k, nil)
	result.Confidence, result.Affinity = make([]float64, m), f.affinity()
	parallel.Blocks(m, blockSize, func(lo, hi int) {
		coarse, fine, fresh := newWorker(f, coarseGrid), newWorker(f, fineGrid), newBeliefs(hi-lo, k)
		for i := lo; i < hi; i++ {
			b := &fresh[i-lo]
			if len(learners) == m {
				b = &learners[i]
			} else {
				b.node = i
				for range sweepsFromScratch {
					coarse.sweep(b, nil)
				}
			}
			fine.sweep(b, nil)
			shares := result.Shares.RawRowView(i)
			fine.bestShares(shares)
			for c, share := range shares {
				result.Lower.Set(i, c, min(fine.marginals[c].quantile(0.05), share))
				result.Upper.Set(i, c, fine.upperEnd(c, share))
			}
			result.Confidence[i] = fine.confidence(floats.MaxIdx(shares))
		}
	})
}

// bestShares minimises the expected total-variation error: it takes the same
// quantile of every share, at the level where they sum to 1.
func (w *worker) bestShares(shares []float64) {
	low, high := 0.0, 1.0
	for range 10 {
		level, sum := (low+high)/2, 0.0
		for c := range w.marginals {
			sum += w.marginals[c].quantile(level)
		}
		if sum < 1 {
			low = level
		} else {
			high = level
		}
	}
	var below, above float64
	for c := range shares {
		shares[c], w.column[c] = w.marginals[c].quantile(low), w.marginals[c].quantile(high)
		below, above = below+shares[c], above+w.column[c]
	}
	along := min(max((1-below)/(above-below+1e-300), 0), 1)
	for c := range shares {
		shares[c] += along * (w.column[c] - shares[c])
	}
	floats.Scale(1/floats.Sum(shares), shares)
}

// upperEnd is the 95% quantile of share c. A marginal cannot hold the atom at 1,
// which is there when all the other shares are 0.
func (w *worker) upperEnd(c int, share float64) float64 {
	pure := 1.0
	for d := range w.marginals {
		if d != c {
			pure *= w.marginals[d].zero
		}
	}
	if pure > 0.05 {
		return 1
	}
	return min(max(w.marginals[c].quantile(0.95), share), 1)
}

// confidence is the posterior chance that share main beats all the others, whose
// chances of beating it are taken to exclude each other in proportion to their odds.
func (w *worker) confidence(main int) float64 {
	k, odds := w.k, 0.0
	for c := range k {
		if c == main {
			continue
		}
		// The marginals keep variance that the Gaussian may not: see sweep.
		a, b := &w.marginals[main], &w.marginals[c]
		correlation := w.cov[main*k+c] / math.Sqrt(max(w.cov[main*k+main], leastVariance)*max(w.cov[c*k+c], leastVariance))
		variance := a.variance + b.variance - 2*correlation*math.Sqrt(max(a.variance*b.variance, 0))
		beaten := min(distuv.UnitNormal.CDF((b.mean-a.mean)/math.Sqrt(max(variance, leastVariance))), 0.5)
		odds += beaten / (1 - beaten)
	}
	return 1 / (1 + odds)
}
