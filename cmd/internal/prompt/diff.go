package prompt

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var diff = Command{
	Name: "diff", Args: "[OLD NEW...]", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short: "Show what a change of rules really changes",
	Long: `Show what two rulesets declare differently, which sheets change, and which of OLD's tests now fail.
Each is a file, a folder or a built-in ruleset, over any -r. Given only NEW, the old rules are those in use.
--set changes the new rules only. At the prompt, :diff alone compares what you have typed with what was loaded.`,
	Example: `cowl diff examples/brawl examples/gritty.cowl
cowl diff examples/brawl examples/gritty.cowl --odds "attack(Ace, Brick).hit" --sim Duel
cowl diff -r examples/brawl --set stat_cap=2
:diff --sim "Ace vs Brick"`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(diffOptions)
		flags.StringArrayVar(&options.odds, "odds", nil, "compare the exact odds of `CODE`; repeats")
		flags.StringArrayVar(&options.sims, "sim", nil, "compare simulations of a `SCENE` or code; repeats")
		flags.BoolVar(&options.noTests, "no-tests", false, "do not run OLD's tests")
		options.trials.declare(flags)
		JSONFlag(flags, &options.json)
		return options.run
	},
}

type diffOptions struct {
	odds, sims []string
	trials     trialFlags
	noTests    bool
	json       bool
}

// A version is one side of a comparison.
type version struct {
	name   string
	source Rules
	rules  *runtime.Ruleset
}

func (o *diffOptions) run(ctx context.Context, s *Session, paths []string) error {
	if len(o.trials.search) > 0 && len(o.sims) == 0 {
		return Usagef(searchNeedsFight + ", which --sim gives")
	}
	r, err := o.trials.simulator(s, 2*len(o.sims))
	if err != nil {
		return err
	}
	both, err := s.versions(ctx, paths)
	if err != nil {
		return err
	}
	changes, err := workbench.Diff(ctx, both[0].rules, both[1].rules, workbench.DiffOptions{
		SkipTests: o.noTests,
		Progress:  func(done, of int) { r.progress.Show("the old rules' tests", done, of) },
	})
	r.progress.Clear()
	if err != nil {
		return err
	}
	questions, err := o.contrasts(ctx, r, both)
	r.progress.Clear()
	if err != nil {
		return err
	}
	result := study.NewDiff(changes, questions)
	if len(o.sims) > 0 {
		defer s.ShowSeed()
	}
	if o.json {
		return s.Out.JSON(result)
	}
	result.Print(s.Out)
	return nil
}

// versions loads the old rules and the new.
func (s *Session) versions(ctx context.Context, paths []string) (both [2]version, err error) {
	old, changed := s.Rules, s.Rules
	if !s.InREPL {
		old.Settings = nil
	}
	switch {
	case len(paths) > 1:
		old = old.With(paths[0])
		paths = paths[1:]
		changed = changed.With(paths...)
	case len(paths) == 1:
		changed = changed.With(paths[0])
	case !s.InREPL && len(changed.Settings) == 0:
		return both, Usagef("diff needs OLD and NEW: two files, folders or built-in rulesets")
	}
	both = [2]version{{name: "old", source: old}, {name: "new", source: changed}}
	both[0].rules, err = s.Host.Load(ctx, old)
	if err != nil {
		return both, err
	}
	if len(paths) == 0 && s.InREPL {
		both[1].rules, err = withTyped(ctx, both[0].rules, s.core.Game())
	} else {
		err = s.loadNew(ctx, &both[1], Rules{Layers: slices.Concat(old.Names(), paths), Settings: changed.Settings})
	}
	return both, err
}

// loadNew falls back on layering the new rules over the old, since a file of patches need not say what it uses.
func (s *Session) loadNew(ctx context.Context, v *version, layered Rules) (err error) {
	v.rules, err = s.load(ctx, v.source)
	if err == nil {
		return nil
	}
	rules, layeredErr := s.load(ctx, layered)
	if layeredErr == nil {
		v.rules = rules
		v.source = layered
		return nil
	}
	// The way with fewer faults is likelier to be the one that was meant.
	return slices.MinFunc([]diag.List{diag.All(layeredErr), diag.All(err)}, func(a, b diag.List) int { return len(a) - len(b) })
}

// withTyped puts a game's declarations over a fresh load of its rules, so that an edit on disk is not taken for one of them.
func withTyped(ctx context.Context, loaded *runtime.Ruleset, played *runtime.Game) (*runtime.Ruleset, error) {
	game := loaded.NewGame(runtime.Options{})
	for _, text := range played.Declared() {
		if _, err := game.Eval(ctx, text); err != nil {
			return nil, err
		}
	}
	return game.Rules(), nil
}

func (o *diffOptions) contrasts(ctx context.Context, r *simulator, both [2]version) ([]study.Contrast, error) {
	contrasts := []study.Contrast{}
	for i, subject := range slices.Concat(o.odds, o.sims) {
		var contrast study.Contrast
		var err error
		switch {
		case i < len(o.odds):
			contrast, err = askBoth(ctx, r, both, subject, r.exactly, study.ContrastAnswers)
		case both[0].rules.IsScene(subject):
			contrast, err = askBoth(ctx, r, both, subject, r.fights, contrastFights)
		default:
			contrast, err = askBoth(ctx, r, both, subject, r.sample, study.ContrastAnswers)
		}
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return nil, err
		}
		contrast.Subject = subject
		contrasts = append(contrasts, contrast)
	}
	return contrasts, nil
}

func contrastFights(before, after runtime.Simulation) study.Contrast {
	return study.Contrast{
		Trials: before.Trials, Figures: workbench.CompareFights(before, after),
		OldTactics: study.TacticsOf(before.Tactics), NewTactics: study.TacticsOf(after.Tactics),
	}
}

func (r *simulator) exactly(ctx context.Context, game *runtime.Game, code string) (study.Answer, error) {
	d, err := game.Odds(ctx, code)
	if err != nil {
		err = r.session.suggestSim(err, r.rules, code)
	}
	return study.Answer{Distribution: d, Code: code}, err
}

// askBoth puts one question to a new game under each version.
func askBoth[T any](ctx context.Context, r *simulator, both [2]version, subject string,
	ask func(context.Context, *runtime.Game, string) (T, error), contrast func(before, after T) study.Contrast,
) (_ study.Contrast, err error) {
	var answers [2]T
	for i, v := range both {
		r.rules = v.source
		answers[i], err = ask(ctx, v.rules.NewGame(runtime.Options{}), subject)
		if err != nil {
			return study.Contrast{}, WithNote(err, "this is under the "+v.name+" rules")
		}
	}
	return contrast(answers[0], answers[1]), nil
}
