package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A call's outcomes are worked out once for the same callee, inputs and state. The condition is that the inputs say all
// that the call depends on, besides the state. recursion.go has the calls that come back to themselves.

// calls is what an Explorer knows of calls.
type calls struct {
	known   map[string]*call // by key
	bytes   int
	depth   int // of the host, at the innermost call
	records map[any]*calleeRecord
	// cutShort are the calls whose outcomes depend on the cut-off. They are kept only until the outermost call ends.
	cutShort []*call
	recursion
}

// A call is a callee with its inputs, in one state.
type call struct {
	key       string
	outcomes  *tally
	isFinal   bool
	isCut     bool // some path was given up
	readsLaps bool // as in RoundRead
	member
}

// A calleeRecord tells whether keeping a callee's outcomes has paid.
type calleeRecord struct {
	hits, misses int
	underWay     int
	isRecursive  bool
}

func (r *calleeRecord) isWorthKeeping() bool {
	const fairTrial, missesPerHit = 256, 16
	return r.isRecursive || r.misses < fairTrial+missesPerHit*r.hits
}

// Call runs a call as a part. run must depend on nothing but the callee, the inputs and the state.
func (x *Explorer) Call(callee any, inputs func() value.Value, run func() value.Value) value.Value {
	return x.choose(func() *Spread {
		record := x.calls.records[callee]
		if record == nil {
			record = &calleeRecord{}
			x.calls.records[callee] = record
		}
		record.isRecursive = record.isRecursive || record.underWay > 0
		record.underWay++
		outerDepth := x.calls.depth
		x.calls.depth = x.host.Depth()
		var spread *Spread
		if record.isWorthKeeping() {
			spread = x.recall(x.keyOf(callee, inputs()), record, run)
		} else {
			spread = x.spreadOf(run)
		}
		record.underWay--
		x.calls.depth = outerDepth
		return spread
	}).Value
}

// keyOf returns the key of a call in the present state.
func (x *Explorer) keyOf(callee any, inputs value.Value) string {
	k := &x.keys
	k.start(x.world.LastID())
	k.readsNotes = true
	k.tagged('&', k.idOf(callee))
	k.value(inputs)
	k.writes = x.world.Since(x.startMark, k.writes[:0])
	k.writes = slices.DeleteFunc(k.writes, func(w state.Write) bool { return w.Slot.ID&state.Scratch != 0 })
	k.changes()
	x.Spend(2*stepsPerPath + len(k.key)/keyBytesPerStep)
	return string(k.key)
}

func (x *Explorer) recall(key string, record *calleeRecord, run func() value.Value) *Spread {
	c := x.calls.known[key]
	if c == nil && record.underWay > 1 && x.isPastCutOff() {
		x.cuts++
		return &Spread{}
	}
	if c == nil {
		record.misses++
		c = &call{key: key}
		x.calls.known[key] = c
		if len(x.calls.stack) == 0 {
			return x.exploreOutermost(c, run)
		}
	} else {
		record.hits++
		x.Used[MethodCall]++
	}
	if !c.isFinal {
		x.visit(c, run)
	}
	x.RoundRead = x.RoundRead || c.readsLaps
	if c.isCut {
		x.cuts++
	}
	return x.calls.spreadFor(c, x.one)
}

// exploreOutermost lowers the cut-off until little is left out. Each path that is given up is unlikely, but a great many
// of them can lead to one call.
func (x *Explorer) exploreOutermost(c *call, run func() value.Value) *Spread {
	const lowestCutOff = 1e-200
	usual, before := x.cutOff, 1.0
	for {
		x.visit(c, run)
		for _, cut := range x.calls.cutShort {
			delete(x.calls.known, cut.key)
		}
		x.calls.cutShort = nil
		leftOut := c.outcomes.LeftOut.Float() * x.Reach()
		hasStalled := leftOut < fairlyLittle && leftOut > before/2 // the rest is from dice that explode
		if !c.isCut || leftOut < little || hasStalled {
			break
		}
		if x.cutOff < lowestCutOff {
			x.Check(limit.Exceeded(x.meter.Limits.CallDepth, "calls inside one another"))
		}
		x.cutOff *= x.cutOff
		before = leftOut
		c = &call{key: c.key}
		x.calls.known[c.key] = c
	}
	x.cutOff = usual
	if mostBytes := x.meter.Limits.OddsBytes / 8; x.calls.bytes > mostBytes {
		clear(x.calls.known)
		x.calls.bytes = 0
	}
	return &c.outcomes.Spread
}

// explore works out a call's outcomes from what is known so far of the calls that it makes.
func (x *Explorer) explore(c *call, run func() value.Value) {
	cuts, wasRoundRead := x.cuts, x.RoundRead
	x.RoundRead = false
	c.outcomes = x.tallyOf(run)
	c.isCut = c.isCut || x.cuts != cuts
	c.readsLaps = c.readsLaps || x.RoundRead
	x.RoundRead = x.RoundRead || wasRoundRead
}

// finish marks a call's outcomes as final, and says for how long they are kept.
func (x *Explorer) finish(c *call) {
	c.isFinal = true
	c.outcomes.places = nil
	switch {
	case c.outcomes.hasMade: // two calls must not share what one of them made
		delete(x.calls.known, c.key)
	case c.isCut:
		x.calls.cutShort = append(x.calls.cutShort, c)
	}
	x.calls.bytes += len(c.key) + c.outcomes.bytes
	x.CheckSize(0, x.calls.bytes)
	x.Spend(stepsPerPath * len(c.outcomes.Outcomes)) // for keeping them
}
