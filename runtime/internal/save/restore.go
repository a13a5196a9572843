package save

import (
	"math/big"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

type restorer struct {
	m *resolve.Machine
	*Snapshot
	units  []*state.Unit // nil for one whose sheet is gone
	copies []*state.Held
	lost   []string
}

// Restore puts a snapshot into a game that has just started, and returns its variables' values. It must be called inside
// an evaluation. What was at its start takes the start that the rules now give it. What they no longer have is left out,
// and named in lost.
func Restore(m *resolve.Machine, snapshot *Snapshot) (variables []value.Value, lost []string) {
	r := &restorer{m: m, Snapshot: snapshot, units: make([]*state.Unit, len(snapshot.Units))}
	for i, saved := range r.Units {
		r.units[i] = r.build(saved)
	}
	for _, saved := range r.Copies {
		r.copies = append(r.copies, r.find(saved))
	}
	r.game()
	for i, h := range r.copies {
		if h != nil {
			r.fillCopy(h, r.Copies[i])
		}
	}
	for i, u := range r.units {
		if u != nil {
			r.fillUnit(u, r.Units[i])
		}
	}
	r.fight()
	// Every outfit must be right before any track is clamped, since one unit's full value may read another's stats.
	units := slices.DeleteFunc(slices.Clone(r.units), func(u *state.Unit) bool { return u == nil })
	m.RedressAll(units)
	for _, variable := range r.Variables {
		variables = append(variables, r.value(variable.Value, 0))
	}
	return variables, r.lost
}

func (r *restorer) require(sound bool) {
	if !sound {
		r.m.Fail(diag.Pos{}, diag.New(diag.Pos{}, diag.Save, "this saved game is damaged"))
	}
}

func declared[T bind.Declared](r *restorer, name Name) (thing T, ok bool) {
	found, _ := r.m.Rules.Things.Find(name.Name, func(d bind.Declared) bool {
		_, fits := d.(T)
		return fits && bind.OfNoun(name.Noun)(d) && nameOf(d).Owner == name.Owner
	})
	if len(found) == 0 {
		if lost := name.Noun + " " + name.Name; !slices.Contains(r.lost, lost) {
			r.lost = append(r.lost, lost)
		}
		return thing, false
	}
	thing, ok = found[0].(T)
	return thing, ok
}

func (r *restorer) pairs(saved []Variable, sheet *bind.Sheet) (pairs []value.Value) {
	for _, given := range saved {
		if stat, ok := declared[*bind.Stat](r, Name{Noun: "stat", Name: given.Name}); ok && sheet.Of.Specs[stat.ID] != nil {
			pairs = append(pairs, stat.Value, r.value(given.Value, 0))
		}
	}
	return pairs
}

func (r *restorer) build(saved Unit) *state.Unit {
	sheet, ok := declared[*bind.Sheet](r, saved.Sheet)
	if !ok {
		return nil
	}
	var u *state.Unit
	if saved.Fresh {
		u = r.m.Build(sheet, value.Value{}, r.pairs(saved.Given, sheet), diag.Pos{})
	} else {
		u = r.m.Unit(sheet)
		r.require(!slices.Contains(r.units, u))
	}
	if saved.Became != nil {
		if other, ok := declared[*bind.Sheet](r, saved.Became.Sheet); ok {
			mark := r.m.Transform(u, other, value.List(r.pairs(saved.Became.Given, other)...))
			r.m.Set(mark.Own(0), value.List(slices.Concat(mark.Own(0).Items()[:3], r.pairs(saved.Owed, sheet))...))
		}
	}
	return u
}

func (r *restorer) unit(ref Ref) *state.Unit {
	if r.require(0 <= ref && int(ref) <= len(r.units)); ref == 0 {
		return nil
	}
	return r.units[ref-1]
}

// held returns nil too for a copy that is not made yet, which the values that build a unit may point to.
func (r *restorer) held(ref Ref) *state.Held {
	if r.require(0 <= ref && int(ref) <= len(r.Copies)); ref == 0 || int(ref) > len(r.copies) {
		return nil
	}
	return r.copies[ref-1]
}

// find returns the copy that a sheet has made already, or makes one that was applied.
func (r *restorer) find(saved Copy) *state.Held {
	u, parent := r.unit(saved.Holder), r.held(saved.Parent)
	if u == nil || parent == nil && saved.Parent != 0 {
		return nil
	}
	if saved.Mark != "" {
		return r.mark(u, saved.Mark)
	}
	r.require(parent == nil || parent.Holder == u && parent.Trait != nil)
	trait, ok := declared[*bind.Trait](r, saved.Trait)
	if !ok {
		return nil
	}
	if r.require(trait.Of != nil); saved.Entry == 0 {
		return r.m.Attach(u, parent, trait, nil)
	}
	own, _ := ownForm(u)
	among, _ := own[2].AsList()
	if parent != nil {
		among = parent.Slots[state.HeldInside].Items()
	} else if saved.OfNewSheet {
		among = u.Slots[state.UnitBought].Items()
	}
	for _, v := range among {
		if h := state.AsHeld(v); h.Trait == trait && h.Entry != nil {
			if saved.Entry--; saved.Entry == 0 {
				return h
			}
		}
	}
	return nil
}

func (r *restorer) mark(u *state.Unit, name string) *state.Held {
	for kind, kindName := range markNames {
		if kindName == name && kind != state.Transformed {
			return r.m.AddMark(u, kind)
		}
	}
	r.require(name == markNames[state.Transformed])
	// It was made with the unit, and now takes its place among the other marks.
	for _, v := range u.Slots[state.UnitMarks].Items() {
		if mark := state.AsHeld(v); mark.Mark == state.Transformed {
			r.m.Remove(&u.Slots[state.UnitMarks], v)
			r.m.Append(&u.Slots[state.UnitMarks], v)
			return mark
		}
	}
	return nil
}

func flag(set bool) value.Value {
	if set {
		return value.Bool(true)
	}
	return value.Value{}
}

func (r *restorer) fillCopy(h *state.Held, saved Copy) {
	m, ends := r.m, r.value(saved.Ends, 0)
	m.Set(&h.Slots[state.HeldOff], flag(saved.Off))
	m.Set(&h.Slots[state.HeldSource], r.value(saved.Source, 0))
	m.Set(&h.Slots[state.HeldEnds], ends)
	if anchor := state.AsHeld(ends); anchor != nil {
		m.Append(&anchor.Slots[state.HeldDependants], h.Value)
	}
	if saved.Rounds > 0 {
		m.Set(&h.Slots[state.HeldRounds], value.Int(saved.Rounds))
	}
	if r.require(!saved.Gone || h.Mark != state.Transformed); saved.Gone {
		m.Detach(h)
	}
	if h.Trait == nil {
		return
	}
	for _, spec := range h.Trait.Specs {
		if spec.Slot >= 0 {
			r.fill(h.Own(spec.Slot), saved.Own, spec.Name)
		}
	}
}

func (r *restorer) fill(slot *state.Slot, saved map[string]Value, name string) {
	if v, ok := saved[name]; ok {
		r.m.Set(slot, r.value(v, 0))
	} else {
		r.m.Set(slot, state.Unset)
	}
}

func (r *restorer) fillUnit(u *state.Unit, saved Unit) {
	m := r.m
	if saved.Name != "" {
		m.Set(&u.Slots[state.UnitName], value.Text(saved.Name))
	}
	if saved.Side != "" {
		m.Set(&u.Slots[state.UnitSide], m.Intern(value.Text(saved.Side)))
	}
	m.Set(&u.Slots[state.UnitAway], flag(saved.Away))
	m.Set(&u.Slots[state.UnitHolding], flag(saved.Holding))
	m.Set(&u.Slots[state.UnitSource], r.unit(saved.Source).OrNone())
	for _, stat := range m.Rules.Stats {
		if stat.Slot >= 0 {
			r.fill(u.Kept(stat), saved.Kept, stat.Name())
		}
	}
}

func (r *restorer) game() {
	m := r.m
	m.Set(&m.Session, flag(r.Session))
	for _, global := range m.Rules.States {
		if v, ok := r.States[global.Name()]; ok {
			m.Set(&m.States[global.ID], r.value(v, 0))
		}
	}
	for _, deck := range m.Rules.Decks {
		if drawn := r.Decks[deck.Name()]; drawn != 0 {
			m.Set(&m.Decks[deck.ID], value.Int(drawn))
		}
	}
}

func (r *restorer) fight() {
	m, saved := r.m, r.Fight
	phase := fight.Phase(saved.Phase)
	r.require(phase.Filled() == saved.Phase && saved.Round >= 0 && saved.Next >= 0)
	m.Set(&m.Fight.Phase, phase)
	m.Set(&m.Fight.Round, value.Int(saved.Round))
	if saved.Winner != nil {
		m.Set(&m.Fight.Winner, value.Text(*saved.Winner))
	}
	if phase.IsNone() {
		return
	}
	var units []value.Value
	for _, ref := range saved.Units {
		if u := r.unit(ref); u != nil {
			units = append(units, u.Value)
		}
	}
	m.Set(&m.Fight.Units, value.List(units...))
	m.Set(&m.Fight.Scene, r.value(saved.Scene, 0))
	m.Set(&m.Fight.Turn, r.unit(saved.Turn).OrNone())
	var queue []value.Value
	for i, ref := range saved.Queue {
		if u := r.unit(ref); u != nil {
			if queue = append(queue, u.Value); int64(i) < saved.Next {
				m.Set(&m.Fight.Next, value.Int(int64(len(queue))))
			}
		}
	}
	if queue != nil {
		m.Set(&m.Fight.Queue, value.List(queue...))
	}
}

func (r *restorer) values(saved []Value, depth int) []value.Value {
	r.m.Check(r.m.Meter.MakeList(len(saved)))
	values := make([]value.Value, len(saved))
	for i, v := range saved {
		values[i] = r.value(v, depth+1)
	}
	return values
}

func (r *restorer) value(saved Value, depth int) value.Value {
	r.require(depth <= r.m.Meter.Limits.Nesting+1)
	switch {
	case saved.Truth != nil:
		return value.Bool(*saved.Truth)
	case saved.Number != "":
		r.require(len(saved.Number) <= 2*r.m.Meter.Limits.Digits && strings.Trim(saved.Number, "-/0123456789") == "")
		number, ok := new(big.Rat).SetString(saved.Number)
		r.require(ok)
		return value.Rat(number)
	case saved.Text != nil:
		return value.Text(*saved.Text)
	case saved.List != nil:
		return value.List(r.values(saved.List, depth)...)
	case saved.Record != nil:
		names, values := make([]string, len(saved.Record)), make([]Value, len(saved.Record))
		for i, field := range saved.Record {
			names[i], values[i] = field.Name, field.Value
		}
		return value.Record(value.ShapeOf(names...), r.values(values, depth))
	default:
		return r.thing(saved, depth)
	}
}

func (r *restorer) thing(saved Value, depth int) value.Value {
	switch {
	case saved.Unit != 0:
		return r.unit(saved.Unit).OrNone()
	case saved.Copy != 0:
		h := r.held(saved.Copy)
		r.require(h == nil || h.Trait != nil)
		return h.OrNone()
	case saved.Card != nil:
		r.require(0 <= *saved.Card && *saved.Card < card.Suited+card.MaxJokers)
		return card.Card(*saved.Card).Value()
	case saved.Thing != nil:
		if thing, ok := declared[bind.Declared](r, *saved.Thing); ok {
			return thing.Header().Value
		}
	case saved.Parts != nil:
		if v, ok := resolve.Compose(r.values(saved.Parts, depth)); ok {
			return v
		}
	}
	return value.Value{}
}
