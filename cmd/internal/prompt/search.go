package prompt

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	searching        = "looking for tactics in "
	searchNeedsFight = `--search needs a scene, or two sides like "A, B vs C"`
)

func searchFlag(flags *pflag.FlagSet, sides *[]string) {
	flags.StringArrayVar(sides, "search", nil, "have a `SIDE` or a unit, or all, look for better tactics; repeats")
}

// searchWords returns the flags that name some searchers again.
func searchWords(sides []string) (words []string) {
	for _, side := range sides {
		words = append(words, "--search", ShellWord(side))
	}
	return words
}

// searchersAmong returns the names that mean any of some members of a cast.
func searchersAmong(names []string, members ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		isMeant := func(member string) bool { return value.Fold(member) == value.Fold(name) }
		return !isMeant("all") && !slices.ContainsFunc(members, isMeant)
	})
}

// unsearched plays the same fights by the rules' own tactics. It returns nil unless it finishes them.
func (r *simulator) unsearched(ctx context.Context, game *runtime.Game, scene string) *runtime.Simulation {
	trials := runtime.Trials{Count: r.count, Seed: r.session.Seed, Workers: r.workers}
	trials.Progress = func(done int) { r.progress.Show(scene+" by the rules' tactics", done, r.count) }
	result, err := game.Simulate(ctx, scene, trials)
	if err != nil || result.Trials < r.count {
		return nil
	}
	return &result
}

// findTactics has the sides that --search names work out how to fight, and tells what they found.
func (o *fightOptions) findTactics(ctx context.Context, s *Session, scene string) error {
	if len(o.search) == 0 {
		return nil
	}
	if scene == "" {
		return Usagef(searchNeedsFight)
	}
	meter := s.Host.NewMeter()
	progress := func(done, of int) { meter.Show(searching+scene, done, of) }
	tactics, warnings, err := s.core.Game().Search(ctx, session.Unquoted(scene), runtime.SearchOptions{Sides: o.search, Progress: progress})
	meter.Clear()
	if err != nil {
		return err
	}
	new(warner{session: s}).show(warnings)
	// Somebody who plays against them is not to be told their plans.
	if !o.json && len(o.sides) == 0 {
		study.PrintTactics(s.Out, tactics)
		s.Out.Line("")
	}
	return nil
}
