package e2e

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"gonum.org/v1/gonum/mat"

	"github.com/coarsesbm/lab/coarsesbm/chart"
)

const markup = "</script><b>"

// openChart shows a slider over a log plot and a wide heat map, on a dark page as narrow as a phone.
func openChart(t *testing.T, scripts string) *tab {
	t.Helper()
	xs := []float64{1, 2, 3}
	drawn, err := chart.Render(chart.Slider("depth", []float64{10, 8000}, func(depth float64) *chart.Figure {
		line := chart.New(fmt.Sprint("Down to ", depth), "r", "chance").Line(markup, xs, []float64{0, -depth, 0}, chart.Logs, chart.Red)
		if depth == 10 {
			line.Line("early", xs, xs, chart.Green)
		}
		return chart.Panels(line, chart.New("Heat", "x", "y").Heat("z", xs, xs[:1], mat.NewDense(1, 3, xs)))
	}).Rescale())
	check(t, err)
	page := write(t, filepath.Join(t.TempDir(), "chart.html"), `<meta charset="utf-8"><body style="color:#fff;background:#111">`+scripts+drawn.HTML)
	p := newTab(t, 375)
	p.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: page}).String()))
	return p
}

func TestChartStaysAPictureWithoutEcharts(t *testing.T) {
	t.Parallel()
	p := openChart(t, "")
	p.await(`(picture => picture.naturalWidth > 700 && picture.width < 375)(document.querySelector(".sbm-chart img"))`)
	p.wantOnly(func(address *url.URL) bool { return address.Scheme == "file" })
}

func TestLiveChart(t *testing.T) {
	t.Parallel()
	p := openChart(t, "<script>"+read(t, inCheckout(t, ".tools/static/echarts.min.js"))+"</script>")
	p.awaitLiveCharts()
	drawnIn := func(colour chart.Colour) string {
		return fmt.Sprintf(`document.querySelector('[role=img] path[stroke="%s"]')`, colour)
	}
	for fault, holds := range map[string]string{
		"the page scrolls sideways":   `document.documentElement.scrollWidth <= 375`,
		"labels ignore the theme":     `getComputedStyle(document.querySelector("[role=img] text")).fill === "rgb(255, 255, 255)"`,
		"a name became markup":        `!document.querySelector("b")`,
		"the heat map is letterboxed": `document.querySelector("image").getAttribute("preserveAspectRatio") === "none"`,
		"a line is missing":           `!!` + drawnIn(chart.Green),
	} {
		if p.text(holds) != "true" {
			t.Error(fault)
		}
	}

	p.text(`(slider => { slider.value = 1; slider.dispatchEvent(new Event("input")) })(document.querySelector("input"))`)
	p.awaitText(".sbm-live", "Down to 8000")
	p.awaitText("[role=img] svg", "−3000")
	p.await(`!` + drawnIn(chart.Green))

	p.text(`echarts.getInstanceByDom(document.querySelector("[role=img]")).dispatchAction({type: "showTip", x: 210, y: 100})`)
	p.awaitText("[role=img]", markup+": 4.41e-3475")

	p.text(`document.querySelector("button").click()`)
	p.await(`!` + drawnIn(chart.Red))
	p.wantOnly(func(address *url.URL) bool { return address.Scheme == "file" })
}

func TestKeepBetweenCells(t *testing.T) {
	t.Parallel()
	path := ownNotebook(t, t.TempDir(), `import "github.com/coarsesbm/lab/kernel/show"
const factor = 2
func slow(m int) int {
	return show.Keep(func() int { fmt.Print("computed "); return factor * m }, m)
}
%%
fmt.Print(slow(1), ";")`, "%%\nfmt.Print(slow(1), `;`)\nfmt.Print(slow(5), `;`)", "const factor = 3\n%%\nfmt.Print(slow(1), `;`)")
	run(t, makeCommand(t, "notebooks", "NOTEBOOK="+path))
	if got, want := strings.Join(strings.Fields(printed(t, path)), ""), "computed2;2;computed10;computed3;"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
