package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Admit fails if a value from the host holds anything of another game, or of this one before its rules changed.
// Playing with that would quietly change the wrong unit.
func (m *Machine) Admit(v value.Value, pos diag.Pos) {
	parts, _ := v.AsList()
	if _, fields, ok := v.AsRecord(); ok {
		parts = fields
	}
	ours := true
	switch thing := v.Thing().(type) {
	case *state.Unit:
		if m.Recall(v) {
			m.Changed() // its full values may have fallen while only the host kept it
		}
		ours = thing.IsNamed && slices.Contains(m.Named, thing) || slices.Contains(m.Fresh.Items(), v)
	case *state.Held:
		if parts = []value.Value{thing.Holder.OrNone()}; thing.Trait != nil {
			parts = append(parts, thing.Trait.Value)
		}
	case state.Composite:
		parts = thing.Parts()
	case model.Declared:
		ours = slices.Contains(slices.Collect(m.Rules.Things.All(thing.Name())), thing)
	}
	if !ours {
		m.Fail(pos, diag.New(pos, diag.Host, "this %s belongs to another game, or to this one before it was reloaded, restored or undone", v).
			WithFix("pass its name as a text, or ask this game for it again"))
	}
	m.sized(v, pos)
	m.spend(len(parts), &pos)
	for _, part := range parts {
		m.Admit(part, pos)
	}
}
