package odds

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// keyBytesPerStep is how much of a key can be made and looked up for one step of work.
const keyBytesPerStep = 16

// A keyer encodes values and changes as bytes, which are equal exactly when the rules cannot tell the outcomes apart.
// An object that was made inside the part is encoded by its contents, since each path makes its own copy.
type keyer struct {
	key       []byte
	writes    []state.Write
	different []local
	lastID    uint64
	// readsNotes encodes what is in the notes that values lead to, old ones too, for a key that leaves out their changes.
	readsNotes bool
	made       []state.Object // those written so far
	ids        map[any]uint64 // of the things and shapes that are compared by identity
}

func (k *keyer) start(lastID uint64) {
	k.key = k.key[:0]
	k.made = k.made[:0]
	k.lastID = lastID
	k.readsNotes = false
}

// isOld reports whether a slot was there before the part began.
func (k *keyer) isOld(id uint64) bool { return id&^state.Scratch <= k.lastID }

func (k *keyer) tagged(tag byte, n uint64) { k.key = binary.AppendUvarint(append(k.key, tag), n) }

func (k *keyer) changes() {
	slices.SortFunc(k.writes, func(a, b state.Write) int { return cmp.Compare(a.Slot.ID, b.Slot.ID) })
	for _, write := range k.writes {
		if id := write.Slot.ID; id != state.Derived && k.isOld(id) {
			k.tagged('=', id)
			k.value(write.Value)
		}
	}
}

// dropDeadNotes drops the writes to notes that the part made and that its outcome does not lead to.
func (k *keyer) dropDeadNotes() {
	k.writes = slices.DeleteFunc(k.writes, func(write state.Write) bool {
		isItsNote := func(made state.Object) bool {
			note, isNote := made.(*Note)
			return isNote && note.Slot() == write.Slot
		}
		id := write.Slot.ID
		return id&state.Scratch != 0 && !k.isOld(id) && !slices.ContainsFunc(k.made, isItsNote)
	})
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
	case *Note:
		if k.readsNotes && !slices.Contains(k.made, state.Object(thing)) {
			k.object(thing, math.MaxInt64)
		}
		k.object(thing, thing.Slot().ID)
	case state.Composite:
		k.key = append(k.key, '(')
		k.values(thing.Parts())
	default:
		k.tagged('&', k.idOf(thing))
	}
}

func (k *keyer) object(object state.Object, id uint64) {
	if k.isOld(id) {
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
