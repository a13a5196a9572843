package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Calls that can come back to one another, with the same inputs and state, are a cycle. Its calls are explored in passes.
// In each, a call that is met again gives the outcomes found so far, and the rest of its chance is left out.
// Every pass leaves out less, until that is negligible.
//
// Once a pass finds no new outcome, one more writes down how each outcome's chance follows from the others'. If no path
// makes two calls of the cycle, those equations are linear, and solving them leaves nothing out.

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
	isMet        bool // in this pass
	place        int  // in the stack
	firstUnknown int
}

type equations struct {
	rows     []equation
	members  map[*call]bool
	isLinear bool
	// leavesOut is set if the cycle's own rolls leave something out.
	leavesOut bool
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
	if r.equations != nil && r.equations.members[c] {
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

// settle makes passes over the cycle that starts at first, until next to nothing is left out.
func (x *Explorer) settle(first *call, run func() value.Value) {
	x.Used[MethodRecursion]++
	r := &x.calls.recursion
	maySolve := r.equations == nil
	for {
		before := mostLeftOut(r.stack[first.place:])
		x.passAgain(first, run)
		if r.oldest < first.place { // a new outcome has led back to an older call
			r.hasGrown = true
			return
		}
		if !r.hasGrown && maySolve {
			maySolve = false
			isSolved := x.solveCycle(first, run)
			if isSolved {
				return
			}
		}
		leftOut := mostLeftOut(r.stack[first.place:])
		hasStalled := leftOut >= before*(1-1e-9)
		switch {
		case leftOut < little || hasStalled && leftOut < fairlyLittle:
			return
		case hasStalled && !r.hasGrown && first.isCut:
			return // a lower cut-off may do better
		case hasStalled && !r.hasGrown:
			x.Check(NeverEnds())
		}
	}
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

// solveCycle tries to give the calls of a cycle, whose outcomes are all known, their final chances.
func (x *Explorer) solveCycle(first *call, run func() value.Value) bool {
	r := &x.calls.recursion
	cycle := slices.Clone(r.stack[first.place:])
	e := &equations{members: map[*call]bool{}, isLinear: true}
	for _, c := range cycle {
		c.firstUnknown = len(e.rows)
		e.rows = append(e.rows, make([]equation, len(c.outcomes.Outcomes))...)
		e.members[c] = true
		e.isLinear = e.isLinear && !c.outcomes.hasMade && !c.isCut
	}
	if !e.isLinear {
		return false
	}
	r.equations = e
	x.passAgain(first, run)
	r.equations = nil
	if !e.isLinear || first.isCut || !slices.Equal(cycle, r.stack[first.place:]) {
		return false
	}
	chances, ok := x.solve(e.rows)
	if !ok {
		return false
	}
	x.Used[MethodEquations]++
	for _, c := range cycle {
		x.giveChances(&c.outcomes.Spread, chances[c.firstUnknown:], e.leavesOut)
	}
	return true
}

// giveChances gives a spread's outcomes their chances, and leaves out what those lack.
func (x *Explorer) giveChances(spread *Spread, chances []dist.Weight, leavesOut bool) {
	var total dist.Weight
	spread.Outcomes = slices.Clone(spread.Outcomes)
	for i := range spread.Outcomes {
		spread.Outcomes[i].Weight = chances[i]
		total = total.Add(chances[i])
	}
	spread.LeftOut = x.one.Minus(total)
	if spread.LeftOut.Float() > fairlyLittle {
		x.Check(NeverEnds())
	}
	if !x.Exact && !leavesOut {
		spread.LeftOut = dist.Weight{} // it is only rounding
	}
}

// addEquations explores a call to find the equation of each of its outcomes.
func (x *Explorer) addEquations(c *call, run func() value.Value) {
	r := &x.calls.recursion
	e, cuts := r.equations, x.cuts
	e.isLinear = e.isLinear && r.assumed.Value.IsNone()
	t := x.newTally()
	t.places = c.outcomes.places
	leftOut := x.each(x.one, run, func(v value.Value, weight dist.Weight) {
		assumed := r.assumed.Value
		x.world.Set(&r.assumed, value.Value{})
		place, isKnown := t.lookUp(v, Locals{})
		if !isKnown {
			e.isLinear = false
			return
		}
		row := &e.rows[c.firstUnknown+place]
		if unknown, _ := assumed.AsInt(); !assumed.IsNone() {
			row.terms = append(row.terms, term{int(unknown), weight})
		} else {
			row.constant = row.constant.Add(weight)
		}
	})
	e.isLinear = e.isLinear && x.cuts == cuts
	e.leavesOut = e.leavesOut || !leftOut.IsZero()
}

// spreadFor returns what a call gives its caller. In a pass for equations, each outcome of a call of the cycle has
// the weight one, and notes the unknown that it stands for.
func (r *recursion) spreadFor(c *call, one dist.Weight) *Spread {
	if r.equations == nil || !r.equations.members[c] {
		return &c.outcomes.Spread
	}
	if !r.assumed.Value.IsNone() || !r.equations.isLinear {
		r.refuseEquations()
		return &Spread{}
	}
	outcomes := slices.Clone(c.outcomes.Outcomes)
	for i := range outcomes {
		assumption := state.Write{Slot: &r.assumed, Value: value.Int(int64(c.firstUnknown + i))}
		outcomes[i].Weight = one
		outcomes[i].writes = append(slices.Clip(outcomes[i].writes), assumption)
	}
	return &Spread{Outcomes: outcomes}
}
