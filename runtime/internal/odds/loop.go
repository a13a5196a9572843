package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
)

// A script that loops is solved as a Markov chain. Its states are the moments before its rolls: runs that get to the same
// place, with equal variables and the same game, go on as one. The condition is that the script can give its variables
// at that place. Where it cannot, it simply runs on.

// A Moment is a running script, just before something that may roll.
type Moment interface {
	// Place says where in the script that is. It reports false if the script's variables cannot be saved there.
	Place() (place string, ok bool)
	// Save returns the variables. Two keys are the same only if the script cannot tell those apart.
	Save() (key value.Value, saved any)
	// Restore gives the script the variables that were saved at the same place, in this run or another.
	Restore(saved any)
}

// A Loop solves one script.
type Loop struct {
	x      *Explorer
	locals Locals
	run    func(*Loop) value.Value

	states  *tally // the value of each is its key
	stops   []stop // by state
	results *tally
	routes  map[string][]leg // to each place

	ahead   []leg // what is left of the route of the run under way
	pauses  int   // that have not been paid for
	merges  int
	isPlain bool  // its runs have proved not to merge, and so never pause
	reached *stop // where that run has paused, or nil
	key     value.Value
}

// A stop is a state of the script, and where it leads.
type stop struct {
	place string
	saved any

	toStates, toResults []term
	leftOut             dist.Weight
}

// A leg is part of a way to get to a place: a state to take on, and the choices to make from there.
type leg struct {
	state int
	walk  *walk
}

// Loop runs a script as a part. The script calls Pause before whatever may roll, and may change the locals.
func (x *Explorer) Loop(locals Locals, run func(*Loop) value.Value) value.Value {
	outcome := x.choose(func() *Spread {
		x.calls.refuseEquations()
		l := &Loop{x: x, locals: locals, run: run, states: x.newTally(), routes: map[string][]leg{}}
		l.results = l.states.again()
		l.states.find(value.Value{}, locals)
		l.stops = []stop{{}}
		return l.solve(l.discover())
	})
	locals.restore(outcome.locals)
	return outcome.Value
}

// Pause reports whether the script must end its run here. It never abandons the question, which must not happen
// inside a script.
func (l *Loop) Pause(m Moment) (mustEnd bool) {
	if l.isPlain {
		return false
	}
	l.pauses++
	place, ok := m.Place()
	switch {
	case !ok:
		return false
	case len(l.ahead) > 0:
		m.Restore(l.stops[l.ahead[0].state].saved)
		l.startLeg()
		return false
	}
	key, saved := m.Save()
	l.reached = &stop{place: place, saved: saved}
	l.key = value.List(value.Text(place), key)
	return true
}

// startLeg takes on the next leg's state, so that a run need not repeat all the turns that led to it.
func (l *Loop) startLeg() {
	next, x := l.ahead[0], l.x
	l.ahead = l.ahead[1:]
	outcome := &l.states.Outcomes[next.state]
	x.world.Rollback(l.states.mark)
	x.apply(outcome.writes)
	l.locals.restore(outcome.locals)
	x.walk = next.walk
	x.walk.next, x.walk.weight = 0, x.one
}

// discover explores the states, nearest first, and returns how many of them count. If there is no end to them,
// those count that were explored while it was not yet all but certain that the script had ended.
func (l *Loop) discover() int {
	const fewStates, fairTrial, statesPerMerge = 64, 256, 4
	explored, enough := 0, -1
	task := l.x.startTask(nil)
	chances := []float64{1} // of each state, after as many rolls as there have been rounds of exploring
	roundEnd := 1
	for ; explored < len(l.stops) && (enough < 0 || explored <= enough+enough/4+fewStates); explored++ {
		// A script that counts its turns has a new state at each, but then there are no more states than turns.
		if explored == fairTrial && len(l.stops) > 2*fairTrial && l.merges*statesPerMerge < len(l.stops) {
			l.x.endTask(task)
			return l.explorePlainly()
		}
		l.x.tasks[task].started, l.x.tasks[task].pieces = explored+1, len(l.stops)
		l.explore(explored)
		if explored+1 < roundEnd {
			continue
		}
		var running float64
		chances, running = l.advance(chances)
		if enough < 0 && running < negligible {
			enough = roundEnd
		}
		roundEnd = len(l.stops)
	}
	l.x.endTask(task)
	if explored < len(l.stops) {
		return enough
	}
	return explored
}

// explorePlainly runs the script from its start to its end for every path, which is quicker if no runs merge.
func (l *Loop) explorePlainly() (states int) {
	l.isPlain = true
	l.stops, l.results = []stop{{}}, l.results.again()
	l.explore(0)
	return 1
}

// advance returns the chances of the states after one more roll, and their sum.
func (l *Loop) advance(chances []float64) (next []float64, total float64) {
	const statesPerStep = 16
	next = make([]float64, len(l.stops))
	steps := len(chances) / statesPerStep
	for from, chance := range chances {
		if chance == 0 {
			continue
		}
		steps += len(l.stops[from].toStates)
		for _, to := range l.stops[from].toStates {
			moved := chance * to.factor.Float()
			next[to.unknown] += moved
			total += moved
		}
	}
	l.x.Spend(steps)
	return next, total
}

// explore finds where a state leads.
func (l *Loop) explore(from int) {
	x, found := l.x, l.stops[from]
	var route []leg
	run := func() value.Value {
		route = append(append(route[:0], l.routes[found.place]...), leg{from, x.walk})
		l.ahead, l.reached = route, nil
		l.startLeg()
		v := l.run(l)
		const stepsPerPause = 80
		x.Spend(stepsPerPause * l.pauses)
		l.pauses = 0
		return v
	}
	found.leftOut = x.each(x.one, run, func(v value.Value, weight dist.Weight) {
		if l.reached == nil {
			found.toResults = addTerm(found.toResults, l.results.find(v, l.locals), weight)
			return
		}
		to := l.states.find(l.key, l.locals)
		if to == len(l.stops) {
			l.addStop(route)
		} else {
			l.merges++
			x.Used[MethodLoop]++
		}
		found.toStates = addTerm(found.toStates, to, weight)
	})
	l.stops[from] = found
}

// addStop adds the state that a route has just reached.
func (l *Loop) addStop(route []leg) {
	l.stops = append(l.stops, *l.reached)
	if l.routes[l.reached.place] == nil {
		route = slices.Clone(route)
		last := &route[len(route)-1]
		last.walk = &walk{path: slices.Clone(last.walk.path)}
		l.routes[l.reached.place] = route
	}
}

// addTerm adds to a list of terms. Neighbouring faces mostly lead to one place, and are joined.
func addTerm(terms []term, unknown int, factor dist.Weight) []term {
	if last := len(terms) - 1; last >= 0 && terms[last].unknown == unknown {
		terms[last].factor = terms[last].factor.Add(factor)
		return terms
	}
	return append(terms, term{unknown, factor})
}

// solve works out how often, on average, a run is in each of the first states, and from that the chance of each result.
func (l *Loop) solve(count int) *Spread {
	x, results := l.x, &l.results.Spread
	equations := make([]equation, count)
	equations[0].constant = x.one
	for from, s := range l.stops[:count] {
		for _, to := range s.toStates {
			if to.unknown < count {
				equations[to.unknown].terms = append(equations[to.unknown].terms, term{from, to.factor})
			} else {
				l.stops[from].leftOut = l.stops[from].leftOut.Add(to.factor)
			}
		}
	}
	visits, ok := x.solve(equations)
	if !ok {
		x.Check(NeverEnds())
	}
	var ended float64
	for from, s := range l.stops[:count] {
		for _, to := range s.toResults {
			weight, result := visits[from].Mul(to.factor), &results.Outcomes[to.unknown]
			result.Weight = result.Weight.Add(weight)
			ended += weight.Float()
			x.Spend(1 + result.Weight.Cost())
		}
		if !s.leftOut.IsZero() {
			results.LeftOut = results.LeftOut.Add(visits[from].Mul(s.leftOut))
		}
	}
	if rounding := 1e-9; ended+results.LeftOut.Float() < 1-rounding {
		x.Check(NeverEnds())
	}
	results.Outcomes = slices.DeleteFunc(results.Outcomes, func(o Outcome) bool { return o.Weight.IsZero() })
	return results
}
