// Package wording holds the phrases that messages are put together from.
package wording

import (
	"fmt"
	"strings"
)

// Counted is "1 node" or "2 nodes".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Unprefixed drops the library's name from the start of an error's message, so
// that it can stand inside another.
func Unprefixed(message string) string { return strings.TrimPrefix(message, "coarsesbm: ") }
