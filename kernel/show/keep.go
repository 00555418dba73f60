package show

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/coarsesbm/lab/kernel/internal/keep"
)

// Keep returns compute's result, and keeps it until the kernel stops so that
// later cells get it at once:
//
//	func curve(m int) []Row { return show.Keep(func() []Row { … }, m, paper) }
//
// It computes again when anything that the result could depend on changes: an
// input, the code of compute, a function, type or constant that this uses, a
// package that they import, or a file that any of them names in full.
//
// Every outside variable that compute reads must be among the inputs, and the
// result must have only exported fields. Keep fails, naming the fix, otherwise.
// Outside a notebook's own cells it just calls compute.
func Keep[T any](compute func() T, inputs ...any) T {
	folder := os.Getenv(protocol.GONB_TMP_DIR_ENV)
	_, file, line, _ := runtime.Caller(1)
	if folder == "" || filepath.Base(filepath.Dir(file)) != filepath.Base(folder) {
		return compute()
	}
	result, err := keep.Result(keep.Call{File: filepath.Join(folder, filepath.Base(file)), Line: line}, compute, inputs)
	if err != nil {
		Check(fmt.Errorf("show.Keep: %w", err))
	}
	return result
}
