// Package value holds the values that rules compute. Values are immutable and safe to share.
package value

import "github.com/cowl-lang/cowl/lang/diag"

// A Kind is the broad sort of a value.
type Kind uint8

// The kinds.
const (
	KindNone Kind = iota
	KindBool
	KindNumber // an exact integer or fraction of any size
	KindText
	KindList
	KindRecord
	KindThing // something of a game: a unit, a stat, a trait, a card
)

// A Value is any value of the language. The zero Value is none.
//
// It is two words, and truth values and everyday numbers take no memory of their own.
type Value struct {
	n   int64 // a small number or a truth value; for a list or record, its items, nested ones included
	box *box
}

type box struct {
	kind  Kind
	depth int32   // of a list or record
	items []Value // of a list or record
	ref   any     // string, *big.Rat, *Shape or Thing
}

var (
	boolBox     = box{kind: KindBool}
	intBox      = box{kind: KindNumber}
	fractionBox = box{kind: KindNumber} // n packs a small numerator and denominator
	emptyBox    = box{kind: KindList, depth: 1}
)

// A Thing is a named part of a game.
type Thing interface {
	// Name is how the thing is shown.
	Name() string
	// Sort says what it is, as a message would: "a unit", "a stat".
	Sort() string
}

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{1, &boolBox}
	}
	return Value{0, &boolBox}
}

// Int returns a whole number.
func Int(n int64) Value { return Value{n, &intBox} }

// Text returns a text.
func Text(s string) Value { return Value{0, &box{kind: KindText, ref: s}} }

// List returns a list. The caller must not change items afterwards.
func List(items ...Value) Value {
	if len(items) == 0 {
		return Value{0, &emptyBox}
	}
	return container(KindList, items, nil)
}

// Of returns a thing as a value.
func Of(thing Thing) Value { return Value{0, &box{kind: KindThing, ref: thing}} }

func container(kind Kind, items []Value, ref any) Value {
	const bytesPerItem = 16
	size := int64(len(items))
	depth := int32(0)
	for _, item := range items {
		switch item.Kind() {
		case KindList, KindRecord:
			size += item.n
			depth = max(depth, item.box.depth)
		case KindText, KindNumber:
			size += int64(item.Bytes() / bytesPerItem)
		}
	}
	return Value{size, &box{kind: kind, depth: depth + 1, items: items, ref: ref}}
}

// Kind returns the sort of v.
func (v Value) Kind() Kind {
	if v.box == nil {
		return KindNone
	}
	return v.box.kind
}

// IsNone reports whether v is none.
func (v Value) IsNone() bool { return v.box == nil }

// AsBool returns v as a truth value. None counts as false.
func (v Value) AsBool() (b, ok bool) { return v.n != 0, v.box == &boolBox || v.box == nil }

// AsInt returns v if it is a whole number that fits 64 bits. None counts as 0.
func (v Value) AsInt() (n int64, ok bool) { return v.n, v.box == &intBox || v.box == nil }

// AsText returns v if it is a text. None counts as empty.
func (v Value) AsText() (s string, ok bool) {
	if v.box == nil {
		return "", true
	}
	s, ok = v.box.ref.(string)
	return s, ok
}

// AsList returns the items of a list, which the caller must not change. None counts as empty.
func (v Value) AsList() (items []Value, ok bool) {
	if v.box == nil {
		return nil, true
	}
	if v.box.kind != KindList {
		return nil, false
	}
	return v.box.items, true
}

// Thing returns the thing that v holds, or nil, for a type switch.
func (v Value) Thing() any {
	if v.box == nil || v.box.kind != KindThing {
		return nil
	}
	return v.box.ref
}

// As returns the thing that v holds, if it is a T.
func As[T Thing](v Value) (thing T, ok bool) {
	if v.box != nil {
		thing, ok = v.box.ref.(T)
	}
	return thing, ok
}

// Extent returns how many items a list or record holds, nested ones included, and how deeply they nest.
// Long texts and numbers count as several items, so the figure bounds the work of printing or comparing v.
func (v Value) Extent() (items, depth int) {
	if v.box == nil || v.box.depth == 0 {
		return 0, 0
	}
	return int(v.n), int(v.box.depth)
}

// Bytes returns the memory that a text or a large number takes, and 0 for other values.
func (v Value) Bytes() int {
	if s, ok := v.AsText(); ok {
		return len(s)
	}
	if r := v.large(); r != nil {
		return (r.Num().BitLen() + r.Denom().BitLen()) / 8
	}
	return 0
}

// Mismatch returns the error for finding v where something else, such as "a number", is wanted.
func (v Value) Mismatch(wanted string) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Type, "%s is needed here, but this is %s", wanted, v.Describe())
}
