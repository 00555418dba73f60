// Command dist builds the release archives and their checksums. Run it from the
// root of the checkout, for every target or for those named:
//
//	go run ./coarsesbm/internal/dist FOLDER [GOOS/GOARCH ...]
package main

import (
	"bytes"
	"crypto/sha256"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/coarsesbm/lab/coarsesbm/internal/atomicfile"
)

const commandPackage = "./coarsesbm/cmd/coarsesbm"

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// shipped are the files that go beside the command.
var shipped = []string{"LICENSE", "docs/command.md", "docs/sweeps.md", "coarsesbm/sweep/slurm/sweep.sbatch", "coarsesbm/sweep/slurm/spec.toml"}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: dist FOLDER [GOOS/GOARCH ...]")
	}
	targets := os.Args[2:]
	if len(targets) == 0 {
		targets = allTargets
	}
	if err := release(os.Args[1], targets); err != nil {
		log.Fatal(err)
	}
}

func release(folder string, targets []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var checksums []byte
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		name, archive, err := platform{goos, goarch}.archive()
		if err == nil {
			err = save(filepath.Join(folder, name), archive)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return save(filepath.Join(folder, "SHA256SUMS"), checksums)
}

func save(path string, content []byte) error {
	log.Print(path)
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

type platform struct{ goos, goarch string }

func (p platform) archive() (name string, content []byte, err error) {
	program, extension, pack := "coarsesbm", ".tar.gz", packTar
	if p.goos == "windows" {
		program, extension, pack = "coarsesbm.exe", ".zip", packZip
	}
	binary, err := p.build()
	if err != nil {
		return "", nil, err
	}
	build, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return "", nil, err
	}
	notices, err := p.notices()
	if err != nil {
		return "", nil, err
	}
	root := fmt.Sprintf("coarsesbm_%s_%s_%s", strings.Trim(build.Main.Version, "v()"), p.goos, p.goarch)
	members := []member{{root + "/" + program, 0o755, binary}, {root + "/THIRD-PARTY-NOTICES", 0o644, notices}}
	for _, path := range shipped {
		text, err := os.ReadFile(path)
		if err != nil {
			return "", nil, err
		}
		members = append(members, member{root + "/" + filepath.Base(path), 0o644, text})
	}
	var archive bytes.Buffer
	err = pack(&archive, members)
	return root + extension, archive.Bytes(), err
}

func (p platform) build() (binary []byte, err error) {
	scratch, err := os.MkdirTemp("", "coarsesbm-dist")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	path := filepath.Join(scratch, "program")
	if _, err := p.goCommand("build", "-buildvcs=auto", "-trimpath", "-ldflags=-s -w", "-o", path, commandPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (p platform) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "CGO_ENABLED=0", "GOWORK=off")
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}
