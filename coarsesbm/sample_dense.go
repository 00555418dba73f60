package coarsesbm

import (
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// dense draws every pair, a strip of rows at a time.
func (s weightSampler) dense() *mat.Dense {
	m := s.phi.Rows
	strip := min(16+m/16, 128) // wide ones mirror faster, and narrow ones share out evenly
	class, tables := s.tabulate()
	within, between := draw.NewBinomial(s.p), draw.NewBinomial(s.q)
	w := hugepage.Make[float64](m * m)
	parallel.Blocks(m, strip, func(lo, hi int) {
		src := draw.Stream(s.seed, forWeights, lo)
		drawPair := func(i, j int) float64 {
			law := s.phi.law(i, j, s.p, s.q)
			return float64(within.Draw(law.Within, src) + between.Draw(law.Between, src))
		}
		for i := lo; i < hi; i++ {
			row := w[i*m : (i+1)*m]
			row[i] = 2 * drawPair(i, i)
			if tables != nil {
				draw.Fill(row[i+1:], tables[class[i]], class[i+1:], src.Uint64())
				continue
			}
			for j := i + 1; j < m; j++ {
				row[j] = drawPair(i, j)
			}
		}
		mirror(w, m, lo, hi)
	})
	return mat.NewDense(m, m, w)
}

// mirror copies rows lo to hi−1 of an m×m matrix from above the diagonal to below it.
func mirror(w []float64, m, lo, hi int) {
	for j := lo + 1; j < m; j++ {
		below, above := w[j*m+lo:j*m+min(hi, j)], lo*m+j
		for i := range below {
			below[i] = w[above]
			above += m
		}
	}
}
