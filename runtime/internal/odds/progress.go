package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// A task is some work that is under way. The tasks say which part of a question has grown too large, and let one that
// is hopeless be refused before its whole budget has gone.
type task struct {
	at    *diag.Pos
	start int // the steps that had been spent
	// It has started on this many of its pieces, out of at least so many.
	started, pieces int
	walk            *walk // if it is one
}

// startTask returns the place of a new innermost task.
func (x *Explorer) startTask(w *walk) int {
	x.tasks = append(x.tasks, task{start: x.spent, started: 1, pieces: 1, walk: w})
	return len(x.tasks) - 1
}

func (x *Explorer) endTask(place int) { x.tasks = x.tasks[:place] }

// At says which code the innermost part is for.
func (x *Explorer) At(pos *diag.Pos) {
	last := len(x.tasks) - 1
	x.tasks[last].at = pos
	if last > 0 && x.tasks[last-1].walk == nil { // a stage is one task for all of its walks
		x.tasks[last-1].at = pos
	}
}

// Largest returns the places of the parts under way that have taken most of the work, the innermost first.
func (x *Explorer) Largest() []diag.Pos {
	var places []diag.Pos
	for _, t := range slices.Backward(x.tasks) {
		if t.at != nil && t.at.Known() && 2*(x.spent-t.start) >= x.spent {
			places = append(places, *t.at)
		}
	}
	return places
}

// checkProspects refuses a question that has had a fair share of its budget, and at its present rate needs far more than all.
func (x *Explorer) checkProspects() {
	const fairShare, farMore, checksInBudget = 5, 3, 64
	budget := x.meter.Limits.OddsSteps
	x.nextCheck = x.spent + budget/checksInBudget
	if x.spent < budget/fairShare {
		return
	}
	isHopeless := func(start, started, pieces int) bool {
		return float64(x.spent-start)/float64(started)*float64(pieces) > farMore*float64(budget)
	}
	for _, t := range x.tasks {
		// The first piece may have done work that the others will find done.
		found := t.started > 1 && isHopeless(t.start, t.started, t.pieces)
		if t.walk != nil {
			found = slices.ContainsFunc(t.walk.path, func(c choice) bool {
				return c.index > 0 && isHopeless(c.start, c.index+1, len(c.spread.Outcomes))
			})
		}
		if found {
			x.Check(limit.Exceeded(budget, "steps of work"))
		}
	}
}
