package graphio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/coarsesbm/lab/coarsesbm/internal/parallel"
	"github.com/coarsesbm/lab/coarsesbm/internal/sparse"
)

// ids gives each name in a part of an edge list a provisional number. A small
// whole number stands for itself, and the k-th other name is ^k, which is negative.
type ids struct {
	limit  uint64 // of the small numbers
	index  map[string]int32
	others []string
}

// newIDs keeps the table of small numbers in proportion to the file.
func newIDs(fileBytes int) ids {
	return ids{limit: uint64(min(fileBytes+1<<17, MaxNodes)), index: map[string]int32{}}
}

// smallNumber reads up to 18 digits with no leading zero.
func smallNumber(cell string) (value uint64, ok bool) {
	if cell == "" || len(cell) > 18 || !isPlainID(cell[0], len(cell)) {
		return 0, false
	}
	for i := range len(cell) {
		digit := cell[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = 10*value + uint64(digit)
	}
	return value, true
}

func (d *ids) of(name string) int32 {
	if number, ok := smallNumber(name); ok && number < d.limit {
		return int32(number)
	}
	id, known := d.index[name]
	if !known {
		name = strings.Clone(name) // packed names are quicker to compare
		id = ^int32(len(d.others))
		d.index[name], d.others = id, append(d.others, name)
	}
	return id
}

// numberNodes turns provisional numbers into rows of the matrix. Whole numbers
// come first, in order, and then the other names as they first appear.
func numberNodes(parts []*edgeParser, notes *notes) (names []string, lists [][]sparse.Entry, err error) {
	all := ids{limit: parts[0].ids.limit, index: make(map[string]int32, len(parts[0].ids.others))}
	used := usedNumbers(parts)
	shared := make([][]int32, len(parts)) // each part's other names, as numbered in all
	for p, part := range parts {
		if shared[p], err = all.merge(part, used); err != nil {
			return nil, nil, err
		}
	}
	var numbers []int
	for number, isUsed := range used {
		if isUsed {
			numbers = append(numbers, number)
		}
	}
	if err := checkShape(len(numbers)+len(all.others), len(numbers)+len(all.others), false); err != nil {
		return nil, nil, err
	}
	noteLookalikes(notes, "nodes", all.others)
	names = namesOfNumbers(len(numbers), func(i int) int { return numbers[i] })
	lists = make([][]sparse.Entry, len(parts))
	for p, part := range parts {
		lists[p] = part.entries
	}
	if len(all.others) == 0 && numbers[len(numbers)-1] == len(numbers)-1 && !slices.ContainsFunc(shared, func(s []int32) bool { return len(s) > 0 }) {
		return names, lists, nil // the nodes are 0, 1, … already
	}
	rowOfNumber, rowOfOther := make([]int32, slices.Max(append(numbers, 0))+1), make([]int32, len(all.others))
	for i, number := range numbers {
		rowOfNumber[number] = int32(i)
	}
	for _, k := range numbersFirst(all.others) {
		rowOfOther[k], names = int32(len(names)), append(names, all.others[k])
	}
	parallel.Blocks(len(parts), 1, func(p, _ int) { renumber(lists[p], shared[p], rowOfNumber, rowOfOther) })
	return names, lists, nil
}

// usedNumbers marks the small numbers that are an end of some edge.
func usedNumbers(parts []*edgeParser) []bool {
	marks := make([][]bool, len(parts))
	parallel.Blocks(len(parts), 1, func(p, _ int) {
		used := make([]bool, 1024)
		for _, e := range parts[p].entries {
			if larger := int(max(e.Row, e.Col)); larger >= len(used) {
				used = append(used, make([]bool, larger)...)
			}
			if e.Row >= 0 {
				used[e.Row] = true
			}
			if e.Col >= 0 {
				used[e.Col] = true
			}
		}
		marks[p] = used
	})
	size := len(slices.MaxFunc(marks, func(a, b []bool) int { return len(a) - len(b) }))
	if slices.ContainsFunc(parts, func(part *edgeParser) bool { return len(part.ids.others) > 0 }) {
		size = max(size, int(parts[0].ids.limit)) // another spelling may stand for any of them
	}
	used := make([]bool, size)
	for _, part := range marks {
		for number, isUsed := range part {
			used[number] = used[number] || isUsed
		}
	}
	return used
}

// merge adds a part's other names, cleaned, and returns their numbers.
func (d *ids) merge(part *edgeParser, used []bool) ([]int32, error) {
	merged := make([]int32, len(part.ids.others))
	for k, cell := range part.ids.others {
		name, err := cellName(cell)
		if err != nil {
			return nil, lineError(part.text, max(0, strings.Index(part.text, cell)), "%w", err)
		}
		// pandas writes 12 as 12.0 in a column that has gaps.
		if number, ok := smallNumber(strings.TrimSuffix(name, ".0")); ok && number < d.limit && used[number] {
			name = strings.TrimSuffix(name, ".0")
		}
		if merged[k] = d.of(name); merged[k] >= 0 {
			used[merged[k]] = true
		}
	}
	return merged, nil
}

// numbersFirst is the order of names that puts whole numbers first, by value.
func numbersFirst(names []string) []int {
	var numbers, rest []int
	values := make([]uint64, len(names))
	for k, name := range names {
		if value, ok := smallNumber(name); ok {
			values[k], numbers = value, append(numbers, k)
		} else {
			rest = append(rest, k)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	return append(numbers, rest...)
}

func renumber(entries []sparse.Entry, shared, rowOfNumber, rowOfOther []int32) {
	rowOfLocal := make([]int32, len(shared))
	for k, id := range shared {
		if id >= 0 {
			rowOfLocal[k] = rowOfNumber[id]
		} else {
			rowOfLocal[k] = rowOfOther[^id]
		}
	}
	rowOf := func(id int32) int32 {
		if id >= 0 {
			return rowOfNumber[id]
		}
		return rowOfLocal[^id]
	}
	for at := range entries {
		e := &entries[at]
		e.Row, e.Col = rowOf(e.Row), rowOf(e.Col)
	}
}
