package resolve

import (
	"math"
	"slices"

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

	// places are the slots and constants that seams read. They share them, which keeps each small.
	places    []*value.Value
	placeFor  map[any]int
	constants []value.Value // the latest of them, side by side
}

func newTailoring(plain *compiler) tailoring {
	cutter := *plain
	cutter.ownsSteps = true
	return tailoring{cutter: &cutter, after: TailorAfter, cloth: mostTailored, placeFor: map[any]int{}}
}

// placeOf returns the index in places of a constant or a slot.
func (m *Machine) placeOf(n *bind.Node) int {
	ready, _ := n.Ref.(operand)
	var key any = ready.at
	v := m.cutter.constant(n.Value)
	if isConstant(n) {
		key = v
	}
	if place, known := m.placeFor[key]; known {
		return place
	}
	if isConstant(n) {
		const together = 64
		if len(m.constants) == cap(m.constants) {
			m.constants = make([]value.Value, 0, together)
		}
		m.constants = append(m.constants, v)
		ready.at = &m.constants[len(m.constants)-1]
	}
	m.placeFor[key], m.places = len(m.places), append(m.places, ready.at)
	return len(m.places) - 1
}

// A pairing is an actor's outfit and a target's. Either may be nil.
type pairing struct {
	actor, target *outfit
	byAction      [][]*fitting
}

// A fitting is one way in which a pairing takes an action.
type fitting struct {
	goal   int // wholeAction, or the slot that a look ahead is for
	via    value.Value
	pinned []int
	// constant has the parameters that have had the same value in every run.
	constant []pin
	runs     int

	code   *seam // nil until it is tailored
	locals int
}

// tailored returns code for a run that has just been cast, or nil if it must be run as it is written.
// Tailored code tells nothing, asks nothing and notes no reads.
func (m *Machine) tailored(r *run, goal int) *seam {
	if m.caching || m.pricing || m.building || goal == wholeAction && (m.forbidden != 0 || m.Explorer != nil || m.Ask != nil) {
		return nil
	}
	fit := m.fittingFor(r, goal)
	if fit == nil {
		return nil
	}
	for i := range fit.constant {
		if param := &fit.constant[i]; r.steps[param.slot] != param.value {
			fit.loosen(r)
			break
		}
	}
	if (fit.code == nil || fit.code.auras != m.auras) && !m.tailorIfDue(fit, r) {
		return nil
	}
	if r.strayed = false; len(r.steps) < fit.locals {
		r.frame.widen(fit.locals)
		r.steps = r.frame.steps
	}
	return fit.code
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
	t := m.newTailor(r.action, r.actor, r.target, r.frame)
	t.work(func() {
		body := t.action(r, fit)
		fit.code = t.sewn(t.locals, func(s *sewing) { s.statement(body, nil) })
	})
	if fit.locals = t.locals; fit.code == nil {
		fit.runs = math.MinInt
	}
	return fit.code != nil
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
			if fit.goal == goal && fit.via == r.steps[bind.ViaSlot] && fit.pinsAsIn(r) {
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
	fit := &fitting{goal: goal, via: r.steps[bind.ViaSlot]}
	for _, pin := range r.pins {
		fit.pinned = append(fit.pinned, pin.slot)
	}
	for _, param := range r.Params {
		if slot := param.Slot; slot > bind.TargetSlot || slot == bind.ActorSlot && r.actor == nil || slot == bind.TargetSlot && r.target == nil {
			fit.constant = append(fit.constant, pin{slot, r.steps[slot]})
		}
	}
	p.byAction[r.ID] = append(p.byAction[r.ID], fit)
	return fit
}
