package show

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/comms"

	"github.com/coarsesbm/lab/coarsesbm/chart"
)

//go:embed live.js
var controlsScript string

// Control is a slider of [Live].
type Control struct {
	Name   string
	Start  float64 // one of the values
	Values []float64
}

// Live displays sliders, and calls draw with their values whenever one moves.
// What draw shows replaces what it showed before, and after a move so does any
// error that would end a cell. The cell runs until the reader presses Stop. With no
// browser, as in a headless run, Live draws once and returns.
func Live(controls []Control, draw func(values map[string]float64)) {
	b := &board{controls: controls, id: rand.Text()}
	for _, c := range controls {
		if b.positions = append(b.positions, slices.Index(c.Values, c.Start)); !slices.Contains(c.Values, c.Start) {
			Check(fmt.Errorf("show.Live: the control %q starts at %g, which is not among its values %v", c.Name, c.Start, c.Values))
		}
	}
	send(b.sliders(false), b.id)
	b.show(func() { draw(b.values()) })
	if gonbui.IsNotebook && os.Getenv("COARSESBM_HEADLESS") == "" {
		b.follow(draw)
		send(b.sliders(false), b.id)
	}
}

// board is a set of controls and what was drawn from them.
type board struct {
	controls  []Control
	positions []int
	id        string
	outputs   int // the most that one drawing has had
}

// move is what live.js sends: at once, and then at every change.
type move struct {
	Count     int // messages can overtake each other
	Positions []int
	Stop      bool
}

// follow redraws at each move, until it is stopped or no browser answers.
func (b *board) follow(draw func(map[string]float64)) {
	const patience = 3 * time.Second
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	moves := b.listen()
	send(b.sliders(true), b.id)
	for silence := time.After(patience); ; silence = nil {
		select {
		case <-silence:
			return
		case <-ctx.Done():
			return
		case m := <-moves:
			if !slices.Equal(m.Positions, b.positions) {
				b.positions = m.Positions
				b.redraw(draw)
			}
			if m.Stop {
				return
			}
		}
	}
}

// listen returns a channel that holds only the latest move, so that a dragged
// slider builds no queue.
func (b *board) listen() <-chan move {
	var (
		mutex sync.Mutex
		seen  int
	)
	moves := make(chan move, 1)
	comms.Subscribe("/"+b.id, func(_ string, message string) {
		var m move
		Check(json.Unmarshal([]byte(message), &m))
		mutex.Lock()
		defer mutex.Unlock()
		if m.Count > seen {
			seen = m.Count
			select {
			case <-moves:
			default:
			}
			moves <- m
		}
	})
	gonbui.Sync() // GoNB has now connected to the browser, or given up
	return moves
}

func (b *board) values() map[string]float64 {
	values := map[string]float64{}
	for i, c := range b.controls {
		values[c.Name] = c.Values[b.positions[i]]
	}
	return values
}

// refusal unwinds a drawing that has failed.
type refusal struct{ error }

// redraw shows what draw does at the present positions, or why it cannot.
func (b *board) redraw(draw func(map[string]float64)) {
	usual := fail
	defer func() {
		fail = usual
		switch cause := recover().(type) {
		case nil:
		case refusal:
			b.show(func() { Text("**Cannot draw this:** %v", cause.error) })
		default:
			panic(cause)
		}
	}()
	fail = func(err error) { panic(refusal{err}) }
	b.show(func() { draw(b.values()) })
}

// show puts what paint displays in the places of the last drawing.
func (b *board) show(paint func()) {
	usual, count := display, 0
	defer func() { display = usual }()
	display = func(o output) {
		send(o, fmt.Sprint(b.id, count))
		count++
		b.outputs = max(b.outputs, count)
	}
	paint()
	for count < b.outputs {
		display(output{})
	}
}

// sliders are disabled, and hold nothing random, unless they are live.
func (b *board) sliders(live bool) output {
	var page strings.Builder
	var settings []string
	page.WriteString(`<div class="sbm-controls tex2jax_ignore mathjax_ignore" style="max-width:860px">`)
	for i, c := range b.controls {
		texts := make([]string, len(c.Values))
		for j, v := range c.Values {
			texts[j] = chart.Number(v)
		}
		settings = append(settings, c.Name+" = "+texts[b.positions[i]])
		fmt.Fprintf(&page, `<label style="display:inline-block;width:275px;white-space:nowrap">`+
			`<span style="display:inline-block;width:95px;text-align:right">%s</span> `+
			`<input type="range" name="%s" min="0" max="%d" value="%d" data-texts="%s" style="width:160px;vertical-align:middle" disabled></label> `,
			html.EscapeString(settings[i]), html.EscapeString(c.Name), len(texts)-1, b.positions[i], strings.Join(texts, " "))
	}
	if live {
		fmt.Fprintf(&page, "<p><button disabled>Stop</button> Other cells wait until you stop.</p></div>\n"+
			"<script>(%s)(document.currentScript.previousElementSibling, %q)</script>", controlsScript, "/"+b.id)
	} else {
		page.WriteString("<p><em>Run this cell in JupyterLab to move the sliders.</em></p></div>")
	}
	return output{html: page.String(), text: strings.Join(settings, ", ")}
}
