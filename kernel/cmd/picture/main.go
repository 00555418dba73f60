// Command picture saves the tour's first picture, for the README, at the path that it is given.
package main

import (
	"log"
	"os"

	"github.com/coarsesbm/lab/coarsesbm"
	"github.com/coarsesbm/lab/coarsesbm/chart"
	"github.com/coarsesbm/lab/coarsesbm/infer"
	"github.com/coarsesbm/lab/coarsesbm/score"
	"github.com/coarsesbm/lab/kernel/show"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: picture FILE.png")
	}
	const seed = 2
	city := show.Must(coarsesbm.SSBM{N: 300, K: 3, P: 0.6, Q: 0.02}.Sample(seed))
	truth := show.Must(coarsesbm.Model{M: 12, R: 8, K: 3, Nu: 2}.SampleTruth(seed))
	blocks := show.Must(coarsesbm.Realise(truth.Phi, city.Community, seed))
	found := show.Must(infer.Recover(show.Must(coarsesbm.Coarsen(city, blocks)), infer.Options{K: 3, Nu: 2}))
	show.Check(chart.Save(os.Args[1], chart.Coarsening(city, blocks, show.Must(score.Align(truth.Shares, found.Membership)))))
}
