package runtime_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// sandbox has one of everything that a game can remember.
const sandbox = `
	state memo = none
	deck cards { jokers = 1 }
	condition Frail { option by = none, state age = 0, track grip = 3, modify self.full.Body -= level, on round_end { this.age += 1 } }
	condition Bleeding { stacks = true }
	character Giant { Body = 12, power Battle-Suit, power Rage, power Weapon 2 { facet Keen } }
	patch action attack { move = true }
	patch unit character { state card = none }
	state ally = none
	state log = []
	condition Tied { stacks = true, on removed { game.log = game.log + ["{self}"] } }
	condition Ticking { on round_end { game.log = game.log + ["{self} ticks"] } }
	patch unit character { stat boss = none }
	state tide = 9
	unit boat { track Hull = game.tide }
	boat Ark { }
	boat Barge { }
	define someone() = pick([Ace, Brick, DrVolt, Giant, if game.ally == none then Ace else game.ally])
	define something(unit) = pick([apply(unit, Bleeding)] + traits(unit))`

var deeds = []string{
	`attack(someone(), someone())`, `someone().Body += d6`, `game.memo = attack(someone(), Thugs(size = d6))`,
	`apply(someone(), Frail, level = d3, by = someone(), rounds = d3).grip -= 1`, `apply(someone(), Dazed, ends = something(someone()))`,
	`apply(someone(), Bleeding, ends = turn_end)`, `apply(someone(), something(someone()))`, `remove(something(someone()))`,
	`deactivate(something(someone()))`, `activate(something(someone()))`, `x = something(someone())`, `y = [7 / 2, "a", none, Fighting, Ace.full]`,
	`become(someone(), Giant, rounds = d3)`, `become(someone(), Thugs)`, `revert(someone())`, `someone().Body -= d6`,
	`someone().card = draw(cards)`, `shuffle(cards, except = [Ace.card])`,
	`begin(Ambush)`, `advance()`, `advance()`, `advance()`, `fire(round_end)`, `hold(someone())`, `z = moves(someone())`,
	`summon(Giant, side = "heroes", rounds = d2)`, `dismiss(someone(), rounds = 1)`, `fix_dice(1, 1)`,
	`power Mine { modify attack.swing += 1 }; apply(someone(), Mine)`,
	`game.ally = Giant(Body = d6, boss = something(someone()))`, `game.ally = Giant(boss = game.ally)`, `someone().boss`,
	`apply(Giant(), Ticking)`, `apply(someone(), Ticking)`, `game.log`, `[x, x.level, x.active, traits(x)]`,
}

// knots are deeds whose outcome hangs on the order of things: what ends with what, marks, and fresh units.
var knots = []string{
	`x = something(someone()); for i in 1..3 { apply(someone(), Tied, ends = x) }`, `apply(someone(), Frail, ends = x)`,
	`apply(someone(), Frail, ends = something(someone()))`, `become(someone(), Giant, ends = x)`, `become(someone(), Giant(boss = x), rounds = 1)`,
	`dismiss(someone(), ends = x)`, `summon(Giant(), side = "heroes", ends = x)`, `remove(x)`, `begin(Ambush)`, `fight()`,
	`game.ally = Giant(boss = game.ally)`, `game.ally = Giant(boss = x)`, `apply(someone(), Ticking)`, `apply(Giant(), Ticking)`,
	`game.tide -= 1`, `fire(round_end)`, `x = pick(traits(someone()))`, `revert(someone())`, `[x.level, x.active, traits(x), someone().boss, game.log]`,
}

// Some deeds fail, such as beginning a fight twice, and that is part of the test.
func playOn(t *testing.T, g *runtime.Game, random *rand.Rand, steps int) (told []string) {
	eval(t, g, "count(units())") // a save lists the named units that have been looked at
	for range steps {
		before := must(g.Save(t.Context()))(t)
		result, err := g.Eval(t.Context(), deeds[random.IntN(len(deeds))])
		if after := must(g.Save(t.Context()))(t); err != nil && !bytes.Equal(before, after) {
			t.Fatalf("the game changed, though %v", err)
		}
		told = append(told, result.Value.Quoted()+result.Trace.String()+rendered(err))
	}
	return told
}

func TestPlayingOnFromASaveIsLikeNeverStopping(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, sandbox)
	for seed := range uint64(25) {
		g, restored := rules.NewGame(runtime.Options{Seed: seed, Trace: true}), rules.NewGame(runtime.Options{Trace: true})
		playOn(t, g, rand.New(rand.NewPCG(seed, 1)), 25)
		saved := must(g.Save(t.Context()))(t)
		must(0, restored.Restore(t.Context(), saved))(t)
		if again := must(restored.Save(t.Context()))(t); !bytes.Equal(saved, again) {
			t.Fatalf("seed %d: saved\n%s\nand then\n%s", seed, saved, again)
		}
		want := playOn(t, g, rand.New(rand.NewPCG(seed, 2)), 15)
		for i, got := range playOn(t, restored, rand.New(rand.NewPCG(seed, 2)), 15) {
			if got != want[i] {
				t.Fatalf("seed %d, step %d: got\n%s\nwant\n%s", seed, i, got, want[i])
			}
		}
	}
}

func TestUndoRestoresTheStateExactly(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, sandbox)
	for seed := range uint64(20) {
		g, random := rules.NewGame(runtime.Options{Seed: seed, Undo: true}), rand.New(rand.NewPCG(seed, 3))
		playOn(t, g, random, 10)
		before, depth := must(g.Save(t.Context()))(t), g.UndoDepth()
		playOn(t, g, random, 15)
		for g.UndoDepth() > depth {
			g.Undo()
		}
		if after := must(g.Save(t.Context()))(t); !bytes.Equal(before, after) {
			t.Fatalf("seed %d: it was\n%s\nand is now\n%s", seed, before, after)
		}
	}
}

func TestABadSaveLeavesTheGameAlone(t *testing.T) {
	g := load(t, brawl).NewGame(runtime.Options{})
	eval(t, g, `Ace.Body = 5`)
	saved := must(g.Save(t.Context()))(t)
	eval(t, g, `Ace.Body = 2`)
	for words, data := range map[string][]byte{
		"damaged":       bytes.Replace(saved, []byte(`"5"`), []byte(`"6"`), 1),
		"not a saved":   saved[:len(saved)/2],
		"newer":         bytes.Replace(saved, []byte(`"version": 1`), []byte(`"version": 99`), 1),
		"rules have ch": must(load(t, brawl, `patch setting stat_cap = 4`).NewGame(runtime.Options{}).Save(t.Context()))(t),
	} {
		expectFault(t, g.Restore(t.Context(), data), diag.Save, words)
		expectValue(t, g, "Ace.Body", "2")
	}
	must(0, g.Restore(t.Context(), append([]byte("\ufeff"), bytes.ReplaceAll(saved, []byte("\n"), []byte("\r\n"))...)))(t)
	expectValue(t, g, "Ace.Body", "5")
}
