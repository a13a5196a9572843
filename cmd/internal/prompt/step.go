package prompt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/session"
)

// Enter takes one input, which is code, a move's number or a command, as a [Session.Step].
// While a question is pending, the input is its answer.
func (s *Session) Enter(ctx context.Context, input string) error {
	if s.Waiting() {
		return s.reply(ctx, input)
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(input), "\n")
	if firstLine == "" {
		return nil
	}
	return s.Step(ctx, firstLine, func() error {
		if IsCommand(input) {
			return s.runCommand(ctx, input)
		}
		return s.suggestSim(s.step.Enter(ctx, input), s.Rules, strings.TrimSpace(input))
	})
}

// Step does one thing that the user asked for, prints what comes of it, and puts its questions to any console.
// If any of that fails none of it has happened, and otherwise one :undo takes it all back.
func (s *Session) Step(ctx context.Context, name string, do func() error) error {
	if _, err := s.Game(ctx); err != nil {
		return err
	}
	s.display = display{}
	_, err := s.core.Do(ctx, name, func(step *session.Step) error {
		s.step = step
		defer func() { s.step = nil }()
		return do()
	})
	err = s.converse(ctx, err)
	if errors.Is(err, s.Out.Failure()) {
		return nil // it is for the caller to say whether a reader that has gone is a failure
	}
	return err
}

// Playing reports whether a fight is waiting for the user.
func (s *Session) Playing() bool { return s.core != nil && s.core.Playing() }

// Turn returns the unit whose turn the user is playing, or "".
func (s *Session) Turn() string {
	if s.core == nil {
		return ""
	}
	return s.core.Turn()
}

// IsChoice reports whether an input picks a move from the menu.
func (s *Session) IsChoice(input string) bool { return s.core != nil && s.core.IsChoice(input) }

// Unsaved reports whether the game has play or declarations that no file holds.
func (s *Session) Unsaved() bool { return s.core != nil && s.core.Unsaved() }

// gameCommand returns one of the commands that every front end has.
func gameCommand(name string) session.Command {
	all := session.Commands()
	return all[slices.IndexFunc(all, func(c session.Command) bool { return c.Name == name })]
}

// fromSession offers a gameCommand at the prompt as it is.
func fromSession(name string) Command {
	c := gameCommand(name)
	return Command{
		Name: c.Name, Aliases: c.Aliases, Args: c.Args, In: REPL,
		Short: c.Short, Long: c.Long, Example: c.Example,
		Setup: Plain(func(ctx context.Context, s *Session, args []string) error { return c.Run(ctx, s.step, args[0]) }),
	}
}
