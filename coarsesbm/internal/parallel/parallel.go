// Package parallel spreads loops over the processor's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a goroutine polls before it sleeps or ends. Waking a
// core takes about as long as the short loops of an iterative fit, so a helper
// stays this long for the next one.
const patience = 300 * time.Microsecond

var (
	offered atomic.Pointer[loop] // the newest loop, for idle helpers to join
	idle    atomic.Int64         // helpers that are polling for it
)

type loop struct {
	n, size, blocks int
	body            func(lo, hi int)
	seats           atomic.Int64 // for helpers, of which earlier loops may have left too many
	taken, finished atomic.Int64
	done            sync.WaitGroup
}

// Blocks calls body(lo, hi) for each block of size indices of [0, n), at most
// one block a core at a time. The blocks do not depend on the number of cores,
// so work that is seeded or summed by block gives the same result on any machine.
func Blocks(n, size int, body func(lo, hi int)) {
	l := &loop{n: n, size: size, blocks: (n + size - 1) / size, body: body}
	l.done.Add(l.blocks)
	helpers := min(runtime.GOMAXPROCS(0), l.blocks) - 1
	if helpers > 0 {
		l.seats.Store(int64(helpers))
		offered.Store(l)
		defer offered.CompareAndSwap(l, nil)
		for range helpers - int(idle.Load()) {
			go help(l)
		}
	}
	l.work()
	poll(func() bool { return int(l.finished.Load()) == l.blocks })
	l.done.Wait()
}

func (l *loop) work() {
	for block := int(l.taken.Add(1)) - 1; block < l.blocks; block = int(l.taken.Add(1)) - 1 {
		l.body(block*l.size, min((block+1)*l.size, l.n))
		l.finished.Add(1)
		l.done.Done()
	}
}

// help works on l, and on every loop that is offered soon after the last.
func help(l *loop) {
	open := func() bool {
		l = offered.Load()
		return l != nil && l.seats.Load() > 0 && int(l.taken.Load()) < l.blocks
	}
	for more := true; more; more = open() { // asked again, as Blocks may have just counted on this helper
		if l.seats.Add(-1) >= 0 {
			l.work()
		}
		idle.Add(1)
		poll(open)
		idle.Add(-1)
	}
}

// poll returns when ready is true or patience runs out, and lets other goroutines run meanwhile.
func poll(ready func() bool) {
	if ready() {
		return
	}
	for start := time.Now(); !ready() && time.Since(start) < patience; {
		runtime.Gosched()
	}
}
