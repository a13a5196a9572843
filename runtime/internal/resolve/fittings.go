package resolve

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A pairing is an actor's outfit and a target's. Either may be nil, or both.
type pairing struct {
	actor, target *outfit
	byAction      [][]*fitting
}

// A fitting is one way in which a pairing takes an action.
type fitting struct {
	// signs show at a glance that a run which has not been cast is of this kind. They are nil if nothing can.
	signs []sign
	goal  int   // wholeAction, or the slot that a look ahead is for
	code  *seam // nil until it is tailored
	// next are the last two that the frame ran after this one. Most often it will run one of them again.
	next   [2]*fitting
	pinned []int

	// constant has the steps that every run has been given the same value for: via, the units, and some other parameters.
	constant []pin
	frame    *frame
	runs     heat
}

type sign struct {
	at *value.Value
	is value.Value
}

// noFitting is what a frame has run before its first.
func noFitting() *fitting {
	none := &fitting{}
	none.next = [2]*fitting{none, none}
	return none
}

// castAsExpected casts a run and returns its code, if it is one of those that came next before.
func (m *Machine) castAsExpected(r *run, goal int, at *diag.Pos) *seam {
	fit := r.last.next[0]
	if !fit.isExpected(r, goal) {
		if fit = r.last.next[1]; !fit.isExpected(r, goal) {
			return nil
		}
	}
	code := fit.code
	if code.auras != m.auras || !m.mayTailor(goal) {
		return nil
	}
	r.checked = m.changes
	r.actor, r.target, r.last, r.outer, r.at, m.run = code.actor, code.target, fit, m.run, at, r
	return code
}

func (fit *fitting) isExpected(r *run, goal int) bool {
	return allShow(fit.signs) && fit.signs != nil && fit.goal == goal && fit.pinsAsIn(r)
}

func allShow(signs []sign) bool {
	for i := range signs {
		if sign := &signs[i]; *sign.at != sign.is {
			return false
		}
	}
	return true
}

func (fit *fitting) isGivenAsIn(r *run) bool {
	for i := range fit.constant {
		if given := &fit.constant[i]; r.steps[given.slot] != given.value {
			return false
		}
	}
	return true
}

// tailored returns code for a run that has just been cast, or nil if it must be run as it is written.
func (m *Machine) tailored(r *run, goal int) *seam {
	if !m.mayTailor(goal) {
		return nil
	}
	fit := m.fittingFor(r, goal)
	if fit == nil {
		return nil
	}
	if !fit.isGivenAsIn(r) {
		fit.loosen(r)
	}
	if (fit.code == nil || fit.code.auras != m.auras) && !m.tailorIfDue(fit, r) {
		return nil
	}
	if r.checked = m.changes; fit.signs != nil {
		r.last.next, r.last = [2]*fitting{fit, r.last.next[0]}, fit
	}
	return fit.code
}

func (fit *fitting) signsFor(r *run) []sign {
	if r.Holder != nil || r.ActorNoun != nil {
		return nil
	}
	var signs []sign
	for _, given := range fit.constant {
		if r.Steps[given.slot].IsParam || r.isPinned(given.slot) {
			signs = append(signs, sign{&r.steps[given.slot], given.value})
		}
	}
	for _, slot := range [...]int{model.ActorSlot, model.TargetSlot} {
		if r.Steps[slot].IsParam && !slices.ContainsFunc(signs, func(s sign) bool { return s.at == &r.steps[slot] }) {
			return nil
		}
	}
	return append(signs, fit.code.outfits()...)
}

// loosen lets the parameters vary that are not as they have been, and starts the count again.
func (fit *fitting) loosen(r *run) {
	fit.constant = slices.DeleteFunc(fit.constant, func(param pin) bool { return r.steps[param.slot] != param.value })
	fit.code, fit.signs, fit.runs = nil, nil, heat{}
}

func (m *Machine) tailorIfDue(fit *fitting, r *run) bool {
	if !m.isDue(&fit.runs) {
		return false
	}
	fit.code = m.tailor(r.frame, r.actor, r.target, func(t *tailor) *model.Node { return t.action(r, fit) })
	fit.signs = fit.signsFor(r)
	return true
}

func (m *Machine) isWorn(o *outfit) bool { return o == nil || m.isDue(&o.uses) }

func outfitIfAny(u *state.Unit) *outfit {
	if u == nil {
		return nil
	}
	return outfitOf(u)
}

func (m *Machine) fittingFor(r *run, goal int) *fitting {
	actor, target := outfitIfAny(r.actor), outfitIfAny(r.target)
	if actor.maySwitch() || target.maySwitch() {
		return nil // any effect may change such an outfit, and tailored code counts on its not doing so
	}
	pairings := &m.unitless
	if owner := cmp.Or(actor, target); owner != nil {
		pairings = &owner.pairings
	}
	for i := range *pairings {
		p := &(*pairings)[i]
		if p.target != target || p.actor != actor {
			continue
		}
		for _, fit := range p.byAction[r.ID] {
			if fit.goal == goal && fit.frame == r.frame && fit.constant[0].value == r.steps[model.ViaSlot] && fit.pinsAsIn(r) {
				return fit
			}
		}
		return m.addFitting(p, r, goal)
	}
	if actorWorn, targetWorn := m.isWorn(actor), m.isWorn(target); !actorWorn || !targetWorn || len(*pairings) == mostPairings {
		return nil
	}
	m.cloth -= len(m.Rules.Actions) / actionsPerCloth
	*pairings = append(*pairings, pairing{actor, target, make([][]*fitting, len(m.Rules.Actions))})
	return m.fittingFor(r, goal)
}

func (fit *fitting) pinsAsIn(r *run) bool {
	if len(fit.pinned) != len(r.pins) {
		return false
	}
	for i, slot := range fit.pinned {
		if r.pins[i].slot != slot {
			return false
		}
	}
	return true
}

func (m *Machine) addFitting(p *pairing, r *run, goal int) *fitting {
	if len(p.byAction[r.ID]) == mostFittings || m.cloth <= 0 {
		return nil
	}
	m.cloth -= clothPerFitting
	fit := &fitting{goal: goal, frame: r.frame, next: r.last.next, constant: []pin{{model.ViaSlot, r.steps[model.ViaSlot]}}}
	for _, pin := range r.pins {
		fit.pinned = append(fit.pinned, pin.slot)
	}
	for _, param := range r.Params {
		if slot := param.Slot; slot != model.ViaSlot {
			fit.constant = append(fit.constant, pin{slot, r.steps[slot]})
		}
	}
	p.byAction[r.ID] = append(p.byAction[r.ID], fit)
	return fit
}
