package vector

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// Make returns n zeros. A large slice asks for huge pages, since first touching
// it through small ones takes longer than the arithmetic done on it.
func Make[T Element](n int) []T {
	s := make([]T, n)
	if size := n * int(unsafe.Sizeof(s[0])); size >= 2*hugePage {
		// A refusal costs only time.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size), unix.MADV_HUGEPAGE)
	}
	return s
}
