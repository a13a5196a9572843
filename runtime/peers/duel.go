// Package peers plays Brawl's Duel in other ways than Cowl's, to compare speeds. It is a module of its own,
// so that what it compares with stays out of Cowl's go.mod.
package peers

import (
	"math/rand/v2"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	lua "github.com/yuin/gopher-lua"
)

type fighter struct{ Fighting, Defense, Strength, Weapon, Armor, Body int }

var (
	ace   = fighter{Fighting: 3, Defense: 2, Strength: 1, Weapon: 1, Armor: 1, Body: 7}
	brick = fighter{Fighting: 2, Defense: 1, Strength: 3, Weapon: 1, Body: 8}
)

// A Duel plays one fight, and reports whether Ace won it.
type Duel func() (bool, error)

func roll3d6(random *rand.Rand) int { return 3 + random.IntN(6) + random.IntN(6) + random.IntN(6) }

// InGo is the Duel written by hand.
func InGo(random *rand.Rand) (Duel, error) {
	return func() (bool, error) {
		a, b := ace, brick
		for actor, target := &a, &b; ; actor, target = target, actor {
			if margin := roll3d6(random) + actor.Fighting - roll3d6(random) - target.Defense; margin > 0 {
				target.Body -= max(0, min(6, (margin+1)/2)+actor.Strength/2+actor.Weapon-target.Armor)
			}
			if target.Body <= 0 {
				return target == &b, nil
			}
		}
	}, nil
}

// exprScope is flat, and the dice are functions of expr's own kind, since that is how expr runs fastest.
type exprScope struct{ Fighting, Strength, Weapon, Defense, Armor int }

// InExpr works out each attack in expr, inside a loop in Go.
func InExpr(random *rand.Rand) (Duel, error) {
	attack, err := expr.Compile(`
		let margin = roll() + Fighting - roll() - Defense;
		margin > 0 ? max(0, min(6, bitshr(margin + 1, 1)) + bitshr(Strength, 1) + Weapon - Armor) : 0`,
		expr.Env(&exprScope{}), expr.Function("roll", func(...any) (any, error) { return roll3d6(random), nil }, new(func() int)))
	var machine vm.VM
	scope := &exprScope{}
	return func() (bool, error) {
		a, b := ace, brick
		for actor, target := &a, &b; ; actor, target = target, actor {
			*scope = exprScope{actor.Fighting, actor.Strength, actor.Weapon, target.Defense, target.Armor}
			result, err := machine.Run(attack, scope)
			damage, _ := result.(int)
			target.Body -= damage
			if target.Body <= 0 || err != nil {
				return target == &b, err
			}
		}
	}, err
}

// InLua plays the whole fight in gopher-lua, with no sandbox.
func InLua(random *rand.Rand) (Duel, error) {
	state := lua.NewState()
	state.SetGlobal("roll", state.NewFunction(func(state *lua.LState) int {
		state.Push(lua.LNumber(roll3d6(random)))
		return 1
	}))
	err := state.DoString(`
		local floor, min, max, roll = math.floor, math.min, math.max, roll
		function duel()
		  local ace = {fighting = 3, defense = 2, strength = 1, weapon = 1, armor = 1, body = 7}
		  local actor, target = ace, {fighting = 2, defense = 1, strength = 3, weapon = 1, armor = 0, body = 8}
		  while true do
		    local margin = roll() + actor.fighting - roll() - target.defense
		    if margin > 0 then
		      target.body = target.body - max(0, min(6, floor((margin + 1) / 2)) + floor(actor.strength / 2) + actor.weapon - target.armor)
		    end
		    if target.body <= 0 then return actor == ace end
		    local was = actor
		    actor = target
		    target = was
		  end
		end`)
	duel := state.GetGlobal("duel")
	return func() (bool, error) {
		err := state.CallByParam(lua.P{Fn: duel, NRet: 1, Protect: true})
		won := state.ToBool(-1)
		state.SetTop(0)
		return won, err
	}, err
}
