package prompt_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime"
)

const rules = `unit fighter { track Body = 5, stat out = self.Body <= 0 }
fighter Ace { }
fighter "Smith, John" { }
action hit(actor, target) { target.Body -= 1d6 }
action turn(actor) { }
`

// A page is a host with no terminal or disk.
type page struct{ charts []study.Chart }

var errNoFiles = errors.New("there are no files here")

func (*page) Load(ctx context.Context, _ prompt.Rules) (*runtime.Ruleset, error) {
	return runtime.Loader{}.Load(ctx, runtime.Text("page", rules))
}

func (p *page) DrawChart(_, _ string, chart study.Chart) error {
	p.charts = append(p.charts, chart)
	return nil
}

func (*page) Exists(string) bool                    { return false }
func (*page) Expand(typed string) string            { return typed }
func (*page) Paths(string) []string                 { return nil }
func (*page) CheckFolder(string) error              { return nil }
func (*page) WritePage(_, _ string) (string, error) { return "", errNoFiles }
func (p *page) NewMeter() prompt.Meter              { return p }
func (*page) Show(string, int, int)                 {}
func (*page) Clear()                                {}

func open(host *page) (*prompt.Session, *strings.Builder) {
	screen := new(strings.Builder)
	printer := report.NewPrinter(screen, false)
	return &prompt.Session{Out: printer, Err: printer, Host: host, Commands: prompt.Commands(), InREPL: true, Seed: 7}, screen
}

func TestThePromptNeedsNoTerminalOrDisk(t *testing.T) {
	host := new(page)
	s, screen := open(host)
	for _, c := range []struct{ input, want string }{
		{":help", ":odds CODE"},
		{":help :sim", "--round-robin"},
		{":help Ace", "page:2"},
		{":list fighter", "Smith, John"},
		{":seed", "seed 7"},
		{":odds --exact 2d6 --svg dice.svg", "1/36"},
		{`:odds 1d4 + n --for "n=2*k for k in 1..3"`, "8.5"},
		{":sim -n 50 1d6", "50 trials"},
		{":sim -n 4 --round-robin", "Smith, John"},
		{":sheet Ace", "Body"},
		{":sheet --md --out ace.md Ace", errNoFiles.Error()},
		{":dice 6 5", "6, 5"},
		{":cards QH", "6, 5, QH"},
		{":cards 2C ZZ", "ZZ"},
		{":undo", "Took back: :cards QH"},
		{":dice", "6, 5\n"},
		{"2d6", "11"},
		{":why", "11"},
		{":play Ace vs Smith John", "turn. Type a number"},
		{`if ask("Go on?", true) then 100 else 200`, "GM: Go on?"},
		{"no", "200"},
		{":save game", "there is no command :save"},
	} {
		screen.Reset()
		if err := s.Enter(t.Context(), c.input); err != nil {
			s.Explain(err)
		}
		if !strings.Contains(screen.String(), c.want) {
			t.Errorf("%s: want %q in:\n%s", c.input, c.want, screen)
		}
	}
	if len(host.charts) != 1 || host.charts[0].Title != "Odds of 2d6" {
		t.Errorf("the charts are %v", host.charts)
	}
	if _, endings := s.Complete(t.Context(), "", ":sheet Ac"); !slices.Contains(endings, "Ace") {
		t.Errorf("Tab offers %q", endings)
	}
}

func TestAFrontEndMayShowEventsItself(t *testing.T) {
	s, screen := open(new(page))
	var events []session.Event
	s.Show = func(event session.Event) error {
		events = append(events, event)
		return nil
	}
	if err := s.Enter(t.Context(), "1 + 1"); err != nil || len(events) != 1 || screen.Len() > 0 {
		t.Errorf("got the events %v, the text %q and the error %v", events, screen, err)
	}
}
