package command

import (
	"context"
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

var undo = Command{
	Name: "undo", In: REPL,
	Short: "Take back the last step, dice and all",
	Setup: plain(func(_ context.Context, s *Session, _ []string) error {
		last := len(s.history) - 1
		if last < 0 && !s.forgotten {
			return refusal("there is nothing to undo")
		}
		if last < 0 || !s.goBack(s.history[last]) {
			s.history, s.forgotten = nil, true
			return refusal("undo goes back no further: older steps have been forgotten, to save memory")
		}
		s.Err.Line("Took back: " + s.history[last].next)
		s.history = slices.Delete(s.history, last, last+1)
		s.play.offered = nil
		return nil
	}),
}

// The bounds of a session's history. Each game bounds its own as well.
const (
	mostMoments = 1000
	// mostRestarts bounds the games, and the loads of rules, that :load, :reload, :reset and :rules have replaced.
	mostRestarts = 4
	// mostHappenings bounds the traces that :why can show after an :undo.
	mostHappenings = 20_000
)

// A moment is a session as it stood before one of the user's steps.
type moment struct {
	next       string // the step
	game       *runtime.Game
	depth      int
	base       *runtime.Ruleset
	rules      Rules
	seed       uint64
	play       play
	last       runtime.Result
	happenings int // the size of last
	resumed    bool
	state      int
}

func (s *Session) now(next string) moment {
	return moment{
		next: next, game: s.game, depth: s.game.UndoDepth(), base: s.base, rules: s.Rules, seed: s.Seed,
		play: s.play, last: s.last, resumed: s.resumed, state: s.progress.state,
	}
}

// goBack returns to a moment, unless its game has forgotten the way.
func (s *Session) goBack(to moment) bool {
	if !to.game.UndoTo(to.depth) {
		return false
	}
	s.game, s.base, s.Rules, s.Seed = to.game, to.base, to.rules, to.seed
	s.play, s.last, s.resumed, s.progress.state = to.play, to.last, to.resumed, to.state
	return true
}

func (s *Session) forgetHistory() { s.history, s.forgotten = nil, false }

// keep adds a moment to the history, and forgets what that has no room for.
func (s *Session) keep(latest moment) {
	latest.happenings, _ = latest.last.Value.Extent()
	for range latest.last.Trace.All {
		latest.happenings++
	}
	s.history = append(s.history, latest)
	restarts, happenings := 0, 0
	later := s.now("")
	for i := len(s.history) - 1; i >= 0; i-- {
		m := &s.history[i]
		switch {
		case m.game != later.game && len(m.game.Declared()) > 0:
			restarts += mostRestarts - 1 // its own history may hold several rulesets
		case m.game != later.game || m.base != later.base:
			restarts++
		}
		if restarts > mostRestarts || len(s.history)-i > mostMoments {
			s.history, s.forgotten = slices.Delete(s.history, 0, i+1), true
			return
		}
		happenings += m.happenings
		if happenings > mostHappenings && i < len(s.history)-1 {
			m.last = runtime.Result{}
		}
		later = *m
	}
}

// Told reports whether the last step told some of a fight.
func (s *Session) Told() bool { return s.telling }

// Step does one thing that the user asked for, and plays on until the game needs them again.
// If any of that fails none of it has happened, and otherwise one :undo takes it all back.
func (s *Session) Step(ctx context.Context, name string, do func() error) error {
	if _, err := s.Game(ctx); err != nil {
		return err
	}
	before, steps := s.now(name), len(s.history)
	s.teller, s.telling = report.Teller{Out: s.Out, Why: s.play.why}, false
	s.progress.settled = false
	err := do()
	if err == nil {
		err = s.playOn(ctx)
	}
	switch {
	case len(s.history) < steps: // this was an undo
	case err != nil:
		if !s.goBack(before) {
			return s.stranded(err)
		}
	case s.game != before.game || s.game.UndoDepth() > before.depth:
		if !s.progress.settled || s.telling {
			s.progress.played()
		}
		s.keep(before)
	}
	return err
}

// stranded explains a failed step that was too long to take back.
func (s *Session) stranded(err error) error {
	s.history, s.forgotten, s.telling = nil, true, false
	s.progress.played()
	fault := diag.New(diag.Pos{}, diag.Limit, "that was too long to take back, so the game stands where it stopped")
	if errors.Is(err, context.Canceled) || diag.All(err)[0].Code == diag.Canceled {
		return fault
	}
	return append(diag.All(err), fault)
}
