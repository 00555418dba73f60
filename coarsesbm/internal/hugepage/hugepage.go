// Package hugepage allocates large slices that are quick to fill.
package hugepage

import "unsafe"

// worthwhile is the size, in bytes, from which huge pages pay off.
const worthwhile = 4 << 20

// Make is make([]T, n). It asks the system to back a large slice with huge
// pages, which spares a page fault for every 4 kB first written.
func Make[T any](n int) []T {
	slice := make([]T, n)
	var element T
	if size := n * int(unsafe.Sizeof(element)); size >= worthwhile {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&slice[0])), size))
	}
	return slice
}
