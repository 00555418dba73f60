package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func mustResumeAfterSignals(t *testing.T, program string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	folder, trials := "", 100
	for folder == "" { // until the sweep outlasts the signals, however quick or busy the machine
		trials *= 4
		folder = signalledSweep(t, program, trials)
	}
	resumed := output(t, folder, nil, program, "sweep", "spec.toml", "--out", "killed", "--json")
	whole := output(t, folder, []string{"GOMAXPROCS=1"}, program, "sweep", "spec.toml", "--out", "whole", "--json")
	if saved := savedTrials(t, folder); resumed != whole || saved != 2*trials {
		t.Errorf("saved %d of %d trials, and got\n%s\nwant\n%s", saved, 2*trials, resumed, whole)
	}
}

// signalledSweep kills a sweep, then resumes and interrupts it. It returns its folder, or "" if it finished.
func signalledSweep(t *testing.T, program string, trials int) string {
	t.Helper()
	folder, spec := t.TempDir(), fmt.Sprintln("m = 100\nr = [2, 4]\nk = 3\nnu = 2\np = 0.2\nq = 0.05\ntrials =", trials)
	check(t, os.WriteFile(filepath.Join(folder, "spec.toml"), []byte(spec), 0o666))
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), program, "sweep", "spec.toml", "--out", "killed")
		command.Dir, command.Stderr = folder, &stderr
		enough := min(savedTrials(t, folder)+5, 2*trials)
		check(t, command.Start())
		for deadline := time.Now().Add(time.Minute); savedTrials(t, folder) < enough && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		check(t, command.Process.Signal(signal))
		err := command.Wait()
		if savedTrials(t, folder) == 2*trials && trials < 10_000 {
			return ""
		}
		if err == nil || signal == os.Interrupt && !strings.Contains(stderr.String(), "to resume") {
			t.Fatalf("after %v: %v, %q", signal, err, &stderr)
		}
	}
	return folder
}

func savedTrials(t *testing.T, folder string) (trials int) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "killed", "*"))
	check(t, err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		check(t, err)
		trials += bytes.Count(content, []byte("}]}"))
	}
	return trials
}
