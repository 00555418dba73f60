// Package hugepage allocates large slices that are quick to fill.
package hugepage

import (
	"sync/atomic"
	"unsafe"
)

// Sizes in bytes.
const (
	hugePage     = 2 << 20
	leastMapped  = 64 << 10 // Go starts an allocation of this size on a page
	leastAdvised = 2 * hugePage
)

// Make is make([]T, n), without a page fault for every 4 kB first used. It asks
// the system to back a large slice with huge pages, and to map the rest in one go.
func Make[T any](n int) []T {
	var element T
	width := int(unsafe.Sizeof(element))
	if n*width < leastAdvised {
		slice := make([]T, n)
		if n*width >= leastMapped && isNew(bytesOf(slice)) {
			mapNow(bytesOf(slice))
		}
		return slice
	}
	// Only whole huge pages are granted, so the slice starts on one and has room to end within one.
	room := make([]T, n+(2*hugePage-1-(n*width-1)%hugePage)/width+1)
	adviseHuge(bytesOf(room))
	skip := (int(-uintptr(unsafe.Pointer(&room[0]))%hugePage) + width - 1) / width
	return room[skip : skip+n : skip+n]
}

// highest is about the highest address handed out.
var highest atomic.Uintptr

// isNew guesses that memory has never been used, since the heap grows upward.
// Memory that is used again is mapped already, and asking would only cost time.
func isNew(memory []byte) bool {
	address := uintptr(unsafe.Pointer(&memory[0]))
	if address <= highest.Load() {
		return false
	}
	highest.Store(address)
	return true
}

func bytesOf[T any](slice []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&slice[0])), len(slice)*int(unsafe.Sizeof(slice[0])))
}
