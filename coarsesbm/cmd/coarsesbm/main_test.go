package main

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
)

// outcome is what one run of the command left behind.
type outcome struct {
	status         int
	stdout, stderr string
}

func invoke(args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(context.Background(), args, &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// invokeJSON runs a command that must succeed and decodes its --json result.
func invokeJSON[Result any](t *testing.T, args ...string) Result {
	t.Helper()
	got := invoke(append(args, "--json")...)
	var result Result
	if err := json.Unmarshal([]byte(got.stdout), &result); got.status != 0 || err != nil {
		t.Fatalf("%v: status %d, %v\n%s", args, got.status, err, got.stderr)
	}
	return result
}

// mustRefuse checks for exit status 1, no result, and a message with all the words.
func mustRefuse(t *testing.T, got outcome, words ...string) {
	t.Helper()
	if got.status != exitBadInput || got.stdout != "" {
		t.Errorf("got status %d and output %q, want a refusal", got.status, got.stdout)
	}
	for _, word := range words {
		if !strings.Contains(got.stderr, word) {
			t.Errorf("message %q lacks %q", got.stderr, word)
		}
	}
}

func TestBadUsageExitsTwo(t *testing.T) {
	if got := invoke("--no-such-flag"); got.status != exitBadUsage || !strings.Contains(got.stderr, "--help") {
		t.Errorf("got %+v", got)
	}
}

func TestNoArgumentsShowsUsage(t *testing.T) {
	if got := invoke(); got.status != exitBadUsage || got.stdout != "" || !strings.Contains(got.stderr, "Examples:") {
		t.Errorf("got %+v", got)
	}
}

func TestVersion(t *testing.T) {
	if got := invoke("--version"); got.status != 0 || len(strings.Fields(got.stdout)) != 2 {
		t.Errorf("got %+v", got)
	}
}
