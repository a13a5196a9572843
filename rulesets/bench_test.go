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

// BenchmarkShowdown times one simulated fight on one worker.
func BenchmarkShowdown(b *testing.B) {
	for _, name := range games {
		b.Run(name, func(b *testing.B) {
			g := load(b, name).NewGame(runtime.Options{})
			b.ResetTimer()
			if _, err := g.Simulate(b.Context(), "Showdown", runtime.Trials{Count: b.N, Workers: 1}); err != nil {
				b.Fatal(err)
			}
		})
	}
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
