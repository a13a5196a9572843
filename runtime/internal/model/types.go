package model

import (
	"github.com/cowl-lang/cowl/lang/value"
)

// A Type is what is plain about a value at load. The zero Type says nothing.
type Type struct {
	Sort Sort
	// Of narrows it: the *Noun of a unit, the *Trait of a held copy, the *Action or *Table of a record, the thing itself.
	Of Declared
}

// A Sort is the broad kind of a Type.
type Sort uint8

// The sorts.
const (
	AnySort  Sort = iota
	OpenSort      // came from Lua or an earlier input, so its fields may be any at all
	BoolSort
	NumberSort
	TextSort
	ListSort
	RecordSort
	UnitSort
	HeldSort
	ThingSort
)

var sortNames = [ThingSort + 1]string{BoolSort: "true or false", NumberSort: "a number", TextSort: "a text", ListSort: "a list",
	RecordSort: "a record of several values", UnitSort: "a unit", HeldSort: "a held trait"}

func (s Sort) String() string { return sortNames[s] }

// IsPlain reports whether the type rules anything out.
func (t Type) IsPlain() bool { return t.Sort > OpenSort }

func (t Type) String() string {
	if t.Sort == ThingSort {
		return t.Of.Sort()
	}
	return t.Sort.String()
}

// TypeOf returns the type of a constant.
func TypeOf(v value.Value) Type {
	if thing, ok := value.As[Declared](v); ok {
		return Type{ThingSort, thing}
	}
	return Type{Sort: sortOfKind[v.Kind()]}
}

var sortOfKind = [value.KindThing + 1]Sort{value.KindBool: BoolSort, value.KindNumber: NumberSort, value.KindText: TextSort, value.KindList: ListSort}
