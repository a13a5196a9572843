package bind

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Type is what is plain about a value at load. The zero Type says nothing.
type Type struct {
	sort sort
	// of narrows it: the *Noun of a unit, the *Trait of a held copy, the *Action or *Table of a record, the thing itself.
	of Declared
}

type sort uint8

const (
	anySort  sort = iota
	openSort      // came from Lua or an earlier input, so its fields may be any at all
	boolSort
	numberSort
	textSort
	listSort
	recordSort
	unitSort
	heldSort
	thingSort
)

var sortNames = [...]string{boolSort: "true or false", numberSort: "a number", textSort: "a text", listSort: "a list",
	recordSort: "a record of several values", unitSort: "a unit", heldSort: "a held trait"}

func (t Type) plain() bool { return t.sort > openSort }

func (t Type) String() string {
	if t.sort == thingSort {
		return t.of.Sort()
	}
	return sortNames[t.sort]
}

func typeOf(v value.Value) Type {
	if thing, ok := value.As[Declared](v); ok {
		return Type{thingSort, thing}
	}
	return Type{sort: sortOfKind[v.Kind()]}
}

var sortOfKind = [value.KindThing + 1]sort{value.KindBool: boolSort, value.KindNumber: numberSort, value.KindText: textSort, value.KindList: listSort}

// need reports a node whose type is plainly none of those allowed, the first of which is named.
func (s *scope) need(n *Node, allowed ...sort) *Node {
	if !n.known.plain() {
		return n
	}
	for _, sort := range allowed {
		if n.known.sort == sort {
			return n
		}
	}
	fault := s.errorf(n.Pos, diag.Type, "%s is needed here, but this is %s", sortNames[allowed[0]], n.known)
	switch of := n.known.of.(type) {
	case *Stat:
		fault.Message = of.name + " by itself is the " + of.Noun + ", not anyone's value of it"
		fault.WithFix("say whose it is, like %s.%s", s.likelyOwner(), of.name)
	case *Action:
		if n.known.sort == recordSort && len(*of.Shape) > 1 {
			fault.WithFix("pick one of its steps, like %s(…).%s", of.name, (*of.Shape)[len(*of.Shape)-2])
		}
	case *Trait:
		if n.known.sort == thingSort {
			fault.WithFix("ask has(%[1]s, %[2]s) or level(%[1]s, %[2]s)", s.likelyOwner(), n.Source())
		}
	default:
		if allowed[0] == boolSort && n.known.sort == numberSort {
			fault.WithFix("compare it, like %s > 0", n.Source())
		} else if allowed[0] == numberSort && n.known.sort == boolSort {
			fault.WithFix("write (if %s then 1 else 0)", n.Source())
		}
	}
	return n
}

func (s *scope) likelyOwner() string {
	if s.action != nil && !s.hasSelf {
		return "actor"
	}
	return "self"
}
