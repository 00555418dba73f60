package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)|-license$`)

// notices gathers the licences of the modules in the command, which ask to travel
// with it. That of golang.org/x/sys is also the standard library's.
func (p platform) notices() ([]byte, error) {
	const template = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	listing, err := p.goCommand("list", "-deps", "-f", template, commandPackage)
	if err != nil {
		return nil, err
	}
	folders := map[string]string{}
	for line := range strings.Lines(listing) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[module] = folder
	}
	var notices []byte
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		texts, err := licences(folders[module])
		if err != nil {
			return nil, err
		}
		notices = fmt.Appendf(notices, "======== %s\n\n%s\n", module, texts)
	}
	return notices, nil
}

// licences joins the licence files anywhere in a module, those of its fonts included.
func licences(folder string) (texts []byte, err error) {
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
			return err
		}
		text, err := os.ReadFile(path)
		texts = append(append(texts, text...), '\n')
		return err
	})
	return texts, err
}
