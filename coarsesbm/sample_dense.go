package coarsesbm

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
)

// dense draws every pair, a strip of rows at a time.
func (s weightSampler) dense() *mat.Dense {
	const strip = 16
	m, tables := s.phi.Rows, s.tabulate()
	within, between := draw.NewBinomial(s.p), draw.NewBinomial(s.q)
	w := make([]float64, m*m)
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
				tables.drawRow(i, row, src)
				continue
			}
			for j := i + 1; j < m; j++ {
				row[j] = drawPair(i, j)
			}
		}
		for j := lo + 1; j < m; j++ {
			for i := lo; i < min(hi, j); i++ {
				w[j*m+i] = w[i*m+j]
			}
		}
	})
	return mat.NewDense(m, m, w)
}

// lawTables has an alias table for each distinct law of a c-edge.
type lawTables struct {
	class  []int32   // of each c-node: those with equal profiles share one
	lawOf  [][]uint8 // for two classes, an index into tables
	tables []draw.Alias
}

// tabulate returns nil if the laws are too many, or too wide, to repay their tables.
func (s weightSampler) tabulate() *lawTables {
	class, examples := s.phi.classes()
	t := &lawTables{class: class}
	var laws []EdgeLaw
	index := map[[2]int]uint8{}
	budget := 50 * float64(len(class)) * float64(len(class)) // steps that drawing without tables would take
	for _, i := range examples {
		lawOf := make([]uint8, len(examples))
		for b, j := range examples {
			law := s.phi.pairLaw(i, j, s.p, s.q)
			at, known := index[[2]int{law.Within, law.Between}]
			if !known {
				if budget -= law.tableCost(); budget < 0 || len(laws) > math.MaxUint8 {
					return nil
				}
				at, laws = uint8(len(laws)), append(laws, law)
				index[[2]int{law.Within, law.Between}] = at
			}
			lawOf[b] = at
		}
		t.lawOf = append(t.lawOf, lawOf)
	}
	for _, law := range laws {
		t.tables = append(t.tables, law.table())
	}
	return t
}

// drawRow fills row i to the right of the diagonal.
func (t *lawTables) drawRow(i int, row []float64, src *rand.PCG) {
	lawOf, tables := t.lawOf[t.class[i]], t.tables
	row = row[i+1:]
	for j, class := range t.class[i+1:] {
		row[j] = float64(tables[lawOf[class]].Draw(src.Uint64()))
	}
}

// tableCost is about the number of steps that [EdgeLaw.table] takes.
func (l EdgeLaw) tableCost() float64 {
	first, last := l.bulk()
	return 50 * float64(last-first+1)
}

// table holds the law's bulk.
func (l EdgeLaw) table() draw.Alias {
	first, last := l.bulk()
	masses := l.exact().LogMasses(first, last)
	for i, logMass := range masses {
		masses[i] = math.Exp(logMass)
	}
	return draw.NewAlias(first, masses)
}
