package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

var sim = Command{
	Name: "sim", Args: "[SCENE|CODE]", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short: "Play a fight, or run code, many times",
	Long: `Play a fight, or run code, many times. SCENE is a scene's name, or sides like "A, B vs C".
Ctrl-C shows the result so far. With --round-robin, list the cast ("A, B, C"), or leave it out for all the characters.`,
	Example: `cowl sim -r examples/brawl -n 20000 Duel
cowl sim -r examples/brawl "Ace vs Thugs(size = n)" --for n=1..15 --png thugs.png
cowl sim -r examples/brawl "who vs Thugs(size = n)" --for who=Ace,Brick --for n=5,10,20
cowl sim -r examples/brawl --round-robin
cowl sim -r examples/brawl --search heroes Ambush
cowl sim "max(pool(400, 1000))"
:sim -n 500 Ace, Brick vs Thugs(size = 20)`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(simOptions)
		options.trials.declare(flags)
		sweepFlag(flags, &options.sweep)
		flags.BoolVar(&options.roundRobin, "round-robin", false, "have each of a cast fight each of the others")
		flags.BoolVar(&options.all, "all", false, "give every outcome of CODE a row, however many there are")
		options.outputs.declare(flags)
		return onCode(options.run)
	},
}

// trialFlags say how many trials are run, on how many cores, and who looks for better tactics.
type trialFlags struct {
	count, workers int
	search         []string
}

func (t *trialFlags) declare(flags *pflag.FlagSet) {
	flags.IntVarP(&t.count, "trials", "n", 10_000, "play `N` times")
	flags.IntVar(&t.workers, "workers", 0, "use `W` cores (default all)")
	searchFlag(flags, &t.search)
}

// A simulator makes the runs of one command, and shows their progress as a whole.
type simulator struct {
	trialFlags
	session    *Session
	rules      Rules // as a command that replays a trial must name them
	progress   Meter
	warner     warner
	runs, done int
}

func (t trialFlags) simulator(s *Session, runs int) (*simulator, error) {
	if t.count < 1 || t.workers < 0 {
		return nil, Usagef("-n and --workers take a number from 1 up")
	}
	return &simulator{trialFlags: t, session: s, rules: s.Rules, progress: s.Host.NewMeter(), warner: warner{session: s}, runs: runs}, nil
}

func (r *simulator) trials(subject string) runtime.Trials {
	const steps = 1000
	run := r.done
	r.done++
	show := func(label string, done, of int) {
		r.progress.Show(label, run*steps+int(steps*float64(done)/float64(of)), r.runs*steps)
	}
	return runtime.Trials{
		Count: r.count, Seed: r.session.Seed, Workers: r.workers,
		Progress: func(done int) { show(subject, done, r.count) },
		Search:   runtime.SearchOptions{Sides: r.search, Progress: func(done, of int) { show(searching+subject, done, of) }},
	}
}

// fights simulates a scene. If it is interrupted, it returns both the fights so far and the context's error.
func (r *simulator) fights(ctx context.Context, game *runtime.Game, scene string) (runtime.Simulation, error) {
	result, err := game.Simulate(ctx, scene, r.trials(scene))
	r.warn(result.Warnings)
	return result, cmp.Or(r.nameSeed(err, "fight", scene), ctx.Err())
}

// sample is like fights, for code.
func (r *simulator) sample(ctx context.Context, game *runtime.Game, code string) (study.Answer, error) {
	sample, err := game.Sample(ctx, code, r.trials(code))
	r.warn(sample.Warnings)
	answer := study.Answer{Distribution: sample.Distribution(), Code: code, Trials: sample.Trials}
	return answer, cmp.Or(r.nameSeed(err, "roll", code), ctx.Err())
}

func (r *simulator) warn(warnings diag.List) {
	if len(warnings) > 0 {
		r.progress.Clear()
		r.warner.show(warnings)
	}
}

// nameSeed says how to meet a trial's fault again.
func (r *simulator) nameSeed(err error, command, subject string) error {
	if failure, ok := errors.AsType[*runtime.TrialError](err); ok {
		return WithNote(failure.Err, fmt.Sprintf("in the trial with seed %d, which this repeats: %s", failure.Seed, r.offerReplay(command, subject, failure.Seed)))
	}
	return err
}

type simOptions struct {
	trials          trialFlags
	outputs         outputs
	sweep           []string
	roundRobin, all bool
}

func (o *simOptions) run(ctx context.Context, s *Session, game *runtime.Game, subject string) error {
	switch {
	case o.roundRobin && len(o.sweep) > 0:
		return Usagef("--round-robin and --for do not go together")
	case subject == "" && !o.roundRobin:
		return Usagef(`sim needs code, a scene, or two sides like "A, B vs C"%s`, session.SceneHint(game.Rules()))
	}
	sweep, err := s.parseSweep(ctx, o.sweep, subject)
	err = cmp.Or(o.outputs.check(s.Host), err)
	if err != nil {
		return err
	}
	r, err := o.trials.simulator(s, sweep.Steps())
	if err != nil {
		return err
	}
	var result study.Study
	switch {
	case o.roundRobin:
		result, err = r.league(ctx, game, subject)
	case isFight(game.Rules(), subject):
		result, err = r.sweepFights(ctx, game, session.Unquoted(subject), sweep)
	case len(r.search) > 0 && s.Rules.none:
		return errNeedsRules
	case len(r.search) > 0:
		return Usagef(searchNeedsFight)
	default:
		result, err = r.sweepCode(ctx, game, subject, sweep, o.all)
	}
	r.progress.Clear()
	interrupted := ctx.Err() != nil
	if result == nil || err != nil && !interrupted {
		return err
	}
	defer s.ShowSeed()
	return cmp.Or(o.outputs.write(s, result), ctx.Err())
}

// sweepFights returns nil if no fight was finished.
func (r *simulator) sweepFights(ctx context.Context, game *runtime.Game, scene string, sweep study.Sweep) (study.Study, error) {
	var openings []*runtime.Status
	results, err := runSweep(ctx, game, sweep, func(game *runtime.Game) (runtime.Simulation, error) {
		opening, err := game.Opening(ctx, scene)
		if err != nil {
			opening = new(runtime.Status) // the fights meet that fault too, and name a seed for it
		}
		openings = append(openings, opening)
		return r.fights(ctx, game, scene)
	})
	if results[0].Trials == 0 {
		return nil, err
	}
	replay := func(seed uint64) string { return r.offerReplay("fight", scene, seed) }
	fights := study.Fights{
		Scene: scene, Sweep: sweep, Seed: r.session.Seed, Results: results,
		Openings: openings, Sides: sweptSides(scene, sweep), Replay: replay,
	}
	fights.Searched = len(r.search) > 0
	if err == nil && len(sweep) == 0 && len(results[0].Tactics) > 0 {
		fights.Unsearched = r.unsearched(ctx, game, scene)
	}
	return fights, err
}

// sweepCode returns nil if no trial was finished.
func (r *simulator) sweepCode(ctx context.Context, game *runtime.Game, code string, sweep study.Sweep, all bool) (study.Study, error) {
	answers, err := runSweep(ctx, game, sweep, func(game *runtime.Game) (study.Answer, error) { return r.sample(ctx, game, code) })
	if answers[0].Trials == 0 {
		return nil, err
	}
	for step := range answers {
		answers[step].Step = step
	}
	return study.Odds{Sweep: sweep, Codes: []string{code}, Answers: answers, All: all}, err
}
