package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

// One game is never stopped, and the other is copied before every step, by a save or by a reload.
func TestACopyOfAGameKeepsEveryOrder(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, sandbox)
	tell := func(g *runtime.Game, deed string) string {
		result, err := g.Eval(t.Context(), deed)
		return result.Value.Quoted() + result.Trace.String() + rendered(err)
	}
	for seed := range uint64(40) {
		options := runtime.Options{Seed: seed, Trace: true}
		unbroken, copied, random := rules.NewGame(options), rules.NewGame(options), rand.New(rand.NewPCG(seed, 5))
		opening := "Barge.Hull + Ark.Hull; " + knots[0] // these two are first needed out of the order of their names
		eval(t, unbroken, opening)
		eval(t, copied, opening)
		for step := range 30 {
			if step%2 == 0 {
				must(0, copied.Restore(t.Context(), must(copied.Save(t.Context()))(t)))(t)
			} else if warnings := must(copied.Reload(t.Context(), rules))(t); len(warnings) > 0 {
				t.Fatalf("seed %d, step %d: the same rules gave %s", seed, step, rendered(warnings))
			}
			deed := knots[random.IntN(len(knots))]
			if random.IntN(4) == 0 {
				deed = deeds[random.IntN(len(deeds))]
			}
			if got, want := tell(copied, deed), tell(unbroken, deed); got != want {
				t.Fatalf("seed %d, step %d, %s: got\n%s\nwant\n%s", seed, step, deed, got, want)
			}
		}
	}
}

func TestTraitsThatShareAnEndGoInTheOrderApplied(t *testing.T) {
	g := load(t, brawl, `state first = 0
		condition Spell { }
		condition Bound { on removed { if game.first == 0 { game.first = level } } }`).NewGame(runtime.Options{})
	eval(t, g, `spell = apply(Ace, Spell)`)
	for level, unit := range []string{"DrVolt", "Ace", "Brick"} {
		eval(t, g, fmt.Sprintf(`apply(%s, Bound, level = %d, ends = spell)`, unit, level+1))
	}
	// Set to end with something else and then back, a trait keeps its first place.
	eval(t, g, `apply(DrVolt, Bound, ends = scene_end)`)
	eval(t, g, `define unrelated() = 1`)
	eval(t, g, `apply(DrVolt, Bound, ends = spell)`)
	eval(t, g, `define another() = 1`)
	expectValue(t, g, `remove(spell); game.first`, "1")
}
