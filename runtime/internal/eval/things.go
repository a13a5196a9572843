package eval

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// As returns the declared thing that v is or names. A text that is only known as the rules run, from a table or from Lua,
// may stand for a thing. what is its noun, for messages.
func As[T model.Declared](t *Thread, v value.Value, what string, pos diag.Pos) T {
	thing, ok := v.Thing().(T)
	if ok {
		return thing
	}
	if v.Kind() != value.KindText {
		t.Fail(pos, v.Mismatch(model.WithArticle(what)))
	}
	found, fault := t.Rules.Find(t.Rules.NameIn(v), what, model.Is[T])
	if fault != nil {
		t.Fail(pos, fault)
	}
	thing, _ = found.(T)
	return thing
}

// AsTrait returns the trait, or noun of traits, that v is, names or is a copy of.
func AsTrait(t *Thread, v value.Value, pos diag.Pos) *model.Trait {
	if h := state.AsHeld(v); h != nil {
		return h.Trait
	}
	return As[*model.Trait](t, v, "trait", pos)
}

// AsEvent returns the event that v is or names, which must be one that happens to units.
func AsEvent(t *Thread, v value.Value, pos diag.Pos) *model.Event {
	event := As[*model.Event](t, v, "event", pos)
	if event.ID >= model.Applied {
		t.Failf(pos, diag.Range, "%s happens only to one held copy, when it comes or goes", event.Name())
	}
	return event
}
