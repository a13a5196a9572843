package command

import (
	"context"
	"math/rand/v2"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Session is what commands work on: one run of the command line, or one sitting at the REPL.
type Session struct {
	Out, Err report.Printer // results, and messages
	Console  Console
	Rules    Rules
	Seed     uint64
	Seeded   bool // the user chose the seed
	Dice     []int64
	Cards    []string
	// InREPL is true while the user is at the prompt, where every step can be undone.
	InREPL bool

	base       *runtime.Ruleset // the game's rules as they were loaded
	game       *runtime.Game
	last       runtime.Result // for :why
	play       play
	resumed    bool // the dice come from a saved game, and not from Seed
	teller     report.Teller
	telling    bool // this step has told some of a fight
	remembered int  // the size of its trace
	history    []moment
	forgotten  bool // the history has lost its oldest moments
	progress   progressMark
	kept       kept
	written    []string // the texts that :write has saved, and so may replace
}

// A Console is where a person, or their script, answers.
type Console interface {
	// Answer reads one line, and does not echo a secret one.
	Answer(prompt string, secret bool) (string, error)
	// Scripted reports whether nobody is there to put a wrong answer right.
	Scripted() bool
	// Locate returns pos as a place in the script, if it is in code that came from one.
	Locate(pos diag.Pos) diag.Pos
}

// ShortSeed returns a random seed that is easy to type again.
func ShortSeed() uint64 { return 1 + rand.Uint64N(999_999) }

// Game returns the game in progress, and starts one if need be.
func (s *Session) Game(ctx context.Context) (*runtime.Game, error) {
	if s.game != nil {
		return s.game, nil
	}
	base, err := s.load(ctx, s.Rules)
	if err != nil {
		return nil, err
	}
	game := base.NewGame(s.gameOptions())
	if err := s.script(game); err != nil {
		return nil, err
	}
	s.base, s.game = base, game
	return game, nil
}

// script gives a game the dice and cards of the command line.
func (s *Session) script(game *runtime.Game) error {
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

func (s *Session) gameOptions() runtime.Options {
	return runtime.Options{Seed: s.Seed, Trace: true, Undo: s.InREPL, Ask: s.ask}
}

// load reads rules, and warns about the user's own layers.
func (s *Session) load(ctx context.Context, wanted Rules) (*runtime.Ruleset, error) {
	rules, err := wanted.Load(ctx)
	if err == nil {
		s.Err.Faults(ownWarnings(rules))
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
	if s.game == nil {
		return
	}
	if left := scriptOf(s.game); left != "" && !failed {
		s.Err.Faults(diag.List{{Code: diag.Scripted, Warning: true, Message: "these were given but never came up: " + left}})
	}
	if s.game.Rolled() && !s.resumed {
		s.ShowSeed()
	}
}

// onGame makes a Run of work that needs a game and one phrase.
func onGame(work func(ctx context.Context, s *Session, game *runtime.Game, phrase string) error) Run {
	return func(ctx context.Context, s *Session, args []string) error {
		game, err := s.Game(ctx)
		if err != nil {
			return err
		}
		return work(ctx, s, game, args[0])
	}
}

// onCode is onGame for work whose phrase is code. Bare dice and arithmetic do without the default rules.
func onCode(sweep *[]string, work func(ctx context.Context, s *Session, game *runtime.Game, code string) error) Run {
	return func(ctx context.Context, s *Session, args []string) error {
		asksForRules := s.InREPL || len(s.Rules.Layers)+len(s.Rules.Settings)+len(s.Cards)+len(*sweep) > 0
		s.Rules.unneeded = !asksForRules && namesNothing(args[0])
		return onGame(work)(ctx, s, args)
	}
}

func namesNothing(code string) bool {
	items, faults := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	bare := len(items) > 0 && len(faults) == 0
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.Literal:
				bare = bare && node.Value.Kind() != value.KindText // a text may name a unit or a scene
			case *lang.Eval, *lang.Dice, *lang.Binary, *lang.Unary, *lang.List, *lang.Conditional:
			default:
				bare = false
			}
			return bare
		})
	}
	return bare
}

// plain is the Setup of a command that has no flags.
func plain(run Run) func(*pflag.FlagSet) Run { return func(*pflag.FlagSet) Run { return run } }

// refusal returns an error that belongs to no place in the rules.
func refusal(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Misplaced, format, args...)
}
