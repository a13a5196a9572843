// Package stats works out what a unit's values are: its stats, its tracks, the values of its traits, and their prices.
// It changes nothing, but for giving a track or state its first value.
package stats

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A Reader reads the values of one game.
type Reader struct {
	*eval.Thread

	states   []derived.Kept // the game's, by ID
	settings []*memo.Cell
	lookedAt map[*model.Trait]*state.Held
	// These give the value of a frame's unit or copy before its modifiers: by stat ID, and by the index of a value.
	givenStats, givenValues []eval.Expr
}

// NewReader returns the reader for a thread.
func NewReader(t *eval.Thread) *Reader {
	r := &Reader{
		Thread:     t,
		settings:   make([]*memo.Cell, len(t.Rules.Settings)),
		lookedAt:   map[*model.Trait]*state.Held{},
		givenStats: make([]eval.Expr, len(t.Rules.Stats)),
	}
	for _, global := range t.Rules.States {
		r.states = append(r.states, derived.Kept{Spec: &global.Spec, Slot: &t.States[global.ID]})
	}
	return r
}

// SpecOf returns how a unit's noun declares a stat, and fails if it does not.
func (r *Reader) SpecOf(u *state.Unit, stat *model.Stat, pos diag.Pos) *model.Spec {
	spec := r.SheetOf(u).Of.Specs[stat.ID]
	if spec == nil {
		r.Fail(pos, diag.New(pos, diag.Type, "%s is %s, which has no %s", u.Name(), u.Sort(), stat.Name()).
			WithFix("check first with is(unit, noun), or add it with patch unit %s { … }", u.Sheet().Noun))
	}
	return spec
}

// SheetOf returns a unit's sheet, and notes that the value being cached depends on it. That changes far less often
// than its profile does.
func (r *Reader) SheetOf(u *state.Unit) *model.Sheet {
	r.Cache.Depend(&u.Slots[state.UnitSheet], &u.Profile)
	return u.Sheet()
}

// Stat returns a unit's stat with its modifiers, or what is in its track or state.
func (r *Reader) Stat(u *state.Unit, stat *model.Stat, pos *diag.Pos) value.Value {
	if k := derived.Of(u).KeptStat(stat); k != nil && r.Pricing == eval.NotPricing {
		r.Cache.Depend(&u.Slots[state.UnitSheet], &u.Profile)
		return r.Kept(k)
	}
	return r.Full(u, stat, pos)
}

// Full returns a stat with its modifiers, a track's full value, or a state's first value.
func (r *Reader) Full(u *state.Unit, stat *model.Stat, pos *diag.Pos) value.Value {
	if cell := r.ProfileOf(u).Stats[stat.ID]; cell != nil && r.UsesCache() {
		return r.Cache.Get(cell)
	}
	spec := r.SpecOf(u, stat, *pos)
	switch {
	case r.Pricing != eval.NotPricing:
		return r.Base(u, stat, *pos)
	case r.Trace != nil:
		told := r.Trace.Open(&trace.Node{Kind: trace.Stat, Label: u.Name() + "." + fullName(spec, stat.Name())})
		told.Value = r.workOutStat(u, stat, spec)
		r.Trace.Close()
		return told.Value
	}
	cell := memo.NewCell(&u.Profile, func() value.Value { return r.workOutStat(u, stat, spec) })
	derived.Of(u).Stats[stat.ID] = cell
	return r.Cache.Get(cell)
}

func fullName(spec *model.Spec, name string) string {
	if spec.Kept() {
		return "full." + name
	}
	return name
}

func (r *Reader) workOutStat(u *state.Unit, stat *model.Stat, spec *model.Spec) value.Value {
	start := len(r.Pending)
	for _, a := range derived.Of(u).StatRules {
		if a.Stat == stat || a.Which != nil && spec.Kind != model.State && r.picks(a, stat) {
			r.Pending = append(r.Pending, a)
		}
	}
	if r.givenStats[stat.ID] == nil {
		r.givenStats[stat.ID] = func(f *eval.Frame) value.Value { return r.unmodified(f.Self, stat) }
	}
	return r.bounded(spec, r.modified(r.givenStats[stat.ID], start, u, nil), u, nil)
}

// modified works out a formula for a unit or a copy, with the modifiers that are pending from start on.
func (r *Reader) modified(formula eval.Expr, start int, self *state.Unit, this *state.Held) value.Value {
	v := r.ModifyFor(self, this, formula, r.Pending[start:])
	r.Pending = r.Pending[:start]
	return v
}

// picks reports whether a modifier of self[…] means this stat.
func (r *Reader) picks(a derived.Attachment, stat *model.Stat) bool {
	which := eval.Quietly(r.Thread, func() value.Value { return r.Steady(a.Which, a.Holder, a.Held) })
	return !which.IsNone() && eval.As[*model.Stat](r.Thread, which, "stat", a.Pos) == stat
}

// unmodified returns what the call that built a unit, its sheet, or its noun says a stat is.
func (r *Reader) unmodified(u *state.Unit, stat *model.Stat) value.Value {
	if v, _, ok := r.Given(u, stat); ok {
		return v
	}
	spec := u.Sheet().Of.Specs[stat.ID]
	if spec.Default == nil && spec.Kind != model.State {
		return value.Int(0)
	}
	return r.Steady(spec.Default, u, nil)
}

// Given returns a value that the call that built a unit, or its sheet, sets, and where a sheet does.
func (r *Reader) Given(u *state.Unit, stat *model.Stat) (v value.Value, pos diag.Pos, ok bool) {
	r.Cache.Depend(&u.Slots[state.UnitGiven], &u.Profile)
	sheet, pairs := r.SheetOf(u), u.Slots[state.UnitGiven].Items()
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] == stat.Value {
			return pairs[i+1], sheet.Pos, true
		}
	}
	for _, given := range sheet.Given {
		if given.Index == stat.ID {
			return r.Steady(given.Value, u, nil), given.Pos, true
		}
	}
	return v, pos, false
}

// Base returns what a stat, or a track's full value, would be with no modifiers.
func (r *Reader) Base(u *state.Unit, stat *model.Stat, pos diag.Pos) value.Value {
	r.ProfileOf(u) // specialised code can then take it as constant
	spec := r.SpecOf(u, stat, pos)
	v := eval.Quietly(r.Thread, func() value.Value { return r.bounded(spec, r.unmodified(u, stat), u, nil) })
	if r.Trace != nil {
		r.Trace.Add(&trace.Node{Kind: trace.Stat, Label: u.Name() + ".base." + stat.Name(), Value: v})
	}
	return v
}

// bounded applies the min, max and rounding of a value that is worked out.
// The min and max of a track or state bound what it holds instead.
func (r *Reader) bounded(spec *model.Spec, v value.Value, self *state.Unit, this *state.Held) value.Value {
	if spec.Min != nil && !spec.Kept() {
		v = r.Within(model.NoLessThan, v, r.Steady(spec.Min, self, this), &spec.Pos)
	}
	if spec.Max != nil && !spec.Kept() {
		v = r.Within(model.NoMoreThan, v, r.Steady(spec.Max, self, this), &spec.Pos)
	}
	return r.Round(spec.Rounding, v, &spec.Pos)
}

// Unowned returns a value that belongs to no unit: a setting's or a scene's.
func (r *Reader) Unowned(spec *model.Spec) value.Value {
	return r.bounded(spec, r.Steady(spec.Default, nil, nil), nil, nil)
}

// Setting returns the value of a setting, which is the same for every reader and is never traced.
func (r *Reader) Setting(global *model.Global) value.Value {
	if r.settings[global.ID] == nil {
		r.settings[global.ID] = memo.NewCell(nil, func() value.Value { return r.Unowned(&global.Spec) })
	}
	return r.Cached(r.settings[global.ID])
}

// IsOut reports whether a unit's out stat is true. It is never traced.
func (r *Reader) IsOut(u *state.Unit) bool { return r.IsTrue(u, r.Rules.Out) }

// IsTrue reports whether a unit has a stat, which may be nil, and that is true. It is never traced.
func (r *Reader) IsTrue(u *state.Unit, stat *model.Stat) bool {
	p := r.ProfileOf(u)
	if stat == nil || p.Specs[stat.ID] == nil {
		return false
	}
	var v value.Value
	if cell := p.Stats[stat.ID]; cell != nil && stat.Slot < 0 && r.UsesCache() {
		v = r.Cache.Get(cell)
	} else {
		v = eval.Quietly(r.Thread, func() value.Value { return r.Stat(u, stat, &stat.Pos) })
	}
	return v != value.Bool(false) && r.Truth(v, stat.Pos)
}
