package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	var cli commands
	line := "sample --m 010 --r 1e2 --k 2 --nu 1 --n 30_000 --alpha -0.5 --beta .5 --seed 018446744073709551615 --out w.csv"
	if _, err := newParser(&cli).Parse(strings.Fields(line)); err != nil {
		t.Fatal(err)
	}
	if s := cli.Sample; s.M != 10 || s.R != 100 || *s.N != 30000 || *s.Alpha != -0.5 || *s.Beta != 0.5 || s.Seed != 1<<64-1 {
		t.Errorf("got %+v", s)
	}
	for _, bad := range []string{"--k 2.5", "--k 1e19", "--k nan", "--k", "--k --json", "--seed -1", "--p 0,5"} {
		got := invoke(strings.Fields("sample " + bad)...)
		if got.status != exitBadUsage || !strings.Contains(got.stderr, "; give a") || !strings.Contains(got.stderr, "coarsesbm sample --help") {
			t.Errorf("%s: got %+v", bad, got)
		}
	}
}

var exampleLine = regexp.MustCompile(`(?m)^ *coarsesbm ([a-z][^#|>\\\n]*)(?:[#|>]|$)`)

func mustParseExamples(t *testing.T, source, text string) (count int) {
	t.Helper()
	for _, example := range exampleLine.FindAllStringSubmatch(text, -1) {
		if _, err := newParser(new(commands)).Parse(strings.Fields(example[1])); err != nil {
			t.Errorf("%s: %s: %v", source, example[1], err)
		}
		count++
	}
	return count
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	mustParseExamples(t, "the description", description)
	for _, command := range newParser(new(commands)).Model.Children {
		if help := invoke("help", command.Name); help.status != 0 || mustParseExamples(t, command.Name, help.stdout) == 0 {
			t.Errorf("%s has no example: %+v", command.Name, help)
		}
	}
}

func TestTheManualsExamplesParse(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %v, %v", pages, err)
	}
	shellBlock := regexp.MustCompile("(?s)```sh\n.*?```")
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		mustParseExamples(t, page, strings.Join(shellBlock.FindAllString(string(text), -1), "\n"))
	}
}
