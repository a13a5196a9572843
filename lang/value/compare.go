package value

import (
	"cmp"
	"slices"
	"strings"
)

// An Alias is a Thing that says for itself what else it equals, as a held copy equals its trait.
type Alias interface {
	Thing
	Matches(other Value) bool
}

// Equal is the language's ==. None equals 0, false and anything empty, and a thing equals its name.
func Equal(a, b Value) bool {
	if a == b {
		return true
	}
	aKind, bKind := a.Kind(), b.Kind()
	switch {
	case aKind == KindNone:
		return b.isBlank()
	case bKind == KindNone:
		return a.isBlank()
	case aKind == KindThing && bKind == KindThing:
		return a.box.ref == b.box.ref || a.aliases(b) || b.aliases(a)
	case aKind == KindThing || bKind == KindThing:
		return a.standsFor(b) || b.standsFor(a)
	}
	return sameContents(a, b, Equal)
}

// Identical reports whether nothing can tell a from b.
func Identical(a, b Value) bool {
	return a == b || a.box != nil && b.box != nil && sameContents(a, b, Identical)
}

func sameContents(a, b Value, same func(a, b Value) bool) bool {
	if a.box.kind != b.box.kind {
		return false
	}
	switch a.box.kind {
	case KindNumber:
		x, y := a.large(), b.large()
		return x != nil && y != nil && x.Cmp(y) == 0
	case KindText, KindThing:
		return a.box.ref == b.box.ref
	case KindRecord:
		aShape, _, _ := a.AsRecord()
		bShape, _, _ := b.AsRecord()
		return slices.Equal(*aShape, *bShape) && slices.EqualFunc(a.box.items, b.box.items, same)
	case KindList:
		return slices.EqualFunc(a.box.items, b.box.items, same)
	}
	return false
}

func (v Value) isBlank() bool {
	return v == Int(0) || v == Bool(false) || v.box == &emptyBox || v.box.kind == KindText && v.box.ref == ""
}

func (v Value) aliases(other Value) bool {
	alias, ok := v.box.ref.(Alias)
	return ok && alias.Matches(other)
}

func (v Value) standsFor(other Value) bool {
	if _, isAlias := v.box.ref.(Alias); isAlias {
		return v.aliases(other)
	}
	thing, isThing := As[Thing](v)
	return isThing && other.Names(thing)
}

// Names reports whether v is a text that spells the thing's name, exactly or not.
func (v Value) Names(thing Thing) bool {
	name, isText := v.AsText()
	return isText && (thing.Name() == name || Fold(thing.Name()) == Fold(name))
}

// Compare orders two numbers, two texts, or two lists item by item. It returns -1, 0 or 1.
func Compare(a, b Value) (int, error) {
	switch max(a.Kind(), b.Kind()) {
	case KindText:
		x, aIsText := a.AsText()
		y, bIsText := b.AsText()
		if aIsText && bIsText {
			return cmp.Or(strings.Compare(strings.ToLower(x), strings.ToLower(y)), strings.Compare(x, y)), nil
		}
	case KindList:
		x, aIsList := a.AsList()
		y, bIsList := b.AsList()
		if aIsList && bIsList {
			return compareLists(x, y)
		}
	}
	return compareNumbers(a, b)
}

// Order is like Compare, but puts any two values in some order: by kind first, and as they print if all else fails.
func Order(a, b Value) int {
	if a.Kind() != b.Kind() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	if a.Kind() == KindList || a.Kind() == KindRecord {
		return slices.CompareFunc(a.box.items, b.box.items, Order)
	}
	if order, err := Compare(a, b); err == nil {
		return order
	}
	return strings.Compare(a.String(), b.String())
}

func compareLists(x, y []Value) (int, error) {
	for i := range min(len(x), len(y)) {
		if order, err := Compare(x[i], y[i]); order != 0 || err != nil {
			return order, err
		}
	}
	return cmp.Compare(len(x), len(y)), nil
}
