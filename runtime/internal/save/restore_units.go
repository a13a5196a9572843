package save

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// build makes a unit, in the form that it had. It returns nil if its sheet is gone.
func (r *restorer) build(saved Unit) *state.Unit {
	sheet, ok := declared[*model.Sheet](r.game.Rules, saved.Sheet)
	if !ok {
		return nil
	}
	var u *state.Unit
	if saved.Fresh {
		u = r.game.Units.Build(sheet, value.Value{}, r.pairs(saved.Given, sheet, place{}), diag.Pos{})
	} else {
		u = r.game.Units.Unit(sheet)
		r.require(!slices.Contains(r.units, u))
	}
	if saved.Became == nil {
		return u
	}
	if other, ok := declared[*model.Sheet](r.game.Rules, saved.Became.Sheet); ok {
		r.game.Units.Transform(u, other, value.List(r.pairs(saved.Became.Given, other, place{})...))
	} else {
		r.reportUndeclared(place{saved.name() + "'s present form", u}, saved.Became.Sheet)
	}
	return u
}

// pairs returns a list of stats, each followed by its value, of those that a sheet has.
func (r *restorer) pairs(saved []Variable, sheet *model.Sheet, owner place) (pairs []value.Value) {
	for _, given := range saved {
		at := owner.member(given.Name, given.Value)
		if stat, ok := declaredStat(r.game.Rules, given.Name); ok && sheet.Of.Specs[stat.ID] != nil {
			pairs = append(pairs, stat.Value, r.value(given.Value, at))
		} else {
			r.report(Misfit, at, notKept)
		}
	}
	return pairs
}

// member returns the place of one of a unit's or a copy's values.
func (p place) member(name string, v Value) place {
	if p.name != "" {
		p.name = withValue(p.name+"."+name, v)
	}
	return p
}

func (r *restorer) fillUnit(u *state.Unit, saved Unit) {
	game, at := r.game, place{saved.name(), u}
	if saved.Name != "" {
		game.Set(&u.Slots[state.UnitName], value.Text(saved.Name))
	}
	if saved.Side != "" {
		game.Set(&u.Slots[state.UnitSide], game.Intern(value.Text(saved.Side)))
	}
	if saved.Group != "" {
		game.Set(&u.Slots[state.UnitGroup], game.Intern(value.Text(saved.Group)))
	}
	game.Set(&u.Slots[state.UnitWaiting], flag(saved.Waiting))
	game.Set(&u.Slots[state.UnitAway], flag(saved.Away))
	game.Set(&u.Slots[state.UnitHolding], flag(saved.Holding))
	game.Set(&u.Slots[state.UnitSource], r.value(Value{Unit: saved.Source}, at.member("source", Value{})))
	r.fillForms(u, saved, at)
	for _, stat := range game.Rules.Stats {
		if stat.Slot >= 0 {
			game.Set(u.Kept(stat), state.Unset)
		}
	}
	for _, name := range sortedNames(saved.Kept) {
		r.fillKept(u, saved, name, at.member(name, saved.Kept[name]))
	}
}

// fillForms sets the values that a unit was built with again, since they may point to what was made after it.
func (r *restorer) fillForms(u *state.Unit, saved Unit, at place) {
	given := &u.Slots[state.UnitGiven]
	own := value.List(r.pairs(saved.Given, u.Origin, at)...)
	mark := transformation(u)
	if mark == nil {
		if len(saved.Given) > 0 {
			r.game.Set(given, own)
		}
		return
	}
	form := slices.Clone(mark.Own(0).Items()[:3])
	if len(saved.Given) > 0 {
		form[1] = own
	}
	r.game.Set(mark.Own(0), value.List(append(form, r.pairs(saved.Owed, u.Origin, at)...)...))
	r.game.Set(given, value.List(r.pairs(saved.Became.Given, u.Sheet(), at)...))
}

func (r *restorer) fillKept(u *state.Unit, saved Unit, name string, at place) {
	isIdle := slices.Contains(saved.Idle, name) || r.Revision == 0 && (!r.edited || saved.Became != nil)
	stat, ok := declaredStat(r.game.Rules, name)
	if !ok || stat.Slot < 0 {
		if !slices.Contains(saved.Idle, name) || saved.Became != nil {
			r.report(Misfit, at, notKept)
		}
		return
	}
	spec := u.Sheet().Of.Specs[stat.ID]
	if isIdle || spec != nil && spec.Kept() {
		r.fill(u.Kept(stat), spec, saved.Kept[name], at)
	} else {
		r.report(Misfit, at, notKept)
	}
}
