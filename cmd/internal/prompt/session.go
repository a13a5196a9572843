package prompt

import (
	"context"
	"math/rand/v2"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// A Session is what commands work on: one run of the command line, or one sitting at the REPL.
type Session struct {
	Out, Err report.Printer // results, and messages
	Host     Host
	// Commands are [Commands], and any of the host's own.
	Commands []Command
	// Console, if it is set, is asked for the answers to questions. Without one, the next input is the answer.
	Console Console
	// Show, if it is set, gets the game's events in place of [Session.Print], so as to show some in its own way.
	Show func(session.Event) error
	// Studied, if it is set, gets what odds and sim find as it is printed, so as to draw it too.
	Studied func(study.Study)
	// Offered, if it is set, gets each replay before it is printed, so as to show a button in place of its text.
	Offered func(Replay)
	// These are passed on to [session.Options], which explains them.
	LateOdds, UndoesAnswers bool

	Rules  Rules
	Seed   uint64
	Seeded bool // the user chose the seed
	Dice   []int64
	Cards  []string
	// InREPL is true while the user is at the prompt, where every step can be undone.
	InREPL bool

	// Resumed is true while the dice come from a saved game, and not from Seed.
	Resumed bool

	hasHinted bool // the user has been told how to make an answer stand

	core    *session.Session // nil until a command needs a game
	step    *session.Step    // while a command runs as one
	display display
}

// ShortSeed returns a random seed that is easy to type again.
func ShortSeed() uint64 { return 1 + rand.Uint64N(999_999) }

// Game returns the game in progress, and starts one if need be.
func (s *Session) Game(ctx context.Context) (*runtime.Game, error) {
	if s.core == nil {
		if err := s.start(ctx); err != nil {
			return nil, err
		}
	}
	return s.core.Game(), nil
}

// Core returns the session's game and history. It is nil until [Session.Game] has succeeded.
func (s *Session) Core() *session.Session { return s.core }

// Current returns the step that a command is running as, or nil.
func (s *Session) Current() *session.Step { return s.step }

func (s *Session) start(ctx context.Context) error {
	rules, err := s.load(ctx, s.Rules)
	if err != nil {
		return err
	}
	show := s.Show
	if show == nil {
		show = s.Print
	}
	core := session.New(rules, session.Options{
		Seed:          s.Seed,
		OneOff:        !s.InREPL,
		AnswersShown:  s.InREPL && (s.Console == nil || !s.Console.Scripted()),
		LateOdds:      s.LateOdds,
		UndoesAnswers: s.UndoesAnswers,
		Stream:        show,
		Checkpoint:    s.checkpoint,
	})
	if err := s.Script(core.Game()); err != nil {
		return err
	}
	s.core = core
	return nil
}

// checkpoint returns what puts back the rules and the seed in use, when a step that may change them is taken back.
func (s *Session) checkpoint() (restore func()) {
	rules := s.Rules
	seed := s.Seed
	resumed := s.Resumed
	return func() {
		s.Rules = rules
		s.Seed = seed
		s.Resumed = resumed
	}
}

// Script gives a game the dice and cards of the command line.
func (s *Session) Script(game *runtime.Game) error {
	if len(s.Dice) > 0 {
		game.FixDice(s.Dice...)
	}
	if len(s.Cards) > 0 {
		if err := game.FixCards(s.Cards...); err != nil {
			return Usagef("--cards: %v", err)
		}
	}
	return nil
}

// load reads rules, and warns about the user's own layers.
func (s *Session) load(ctx context.Context, wanted Rules) (*runtime.Ruleset, error) {
	rules, err := s.Host.Load(ctx, wanted)
	if err == nil {
		s.Err.Faults(s.ownWarnings(rules))
	}
	return rules, err
}

// ShowSeed tells the user how to repeat a run whose seed they did not choose.
func (s *Session) ShowSeed() {
	if !s.Seeded {
		s.Err.In(report.Dim).Linef("(repeat this with --seed %d)", s.Seed)
	}
}

// ShowChance ends a run: it shows the seed if chance played a part, and any scripted dice or cards that played none.
func (s *Session) ShowChance(failed bool) {
	if s.core == nil {
		return
	}
	game := s.core.Game()
	if left := session.Scripted(game); left != "" && !failed {
		s.Err.Faults(diag.List{{Code: diag.Scripted, Warning: true, Message: "these were given but never came up: " + left}})
	}
	if game.Rolled() && !s.Resumed {
		s.ShowSeed()
	}
}

// OnGame makes a Run of work that needs a game and one phrase.
func OnGame(work func(ctx context.Context, s *Session, game *runtime.Game, phrase string) error) Run {
	return func(ctx context.Context, s *Session, args []string) error {
		game, err := s.Game(ctx)
		if err != nil {
			return err
		}
		return work(ctx, s, game, args[0])
	}
}

// Plain is the Setup of a command that has no flags.
func Plain(run Run) func(*pflag.FlagSet) Run { return func(*pflag.FlagSet) Run { return run } }

// Refusal returns an error that belongs to no place in the rules.
func Refusal(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Misplaced, format, args...)
}
