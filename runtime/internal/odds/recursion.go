package odds

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Calls that can come back to one another, with the same inputs and state, are a cycle. Its calls are explored in passes.
// In each, a call that is met again gives the outcomes found so far, and the rest of its chance is left out.
// Every pass leaves out less, until that is negligible.
//
// That is needed only if some path makes two calls of the cycle. Otherwise equations.go has a quicker and more exact way.

// recursion is the search for cycles, which is Tarjan's.
type recursion struct {
	stack []*call // the calls that this pass has met and that are not final, oldest first
	// oldest is the earliest place in stack that the innermost call has come back to.
	oldest int
	// hasGrown is set when a call gains an outcome.
	hasGrown bool

	equations *equations // nil unless this pass is for those
	// assumed holds the unknown that the present path's weight is a multiple of, or none.
	assumed state.Slot
}

// member is what a call has while it may be in a cycle.
type member struct {
	isMet bool // in this pass
	place int  // in the stack
}

// refuseEquations is called by a method whose weights must be plain chances.
func (r *recursion) refuseEquations() {
	if r.equations != nil {
		r.equations.isLinear = false
	}
}

// visit explores a call that is not final, unless this pass has met it already. The first call of a cycle settles it.
func (x *Explorer) visit(c *call, run func() value.Value) {
	r := &x.calls.recursion
	if c.isMet {
		r.oldest = min(r.oldest, c.place)
		return
	}
	outerOldest, outerHasGrown := r.oldest, r.hasGrown
	r.hasGrown = false
	x.pass(c, run)
	if r.oldest == c.place {
		x.settle(c, run)
	}
	if r.oldest < c.place { // it is part of an older call's cycle
		r.oldest, r.hasGrown = min(r.oldest, outerOldest), r.hasGrown || outerHasGrown
		return
	}
	for _, other := range r.stack[c.place:] {
		other.isCut = other.isCut || c.isCut
		other.readsLaps = other.readsLaps || c.readsLaps
		x.finish(other)
	}
	r.stack = r.stack[:c.place]
	r.oldest, r.hasGrown = outerOldest, outerHasGrown
}

// pass explores a call once.
func (x *Explorer) pass(c *call, run func() value.Value) {
	r := &x.calls.recursion
	if c.outcomes == nil {
		c.outcomes = &tally{Spread: Spread{LeftOut: x.one}}
		r.hasGrown = true
	}
	c.isMet, c.place = true, len(r.stack)
	r.stack = append(r.stack, c)
	r.oldest = len(r.stack)
	if r.equations != nil && r.equations.members[c] != nil {
		x.addEquations(c, run)
		return
	}
	before := len(c.outcomes.Outcomes)
	x.explore(c, run)
	r.hasGrown = r.hasGrown || len(c.outcomes.Outcomes) != before
}

// passAgain starts a new pass over the cycle that starts at first.
func (x *Explorer) passAgain(first *call, run func() value.Value) {
	r := &x.calls.recursion
	for _, c := range r.stack[first.place:] {
		c.isMet = false
	}
	r.stack = r.stack[:first.place]
	r.hasGrown = false
	x.pass(first, run)
}

// settle gives the calls of the cycle that starts at first their outcomes, with next to nothing left out.
func (x *Explorer) settle(first *call, run func() value.Value) {
	r := &x.calls.recursion
	if r.equations == nil {
		isSolved := x.solveCycle(first, run)
		if isSolved {
			return
		}
	}
	x.Used[MethodRecursion]++
	for r.oldest == first.place {
		before := mostLeftOut(r.stack[first.place:])
		x.passAgain(first, run)
		leftOut := mostLeftOut(r.stack[first.place:])
		hasStalled := leftOut >= before*(1-1e-9)
		switch {
		case r.oldest < first.place:
		case leftOut < little || hasStalled && leftOut < fairlyLittle:
			return
		case hasStalled && !r.hasGrown && first.isCut:
			return // a lower cut-off may do better
		case hasStalled && !r.hasGrown:
			x.Check(NeverEnds())
		}
	}
	r.hasGrown = true // a new outcome has led back to an older call
}

func mostLeftOut(cycle []*call) float64 {
	var most float64
	for _, c := range cycle {
		most = max(most, c.outcomes.LeftOut.Float())
	}
	return most
}

// NeverEnds returns the error for rules that can get to where no roll ends them.
func NeverEnds() *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Limit, "this can go on for ever, whatever is rolled").
		WithFix("look for a loop, or something that calls itself, that has no way out")
}
