package sweep_test

import (
	"context"
	"fmt"
	"log"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/sweep"
)

// Larger c-nodes turn certain failure into none in 20 graphs.
func ExampleSpec() {
	spec := sweep.Spec{
		Model:  coarsesbm.Model{M: 100, K: 2, Nu: 1, P: 0.1, Q: 0.05},
		Grid:   sweep.Grid{"r": {1, 10}},
		Trials: 20,
	}
	table, err := spec.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, cells := range table.Of("failure").Cells() {
		fmt.Println(cells)
	}
	// Output:
	// [r method failure]
	// [1 balanced 1 [0.839, 1]]
	// [10 balanced 0 [0, 0.161]]
}

// How often do two of a group share a birthday?
func ExampleExperiment() {
	birthdays := sweep.Experiment{Grid: sweep.Grid{"people": {10, 23, 50}}, Trials: 2000, Trial: func(t *sweep.Trial) error {
		days := map[uint64]bool{}
		for range t.Int("people") {
			days[t.Source.Uint64()%365] = true
		}
		t.Event("shared", len(days) < t.Int("people"))
		return nil
	}}
	table, err := birthdays.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	people, chance, _, _ := table.Curve("people")
	fmt.Printf("%v %.1f\n", people, chance)
	// Output: [10 23 50] [0.1 0.5 1.0]
}
