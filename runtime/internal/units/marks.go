package units

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Summoning, dismissing and becoming each leave a mark on the unit, which ends as a held copy does and then undoes them.

// AddMark gives a unit a mark. The unit must be refreshed afterwards.
func (k *Keeper) AddMark(u *state.Unit, kind state.Mark) *state.Held {
	h := state.AsHeld(k.unused(u, derived.Need{Mark: kind}, func() value.Value {
		return k.NewHeld(&state.Held{Mark: kind, Holder: u}, false).Value
	}))
	k.Append(placeOf(h), h.Value)
	return h
}

func (k *Keeper) markUntil(u *state.Unit, kind state.Mark, ends, rounds value.Value, pos diag.Pos) {
	if !ends.IsNone() || !rounds.IsNone() {
		k.setEnd(k.AddMark(u, kind), ends, rounds, pos)
		k.Refresh(u)
	}
}

func (k *Keeper) unmark(h *state.Held) {
	u := h.Holder
	switch h.Mark {
	case state.Summoned:
		k.setAway(u, true)
	case state.Dismissed:
		k.setAway(u, false)
	default:
		own := h.Own(0).Items()
		k.changeSheet(u, own[0], own[1], own[2], own[3:])
	}
	k.Refresh(u)
}

func (k *Keeper) setAway(u *state.Unit, isAway bool) {
	slot := &u.Slots[state.UnitAway]
	if !isAway && u.Slots[state.UnitWaiting].True() {
		k.BringIn(u)
		return
	}
	k.Set(&u.Slots[state.UnitWaiting], value.Value{}) // one that is dismissed before it arrives never does
	if isAway && u.InScene() {
		k.Set(slot, value.Bool(true))
		k.Announce(u.Name(), "leaves the scene")
	} else if !isAway && slot.True() {
		k.Set(slot, value.Value{})
		k.Announce(u.Name(), "returns to the scene")
	}
}

// The parameters of summon.
const (
	summonUnit = iota
	summonSide
	summonEnds
	summonRounds
	summonSource
)

func summon(k *Keeper, c eval.Call) value.Value {
	pos := *c.At
	u, side, source := k.AsUnit(c.Args[summonUnit], pos), c.Arg(summonSide), c.Source()
	if !c.Arg(summonSource).IsNone() {
		source = k.AsUnit(c.Arg(summonSource), pos)
	}
	isReturning := u.Slots[state.UnitAway].True()
	if u.InScene() || u == source {
		u = k.Twin(u, pos)
	}
	if side.IsNone() && source != nil {
		side = source.Slots[state.UnitSide].Value
	}
	switch {
	case isReturning:
		k.setAway(u, false)
	case k.Fighting() && side.IsNone():
		k.Fail(pos, diag.New(pos, diag.Arguments, "nothing says which side %s joins", u.Name()).WithFix(`add side = "name"`))
	case k.Fighting():
		k.Enlist(u, k.Intern(side), k.Fight.Units.Items(), pos)
		k.Append(&k.Fight.Units, u.Value)
		k.Announce(u.Name(), "joins the side", side.Filled())
	}
	k.Set(&u.Slots[state.UnitSource], source.OrNone())
	k.markUntil(u, state.Summoned, c.Arg(summonEnds), c.Arg(summonRounds), pos)
	k.Changed()
	return u.Value
}

func dismiss(k *Keeper, c eval.Call) value.Value {
	pos := *c.At
	u, ends, rounds := k.AsUnit(c.Args[0], pos), c.Arg(1), c.Arg(2)
	if event, ok := ends.Thing().(*model.Event); ok && (event.ID == model.TurnStart || event.ID == model.TurnEnd) {
		k.Fail(pos, diag.New(pos, diag.Range, "a dismissed unit takes no turn, so its %s would never come", event.Name()).
			WithFix("use round_end, rounds or a held copy"))
	}
	k.setAway(u, true)
	k.markUntil(u, state.Dismissed, ends, rounds, pos)
	k.Changed()
	return value.Value{}
}
