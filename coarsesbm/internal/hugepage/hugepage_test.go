package hugepage_test

import (
	"slices"
	"testing"

	"github.com/coarsesbm/lab/coarsesbm/internal/hugepage"
)

// The element's size does not divide that of a page.
func TestMakeGivesZerosOfTheLengthAsked(t *testing.T) {
	for _, n := range []int{0, 1, 30_000, 4<<20/12 + 1, 1 << 19, 1<<19 + 1, 1_000_003} {
		slice := hugepage.Make[[3]int32](n)
		if len(slice) != n || cap(slice) != n || slices.ContainsFunc(slice, func(v [3]int32) bool { return v != [3]int32{} }) {
			t.Errorf("n = %d: length %d, capacity %d", n, len(slice), cap(slice))
		}
	}
}
