package prompt

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var try = Command{
	Name: "try", Args: "TRAIT", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short: "Find out whether a new power works, by having characters fight with it",
	Long: `Give a power, or any other trait, to sample characters for a second or two of duels, team fights and mobs.
This shows each fault with a command that replays it, how often each rule applied, and a few lines of the trait at work.
Write it as on a sheet to fix its level, options and facets.`,
	Example: `cowl try -r examples/brawl Thorns
cowl try -r examples/brawl --on Brick "Weapon 2 { facet Keen }"
:try Armor`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(tryOptions)
		flags.StringArrayVar(&options.On, "on", nil, "give it to the character `NAME`; repeats")
		flags.StringVar(&options.replay, "replay", "", "tell the one fight that has this `SEED`")
		flags.BoolVar(&options.why, "why", false, "with --replay, show how every result came about")
		JSONFlag(flags, &options.json)
		return OnGame(options.run)
	},
}

type tryOptions struct {
	workbench.TryOptions
	replay    string
	why, json bool
}

func (o *tryOptions) run(ctx context.Context, s *Session, game *runtime.Game, trait string) error {
	switch {
	case o.replay != "" && o.json:
		return Usagef("--json and --replay do not go together")
	case o.replay != "":
		return o.tell(ctx, s, game.Rules(), trait)
	case o.why:
		return Usagef("--why goes with --replay")
	}
	meter := s.Host.NewMeter()
	o.Seed = s.Seed
	o.Progress = func(done, of int) { meter.Show("trying "+trait, done, of) }
	result, err := workbench.Try(ctx, game.Rules(), trait, o.TryOptions)
	meter.Clear()
	if err != nil {
		return err
	}

	s.Warn(result.Warnings)
	replay := func(seed uint64) string {
		command := o.replayCommand(s, trait, seed)
		return s.offer(Replay{Text: command, Input: command, Seed: s.Seed})
	}
	shown := study.Tryout{Tryout: result, Seed: s.Seed, Replay: replay}
	if o.json {
		err = s.Out.JSON(shown.JSON())
	} else {
		shown.Print(s.Out)
	}
	if err != nil {
		return err
	}
	s.ShowSeed()
	if len(result.Faults) == 0 {
		return nil
	}
	var faults diag.List
	for _, found := range result.Faults {
		fault := *found.Fault
		fault.WithNote(diag.Pos{}, "this stopped %s, such as the one with seed %d: %s", report.Count(found.Fights, "fight"), found.Seed, found.Fight)
		fault.WithNote(diag.Pos{}, "to see it: %s", shown.Replay(found.Seed))
		faults = append(faults, &fault)
	}
	return faults
}

// replayCommand returns what to type to have one fight told.
func (o *tryOptions) replayCommand(s *Session, trait string, seed uint64) string {
	words := append([]string{"cowl try"}, s.Rules.Flags()...)
	quote := ShellWord
	trait = strings.ReplaceAll(trait, "\n", "; ")
	if s.InREPL {
		words = []string{":try"}
		quote = promptWord
	} else {
		trait = ShellWord(trait)
	}
	for _, name := range o.On {
		words = append(words, "--on", quote(name))
	}
	return strings.Join(append(words, "--replay", strconv.FormatUint(seed, 10), trait), " ")
}

// tell narrates the fight that --replay names.
func (o *tryOptions) tell(ctx context.Context, s *Session, rules *runtime.Ruleset, trait string) (err error) {
	o.Seed, err = ParseSeed(o.replay)
	if err != nil {
		return err
	}
	recording, err := workbench.Replay(ctx, rules, trait, o.TryOptions)
	if err != nil {
		return err
	}
	s.Out.In(report.Bold).Line(recording.Fight)
	narrator := present.Narrator{Why: o.why}
	for _, step := range recording.Steps {
		report.Narration(s.Out, narrator.Step(step))
	}
	if recording.Fault != nil {
		return recording.Fault
	}
	report.Narration(s.Out, narrator.Ending(recording.Status))
	if !recording.Status.Over {
		s.Out.Linef("A tryout goes no further than round %d.", recording.Status.Round-1)
	}
	return nil
}
