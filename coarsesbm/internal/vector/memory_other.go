//go:build !linux

package vector

// Make returns n zeros.
func Make[T Element](n int) []T { return make([]T, n) }
