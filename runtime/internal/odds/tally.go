package odds

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A tally gathers the outcomes of a part, and adds up those that nothing can tell apart.
type tally struct {
	Spread
	x       *Explorer
	mark    int    // the journal when the part began
	lastID  uint64 // the newest slot then
	ignored *state.Slot
	places  map[string]int // in Outcomes, by key
	bytes   int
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

// addValue pays no heed to the state.
func (t *tally) addValue(v value.Value, weight dist.Weight) {
	t.mark = t.x.world.Mark()
	t.add(v, Locals{}, weight)
}

// find returns the place of the outcome with this value, these locals and the present state, adding it if it is new.
func (t *tally) find(v value.Value, locals Locals) int {
	k := &t.x.keys
	k.start(t.lastID)
	k.value(v)
	for _, values := range locals {
		for _, local := range values {
			k.value(local)
		}
	}
	k.writes = slices.DeleteFunc(t.x.world.Since(t.mark, k.writes[:0]), func(w state.Write) bool { return w.Slot == t.ignored })
	k.changes()
	const bytesPerStep, keptBytesPerStep, bytesPerOutcome, bytesPerValue = 16, 32, 160, 24
	t.x.host.Check(t.x.meter.Spend(len(k.key) / bytesPerStep))
	place, known := t.places[string(k.key)]
	if !known {
		place = len(t.Outcomes)
		t.places[string(k.key)] = place
		t.Outcomes = append(t.Outcomes, Outcome{Value: v, writes: slices.Clone(k.writes), locals: locals.save()})
		size := bytesPerOutcome + len(k.key) + bytesPerValue*(len(k.writes)+len(locals[0])+len(locals[1]))
		t.bytes += size
		t.x.host.Check(t.x.meter.Spend(size / keptBytesPerStep))
		t.checkSize(place)
	}
	return place
}

func (t *tally) checkSize(outcomes int) {
	limits := &t.x.meter.Limits
	if outcomes >= limits.OddsOutcomes {
		t.x.host.Check(limit.Exceeded(limits.OddsOutcomes, "different outcomes"))
	}
	if t.bytes > limits.OddsBytes {
		t.x.host.Check(limit.Exceeded(limits.OddsBytes, "bytes of outcomes"))
	}
}

// A keyer writes values and changes as bytes that are equal just when nothing can tell them apart.
// An object that was made inside the part is written out in full, since its twin on another path is another object.
type keyer struct {
	key    []byte
	writes []state.Write
	lastID uint64
	made   []state.Object // those written so far
	ids    map[any]uint64 // of the things and shapes that stand for themselves
}

func (k *keyer) start(lastID uint64) { k.key, k.made, k.lastID = k.key[:0], k.made[:0], lastID }

func (k *keyer) tagged(tag byte, n uint64) { k.key = binary.AppendUvarint(append(k.key, tag), n) }

func (k *keyer) changes() {
	slices.SortFunc(k.writes, func(a, b state.Write) int { return cmp.Compare(a.Slot.ID, b.Slot.ID) })
	for _, write := range k.writes {
		if id := write.Slot.ID; id != state.Derived && id <= k.lastID {
			k.tagged('=', id)
			k.value(write.Value)
		}
	}
}

func (k *keyer) value(v value.Value) {
	switch kind := v.Kind(); kind {
	case value.KindNone:
		k.key = append(k.key, 0)
	case value.KindThing:
		k.thing(v.Thing())
	case value.KindList:
		items, _ := v.AsList()
		k.values(items)
	case value.KindRecord:
		shape, values, _ := v.AsRecord()
		k.tagged('{', k.idOf(shape))
		k.values(values)
	default:
		if n, ok := v.AsInt(); ok {
			k.key = binary.AppendVarint(append(k.key, '#'), n)
			return
		}
		text := v.String()
		k.tagged(byte(kind), uint64(len(text)))
		k.key = append(k.key, text...)
	}
}

func (k *keyer) values(values []value.Value) {
	k.tagged('[', uint64(len(values)))
	for _, v := range values {
		k.value(v)
	}
}

func (k *keyer) thing(thing any) {
	switch thing := thing.(type) {
	case *state.Unit:
		k.object(thing, thing.Slots[0].ID)
	case *state.Held:
		k.object(thing, thing.Slots[0].ID)
	case state.Composite:
		k.key = append(k.key, '(')
		k.values(thing.Parts())
	default:
		k.tagged('&', k.idOf(thing))
	}
}

func (k *keyer) object(object state.Object, id uint64) {
	if id <= k.lastID {
		k.tagged('@', id)
		return
	}
	if seen := slices.Index(k.made, object); seen >= 0 {
		k.tagged('^', uint64(seen))
		return
	}
	k.made = append(k.made, object)
	fixed, slots := object.Makeup()
	k.tagged('+', uint64(len(slots)))
	k.values(fixed[:])
	for i := range slots {
		k.value(slots[i].Value)
	}
}

func (k *keyer) idOf(thing any) uint64 {
	id, known := k.ids[thing]
	if !known {
		id = uint64(len(k.ids))
		k.ids[thing] = id
	}
	return id
}
