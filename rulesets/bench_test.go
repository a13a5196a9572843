package rulesets_test

import (
	"testing"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

func BenchmarkLoad(b *testing.B) {
	for _, name := range games {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				load(b, name)
			}
		})
	}
}

// simulate times one simulated fight on one worker.
func simulate(b *testing.B, rules *runtime.Ruleset, scene string) {
	g := rules.NewGame(runtime.Options{})
	b.ResetTimer()
	if _, err := g.Simulate(b.Context(), scene, runtime.Trials{Count: b.N, Workers: 1}); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkShowdown(b *testing.B) {
	for _, name := range games {
		b.Run(name, func(b *testing.B) {
			simulate(b, load(b, name), "Showdown")
		})
	}
}

func BenchmarkFourASide(b *testing.B) {
	simulate(b, load(b, "supers3d6"), "Constricta, Bladesman, Electron, Bigfoot vs BlowUp, TheSiberian, Blinker, Bounceback")
}

func BenchmarkDuel(b *testing.B) {
	rules, err := runtime.Loader{}.Load(b.Context(), runtime.Path("../examples/brawl"))
	if err != nil {
		b.Fatal(err)
	}
	simulate(b, rules, "Duel")
}

// BenchmarkAttackOdds has Karma on both sides, and so re-rolls and a damage save.
func BenchmarkAttackOdds(b *testing.B) {
	rules, err := rulesets.Load(b.Context(), "supers3d6")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := rules.NewGame(runtime.Options{}).ExactOdds(b.Context(), "melee(TheSiberian, Bladesman); Bladesman.Body"); err != nil {
			b.Fatal(err)
		}
	}
}
