// Package parallel spreads loops over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Blocks calls body(lo, hi) for each block of size indices of [0, n), on all
// cores. The blocks do not depend on the number of cores, so work that is
// seeded or summed by block gives the same result on any machine.
func Blocks(n, size int, body func(lo, hi int)) {
	blocks := (n + size - 1) / size
	var next atomic.Int64
	work := func() {
		for block := int(next.Add(1)) - 1; block < blocks; block = int(next.Add(1)) - 1 {
			body(block*size, min((block+1)*size, n))
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), blocks) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
}
