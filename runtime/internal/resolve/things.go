package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// valueOf returns what the name of a declared thing stands for.
func (r *Resolver) valueOf(thing model.Declared) value.Value {
	switch thing := thing.(type) {
	case *model.Sheet:
		return r.Units.Unit(thing).Value
	case *model.Global:
		if model.IsState(thing) {
			return r.Stats.GameState(thing)
		}
		return r.Stats.Setting(thing)
	}
	return thing.Header().Value
}

// thingNamed returns the thing that a text names, and any other value as it is.
func (r *Resolver) thingNamed(v value.Value, pos diag.Pos) value.Value {
	if v.Kind() != value.KindText {
		return v
	}
	return r.valueOf(eval.As[model.Declared](r.Thread, v, "unit or other thing", pos))
}

func is(r *Resolver, c eval.Call) value.Value {
	v := c.Args[0]
	u := state.AsUnit(v)
	switch kind := r.thingNamed(c.Args[1], *c.At).Thing().(type) {
	case *model.Noun:
		return value.Bool(u != nil && r.ProfileOf(u).Sheet.Of.Is(kind))
	case *state.Unit:
		return value.Bool(u != nil && extends(r.ProfileOf(u).Sheet, kind.Origin))
	case *model.Trait:
		trait, _ := v.Thing().(*model.Trait)
		if h := state.AsHeld(v); h != nil {
			trait = h.Trait
		}
		return value.Bool(trait != nil && trait.Is(kind))
	case *model.Action:
		action, _ := v.Thing().(*model.Action)
		if m, ok := v.Thing().(*move); ok {
			action = m.action
		}
		return value.Bool(action != nil && action.Is(kind))
	}
	r.Fail(*c.At, c.Args[1].Mismatch("a noun, a unit, a trait or an action"))
	return value.Value{}
}

// extends reports whether a sheet is another, or one of its heirs.
func extends(sheet, other *model.Sheet) bool {
	decl := sheet.Decl
	for decl != nil && decl != other.Decl {
		decl = decl.Parent
	}
	return decl != nil
}

// admit fails if a value from the host holds anything of another game, or of this one before its rules changed.
// Playing with that would quietly change the wrong unit.
func (r *Resolver) admit(v value.Value, pos diag.Pos) {
	parts, _ := v.AsList()
	if _, fields, ok := v.AsRecord(); ok {
		parts = fields
	}
	isOurs := true
	switch thing := v.Thing().(type) {
	case *state.Unit:
		wasRetired := r.Recall(v)
		if wasRetired {
			r.Units.Changed() // its full values may have fallen while only the host kept it
		}
		isOurs = thing.IsNamed && slices.Contains(r.Named, thing) || slices.Contains(r.Fresh.Items(), v)
	case *state.Held:
		parts = []value.Value{thing.Holder.OrNone()}
		if thing.Trait != nil {
			parts = append(parts, thing.Trait.Value)
		}
	case state.Composite:
		parts = thing.Parts()
	case model.Declared:
		isOurs = slices.Contains(slices.Collect(r.Rules.Things.All(thing.Name())), thing)
	}
	if !isOurs {
		r.Fail(pos, diag.New(pos, diag.Host, "this %s belongs to another game, or to this one before it was reloaded, restored or undone", v).
			WithFix("pass its name as a text, or ask this game for it again"))
	}
	r.Sized(v, pos)
	r.Spend(len(parts), pos)
	for _, part := range parts {
		r.admit(part, pos)
	}
}
