package units

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Enlist puts a unit on a side of the fight, among others who are there already. A name that is taken gets a number.
func (k *Keeper) Enlist(u *state.Unit, side value.Value, others []value.Value, pos diag.Pos) {
	if len(others) >= k.Meter.Limits.Units {
		k.Fail(pos, limit.Exceeded(k.Meter.Limits.Units, "units in a scene"))
	}
	k.Set(&u.Slots[state.UnitSide], side)
	if u.IsNamed {
		return
	}
	k.Spend(len(others), pos)
	taken := make(map[string]bool, len(others))
	for _, other := range others {
		taken[state.AsUnit(other).Name()] = true
	}
	name := u.Name()
	for number := 2; taken[name]; number++ {
		name = fmt.Sprintf("%s %d", u.Name(), number)
	}
	if name != u.Name() {
		k.Set(&u.Slots[state.UnitName], value.Text(name))
		k.Refresh(u) // what it has worked out may have its name in it
	}
}

// BringIn has a unit arrive that has been waiting to.
func (k *Keeper) BringIn(u *state.Unit) {
	k.Set(&u.Slots[state.UnitWaiting], value.Value{})
	k.Set(&u.Slots[state.UnitAway], value.Value{})
	if group := &u.Slots[state.UnitGroup]; group.Value.Filled() == u.Side() {
		k.Set(group, value.Value{}) // its side lists it from here on
	}
	k.Announce(u.Name(), "arrives on the side", u.Side())
	k.Changed()
}

// ChangeSide moves a unit of the fight to another side.
func (k *Keeper) ChangeSide(u *state.Unit, side value.Value, pos diag.Pos) {
	k.Allow(model.Changes, pos)
	if !u.InScene() {
		k.Failf(pos, diag.Range, "%s is in no fight, and so has no side to change", u.Name())
	}
	if side.Filled() == "" {
		k.Fail(pos, side.Mismatch("the name of a side"))
	}
	k.Set(&u.Slots[state.UnitSide], k.Intern(side))
	k.Announce(u.Name(), "is now on the side", side.Filled())
	k.Changed()
}

func unitsOf(k *Keeper, c eval.Call) value.Value {
	k.Cache.Untracked()
	var noun *model.Noun
	if len(c.Args) > 0 {
		noun = eval.As[*model.Noun](k.Thread, c.Args[0], "noun of units", *c.At)
	}
	var found []value.Value
	for _, sheet := range k.Rules.Sheets {
		if noun == nil || sheet.Of.Is(noun) {
			found = append(found, k.Unit(sheet).Value)
		}
	}
	for _, v := range k.Fight.Units.Items() {
		if u := state.AsUnit(v); !u.IsNamed && u.InScene() && (noun == nil || u.Sheet().Of.Is(noun)) {
			found = append(found, v)
		}
	}
	return k.NewList(found, *c.At)
}

// Side returns the units of the fight that are on a side, and have not been dismissed.
// For the name of some reinforcements it returns those, whether or not they have arrived.
func (k *Keeper) Side(name value.Value) value.Value {
	k.Cache.Untracked()
	return value.List(slices.DeleteFunc(slices.Clone(k.Fight.Units.Items()), func(v value.Value) bool {
		u := state.AsUnit(v)
		if value.Equal(u.Slots[state.UnitGroup].Value, name) {
			return !u.InScene() && !u.Slots[state.UnitWaiting].True()
		}
		return !u.InScene() || !value.Equal(u.Slots[state.UnitSide].Value, name)
	})...)
}

// Present returns the units of the scene that have not been dismissed.
func (k *Keeper) Present() value.Value {
	scene := k.Scene()
	isAway := func(v value.Value) bool { return k.IsAway(state.AsUnit(v)) }
	if k.Fighting() && !slices.ContainsFunc(scene, isAway) {
		return k.Fight.Units.Value
	}
	return value.List(slices.DeleteFunc(slices.Clone(scene), isAway)...)
}

func foes(k *Keeper, c eval.Call) value.Value { return k.Foes(k.AsUnit(c.Args[0], *c.At)) }

func allies(k *Keeper, c eval.Call) value.Value { return k.others(k.AsUnit(c.Args[0], *c.At), true) }

// Foes returns the units on other sides that are still in. Bystanders have none, and are nobody's.
func (k *Keeper) Foes(u *state.Unit) value.Value { return k.others(u, false) }

func (k *Keeper) others(u *state.Unit, isSameSide bool) value.Value {
	if k.Pricing != eval.NotPricing {
		return value.List()
	}
	return k.Cached(k.Others(u, isSameSide))
}

// Others returns the cell for the other units that are in, on a unit's own side or on the rest. Blows change the state far
// more often than they change that list, so what is cached depends on the list and not on all that it follows from.
func (k *Keeper) Others(u *state.Unit, isSameSide bool) *memo.Cell {
	history := derived.Of(u).History
	cell := &history.Foes
	if isSameSide {
		cell = &history.Allies
	}
	if *cell == nil {
		recent := &memo.RecentLists{}
		*cell = memo.NewCell(nil, func() value.Value { return k.findOthers(u, isSameSide, recent) })
	}
	return *cell
}

func (k *Keeper) findOthers(u *state.Unit, isSameSide bool, recent *memo.RecentLists) value.Value {
	scene, side, start := k.Scene(), k.sideOf(u), len(k.Gathered)
	k.Spend(len(scene)/2, diag.Pos{})
	declared, _ := k.Cache.Read(&k.Fight.Scene).Thing().(*model.Scene)
	isWanted := func(other value.Value) bool {
		if isSameSide {
			return other == side
		}
		return other != side && !declared.AreBystanders(side) && !declared.AreBystanders(other)
	}
	for _, v := range scene {
		other := state.AsUnit(v)
		if other != u && isWanted(k.sideOf(other)) && !k.IsAway(other) && !k.Stats.IsOut(other) {
			k.Gathered = append(k.Gathered, v)
		}
	}
	return k.TakeList(start, recent, diag.Pos{})
}

// sideOf returns a unit's side. Outside a fight, the targets of the first action to have one are against its actor.
func (k *Keeper) sideOf(u *state.Unit) value.Value {
	if k.Fighting() {
		return k.Cache.Read(&u.Slots[state.UnitSide])
	}
	first := k.FirstAttacker()
	return value.Bool(first == nil || first == u)
}
