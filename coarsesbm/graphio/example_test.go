package graphio_test

import (
	"fmt"
	"log"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/graphio"
)

// One call reads any format, and the notes say how it was understood.
func ExampleRead() {
	g, err := graphio.Read("testdata/named-cells.mat", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Names[0], "to", g.Names[3], g.Weights.At(0, 3))
	fmt.Println(g.Notes[1])
	// Output:
	// Ash to Oak Park 1
	// The names come from the variable "areas".
}

// A table of groups becomes the measurement that coarsens a graph.
func ExampleReadGroups() {
	groups, err := graphio.ReadGroups("testdata/groups.xlsx", []string{"a", "b", "c"}, "")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(groups.Names, coarsesbm.Measurement(groups.Members))
	// Output: [1 2] [[1] [0 2]]
}
