// Command coarsesbm finds communities in a graph that is seen only coarsely.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"
)

// Exit statuses.
const (
	exitBadInput = 1
	exitBadUsage = 2
)

// commands has one field for each command, whose type has a Run(*console) error method.
type commands struct {
	JSON bool `help:"Print the result as one JSON object."`

	// sample

	// coarsen, info

	// recover

	// bound, plan

	// score

	// sweep, merge
}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) int {
	var cli commands
	exited := false // after --help or --version
	parser := kong.Must(&cli,
		kong.Name("coarsesbm"),
		kong.Description("Find communities in a graph that is seen only coarsely."),
		kong.Writers(stdout, stderr),
		kong.Exit(func(int) { exited = true }))
	command, err := parser.Parse(args)
	if exited {
		return 0
	}
	out := &console{stdout: stdout, stderr: stderr, json: cli.JSON}
	if err != nil {
		out.note(fmt.Sprintf("coarsesbm: %v\nRun it with --help for the flags and examples.", err))
		return exitBadUsage
	}
	if err := command.Run(out); err != nil {
		out.fail(err)
		return exitBadInput
	}
	return 0
}
