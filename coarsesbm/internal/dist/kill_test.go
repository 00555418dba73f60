package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const killedSpec = "m = 100\nr = [2, 4]\nk = 3\nnu = 2\np = 0.2\nq = 0.05\ntrials = 400\n"

func mustResumeAfterSignals(t *testing.T, program string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals")
	}
	folder := t.TempDir()
	check(t, os.WriteFile(filepath.Join(folder, "spec.toml"), []byte(killedSpec), 0o666))
	for _, signal := range []os.Signal{os.Kill, os.Interrupt} {
		var stderr strings.Builder
		command := exec.CommandContext(t.Context(), program, "sweep", "spec.toml", "--out", "killed")
		command.Dir, command.Stderr = folder, &stderr
		before := savedTrials(t, folder)
		check(t, command.Start())
		for deadline := time.Now().Add(time.Minute); savedTrials(t, folder) < before+5 && time.Now().Before(deadline); {
			time.Sleep(time.Millisecond)
		}
		check(t, command.Process.Signal(signal))
		if err := command.Wait(); err == nil || signal == os.Interrupt && !strings.Contains(stderr.String(), "to resume") {
			t.Fatalf("after %v: %v, %q", signal, err, &stderr)
		}
	}
	resumed := output(t, folder, nil, program, "sweep", "spec.toml", "--out", "killed", "--json")
	whole := output(t, folder, []string{"GOMAXPROCS=1"}, program, "sweep", "spec.toml", "--out", "whole", "--json")
	if saved := savedTrials(t, folder); resumed != whole || saved != 800 {
		t.Errorf("saved %d of 800 trials, and got\n%s\nwant\n%s", saved, resumed, whole)
	}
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
