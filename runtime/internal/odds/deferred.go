package odds

import (
	"encoding/binary"
	"math"

	"github.com/cowl-lang/cowl/lang/value"
)

// A deferred stands for a roll that has been explored but not made. Until it is, its outcomes are one.
type deferred struct {
	spread *Spread
	id     int
}

func (deferred) Name() string { return "roll" }
func (deferred) Sort() string { return "a roll that is yet to be made" }
func (d deferred) Parts() []value.Value {
	return []value.Value{value.Text("roll"), value.Int(int64(d.id))}
}

// Probe returns the outcomes of some code without choosing among them. isAlone reports whether they are independent of all
// else, and so may be chosen among at any later time: they change nothing, refuse nothing and leave next to nothing out.
func (x *Explorer) Probe(run func() value.Value) (spread *Spread, isAlone bool) {
	t := x.tallyOf(run)
	isAlone = !t.hasMade && t.LeftOut.Float() < fairlyLittle
	for _, outcome := range t.Outcomes {
		_, isRefused := outcome.Value.Thing().(refusal)
		isAlone = isAlone && len(outcome.writes) == 0 && !isRefused
	}
	return &t.Spread, isAlone
}

// Defer runs an expression as a part. If it is independent of all else, the result only stands for it, until Make.
func (x *Explorer) Defer(run func() value.Value) value.Value {
	return x.choose(func() *Spread {
		spread, isAlone := x.Probe(run)
		if !isAlone || len(spread.Outcomes) == 1 {
			return spread
		}
		x.Used[MethodDeferred]++
		roll := deferred{spread, x.IDOfSpread(spread)}
		return &Spread{Outcomes: []Outcome{{Value: value.Of(roll), Weight: x.one}}}
	}).Value
}

// Make makes the roll that v stands for, if it came from Defer. Each must be made at most once on a path.
func (x *Explorer) Make(v value.Value) value.Value {
	roll, isDeferred := v.Thing().(deferred)
	if !isDeferred {
		return v
	}
	return x.choose(func() *Spread { return roll.spread }).Value
}

// ID returns a small number that two values share only if nothing can tell them apart.
func (x *Explorer) ID(v value.Value) int {
	k := &x.idKeys
	k.start(math.MaxInt64)
	k.value(v)
	x.Spend(1 + len(k.key)/keyBytesPerStep)
	id, isKnown := x.ids[string(k.key)]
	if !isKnown {
		id = len(x.ids)
		x.ids[string(k.key)] = id
		x.Keep(bytesPerOutcome/4 + len(k.key))
	}
	return id
}

// IDOfSpread is ID for outcomes that change nothing.
func (x *Explorer) IDOfSpread(spread *Spread) int {
	var key []byte
	for _, outcome := range spread.Outcomes {
		key = outcome.Weight.AppendKey(binary.AppendUvarint(key, uint64(x.ID(outcome.Value))))
	}
	return x.ID(value.Text(string(key)))
}

// Gather runs, as a part, code that makes no choice of its own but may change the state. Besides its value, the code gives
// a spread of one outcome, which says how much of the chance it has left out.
func (x *Explorer) Gather(run func() (value.Value, *Spread)) value.Value {
	return x.Merge(func() value.Value {
		v, chance := run()
		x.choose(func() *Spread { return chance })
		return v
	})
}
