package runtime_test

import (
	"fmt"
	"testing"
)

// restless changes every kind of state as it is played, and sums up what one stat says after each change.
const restless = `
	setting round_limit = 5
	state total = 0; state weather = 0
	deck cards { }
	unit pawn { stat Might = 1; stat Seen = %s; track Fuel = 9; stat out = self.Fuel == 0 }
	trait gift { }
	gift Slow { option by = 1; state age = 0; modify self.Might -= by; on turn_end { this.age += 1 } }
	pawn Ann { }; pawn Bob { }; pawn Cy { Might = 4 }
	scene Melee { side one = [Ann, Cy()]; side other = [Bob, Cy()] }
	action look() { game.total = (3 * game.total + sum([each.Seen for each in game.units])) %% 10007 }
	on round_start { look() }
	on turn_end { look() }
	action turn(actor) {
	  foe = pick(foes(actor))
	  deed = d12
	  look()
	  if deed == 1 { apply(foe, Slow, by = d2, rounds = d3) }
	  if deed == 2 { deactivate(foe, Slow) }
	  if deed == 3 { remove(foe, Slow) }
	  if deed == 4 { draw(cards) }
	  if deed == 5 and count(game.units) < 6 { summon(Cy, source = actor, rounds = 2) }
	  if deed == 6 { dismiss(foe, rounds = 1) }
	  if deed == 7 { foe.side = actor.side }
	  if deed == 8 { hold(actor) }
	  if deed == 9 { become(actor, Cy, rounds = 1) }
	  if deed == 10 { game.weather = d3 }
	  if deed > 10 { foe.Fuel -= d12 }
	  look()
	  actor.Fuel -= game.total %% 2
	}`

// A cached value that failed to note one of its reads would go stale here.
func TestACachedStatFollowsEveryKindOfState(t *testing.T) {
	t.Parallel()
	for _, formula := range []string{
		"game.round", "game.weather", "cards.left", "count(game.units)", "count(units())",
		"if game.turn == self then 1 else 0", "position(game.order, self) + 0", "if game.scene == none then 0 else 1",
		"count(foes(self))", "sum([each.Fuel for each in allies(self)])", "sum([each.Might for each in foes(self)])",
		`if self.side == "one" then 1 else 2`, "if self.holding then 1 else 0", "if self.source == none then 0 else self.source.Fuel",
		`if self.name == "Cy 2" then 1 else 0`, `if self == "Cy 2" then 1 else 0`, "if self.sheet == Cy then 1 else 0", "self.base.Might",
		"level(self, Slow)", "sum([each.by + each.age + each.rounds for each in traits(self, Slow)])",
		"count([each for each in traits(self) if each.active])", "lua { return self.Fuel + game.round }",
	} {
		t.Run(formula, func(t *testing.T) {
			rules := load(t, "", fmt.Sprintf(restless, formula))
			inputs := []string{"fight(Melee); game.total", "Ann.Fuel = 9; Bob.Fuel = 9; Ann.Seen", "fight(Melee); game.total"}
			for seed := range uint64(5) {
				if sound := checkAgainstPlain(t, rules, seed, inputs...); sound < len(inputs) {
					t.Errorf("with seed %d, only %d inputs had no fault", seed, sound)
				}
			}
			checkTrials(t, rules, "Melee", 30)
		})
	}
}
