// Package odds finds every way that a piece of the rules can turn out, and how likely each is.
//
// It has no evaluator of its own, so it cannot disagree with play. It runs the resolver's code again and again, answering
// each call on chance differently and undoing the journal in between. Left at that, the work would multiply with each die.
// So the resolver marks expressions, blocks and fights as parts: a part is explored by itself, the outcomes that agree in
// value and state are merged, and what encloses the part sees it as a single choice among those.
package odds

import (
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Host is the game whose code is explored.
type Host interface {
	// Check abandons the evaluation if err is not nil.
	Check(err error)
	// Depth returns how many calls are under way.
	Depth() int
	// FollowPath runs do, and reports false if that was abandoned. The fault is nil if that was with ErrGivenUp.
	FollowPath(do func()) (isFinished bool, fault *diag.Diagnostic)
}

// An Outcome is one way that something can turn out.
type Outcome struct {
	Value  value.Value
	Weight dist.Weight

	writes []state.Write
	locals savedLocals
}

// Changes reports whether the outcome changes a slot.
func (o *Outcome) Changes(slot *state.Slot) bool {
	return slices.ContainsFunc(o.writes, func(w state.Write) bool { return w.Slot == slot })
}

// A Spread is all the ways. LeftOut is the chance of those that were too unlikely to follow.
type Spread struct {
	Outcomes []Outcome
	LeftOut  dist.Weight
}

// An Explorer answers one question.
type Explorer struct {
	Exact bool
	// RoundRead is set by the host when rules read the counter of a Chain.
	RoundRead bool
	// Catchers is how many callers under way are ready to catch a refusal. The host keeps the count.
	Catchers int
	Used     Usage
	// Bags is what package lazy keeps for this question.
	Bags any

	host  Host
	world *state.World
	meter *limit.Meter
	one   dist.Weight
	walk  *walk
	spare []*walk
	keys  keyer
	// idKeys is apart from keys, since making the key of a bag asks for IDs.
	idKeys keyer
	dice   map[diceKey]*Spread
	fixed  map[any]*Spread
	calls  calls
	ids    map[string]int
	kept   int // the bytes that are held until the question ends

	tasks            []task // the innermost last
	spent, nextCheck int    // steps, but for the rules' own

	startMark int // of the journal
	// cutOff is how unlikely a long path must be to be given up. cuts counts the times that a result has depended on that.
	cutOff float64
	cuts   int
}

// New returns an Explorer, which works in fractions if exact is set and otherwise in floats.
func New(host Host, world *state.World, meter *limit.Meter, exact bool) *Explorer {
	x := &Explorer{
		Exact:     exact,
		host:      host,
		world:     world,
		meter:     meter,
		one:       dist.Ratio(1, 1, exact),
		keys:      keyer{ids: map[any]uint64{}},
		idKeys:    keyer{ids: map[any]uint64{}},
		dice:      map[diceKey]*Spread{},
		ids:       map[string]int{},
		fixed:     map[any]*Spread{},
		startMark: world.Mark(),
		cutOff:    negligible,
	}
	x.calls = calls{known: map[string]*call{}, records: map[any]*calleeRecord{}}
	x.calls.assumed.ID = world.NewScratchID()
	return x
}

// A walk goes through the paths of one part, depth first. A path is the choices made so far.
type walk struct {
	path    []choice
	next    int         // the index in path of the next choice to be met
	weight  dist.Weight // of the path so far, within the part
	leftOut dist.Weight
	reach   float64 // the chance of getting to the part at all
	depth   int     // the choices made before it
}

type choice struct {
	spread *Spread
	index  int
	start  int // the steps that had been spent when it was first made
	made   any // for Remember, which is a choice of one
}

// A path is given up as left out when it is this long and this unlikely: it is a loop that may never end.
const (
	longPath   = 24
	deepCalls  = 16
	negligible = 1e-16
	// little is how much a method may leave out.
	little = 1e-14
	// fairlyLittle is more than rounding and exploding dice leave out.
	fairlyLittle = 1e-11
	// stepsPerPath is what going down one path costs, besides the rules' own steps.
	stepsPerPath        = 10
	stepsPerPathGivenUp = 80
)

// ErrGivenUp abandons one path, whose chance is then left out.
var ErrGivenUp = errors.New("this path is given up")

// each runs part once for every path through it, and calls visit at the end of each, before it is undone.
// The part is entered with the chance weight. It returns the chance that was left out.
func (x *Explorer) each(weight dist.Weight, part func() value.Value, visit func(value.Value, dist.Weight)) dist.Weight {
	outer, w := x.walk, x.newWalk()
	w.reach = 1
	if outer != nil {
		w.reach = x.Reach()
		w.depth = outer.depth + outer.next + 1
	}
	mark, task := x.world.Mark(), x.startTask(w)
	for more := true; more; more = w.advance() {
		x.Spend(stepsPerPath + weight.Cost())
		x.walk = w
		w.next, w.weight = 0, weight
		v, finished := x.follow(part, mark)
		if finished {
			visit(v, w.weight)
		} else {
			w.leftOut = w.leftOut.Add(w.weight)
			x.Spend(stepsPerPathGivenUp)
		}
		x.world.Rollback(mark)
	}
	x.endTask(task)
	x.walk = outer
	x.spare = append(x.spare, w)
	return w.leftOut
}

func (x *Explorer) newWalk() *walk {
	last := len(x.spare) - 1
	if last < 0 {
		return &walk{}
	}
	w := x.spare[last]
	x.spare = x.spare[:last]
	*w = walk{path: w.path[:0]}
	return w
}

// advance moves to the next path, and reports whether there is one.
func (w *walk) advance() bool {
	for last := len(w.path) - 1; last >= 0; last-- {
		c := &w.path[last]
		c.index++
		if c.spread != nil && c.index < len(c.spread.Outcomes) {
			return true
		}
		w.path = w.path[:last]
	}
	return false
}

// Choose takes this path's outcome of a choice that changes nothing, and reports whether that is the only one.
// It calls find only the first time that the path gets here.
func (x *Explorer) Choose(find func() *Spread) (v value.Value, isCertain bool) {
	v = x.choose(find).Value
	return v, len(x.walk.path[x.walk.next-1].spread.Outcomes) == 1
}

// One returns the weight of what is certain.
func (x *Explorer) One() dist.Weight { return x.one }

// choose takes this path's outcome of a choice. It calls find only the first time that the path gets here.
func (x *Explorer) choose(find func() *Spread) *Outcome {
	w := x.walk
	if w.next == len(w.path) {
		if x.looping() && x.isPastCutOff() {
			x.cuts++
			x.Check(ErrGivenUp)
		}
		spread := find()
		if len(spread.Outcomes) == 0 {
			x.Check(ErrGivenUp)
		}
		if !spread.LeftOut.IsZero() {
			w.leftOut = w.leftOut.Add(w.weight.Mul(spread.LeftOut))
		}
		w.path = append(w.path, choice{spread: spread, start: x.spent})
	}
	c := w.path[w.next]
	outcome := &c.spread.Outcomes[c.index]
	w.next++
	w.weight = w.weight.Mul(outcome.Weight)
	if refused, isRefused := outcome.Value.Thing().(refusal); isRefused {
		x.Check(refused.fault)
	}
	x.apply(outcome.writes)
	return outcome
}

// Reach returns the chance of the path so far, from the start of the question.
func (x *Explorer) Reach() float64 { return x.walk.reach * x.walk.weight.Float() }

// isPastCutOff reports whether the path is long and unlikely enough to be given up, if it is repeating itself.
func (x *Explorer) isPastCutOff() bool {
	return x.walk.depth+x.walk.next >= longPath && x.Reach() < x.cutOff
}

// looping tells a long path that repeats, through a Lua loop or a recursion, from one that is only nested deeply.
// A recursion through Call is cut off there instead, so that what it has found is not lost on the way back.
func (x *Explorer) looping() bool {
	return x.walk.next >= deepCalls || x.host.Depth()-x.calls.depth >= deepCalls
}

func (x *Explorer) apply(writes []state.Write) {
	for _, write := range writes {
		x.world.Set(write.Slot, write.Value)
	}
}

// Remember makes something once for each path. Later choices hold its slots, so a replay must meet the very same one.
func Remember[T any](x *Explorer, create func() T) T {
	w := x.walk
	if w.next == len(w.path) {
		w.path = append(w.path, choice{made: create()})
	}
	w.next++
	made, _ := w.path[w.next-1].made.(T)
	return made
}

// Explore returns the values that run can give. It leaves the game as it was.
func (x *Explorer) Explore(run func() value.Value) Spread {
	t := x.newTally()
	t.LeftOut = x.each(x.one, run, func(v value.Value, weight dist.Weight) { t.addValue(v, weight) })
	return t.Spread
}
