// Command importer uses the library from a module of its own.
package main

import (
	"fmt"
	"log"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/infer"
	"github.com/coarsesbm/lab/coarsesbm/score"
)

func main() {
	sample, err := coarsesbm.Model{M: 120, R: 20, K: 3, Nu: 2, P: 0.3, Q: 0.03}.Sample(1)
	if err != nil {
		log.Fatal(err)
	}
	estimate, err := infer.Recover(sample.Weights, infer.Options{K: 3, Nu: 2})
	if err != nil {
		log.Fatal(err)
	}
	wrong, err := score.Wrong(sample.Shares, estimate.Membership)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("K=%d wrong=%g\n", estimate.K, wrong)
}
