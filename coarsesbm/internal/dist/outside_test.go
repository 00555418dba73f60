package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const module = "github.com/coarsesbm/lab"

// asReleased builds as `make dist` does, so that these tests share compiled packages.
var asReleased = []string{"CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-trimpath -modcacherw"}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkout(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("builds the command")
	}
	root, err := filepath.Abs("../../..")
	check(t, err)
	// Listing the sources makes `go test` drop its cached result when one of them changes.
	check(t, filepath.WalkDir(filepath.Join(root, "coarsesbm"), func(_ string, _ fs.DirEntry, err error) error { return err }))
	return root
}

// output runs a program that must succeed, in a folder and with more environment.
func output(t *testing.T, folder string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env, command.Stderr = folder, append(os.Environ(), env...), &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

func mustRecoverAGraph(t *testing.T, program string) {
	t.Helper()
	folder := t.TempDir()
	run := func(line string) string { return output(t, folder, nil, program, strings.Fields(line)...) }
	run("sample --m 120 --r 20 --k 3 --nu 2 --p 0.3 --q 0.03 --out w.csv --truth truth.csv")
	run("recover w.csv --k 3 --nu 2 --out found.csv")
	var scores struct{ Wrong, NF1 float64 }
	check(t, json.Unmarshal([]byte(run("score truth.csv found.csv --json")), &scores))
	if scores.Wrong != 0 || scores.NF1 != 1 {
		t.Errorf("%s scored %+v", program, scores)
	}
}

// unpackedRelease builds this machine's archive, checks its sum, and returns the command in it.
func unpackedRelease(t *testing.T) string {
	t.Helper()
	t.Chdir(checkout(t))
	folder := t.TempDir()
	check(t, release(folder, []string{runtime.GOOS + "/" + runtime.GOARCH}))
	sums, err := os.ReadFile(filepath.Join(folder, "SHA256SUMS"))
	check(t, err)
	sum, name, _ := strings.Cut(strings.TrimSpace(string(sums)), "  ")
	archive, err := os.ReadFile(filepath.Join(folder, name))
	check(t, err)
	if want := fmt.Sprintf("%x", sha256.Sum256(archive)); sum != want {
		t.Errorf("the checksum of %s is %s, want %s", name, sum, want)
	}
	output(t, folder, nil, "tar", "-xf", name)
	return filepath.Join(folder, strings.TrimSuffix(strings.TrimSuffix(name, ".zip"), ".tar.gz"), "coarsesbm")
}

func TestTheArchive(t *testing.T) {
	program := unpackedRelease(t)
	t.Run("recovers a graph", func(t *testing.T) { mustRecoverAGraph(t, program) })
	t.Run("is named for its version", func(t *testing.T) {
		version := strings.TrimPrefix(output(t, "", nil, program, "--version"), "coarsesbm ")
		if !strings.Contains(program, "coarsesbm_"+strings.Trim(version, "v()")+"_") {
			t.Errorf("%s has version %s", program, version)
		}
	})
	t.Run("carries the licences", func(t *testing.T) {
		notices, err := os.ReadFile(filepath.Join(filepath.Dir(program), "THIRD-PARTY-NOTICES"))
		if err != nil || !bytes.Contains(notices, []byte("The Gonum Authors")) || !bytes.Contains(notices, []byte("The Go Authors")) {
			t.Errorf("got %d bytes, %v", len(notices), err)
		}
	})
	t.Run("resumes a killed sweep", func(t *testing.T) { mustResumeAfterSignals(t, program) })
}

func TestZipHoldsItsMembers(t *testing.T) {
	var packed bytes.Buffer
	check(t, packZip(&packed, []member{{"root/coarsesbm.exe", 0o755, []byte("program")}}))
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	check(t, err)
	if got, err := fs.ReadFile(archive, "root/coarsesbm.exe"); err != nil || string(got) != "program" {
		t.Errorf("got %q, %v", got, err)
	}
}

// The checkout is committed to a scratch repository, which git serves in place
// of the module's address. Dependencies come from this machine's module cache.
func TestGoInstallFromAGitURL(t *testing.T) {
	root, scratch := checkout(t), t.TempDir()
	repository := filepath.Join(scratch, "lab.git")
	gitConfig := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + filepath.ToSlash(repository) + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module}
	output(t, scratch, gitConfig, "git", "init", "--bare", repository)
	for _, line := range []string{"add --all", "-c user.name=test -c user.email=test@example.com commit -m snapshot", "tag v0.0.1"} {
		output(t, root, gitConfig, "git", append([]string{"--git-dir", repository, "--work-tree", root}, strings.Fields(line)...)...)
	}

	output(t, root, asReleased, "go", "mod", "download")
	downloads := filepath.Join(output(t, root, nil, "go", "env", "GOMODCACHE"), "cache", "download")
	env := append(append(gitConfig, asReleased...), "GOBIN="+scratch, "GOMODCACHE="+filepath.Join(scratch, "modules"),
		"GOPROXY=file://"+filepath.ToSlash(downloads), "GONOPROXY="+module, "GOSUMDB=off")
	output(t, scratch, env, "go", "install", module+"/coarsesbm/cmd/coarsesbm@v0.0.1")

	program := filepath.Join(scratch, "coarsesbm")
	if got := output(t, scratch, nil, program, "--version"); got != "coarsesbm v0.0.1" {
		t.Errorf("got version %q", got)
	}
	mustRecoverAGraph(t, program)
}

func TestAnotherModuleImportsTheLibrary(t *testing.T) {
	root, folder := checkout(t), t.TempDir()
	check(t, os.CopyFS(folder, os.DirFS("testdata/importer")))
	output(t, folder, asReleased, "go", "mod", "init", "example.com/importer")
	output(t, folder, asReleased, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+root)
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(folder, "go.sum"), sums, 0o666))
	if got := output(t, folder, asReleased, "go", "run", "-mod=mod", "."); got != "K=3 wrong=0" {
		t.Errorf("got %q", got)
	}
}
