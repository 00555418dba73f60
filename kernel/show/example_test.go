package show_test

import (
	"strconv"

	"github.com/coarsesbm/lab/kernel/show"
)

func ExampleTable() {
	type row struct {
		Method string
		Wrong  float64 `show:"wrong c-nodes,%.2f"`
	}
	show.Table([]row{{"ours", 0}, {"SLPA", 0.54}})
	// Output:
	// Method	wrong c-nodes
	// ours	0.00
	// SLPA	0.54
}

func ExampleClaim() {
	n := show.Must(strconv.Atoi("12"))
	show.Claim(n%3 == 0, "Three divides %d.", n)
	// Output: **✓ Checked.** Three divides 12.
}
