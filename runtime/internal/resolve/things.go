package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A text that is only known as the rules run, from a table or from Lua, may stand for the thing that it names.

func (m *Machine) valueOf(thing model.Declared) value.Value {
	switch thing := thing.(type) {
	case *model.Sheet:
		return m.Unit(thing).Value
	case *model.Global:
		if thing.Noun == "state" {
			return m.GameState(thing)
		}
		return m.Setting(thing)
	}
	return thing.Header().Value
}

// Find returns the one declared thing that a name means among those that keep accepts.
func Find(rules *model.Rules, name, what string, keep func(model.Declared) bool) (model.Declared, *diag.Diagnostic) {
	found := rules.Lookup(name, keep)
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, diag.New(diag.Pos{}, diag.Unknown, "there is no %s called %s", what, name).Suggest(name, rules.Things.Spellings(keep))
	}
	return nil, diag.New(diag.Pos{}, diag.Ambiguous, "%s could be the %s %s or the %s %s", name,
		found[0].Header().Noun, found[0].Name(), found[1].Header().Noun, found[1].Name())
}

// As returns the declared thing that v is or names. what is its noun, for messages.
func As[T model.Declared](m *Machine, v value.Value, what string, pos diag.Pos) T {
	thing, ok := v.Thing().(T)
	if ok {
		return thing
	}
	if v.Kind() != value.KindText {
		m.Fail(pos, v.Mismatch(model.WithArticle(what)))
	}
	found, fault := Find(m.Rules, m.Rules.NameIn(v), what, func(d model.Declared) bool {
		_, ok := d.(T)
		return ok
	})
	if fault != nil {
		m.Fail(pos, fault)
	}
	thing, _ = found.(T)
	return thing
}

// resolved returns the thing that a text names, and any other value as it is.
func (m *Machine) resolved(v value.Value, pos diag.Pos) value.Value {
	if v.Kind() != value.KindText {
		return v
	}
	return m.valueOf(As[model.Declared](m, v, "unit or other thing", pos))
}

// AsUnit returns the unit that v is or names.
func (m *Machine) AsUnit(v value.Value, pos diag.Pos) *state.Unit {
	if u := state.AsUnit(v); u != nil {
		return u
	}
	return m.Unit(As[*model.Sheet](m, v, "unit", pos))
}

func (m *Machine) asStat(v value.Value, pos diag.Pos) *model.Stat {
	return As[*model.Stat](m, v, "stat", pos)
}

// asTrait returns the trait, or noun of traits, that v is, names or is a copy of.
func (m *Machine) asTrait(v value.Value, pos diag.Pos) *model.Trait {
	if h := state.AsHeld(v); h != nil {
		return h.Trait
	}
	return As[*model.Trait](m, v, "trait", pos)
}

func is(m *Machine, c Call) value.Value {
	v := c.Args[0]
	u := state.AsUnit(v)
	m.sawUnit(u)
	switch kind := m.resolved(c.Args[1], c.Pos).Thing().(type) {
	case *model.Noun:
		return value.Bool(u != nil && u.Sheet().Of.Is(kind))
	case *state.Unit:
		if u == nil {
			return value.Bool(false)
		}
		decl := u.Sheet().Decl
		for decl != nil && decl != kind.Origin.Decl {
			decl = decl.Parent
		}
		return value.Bool(decl != nil)
	case *model.Trait:
		return value.Bool(isTrait(v, kind))
	case *model.Action:
		return value.Bool(isAction(v, kind))
	}
	m.Fail(c.Pos, c.Args[1].Mismatch("a noun, a unit, a trait or an action"))
	return value.Value{}
}

func isAction(v value.Value, kind *model.Action) bool {
	action, _ := v.Thing().(*model.Action)
	if offered, ok := v.Thing().(*move); ok {
		action = offered.action
	}
	return action != nil && action.Is(kind)
}

func isTrait(v value.Value, kind *model.Trait) bool {
	trait, _ := v.Thing().(*model.Trait)
	if h := state.AsHeld(v); h != nil {
		trait = h.Trait
	}
	return trait != nil && trait.Is(kind)
}
