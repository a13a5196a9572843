package command

import (
	"context"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

var undo = Command{
	Name: "undo", In: REPL,
	Short: "Take back the last step, dice and all",
	Setup: plain(func(_ context.Context, s *Session, _ []string) error {
		last := len(s.history) - 1
		if last < 0 {
			return refusal("there is nothing to undo")
		}
		before := s.history[last]
		s.history = s.history[:last]
		s.goBack(before)
		s.play.offered = nil
		s.Err.Line("Took back: " + before.next)
		return nil
	}),
}

// A moment is a session as it stood before one of the user's steps.
type moment struct {
	next    string // the step
	game    *runtime.Game
	depth   int
	rules   Rules
	seed    uint64
	play    play
	last    runtime.Result
	resumed bool
}

func (s *Session) goBack(to moment) {
	s.game, s.Rules, s.Seed, s.play, s.last = to.game, to.rules, to.seed, to.play, to.last
	s.resumed = to.resumed
	for s.game.UndoDepth() > to.depth {
		s.game.Undo()
	}
}

// Told reports whether the last step told some of a fight.
func (s *Session) Told() bool { return s.telling }

// Step does one thing that the user asked for, and plays on until the game needs them again.
// If any of that fails none of it has happened, and otherwise one :undo takes it all back.
func (s *Session) Step(ctx context.Context, name string, do func() error) error {
	game, err := s.Game(ctx)
	if err != nil {
		return err
	}
	before, steps := moment{name, game, game.UndoDepth(), s.Rules, s.Seed, s.play, s.last, s.resumed}, len(s.history)
	s.teller, s.telling = report.Teller{Out: s.Out, Why: s.play.why}, false
	if err = do(); err == nil {
		err = s.playOn(ctx)
	}
	changed := s.game != game || game.UndoDepth() > before.depth
	switch {
	case len(s.history) < steps: // this was an undo
	case err != nil:
		s.goBack(before)
	case changed:
		s.history = append(s.history, before)
	}
	return err
}
