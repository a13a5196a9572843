package resolve

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A simulation has the same units take the same actions over and over. Most of an action follows from their outfits alone:
// their stats, which rules apply, and the branches that those decide. So an action that is taken often is compiled again
// with all of that worked out. Fittings say when, a tailor rewrites the action, and it is sewn into a seam.

const (
	mostPairings = 64     // for one outfit
	mostFittings = 32     // of one action for one pairing
	mostTailored = 40_000 // nodes in one game: more would only take memory and crowd the cache
	// The keeping of counts is paid for in nodes too.
	clothPerFitting, actionsPerCloth = 2, 8
)

// The goal of a look ahead is the slot that it is for. These stand for other code.
const (
	wholeAction = -1
	steadyCode  = model.StoppedSlot
)

// tailoring is what a machine keeps for all of its tailored code.
type tailoring struct {
	// TailorAfter is how often something must be run before it is tailored, which takes about as long as running it that often.
	// Only tests change it.
	TailorAfter int

	cutter *compiler // makes the closures that seams call
	cloth  int       // how many more nodes may be tailored
	auras  int       // rises when a bystander's rule first reaches a point

	unitless []pairing // the one for actions with neither an actor nor a target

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

// mayTailor reports whether tailored code would do. It tells nothing, asks nothing and notes no reads.
func (m *Machine) mayTailor(goal int) bool {
	return !m.caching && m.pricing == notPricing && !m.building && !m.dressing && m.Trace == nil &&
		(goal != wholeAction || m.forbidden == 0 && m.Explorer == nil && m.Ask == nil)
}

// isTailored reports whether a handler that is nobody's has tailored code for this frame. It counts on no outfit.
func (m *Machine) isTailored(handler *routine, f *frame) bool {
	if f != handler.first || !m.mayTailor(wholeAction) {
		return false
	}
	if handler.tailored == nil && m.isDue(&handler.runs) {
		handler.tailored = m.tailor(f, nil, nil, func(t *tailor) *model.Node { return t.statement(handler.Body) })
	}
	return handler.tailored != nil
}

// A heat is how often something has been run of late.
type heat struct {
	runs  int
	since uint64 // the journal's version at the first of them
}

// isDue counts a run, and reports whether there have been enough to tailor for. They must come close together, in a fight
// that is no crowd. Otherwise each fitting would have left the processor's cache by its next run, and ordinary code is quicker.
func (m *Machine) isDue(h *heat) bool {
	const crowd, changesInAWhile = 10, 40_000
	switch {
	case len(m.census.members) > crowd:
		return false
	case h.runs >= m.TailorAfter:
		return m.cloth > 0
	case h.runs == 0 || m.Version-h.since > changesInAWhile:
		*h = heat{since: m.Version}
	}
	h.runs++
	return false
}
