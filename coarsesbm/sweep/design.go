package sweep

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
)

// design numbers the trials of a sweep: trial index is repeat index%repeats at
// point index/repeats, and the last parameter changes fastest from point to point.
// Result files rely on this numbering and on the seeds.
type design struct {
	grid            Grid
	names           []string
	points, repeats int
	seed            uint64
	paired          []string
}

func newDesign(grid Grid, repeats int, seed uint64, paired []string) (design, error) {
	grid, points, err := grid.sorted()
	if err != nil {
		return design{}, err
	}
	if repeats < 1 {
		return design{}, fmt.Errorf("coarsesbm: trials is %d; ask for at least 1 at each point of the grid", repeats)
	}
	if repeats > MaxTrials/points {
		return design{}, fmt.Errorf("coarsesbm: %d trials at each of %d points pass the limit of %d in all; lower trials, or split the grid into several sweeps", repeats, points, MaxTrials)
	}
	return design{grid, ordered(grid), points, repeats, seed, paired}, nil
}

func (d design) total() int { return d.points * d.repeats }

func (d design) point(number int) Point {
	point := make(Point, len(d.names))
	for _, name := range slices.Backward(d.names) {
		values := d.grid[name]
		point[name] = values[number%len(values)]
		number /= len(values)
	}
	return point
}

// trial is seeded by its point's values, not its position, so that adding
// values to a grid leaves the other rows as they were.
func (d design) trial(index int) *Trial {
	at, repeat := d.point(index/d.repeats), index%d.repeats
	key := fmt.Appendf(nil, "%d %d", d.seed, repeat)
	for _, name := range d.names {
		if !slices.Contains(d.paired, name) {
			key = fmt.Appendf(key, " %q=%x", name, at[name])
		}
	}
	hash := sha256.Sum256(key)
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(hash[8*i:]) }
	return &Trial{At: at, Repeat: repeat, Source: rand.NewPCG(word(0), word(1)), Seed: word(2)}
}
