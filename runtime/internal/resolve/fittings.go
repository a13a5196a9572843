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

const (
	mostPairings = 64      // for one outfit
	mostFittings = 32      // of one action for one pairing
	mostTailored = 500_000 // nodes in one game, which bounds the memory that it takes
)

// wholeAction is the goal of a run that is no look ahead.
const wholeAction = -1

// tailoring is a machine's share of it.
type tailoring struct {
	// TailorAfter is how often something must be run before it is tailored, which takes about as long as running it that often.
	// Only tests change it.
	TailorAfter int

	cutter *compiler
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
	return tailoring{cutter: &cutter, TailorAfter: 40, cloth: mostTailored, places: map[value.Value]*value.Value{}}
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
	runs     int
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

// mayTailor reports whether tailored code would do. It tells nothing, asks nothing and notes no reads.
func (m *Machine) mayTailor(goal int) bool {
	return !m.caching && !m.pricing && !m.building && !m.dressing && m.Trace == nil && (goal != wholeAction || m.forbidden == 0 && m.Explorer == nil && m.Ask == nil)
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
	for _, slot := range [...]int{bind.ActorSlot, bind.TargetSlot} {
		if r.Steps[slot].IsParam && !slices.ContainsFunc(signs, func(s sign) bool { return s.at == &r.steps[slot] }) {
			return nil
		}
	}
	return append(signs, fit.code.outfits()...)
}

// loosen lets the parameters vary that are not as they have been, and starts the count again.
func (fit *fitting) loosen(r *run) {
	fit.constant = slices.DeleteFunc(fit.constant, func(param pin) bool { return r.steps[param.slot] != param.value })
	fit.code, fit.signs, fit.runs = nil, nil, 0
}

func (m *Machine) tailorIfDue(fit *fitting, r *run) bool {
	if !m.isDue(&fit.runs) {
		return false
	}
	fit.code = m.tailor(r.frame, r.actor, r.target, func(t *tailor) *bind.Node { return t.action(r, fit) })
	fit.signs = fit.signsFor(r)
	return true
}

// isTailored reports whether a handler that is nobody's has tailored code for this frame. It counts on no outfit.
func (m *Machine) isTailored(handler *routine, f *frame) bool {
	if f != handler.first || !m.mayTailor(wholeAction) {
		return false
	}
	if handler.tailored == nil && m.isDue(&handler.runs) {
		handler.tailored = m.tailor(f, nil, nil, func(t *tailor) *bind.Node { return t.statement(handler.Body) })
	}
	return handler.tailored != nil
}

// isDue counts a run, and reports whether there have been enough to tailor for.
func (m *Machine) isDue(runs *int) bool {
	if *runs < m.TailorAfter {
		*runs++
		return false
	}
	return m.cloth > 0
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
	fit := &fitting{goal: goal, frame: r.frame, next: r.last.next, constant: []pin{{bind.ViaSlot, r.steps[bind.ViaSlot]}}}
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
