package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
)

// gather gathers a move if it passes the filter or, if it has choices still to make, each way of making them that does.
func (r *Resolver) gather(a *action, m *move, filter moveFilter) {
	next := len(m.chosen)
	if next == len(a.Choices) {
		if filter.withRefused || r.isLegal(a, m) {
			r.Gathered = append(r.Gathered, m.value)
		}
		return
	}
	choice := a.Choices[next]
	var list value.Value
	r.lookAhead(a, firstChoice-next, &a.Pos, m.give, func(run *eval.Run, _ bool) { list = run.Frame.Locals[choice.Slot] })
	values := r.Items(list, choice.List.Pos)
	for i, v := range values {
		r.Spend(1+i, choice.List.Pos)
		isRepeated := slices.ContainsFunc(values[:i], func(earlier value.Value) bool { return value.Identical(earlier, v) })
		if !isRepeated {
			r.gather(a, m.choosing(v), filter)
		}
	}
}

// choosing returns the move that has v for its next choice.
func (m *move) choosing(v value.Value) *move {
	for _, known := range m.narrower {
		if value.Identical(known.chosen[len(m.chosen)], v) {
			return known
		}
	}
	narrower := newMove(m.action, m.actor, m.target, m.via, m.params)
	narrower.chosen = append(slices.Clip(m.chosen), v)
	const mostKept = 16
	if len(m.narrower) < mostKept {
		m.narrower = append(m.narrower, narrower)
	}
	return narrower
}

// restoreChoices gives a move the choices that were saved with it. It reports false if its action has lost one of them,
// or gained one before them.
func (m *move) restoreChoices(saved value.Value) bool {
	shape, values, isRecord := saved.AsRecord()
	if !isRecord || len(values) > len(m.action.Choices) {
		return false
	}
	m.chosen = values
	return slices.Equal(shape.Names(), m.choiceShape().Names())
}

// choiceShape returns the names of the choices that a move has made.
func (m *move) choiceShape() *value.Shape {
	if len(m.chosen) == len(m.action.Choices) {
		return m.action.ChoiceShape
	}
	return new((*m.action.ChoiceShape)[:len(m.chosen)])
}

// ChoiceOf returns what a move has chosen, such as "power = 2", or "" if it has no choices.
func ChoiceOf(v value.Value) string {
	m, _ := v.Thing().(*move)
	words := make([]string, len(m.chosen))
	for i, chosen := range m.chosen {
		words[i] = m.action.Steps[m.action.Choices[i].Slot].Name + " = " + chosen.Quoted()
	}
	return strings.Join(words, ", ")
}
