package command

import (
	"fmt"
	"os"
	"time"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/cowl-lang/cowl/cmd/internal/report"
)

// A progress is a line on the terminal that says how far a long job has come. Elsewhere, and for a quick job, it shows nothing.
type progress struct {
	due   time.Time
	width int // of the terminal; 0 if there is none
	shown bool
}

const progressEvery = 250 * time.Millisecond

func newProgress() *progress {
	width, _, _ := term.GetSize(int(os.Stderr.Fd())) // it fails on what is no terminal
	return &progress{due: time.Now().Add(progressEvery), width: width}
}

func (p *progress) Show(doing string, done, of int) {
	if p.width == 0 || time.Now().Before(p.due) {
		return
	}
	p.due = time.Now().Add(progressEvery)
	p.shown = true
	p.write(fmt.Sprintf("%3.0f%%  %s (Ctrl-C stops)", 100*float64(done)/float64(of), doing))
}

func (p *progress) Clear() {
	if p.shown {
		p.write("")
		p.shown = false
	}
}

func (p *progress) write(line string) {
	fmt.Fprintf(os.Stderr, "\r%s\r", runewidth.FillRight(runewidth.Truncate(report.Printable(line), p.width-1, ""), p.width-1))
}
