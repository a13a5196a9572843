package peers

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

// checkRate makes sure that each contestant plays the same game.
func checkRate(b *testing.B, wins int) {
	const chance = 0.727607283454
	if n := float64(b.N); math.Abs(float64(wins)/n-chance) > 5*math.Sqrt(chance*(1-chance)/n)+1/n {
		b.Errorf("Ace won %d of %d", wins, b.N)
	}
}

func BenchmarkDuel(b *testing.B) {
	rules, err := runtime.Loader{}.Load(b.Context(), runtime.Path("../../examples/brawl"))
	if err != nil {
		b.Fatal(err)
	}
	b.Run("cowl", func(b *testing.B) {
		simulation, err := rules.NewGame(runtime.Options{}).Simulate(b.Context(), "Duel", runtime.Trials{Count: b.N, Workers: 1})
		if err != nil {
			b.Fatal(err)
		}
		checkRate(b, simulation.Sides[0].Wins.Count)
	})
	for _, peer := range []struct {
		name  string
		start func(*rand.Rand) (Duel, error)
	}{{"go", InGo}, {"expr", InExpr}, {"lua", InLua}} {
		b.Run(peer.name, func(b *testing.B) {
			duel, err := peer.start(rand.New(rand.NewPCG(1, 2)))
			wins := 0
			for i := 0; i < b.N && err == nil; i++ {
				var won bool
				if won, err = duel(); won {
					wins++
				}
			}
			if err != nil {
				b.Fatal(err)
			}
			checkRate(b, wins)
		})
	}
}
