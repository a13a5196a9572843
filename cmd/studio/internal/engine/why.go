package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A happening is a line of a trace, with those inside it.
type happening struct {
	Kind, Text string
	Formula    string // of a step, or the faces of a roll
	File       string // of the modifier or hook
	Line       int
	// IsMinor marks what adds little to an explanation, such as a step that came to nothing.
	IsMinor  bool
	isSecret bool
	Inside   []happening
}

// happeningsOf returns a trace, or the end of one that is too long for a page.
func happeningsOf(trace runtime.Trace) []happening {
	const most = 30_000
	start := len(trace)
	for size := 0; start > 0 && size < most; start-- {
		for range trace[start-1 : start].All {
			size++
		}
	}
	var all []happening
	if start > 0 {
		all = append(all, happening{Kind: "note", Text: "This is only the end of it: the rest is too long to show."})
	}
	for _, h := range trace[start:] {
		all = append(all, happeningOf(h))
	}
	return all
}

func happeningOf(h *runtime.Happening) happening {
	headline := *h
	shown := happening{Kind: h.Kind, isSecret: h.Kind == "ask" && h.Hidden}
	if h.Kind == "step" || h.Kind == "roll" {
		shown.Formula = report.Printable(h.Detail)
		headline.Detail = ""
	}
	shown.Text = report.Printable(headline.String())
	if h.Pos.Known() && slices.Contains([]string{"modifier", "skipped", "hook"}, h.Kind) {
		shown.File = h.Pos.Source.Name
		shown.Line = h.Pos.Line()
	}
	for _, inner := range h.Inside {
		shown.Inside = append(shown.Inside, unwrapped(happeningOf(inner))...)
	}
	hasMajorPart := slices.ContainsFunc(shown.Inside, func(inner happening) bool { return !inner.IsMinor })
	shown.IsMinor = h.Hidden || !hasMajorPart && !mattersAlone(h)
	return shown
}

// unwrapped gives the words of a hook that only speaks, in place of the hook.
func unwrapped(h happening) []happening {
	doesMore := slices.ContainsFunc(h.Inside, func(inner happening) bool { return inner.Kind != "say" && !inner.IsMinor })
	if h.Kind != "hook" || h.IsMinor || doesMore {
		return []happening{h}
	}
	return h.Inside
}

func mattersAlone(h *runtime.Happening) bool {
	switch h.Kind {
	case "step":
		return h.Value.Kind() == value.KindNumber && h.Value != value.Int(0)
	case "modifier":
		return h.Detail != "+0" && h.Detail != "-0"
	case "action":
		return h.Detail != "" // it was stopped
	case "skipped":
		return h.Pos.Known() && !isBuiltIn(strings.Split(h.Pos.Source.Name, "/")[0])
	case "stat", "hook", "event":
		return false
	}
	return true
}

func holdsSecret(trace []happening) bool {
	return slices.ContainsFunc(trace, func(h happening) bool { return h.isSecret || holdsSecret(h.Inside) })
}

// whyOf returns the trace that :why shows, or nothing if it has none. The screen must be empty.
func whyOf(ctx context.Context, s *prompt.Session, out *screen) []happening {
	err := s.Enter(ctx, ":why")
	for _, printed := range out.take() {
		if printed.Trace != nil && err == nil {
			return printed.Trace
		}
	}
	return nil
}

type sheetRequest struct {
	project
	Name string
}

// explain returns how the figures on a sheet come about.
func (c call) explain(ctx context.Context, r sheetRequest) ([]happening, error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	return figuresOf(ctx, rules.NewGame(runtime.Options{}), r.Name)
}

func figuresOf(ctx context.Context, game *runtime.Game, unit string) ([]happening, error) {
	trace, err := game.ExplainSheet(ctx, unit)
	figures := happeningsOf(trace)
	for i := range figures {
		keepWhole(&figures[i])
	}
	return figures, err
}

// keepWhole marks nothing in a happening as minor.
func keepWhole(h *happening) {
	h.IsMinor = false
	for i := range h.Inside {
		keepWhole(&h.Inside[i])
	}
}
