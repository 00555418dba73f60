package coarsesbm

import (
	"math"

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

// tabulate sorts the c-nodes into classes of equal profile, and finds the table
// for each pair of classes. There are no tables if the laws are too many, or too
// wide, to repay them.
func (s weightSampler) tabulate() (class []int32, tables [][]*draw.Table) {
	class, examples := s.phi.classes()
	known := map[[2]int]*draw.Table{}
	budget := 20 * float64(len(class)) * float64(len(class)) // steps that drawing without tables would take
	for a, i := range examples {
		row := make([]*draw.Table, len(examples))
		for b, j := range examples {
			if b < a {
				row[b] = tables[b][a]
				continue
			}
			law := s.phi.pairLaw(i, j, s.p, s.q)
			if row[b] = known[[2]int{law.Within, law.Between}]; row[b] == nil {
				if budget -= law.tableCost(); budget < 0 || len(known) == maxTables {
					return nil, nil
				}
				row[b] = law.table()
				known[[2]int{law.Within, law.Between}] = row[b]
			}
		}
		tables = append(tables, row)
	}
	return class, tables
}

// maxTables keeps the tables within the processor's cache.
const maxTables = 128

// tableCost is about the number of steps that [EdgeLaw.table] takes.
func (l EdgeLaw) tableCost() float64 {
	first, last := l.bulk()
	return draw.Cells + 50*float64(last-first+1)
}

// table holds the law's bulk.
func (l EdgeLaw) table() *draw.Table {
	first, last := l.bulk()
	masses := l.exact().LogMasses(first, last)
	for i, logMass := range masses {
		masses[i] = math.Exp(logMass)
	}
	return draw.NewTable(first, masses)
}
