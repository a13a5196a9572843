package odds

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A keyer encodes values and changes as bytes, which are equal exactly when the rules cannot tell the outcomes apart.
// An object that was made inside the part is encoded by its contents, since each path makes its own copy.
type keyer struct {
	key    []byte
	writes []state.Write
	lastID uint64
	made   []state.Object // those written so far
	ids    map[any]uint64 // of the things and shapes that are compared by identity
}

func (k *keyer) start(lastID uint64) {
	k.key = k.key[:0]
	k.made = k.made[:0]
	k.lastID = lastID
}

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
