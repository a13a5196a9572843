package units

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

func become(k *Keeper, c eval.Call) value.Value {
	u, other := k.AsUnit(c.Args[0], *c.At), k.AsUnit(c.Args[1], *c.At)
	revert(k, c)
	if other != u {
		mark := k.Transform(u, other.Origin, other.Slots[state.UnitGiven].Value)
		k.setEnd(mark, c.Arg(2), c.Arg(3), *c.At)
		k.Refresh(u)
	}
	return u.Value
}

// Transform gives a unit another sheet, and returns the mark that will give it its own back.
// The mark holds the old sheet, given values and bought copies, and then what the unit owes.
func (k *Keeper) Transform(u *state.Unit, sheet *model.Sheet, given value.Value) *state.Held {
	mark := k.AddMark(u, state.Transformed)
	k.Set(mark.Own(0), value.List(u.Slots[state.UnitSheet].Value, u.Slots[state.UnitGiven].Value, u.Slots[state.UnitBought].Value))
	bought := k.unused(u, derived.Need{Sheet: sheet}, func() value.Value { return k.buy(u, sheet, false) })
	k.Append(mark.Own(0), k.changeSheet(u, sheet.Value, given, bought, nil)...)
	k.switchOffAtFirst(u, u.Slots[state.UnitBought].Items())
	return mark
}

func revert(k *Keeper, c eval.Call) value.Value {
	for _, v := range k.AsUnit(c.Args[0], *c.At).Slots[state.UnitMarks].Items() {
		if mark := state.AsHeld(v); mark.Mark == state.Transformed {
			k.End(mark)
		}
	}
	return value.Value{}
}

// changeSheet swaps a unit's sheet and the copies that came with it. Each track stays as far below full as it was.
// A loss that the new sheet has no room for is owed, in pairs of a track and an amount, so that changing back never heals.
func (k *Keeper) changeSheet(u *state.Unit, sheet, given, bought value.Value, owed []value.Value) (stillOwed []value.Value) {
	recorder := k.Trace
	k.Trace = nil
	oldStats, lost := u.Sheet().Of.Stats, k.losses(u)
	for _, stat := range oldStats {
		if !lost[stat].IsNone() {
			k.Set(u.Kept(stat), state.Unset)
		}
	}
	for pair := range slices.Chunk(owed, 2) {
		stat, _ := pair[0].Thing().(*model.Stat)
		lost[stat] = k.Add(lost[stat], pair[1], stat.Pos)
	}
	k.swapSheet(u, sheet, given, bought)
	for _, stat := range u.Sheet().Of.Stats {
		if track := derived.Of(u).KeptStat(stat); track != nil && track.IsTrack() && !lost[stat].IsNone() {
			k.Update(track, model.Minus, lost[stat], &track.Spec.Pos)
		}
	}
	shown := k.losses(u)
	for _, stat := range oldStats {
		rest := k.Operate(model.Minus, lost[stat], shown[stat], &stat.Pos)
		if amount, _ := rest.AsInt(); amount > 0 {
			stillOwed = append(stillOwed, stat.Value, rest)
		}
	}
	k.Trace = recorder
	if u.Sheet() == u.Origin {
		k.Note(u.Name(), "changes back")
	} else {
		k.Note(u.Name(), "takes the form of", u.Sheet().Name())
	}
	return stillOwed
}

// swapSheet gives a unit a sheet and what is left of that sheet's copies. It keeps the copies that were applied to it.
func (k *Keeper) swapSheet(u *state.Unit, sheet, given, bought value.Value) {
	var held []value.Value
	copies, _ := bought.AsList()
	for _, v := range copies {
		if !state.AsHeld(v).Slots[state.HeldGone].True() {
			held = append(held, v)
		}
	}
	for _, v := range u.Slots[state.UnitHeld].Items() {
		if state.AsHeld(v).Entry == nil {
			held = append(held, v)
		}
	}
	k.Set(&u.Slots[state.UnitSheet], sheet)
	k.Set(&u.Slots[state.UnitGiven], given)
	k.Set(&u.Slots[state.UnitBought], bought)
	k.Set(&u.Slots[state.UnitHeld], value.List(held...))
	k.Refresh(u)
}

// losses returns how far below full each of a unit's tracks is.
func (k *Keeper) losses(u *state.Unit) map[*model.Stat]value.Value {
	lost := map[*model.Stat]value.Value{}
	for _, track := range derived.Of(u).Tracks {
		if stat, pos := track.Stat, &track.Spec.Pos; stat != nil {
			lost[stat] = k.Operate(model.Minus, k.Stats.Full(u, stat, pos), track.Slot.Value, pos)
		}
	}
	return lost
}
