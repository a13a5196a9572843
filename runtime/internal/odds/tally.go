package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

const bytesPerOutcome = 160

// A tally gathers the outcomes of a part, and adds up those that nothing can tell apart.
type tally struct {
	Spread
	x       *Explorer
	mark    int    // the journal when the part began
	lastID  uint64 // the newest slot then
	ignored *state.Slot
	places  map[string]int // in Outcomes, by key
	bytes   int
	usual   []value.Value // the locals of the first outcome
	// hasMade is set if some outcome leads to an object that the part made.
	hasMade bool
}

func (x *Explorer) newTally() *tally {
	return &tally{x: x, mark: x.world.Mark(), lastID: x.world.LastID(), places: map[string]int{}}
}

// again returns an empty tally for the same part.
func (t *tally) again() *tally {
	return &tally{x: t.x, mark: t.mark, lastID: t.lastID, places: map[string]int{}}
}

func (t *tally) add(v value.Value, locals Locals, weight dist.Weight) {
	place := t.find(v, locals)
	outcome := &t.Outcomes[place]
	outcome.Weight = outcome.Weight.Add(weight)
}

// addValue is add for outcomes that differ only by value: it ignores changes to the state.
func (t *tally) addValue(v value.Value, weight dist.Weight) {
	t.mark = t.x.world.Mark()
	t.add(v, Locals{}, weight)
}

// lookUp returns the place of the outcome with this value, these locals and the present state, if there is one.
func (t *tally) lookUp(v value.Value, locals Locals) (place int, isKnown bool) {
	k := &t.x.keys
	k.start(t.lastID)
	k.value(v)
	if t.usual == nil {
		t.usual = locals.all()
		t.x.Spend(len(t.usual) / 2)
	}
	k.locals(locals, t.usual)
	k.writes = t.x.world.Since(t.mark, k.writes[:0])
	k.writes = slices.DeleteFunc(k.writes, func(w state.Write) bool { return w.Slot == t.ignored })
	k.changes()
	t.x.Spend((len(k.key) + len(t.usual)) / keyBytesPerStep)
	place, isKnown = t.places[string(k.key)]
	return place, isKnown
}

// find is lookUp that adds the outcome if it is new.
func (t *tally) find(v value.Value, locals Locals) int {
	place, isKnown := t.lookUp(v, locals)
	if isKnown {
		return place
	}
	const keptBytesPerStep, bytesPerValue = 32, 24
	k := &t.x.keys
	place = len(t.Outcomes)
	t.places[string(k.key)] = place
	t.hasMade = t.hasMade || len(k.made) > 0
	k.dropDeadNotes()
	t.Outcomes = append(t.Outcomes, Outcome{Value: v, writes: slices.Clone(k.writes), locals: savedLocals{t.usual, slices.Clone(k.different)}})
	size := bytesPerOutcome + len(k.key) + bytesPerValue*(len(k.writes)+len(k.different))
	t.bytes += size
	t.x.Spend(size / keptBytesPerStep)
	t.x.CheckSize(place, t.bytes)
	return place
}
