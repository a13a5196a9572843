// Package units makes units and changes them: their tracks and states, the traits that they hold, their forms,
// and their place in the scene.
package units

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/stats"
)

// A Keeper keeps the units of one game.
type Keeper struct {
	*eval.Thread
	Stats *stats.Reader
	// OnLoss, if it is set, is told whenever an effect lowers a unit's track. by may be nil.
	OnLoss func(u *state.Unit, track *model.Stat, amount int64, by *state.Unit)

	firstStates []value.Value // of the game, by ID; nil until the game has started
	isStarted   bool
	// watched are, in the order of their names, the named units whose bounds or switches follow the state.
	watched    []*state.Unit
	isWatching bool // some unit's do, named or not
	trials     int  // how many Rewind has undone
}

// NewKeeper returns the keeper for a thread, and gives the thread the built-ins that are about units.
func NewKeeper(reader *stats.Reader) *Keeper {
	k := &Keeper{Thread: reader.Thread, Stats: reader}
	provide := func(id model.BuiltInID, builtin func(*Keeper, eval.Call) value.Value) {
		k.Builtins[id] = func(c eval.Call) value.Value { return builtin(k, c) }
	}
	provide(model.FnHas, has)
	provide(model.FnLevel, level)
	provide(model.FnHeld, held)
	provide(model.FnTraits, traits)
	provide(model.FnApply, apply)
	provide(model.FnRemove, remove)
	provide(model.FnActivate, activate)
	provide(model.FnDeactivate, deactivate)
	provide(model.FnSummon, summon)
	provide(model.FnDismiss, dismiss)
	provide(model.FnBecome, become)
	provide(model.FnRevert, revert)
	provide(model.FnUnits, unitsOf)
	provide(model.FnFoes, foes)
	provide(model.FnAllies, allies)
	return k
}

// Start does what comes before all else in a game, if that has not been done: it gives the game's states their first
// values, and makes the named units that must follow every change. It uses up none of the evaluation's budget.
func (k *Keeper) Start(ctx context.Context) {
	if k.isStarted {
		return
	}
	if k.firstStates == nil {
		mark, first := k.Mark(), []value.Value{}
		for _, global := range k.Rules.States {
			first = append(first, k.Stats.GameState(global))
		}
		k.Forget(mark)
		k.firstStates = first
	}
	for _, sheet := range k.Rules.EagerSheets {
		fault := k.Try(func() { k.Unit(sheet) }) // it comes again when the unit is needed
		if fault != nil && fault.Code == diag.Canceled {
			k.Fail(sheet.Pos, fault)
		}
	}
	k.Meter.Start(ctx)
	k.isStarted = true
}

// IsFirstState reports whether a state of the game holds what it started with.
func (k *Keeper) IsFirstState(global *model.Global) bool {
	return value.Identical(k.firstStates[global.ID], k.States[global.ID].Value)
}

// Unit returns the one being that a sheet names.
func (k *Keeper) Unit(sheet *model.Sheet) *state.Unit {
	if u := k.Named[sheet.ID]; u != nil {
		return u
	}
	// It is made only now, but as it would have been at the start of the game.
	k.Allow(model.Opaque, sheet.Pos)
	mark := k.Mark()
	for i, first := range k.firstStates {
		k.Set(&k.States[i], first)
	}
	u := k.NewUnit(k.Rules, sheet, true)
	k.Named[sheet.ID] = u
	fault := k.Try(func() { k.permanently(func() { k.equip(u) }) })
	k.Rollback(mark)
	if fault != nil {
		k.Named[sheet.ID] = nil
		k.watched = slices.DeleteFunc(slices.Clone(k.watched), func(other *state.Unit) bool { return other == u })
		k.Fail(sheet.Pos, fault)
	}
	return u
}

// AsUnit returns the unit that v is or names.
func (k *Keeper) AsUnit(v value.Value, pos diag.Pos) *state.Unit {
	if u := state.AsUnit(v); u != nil {
		return u
	}
	return k.Unit(eval.As[*model.Sheet](k.Thread, v, "unit", pos))
}

// permanently runs code that writes only to what it makes. An undo leaves those as they were made.
func (k *Keeper) permanently(create func()) {
	mark, mode, scope := k.Mark(), k.Mode, k.Cache.Suspend()
	k.Compiler = k.Play
	k.Explorer, k.Trace = nil, nil
	k.Pricing, k.IsBuilding = eval.NotPricing, true
	create()
	k.Forget(mark)
	k.Mode = mode
	k.Cache.Resume(scope)
}

// made is permanently for something that play makes, which must be the same one each time that odds replay a path.
func made[T any](k *Keeper, create func() T) T {
	once := func() (thing T) {
		k.permanently(func() { thing = create() })
		return thing
	}
	if k.Explorer != nil {
		return odds.Remember(k.Explorer, once)
	}
	return once()
}

// equip gives a new unit what its sheet lists.
func (k *Keeper) equip(u *state.Unit) {
	bought := k.buy(u, u.Sheet(), u.IsNamed)
	k.Set(&u.Slots[state.UnitBought], bought)
	k.Set(&u.Slots[state.UnitHeld], bought)
	k.switchOffAtFirst(u, u.Slots[state.UnitHeld].Items())
	k.Refresh(u)
}

// buy returns the held copies that come with a sheet.
func (k *Keeper) buy(u *state.Unit, sheet *model.Sheet, isLasting bool) value.Value {
	var copies []value.Value
	for _, entry := range slices.Concat(sheet.Of.Entries, sheet.Entries) {
		copies = append(copies, k.newCopy(&state.Held{Trait: entry.Trait, Entry: entry, Holder: u}, isLasting).Value)
	}
	return value.List(copies...)
}

// newCopy gives a held copy its slots, and makes the copies inside it: its entry's, then its trait's grants.
func (k *Keeper) newCopy(h *state.Held, isLasting bool) *state.Held {
	const bytesPerCopy = 1024
	k.Check(k.Meter.Take(bytesPerCopy))
	k.NewHeld(h, isLasting)
	var inside []value.Value
	add := func(entries []*model.Entry, granter *state.Held) {
		for _, entry := range entries {
			inner := &state.Held{Trait: entry.Trait, Entry: entry, Holder: h.Holder, Parent: h, Granter: granter}
			inside = append(inside, k.newCopy(inner, isLasting).Value)
		}
	}
	if h.Entry != nil {
		add(h.Entry.Inside, h.Granter)
	}
	add(h.Trait.Entries, h)
	if inside != nil {
		h.Slots[state.HeldInside].Value = value.List(inside...)
	}
	return h
}

// switchOffAtFirst switches off the new copies, and those inside them, whose trait or entry says active = false.
func (k *Keeper) switchOffAtFirst(u *state.Unit, copies []value.Value) {
	for _, v := range copies {
		h := state.AsHeld(v)
		isGiven := h.Entry.Gives(model.ActiveSpec)
		if spec := h.Trait.Specs[model.ActiveSpec]; spec.IsDeclared() || isGiven {
			mayReadUnit := isGiven || spec.Default == nil || spec.Default.Body.Op != model.Const || spec.Kind == model.Option
			if mayReadUnit {
				k.setProfile(u, nil)
			}
			if !k.Truth(k.Stats.BaseValue(h, model.ActiveSpec), spec.Pos) {
				k.Set(&h.Slots[state.HeldOff], value.Bool(true))
			}
		}
		k.switchOffAtFirst(u, h.Slots[state.HeldInside].Items())
	}
}

// Build returns a fresh unit. given is pairs of a stat and its value; name may be none.
func (k *Keeper) Build(sheet *model.Sheet, name value.Value, given []value.Value, pos diag.Pos) *state.Unit {
	k.Allow(model.Changes, pos)
	const bytesPerUnit, bytesPerItem = 2048, 16
	k.CheckAt(pos, k.Meter.Take(bytesPerUnit+bytesPerItem*len(k.Fresh.Items())))
	u := made(k, func() *state.Unit {
		u := k.NewUnit(k.Rules, sheet, false)
		u.Slots[state.UnitName].Value = name
		u.Slots[state.UnitGiven].Value = value.List(given...)
		k.equip(u)
		return u
	})
	k.Append(&k.Fresh, u.Value)
	return u
}

// Twin returns a fresh unit from the same sheet and values as u.
func (k *Keeper) Twin(u *state.Unit, pos diag.Pos) *state.Unit {
	return k.Build(u.Sheet(), value.Value{}, u.Slots[state.UnitGiven].Items(), pos)
}

// Rewind undoes a trial: all that has happened since the journal was last empty. Nothing may use what the trial made,
// since later ones are given its copies again, and with them the profiles that they were part of.
func (k *Keeper) Rewind() {
	k.Rollback(0)
	k.trials++
}

// unused returns copies that the unit has never held: spare ones from an earlier trial, or else those that create makes.
func (k *Keeper) unused(u *state.Unit, need derived.Need, create func() value.Value) value.Value {
	// What the first trial makes may be kept as the opening of them all.
	if k.trials == 0 || k.Explorer != nil || k.IsBuilding || k.Profiles.ReusesNone {
		return made(k, create)
	}
	history := derived.Of(u).History
	for i := range history.Spares {
		if spare := &history.Spares[i]; spare.Trial != k.trials && spare.Need == need {
			spare.Trial = k.trials
			return spare.Value
		}
	}
	const mostSpares = 64
	copies := made(k, create)
	if len(history.Spares) < mostSpares {
		history.Spares = append(history.Spares, derived.Spare{Need: need, Value: copies, Trial: k.trials})
	}
	return copies
}
