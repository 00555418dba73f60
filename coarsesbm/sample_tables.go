package coarsesbm

import (
	"math"
	"sync"

	"github.com/coarsesbm/lab/coarsesbm/internal/draw"
)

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

// recentTables spares a sweep from building the same small tables for every trial.
var recentTables = struct {
	sync.Mutex
	of map[EdgeLaw]*draw.Table
}{of: map[EdgeLaw]*draw.Table{}}

func (l EdgeLaw) table() *draw.Table {
	if first, last := l.bulk(); last-first > draw.Cells {
		return l.newTable()
	}
	recentTables.Lock()
	defer recentTables.Unlock()
	if recentTables.of[l] == nil {
		if len(recentTables.of) == maxTables {
			clear(recentTables.of)
		}
		recentTables.of[l] = l.newTable()
	}
	return recentTables.of[l]
}

// newTable holds the law's bulk.
func (l EdgeLaw) newTable() *draw.Table {
	first, last := l.bulk()
	masses := l.exact().LogMasses(first, last)
	for i, logMass := range masses {
		masses[i] = math.Exp(logMass)
	}
	return draw.NewTable(first, masses)
}
