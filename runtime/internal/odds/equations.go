package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// If no path makes two calls of a cycle, the chance of each outcome of each call is a linear function of the others'.
// Passes find those equations. In one, a call of the cycle gives each outcome that no earlier pass has followed, with the
// weight one, and the path notes which it has assumed. If the outcomes come to an end, solving leaves nothing out.

// equations are those of one cycle. There is an unknown for each outcome of each call.
type equations struct {
	rows    []equation
	members map[*call]*unknowns
	// The present pass follows the unknowns from followed up to found.
	followed, found int
	isFirstPass     bool

	isLinear bool
}

// unknowns are the outcomes of one call, whose weights mean nothing yet.
type unknowns struct {
	outcomes *tally
	numbers  []int // rising
}

// solveCycle tries to give the calls of a cycle their final outcomes.
func (x *Explorer) solveCycle(first *call, run func() value.Value) bool {
	r := &x.calls.recursion
	cycle := slices.Clone(r.stack[first.place:])
	e := &equations{members: map[*call]*unknowns{}, isLinear: true}
	for _, c := range cycle {
		e.members[c] = &unknowns{outcomes: &tally{places: map[string]int{}}}
	}
	for pass, nextSolve := 0, 0; ; pass++ {
		e.isFirstPass = pass == 0
		e.followed, e.found = e.found, len(e.rows)
		r.equations = e
		x.passAgain(first, run)
		r.equations = nil
		if !e.isLinear || r.oldest < first.place || !slices.Equal(cycle, r.stack[first.place:]) {
			return false
		}
		isComplete := e.found == len(e.rows)
		if !isComplete && pass < nextSolve {
			continue
		}
		nextSolve = pass + 1 + pass/4
		chances, ok := x.solve(e.rows)
		if !ok {
			return false
		}
		unfollowed := 0.0
		for _, chance := range chances[e.found:] {
			unfollowed += chance.Float()
		}
		if unfollowed < negligible/10 {
			x.Used[MethodEquations]++
			for _, c := range cycle {
				c.outcomes = x.withChances(e.members[c], chances, isComplete)
			}
			if !first.isCut && mostLeftOut(cycle) > fairlyLittle {
				x.Check(NeverEnds())
			}
			return true
		}
	}
}

// withChances returns a call's outcomes with their chances. What those lack is left out, and so are the least likely.
func (x *Explorer) withChances(u *unknowns, chances []dist.Weight, isWhole bool) *tally {
	const rounding = 1e-13
	t := &tally{bytes: u.outcomes.bytes}
	var total dist.Weight
	for i, outcome := range u.outcomes.Outcomes {
		outcome.Weight = chances[u.numbers[i]]
		if isWhole || outcome.Weight.Float() > negligible/1000 {
			t.Outcomes = append(t.Outcomes, outcome)
			total = total.Add(outcome.Weight)
		}
	}
	t.LeftOut = x.one.Minus(total)
	switch {
	case x.Exact:
	case isWhole && t.LeftOut.Float() < rounding:
		t.LeftOut = dist.Weight{}
	case t.LeftOut.Float() < negligible:
		t.LeftOut = dist.Ratio(1, 1/negligible, false) // rounding has hidden it
	}
	return t
}

// addEquations explores a call, to find how its outcomes follow from those that the present pass follows.
func (x *Explorer) addEquations(c *call, run func() value.Value) {
	r := &x.calls.recursion
	e, cuts := r.equations, x.cuts
	e.isLinear = e.isLinear && r.assumed.Value.IsNone()
	u, t := e.members[c], x.newTally()
	t.Outcomes, t.places, t.bytes = u.outcomes.Outcomes, u.outcomes.places, u.outcomes.bytes
	x.each(x.one, run, func(v value.Value, weight dist.Weight) {
		assumed := r.assumed.Value
		if assumed.IsNone() && !e.isFirstPass {
			return
		}
		x.world.Set(&r.assumed, value.Value{})
		place := t.find(v, Locals{})
		if place == len(u.numbers) {
			u.numbers = append(u.numbers, len(e.rows))
			e.rows = append(e.rows, equation{})
		}
		row := &e.rows[u.numbers[place]]
		if unknown, _ := assumed.AsInt(); !assumed.IsNone() {
			row.terms = append(row.terms, term{int(unknown), weight})
		} else {
			row.constant = row.constant.Add(weight)
		}
	})
	u.outcomes = t
	c.isCut = c.isCut || x.cuts != cuts
	e.isLinear = e.isLinear && !t.hasMade
}

// spreadFor returns what a call gives its caller.
func (r *recursion) spreadFor(c *call, one dist.Weight) *Spread {
	e := r.equations
	if e == nil || e.members[c] == nil {
		return &c.outcomes.Spread
	}
	e.isLinear = e.isLinear && r.assumed.Value.IsNone()
	u, spread := e.members[c], &Spread{}
	from, _ := slices.BinarySearch(u.numbers, e.followed)
	for i := from; i < len(u.numbers) && u.numbers[i] < e.found && e.isLinear; i++ {
		outcome := u.outcomes.Outcomes[i]
		outcome.Weight = one
		outcome.writes = append(slices.Clip(outcome.writes), state.Write{Slot: &r.assumed, Value: value.Int(int64(u.numbers[i]))})
		spread.Outcomes = append(spread.Outcomes, outcome)
	}
	return spread
}
