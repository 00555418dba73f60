package chart_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/coarsesbm/lab/coarsesbm/chart"
)

// Values given as logs survive where a float64 would underflow.
func Example() {
	p := chart.New("A bound", "r", "P(failure)").Line("upper", []float64{10, 20, 30}, []float64{0, -100, -8000}, chart.Logs)
	drawn, err := chart.Render(p)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(drawn.Text)
	// Output: A bound. P(failure) (log scale) against r. upper starts at 1, ends at 4.41×10⁻³⁴⁷⁵ and peaks at 1.
}

func ExampleSlider() {
	xs := chart.Span(0, 1, 50)
	figure := chart.Slider("slope", []float64{1, 2, 3}, func(slope float64) *chart.Plot {
		return chart.New("Lines", "x", "y").Line("", xs, chart.Each(xs, func(x float64) float64 { return slope * x }))
	})
	drawn, err := chart.Render(figure.Start(1))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(drawn.Text)
	// Output: slope = 2. Lines. y against x.
}

func ExampleSave() {
	p := chart.Memberships("Shares", chart.OneHot([]int{0, 1, 1}, 2), []string{"Ohio", "Utah", "Idaho"}, nil)
	if err := chart.Save(filepath.Join(os.TempDir(), "shares.pdf"), p); err != nil {
		log.Fatal(err)
	}
}
