package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// patience only turns a hang into a failure; it is no measure of speed.
const patience = 2 * time.Minute

// A tab is a page in its own headless Chromium. It notes the page's requests and console errors.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	requests []string
	errors   []string
}

func findChromium(t *testing.T) string {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"}
	for _, name := range names {
		if path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), name)); err == nil {
			return path
		}
	}
	skip(t, "Chromium is not installed; install it (apt-get install chromium) or set CHROMIUM to its path")
	return ""
}

func newTab(t *testing.T, width int) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	p := &tab{t: t, ctx: ctx}
	watch(p, &p.requests, chromedp.Events(ctx, network.RequestWillBeSent), func(e network.EventRequestWillBeSent) string { return e.Request.URL })
	watch(p, &p.requests, chromedp.Events(ctx, network.WebSocketCreated), func(e network.EventWebSocketCreated) string { return e.URL })
	watch(p, &p.errors, chromedp.Console(ctx), func(m chromedp.ConsoleMessage) string {
		if m.IsException() || m.Type == chromedp.ConsoleError {
			return m.Text + " " + m.URL
		}
		return ""
	})
	p.do(chromedp.EmulateViewport(int64(width), 900))
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	check(t, err)
	return p
}

// watch adds to list the text of each event that has one, until the tab closes.
func watch[E any](p *tab, list *[]string, events func(func(E, error) bool), text func(E) string) {
	go func() {
		for event, err := range events {
			if err != nil {
				return
			}
			if line := text(event); line != "" {
				p.mu.Lock()
				*list = append(*list, line)
				p.mu.Unlock()
			}
		}
	}()
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	check(p.t, chromedp.Do(ctx, steps...))
}

// text is the value of a JavaScript expression, awaited, as a string.
func (p *tab) text(expression string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string](fmt.Sprintf("(async () => String(await (%s)))()", expression), chromedp.EvalAwaitPromise))
	check(p.t, err)
	return value
}

// await returns once a JavaScript condition holds.
func (p *tab) await(condition string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); p.text("Boolean(await ("+condition+"))") != "true"; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nThe page ends:\n%s", condition, p.text("document.body.innerText.replace(/\\s+/g, ` `).slice(-1000)"))
		}
	}
}

// wantOnly fails the test on a console error, or on a request that is neither allowed nor data inside the page.
func (p *tab) wantOnly(allowed func(*url.URL) bool) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.requests) == 0 {
		p.t.Error("not even the page's own request was seen")
	}
	for _, request := range p.requests {
		address, err := url.Parse(request)
		if err != nil || address.Scheme != "data" && address.Scheme != "blob" && !allowed(address) {
			p.t.Errorf("the page asked for %.200s", request)
		}
	}
	for _, message := range p.errors {
		p.t.Errorf("console: %s", message)
	}
}

func onLoopback(address *url.URL) bool { return address.Hostname() == "127.0.0.1" }

// awaitLiveCharts returns once the page has charts and echarts has drawn them all.
func (p *tab) awaitLiveCharts() {
	p.t.Helper()
	p.await(`(charts => charts.length && charts.every(chart => {
		chart.scrollIntoView();
		return chart.querySelector("[_echarts_instance_] svg path");
	}))([...document.querySelectorAll(".sbm-chart")].filter(chart => chart.checkVisibility()))`)
}
