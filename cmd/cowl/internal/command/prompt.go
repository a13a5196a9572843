package command

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

// Step does one thing that the user asked for, prints what comes of it, and reads the answers to its questions.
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
	for s.core.Pending() != nil {
		err = s.answer(ctx)
	}
	if errors.Is(err, s.Out.Failure()) {
		return nil // it is for the caller to say whether a reader that has gone is a failure
	}
	return err
}

// Enter makes the step under way run some code, or make a move.
func (s *Session) Enter(ctx context.Context, input string) error { return s.step.Enter(ctx, input) }

// answer reads one line for the pending question. It asks a person again after a wrong answer, and fails a script.
func (s *Session) answer(ctx context.Context) error {
	question := s.core.Pending()
	typed, err := s.Console.Answer(answerPrompt(question), question.Secret)
	if err != nil {
		return s.decline(ctx, err)
	}
	_, err = s.core.Enter(ctx, typed)
	switch {
	case err == nil || s.core.Pending() == nil:
		return err
	case s.Console.Scripted():
		return s.decline(ctx, err)
	}
	s.Err.Line("Please " + diag.All(err)[0].Fix + ".")
	return nil
}

func (s *Session) decline(ctx context.Context, reason error) error {
	_, err := s.core.Decline(ctx, reason)
	return err
}

func answerPrompt(question *session.Question) string {
	if question.Secret {
		return question.Expected + ", in secret? "
	}
	return fmt.Sprintf("%s [%s]? ", question.Expected, question.Default)
}

// Playing reports whether a fight is waiting for the user.
func (s *Session) Playing() bool { return s.core != nil && s.core.Playing() }

// Turn returns the unit whose turn the user is playing, or "".
func (s *Session) Turn() string { return s.core.Turn() }

// IsChoice reports whether an input picks a move from the menu.
func (s *Session) IsChoice(input string) bool { return s.core.IsChoice(input) }

// Unsaved reports whether the game has play or declarations that no file holds.
func (s *Session) Unsaved() bool { return s.core != nil && s.core.Unsaved() }

// RolledBack reports whether the last step printed some of a fight, and then failed.
func (s *Session) RolledBack() bool { return s.display.rolledBack }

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
		Setup: plain(func(ctx context.Context, s *Session, args []string) error { return c.Run(ctx, s.step, args[0]) }),
	}
}

var quit = Command{
	Name: "quit", Aliases: []string{"q", "exit"}, In: REPL,
	Short: "Leave; so does Ctrl-D",
	Setup: plain(func(context.Context, *Session, []string) error { return ErrQuit }),
}
