// Package session is one sitting at a game: the prompt's code and commands, and fights that are played by hand.
// An input goes in and events come out, so a terminal, a page and a chat bot can each show them in its own way.
//
// Nothing here blocks or starts a goroutine. When the rules ask a player something, the last event is a [Question],
// and the next input answers it. A session that is never answered can simply be dropped.
package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// Options say how a session is run.
type Options struct {
	Seed uint64
	// OneOff is for a single command with nobody playing by hand. It keeps nothing for :undo or :why.
	OneOff bool
	// AnswersShown says that each answer is on show as it is given, so that the narration need not repeat it.
	AnswersShown bool
	// UndoesAnswers makes :undo take back one answer at a time, as it always does with real dice.
	UndoesAnswers bool
	// LateOdds leaves the forecasts out of a menu where it can, so that it comes at once. [Session.Forecast] gives them.
	LateOdds bool
	// Stream, if it is set, gets each event as it happens, and the events are not returned.
	// An error from it stops a fight that is running, and fails the step.
	Stream func(Event) error
	// Checkpoint, if it is set, is called before each step. What it returns is called if that step fails or is undone,
	// so that a host can take back its own state with the game's.
	Checkpoint func() (restore func())
}

// A Session is a game, whom its user plays, and its history. It belongs to one goroutine at a time.
type Session struct {
	options Options
	state
	real    Real // an undo leaves it, since it is about the table and not the game
	history history
	saved   saved
	// step is the one that is running or waiting for an answer, or else nil.
	step *Step
}

// state is all that an undo brings back, besides what the game holds.
type state struct {
	base    *runtime.Ruleset // the game's rules as they were loaded
	game    *runtime.Game
	seed    uint64 // that the game started from
	hand    hand
	last    explanation
	version version
}

// New starts a session with a new game.
func New(rules *runtime.Ruleset, options Options) *Session {
	s := &Session{options: options}
	s.state = state{base: rules, game: rules.NewGame(s.gameOptions(options.Seed)), seed: options.Seed}
	s.saved = saved{versions: map[version]bool{}, declarations: map[digest]bool{}}
	return s
}

func (s *Session) gameOptions(seed uint64) runtime.Options {
	return runtime.Options{Seed: seed, Trace: true, Undo: !s.options.OneOff, Ask: s.ask}
}

// Game returns the game in progress. A step may replace it with another.
//
// While a question is pending, the game stands as it did before the move or turn that asks it, and must not be changed.
func (s *Session) Game() *runtime.Game { return s.game }

// Enter takes one input as it would be typed at the prompt: code, a move's number, or one of the [Commands].
// It then plays on until the game needs the user again. If any of that fails, none of it has happened;
// otherwise one :undo takes it all back.
//
// While a question is pending, the input is its answer, a command that only looks, or :undo.
// An input that does not answer it is an error, and leaves it pending.
func (s *Session) Enter(ctx context.Context, input string) ([]Event, error) {
	if s.Pending() != nil {
		return s.answer(ctx, input)
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(input), "\n")
	if firstLine == "" {
		return nil, nil
	}
	return s.Do(ctx, firstLine, func(step *Step) error { return step.Enter(ctx, input) })
}

// Do is [Session.Enter] for work of the host's own, such as a command that reads a file. :undo calls the step by name.
func (s *Session) Do(ctx context.Context, name string, work func(*Step) error) ([]Event, error) {
	if s.step != nil {
		return nil, stepUnfinished()
	}
	step := s.newStep(name)
	s.step = step
	if err := work(step); err != nil {
		return step.finish(err)
	}
	return step.run(ctx)
}

// A UsageError is a wrong call of a command, as opposed to a fault in the rules.
type UsageError string

func (e UsageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// refusal returns an error that belongs to no place in the rules.
func refusal(message string) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Misplaced, "%s", message)
}

func stepUnfinished() error {
	return refusal("a question is waiting for its answer").WithFix("answer it, or take back the step that asked it with :undo")
}
