package command

import (
	"context"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// Enter runs what was typed at the prompt, if it is not a command: code, or the number of a move.
func (s *Session) Enter(ctx context.Context, code string) error {
	if s.Playing() {
		if choice, ok := parseChoice(code); ok {
			return s.choose(ctx, choice)
		}
	}
	declared := len(s.game.Declared())
	result, err := s.game.Eval(ctx, code)
	if err != nil {
		return err
	}
	s.Err.Faults(s.Located(result.Warnings))
	declarations := itemsOf(strings.Join(s.game.Declared()[declared:], "\n"))
	s.confirm(declarations)
	if namesNothing(code) || len(declarations) == len(itemsOf(code)) {
		s.progress.unchanged() // bare dice are no play, and declarations are counted by themselves
	}
	report.Result(s.Out, result)
	if result.HasValue || len(result.Trace) > 0 {
		s.last = result
	}
	return nil
}

// itemsOf parses code that has just been accepted.
func itemsOf(code string) []lang.Item {
	items, _ := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	return items
}

func (s *Session) confirm(declarations []lang.Item) {
	for _, item := range declarations {
		heading := item.Source()
		if end := strings.IndexAny(heading, "{=\n"); end > 0 {
			heading = heading[:end]
		}
		s.Err.In(report.Dim).Line("ok: " + strings.TrimSpace(heading))
	}
}

// Located returns faults with their places in a script, where they have one.
func (s *Session) Located(faults diag.List) (located diag.List) {
	for _, fault := range faults {
		moved := *fault
		moved.Pos, moved.Related = s.Console.Locate(fault.Pos), nil
		for _, note := range fault.Related {
			moved.Related = append(moved.Related, diag.Note{Pos: s.Console.Locate(note.Pos), Message: note.Message})
		}
		located = append(located, &moved)
	}
	return located
}

var why = Command{
	Name: "why", In: REPL,
	Short: "Show how the last result came about",
	Setup: plain(func(_ context.Context, s *Session, _ []string) error {
		if !s.last.HasValue && len(s.last.Trace) == 0 {
			s.Err.Line("There is no result to explain yet.")
		}
		for h := range s.last.Trace.All {
			h.Pos = s.Console.Locate(h.Pos)
		}
		report.Why(s.Out, s.last)
		return nil
	}),
}

var quit = Command{
	Name: "quit", Aliases: []string{"q", "exit"}, In: REPL,
	Short: "Leave; so does Ctrl-D",
	Setup: plain(func(context.Context, *Session, []string) error { return ErrQuit }),
}
