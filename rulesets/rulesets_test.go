package rulesets_test

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

var games = []string{"supers3d6", "roughmagic", "pool25d6", "supersred", "murpg"}

func check(tb testing.TB, what string, err error) {
	tb.Helper()
	for _, fault := range diag.All(err) {
		tb.Errorf("%s:\n%s", what, fault.Render())
	}
}

func load(tb testing.TB, name string, layers ...runtime.Source) *runtime.Ruleset {
	tb.Helper()
	rules, err := rulesets.Load(tb.Context(), name, layers...)
	if check(tb, name, err); err != nil {
		tb.FailNow()
	}
	return rules
}

func forEachGame(t *testing.T, test func(*testing.T, *runtime.Ruleset)) {
	for _, name := range games {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, load(t, name))
		})
	}
}

func TestEachGamePassesItsOwnTests(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules *runtime.Ruleset) {
		if len(rules.Tests(t.Context())) == 0 {
			t.Error("there are no tests")
		}
		for _, test := range rules.Tests(t.Context()) {
			check(t, test.Name, test.Run(t.Context(), 1))
		}
	})
}

// A told fight works out all that the rules say, and a simulated one skips it. They must be the same fight.
func TestEachShowdownIsToldAsItIsSimulated(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules *runtime.Ruleset) {
		simulation, err := rules.NewGame(runtime.Options{}).Simulate(t.Context(), "Showdown", runtime.Trials{Count: 100})
		if check(t, "simulating", err); simulation.Draws.Count > 10 {
			t.Errorf("%d of 100 fights are drawn", simulation.Draws.Count)
		}
		for _, side := range simulation.Sides {
			if side.SampleWin == nil {
				t.Errorf("%s never win", side.Name)
				continue
			}
			g := rules.NewGame(runtime.Options{Seed: *side.SampleWin, Trace: true})
			result, err := g.Eval(t.Context(), "fight(Showdown).winner")
			if check(t, "telling", err); result.Value.String() != side.Name || !strings.Contains(result.Trace.String(), "“") {
				t.Errorf("seed %d is told as a win for %s, or with nothing said", *side.SampleWin, result.Value)
			}
		}
	})
}

func TestEachShowdownPlaysOnFromASave(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules *runtime.Ruleset) {
		for seed := range uint64(4) {
			g, restored := rules.NewGame(runtime.Options{Seed: seed, Trace: true}), rules.NewGame(runtime.Options{Trace: true})
			_, err := g.Eval(t.Context(), "begin(Showdown); for n in 1..2d4 { advance() }")
			check(t, "playing", err)
			saved, err := g.Save(t.Context())
			check(t, "saving", err)
			check(t, "restoring", restored.Restore(t.Context(), saved))
			want, err := g.Eval(t.Context(), "fight()")
			check(t, "playing on", err)
			if got, _ := restored.Eval(t.Context(), "fight()"); got.Trace.String() != want.Trace.String() {
				t.Errorf("seed %d goes differently after a save", seed)
			}
		}
	})
}

// Read as a group's own folder would be, a game shows the warnings that a built-in one keeps to itself.
func TestNoGameHasWarnings(t *testing.T) {
	for _, name := range games {
		rules, err := runtime.Loader{}.Load(t.Context(), runtime.FS(rulesets.Library(), name))
		if check(t, name, err); err == nil {
			check(t, name, rules.Warnings())
		}
	}
}
