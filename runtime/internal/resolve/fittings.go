package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A simulation has the same units take the same actions over and over. Most of an action follows from their outfits alone:
// their stats, which rules apply, and the branches that those decide. So an action that is taken often is compiled again
// with all of that worked out. This file chooses when, and the tailor does it.

// TailorAfter is how often something must be run before it is tailored, which takes about as long as running it that often.
// Only tests change it.
var TailorAfter = 40

const (
	mostPairings = 64      // for one outfit
	mostFittings = 32      // of one action for one pairing
	mostTailored = 500_000 // nodes in one game, which bounds the memory that it takes
)

// wholeAction is the goal of a run that is no look ahead.
const wholeAction = -1

// tailoring is a machine's share of it.
type tailoring struct {
	cutter *compiler
	after  int
	cloth  int // how many more nodes may be tailored
	auras  int // rises when a bystander's rule first reaches a point

	// changes rises whenever an outfit or the cast of a run does. A refusal brings an outfit back only after that.
	changes int

	// Seams share their constants, which are kept side by side.
	places    map[value.Value]*value.Value
	constants []value.Value
}

// strayed is in place of a count of changes for a run whose tailored code has stopped fitting.
const strayed = -1

func newTailoring(plain *compiler) tailoring {
	cutter := *plain
	cutter.ownsSteps = true
	return tailoring{cutter: &cutter, after: TailorAfter, cloth: mostTailored, places: map[value.Value]*value.Value{}}
}

// placeFor returns a place that always has v.
func (m *Machine) placeFor(v value.Value) *value.Value {
	if v = m.cutter.constant(v); m.places[v] == nil {
		const together = 64
		if len(m.constants) == cap(m.constants) {
			m.constants = make([]value.Value, 0, together)
		}
		m.constants = append(m.constants, v)
		m.places[v] = &m.constants[len(m.constants)-1]
	}
	return m.places[v]
}

// A pairing is an actor's outfit and a target's. Either may be nil.
type pairing struct {
	actor, target *outfit
	byAction      [][]*fitting
}

// A fitting is one way in which a pairing takes an action.
type fitting struct {
	code *seam // nil until it is tailored
	goal int   // wholeAction, or the slot that a look ahead is for
	// constant has the steps that every run has been given the same value for: via, the units, and some other parameters.
	constant []pin
	pinned   []int
	frame    *frame
	runs     int
	// next is the one that the frame ran after this, last time. Most often it will again.
	next *fitting
}

// mayTailor reports whether tailored code would do. It tells nothing, asks nothing and notes no reads.
func (m *Machine) mayTailor(goal int) bool {
	return !m.caching && !m.pricing && !m.building && m.Trace == nil && (goal != wholeAction || m.forbidden == 0 && m.Explorer == nil && m.Ask == nil)
}

// castAsExpected casts a run and returns its code, if it is the same again as came next last time.
func (m *Machine) castAsExpected(r *run, goal int, at *diag.Pos) *seam {
	fit := r.last.next
	if fit == nil || fit.goal != goal || fit.code == nil || !fit.isGivenAsIn(r) || !fit.pinsAsIn(r) || !fit.code.holds(m) || !m.mayTailor(goal) {
		return nil
	}
	r.actor, r.target, r.last, r.checked = fit.code.actor, fit.code.target, fit, m.changes
	r.outer, r.at, m.run = m.run, at, r
	return fit.code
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
	if r.checked = m.changes; fit.saysWhoTakesPart(r) {
		r.last.next, r.last = fit, fit
	}
	return fit.code
}

// saysWhoTakesPart reports whether a run that is given the fitting's constants needs no casting.
func (fit *fitting) saysWhoTakesPart(r *run) bool {
	isFixed := func(slot int) bool {
		return !r.Steps[slot].IsParam || slices.ContainsFunc(fit.constant, func(given pin) bool { return given.slot == slot })
	}
	return r.Holder == nil && r.ActorNoun == nil && isFixed(bind.ActorSlot) && isFixed(bind.TargetSlot)
}

// loosen lets the parameters vary that are not as they have been, and starts the count again.
func (fit *fitting) loosen(r *run) {
	fit.constant = slices.DeleteFunc(fit.constant, func(param pin) bool { return r.steps[param.slot] != param.value })
	fit.code, fit.runs = nil, 0
}

func (m *Machine) tailorIfDue(fit *fitting, r *run) bool {
	if fit.runs++; fit.runs <= m.after || m.cloth <= 0 {
		return false
	}
	fit.code = m.tailor(r.frame, r.actor, r.target, func(t *tailor) *bind.Node { return t.action(r, fit) })
	return true
}

// isWorn counts a use of an outfit, and reports whether it has had enough to be worth keeping count of actions for.
func (m *Machine) isWorn(o *outfit) bool {
	if o == nil || o.uses >= m.after {
		return true
	}
	o.uses++
	return false
}

func outfitIfAny(u *state.Unit) *outfit {
	if u == nil {
		return nil
	}
	return outfitOf(u)
}

func (m *Machine) fittingFor(r *run, goal int) *fitting {
	actor, target := outfitIfAny(r.actor), outfitIfAny(r.target)
	owner := actor
	if owner == nil {
		if owner = target; owner == nil {
			return nil
		}
	}
	for i := range owner.pairings {
		p := &owner.pairings[i]
		if p.target != target || p.actor != actor {
			continue
		}
		for _, fit := range p.byAction[r.ID] {
			if fit.goal == goal && fit.frame == r.frame && fit.constant[0].value == r.steps[bind.ViaSlot] && fit.pinsAsIn(r) {
				return fit
			}
		}
		return p.add(r, goal)
	}
	if actorWorn, targetWorn := m.isWorn(actor), m.isWorn(target); !actorWorn || !targetWorn || len(owner.pairings) == mostPairings {
		return nil
	}
	owner.pairings = append(owner.pairings, pairing{actor, target, make([][]*fitting, len(m.Rules.Actions))})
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

func (p *pairing) add(r *run, goal int) *fitting {
	if len(p.byAction[r.ID]) == mostFittings {
		return nil
	}
	fit := &fitting{goal: goal, frame: r.frame, constant: []pin{{bind.ViaSlot, r.steps[bind.ViaSlot]}}}
	for _, pin := range r.pins {
		fit.pinned = append(fit.pinned, pin.slot)
	}
	for _, param := range r.Params {
		if slot := param.Slot; slot != bind.ViaSlot {
			fit.constant = append(fit.constant, pin{slot, r.steps[slot]})
		}
	}
	p.byAction[r.ID] = append(p.byAction[r.ID], fit)
	return fit
}
