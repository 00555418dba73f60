package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress returns a callback that draws a bar on standard error, if that is a
// terminal, and a function that removes the bar.
func (c *console) progress(label string) (update func(done, total int), erase func()) {
	terminal, isFile := c.stderr.(*os.File)
	if !isFile || !term.IsTerminal(int(terminal.Fd())) {
		return func(int, int) {}, func() {}
	}
	bar := progressbar.NewOptions(1,
		progressbar.OptionSetWriter(terminal),
		progressbar.OptionSetDescription(label),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(100*time.Millisecond))
	update = func(done, total int) {
		if total != bar.GetMax() {
			bar.ChangeMax(total)
		}
		_ = bar.Set(done) // a bar that cannot be drawn must not stop the work
	}
	return update, func() { _ = bar.Clear() }
}
