package packed

import "github.com/coarsesbm/lab/coarsesbm/internal/vector"

// Tally keeps the weight from each row to each class of columns.
type Tally interface {
	// Row appends the classes that row i has weight to, and those weights.
	// A class may come more than once.
	Row(i int, classes []int32, weights []float32) ([]int32, []float32)
	// Move relabels column i, in the slice that the tally was made from too.
	Move(i int, class int32)
}

// table is a Tally that holds a column of totals for each class.
type table struct {
	w      storage
	labels []int32
	totals *vector.Block
}

func newTable(w storage, labels []int32, classes int) *table {
	return &table{w, labels, vector.NewBlock(len(labels), classes)}
}

func (t *table) Row(i int, classes []int32, weights []float32) ([]int32, []float32) {
	totals, stride := t.totals.Data[i:], t.totals.Stride
	for class := range t.totals.Cols {
		if total := totals[class*stride]; total != 0 {
			classes, weights = append(classes, int32(class)), append(weights, total)
		}
	}
	return classes, weights
}

func (t *table) Move(i int, class int32) {
	t.w.addRow(t.totals.Padded(int(t.labels[i])), -1, i)
	t.w.addRow(t.totals.Padded(int(class)), 1, i)
	t.labels[i] = class
}

// lookup is a Tally that reads the labels of a sparse row when asked.
type lookup struct {
	w      *compressed
	labels []int32
}

func (t lookup) Row(i int, classes []int32, weights []float32) ([]int32, []float32) {
	index, values := t.w.row(i)
	for _, j := range index {
		classes = append(classes, t.labels[j])
	}
	return classes, append(weights, values...)
}

func (t lookup) Move(i int, class int32) { t.labels[i] = class }
