package hugepage

import "golang.org/x/sys/unix"

// Both are hints: ordinary pages, mapped as they are first used, work too.

func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }

func mapNow(memory []byte) { _ = unix.Madvise(memory, unix.MADV_POPULATE_WRITE) }
