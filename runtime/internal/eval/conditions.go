package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Cond compiles an expression that must be true or false.
func (c *Compiler) Cond(n *model.Node) Cond {
	if n.Op.IsCondition() && !c.merges(n) {
		return c.unmergedCond(n)
	}
	t, operand := c.t, c.Operand(n)
	return func(f *Frame) bool {
		v := operand.In(f)
		if truth, ok := v.AsBool(); ok {
			return truth
		}
		return t.Truth(v, n.Pos)
	}
}

// Truth returns v as a condition.
func (t *Thread) Truth(v value.Value, pos diag.Pos) bool {
	truth, ok := v.AsBool()
	if !ok {
		t.Fail(pos, v.Mismatch("true or false").WithFix("compare it, like x > 0 or x != none"))
	}
	return truth
}

// unmergedCond compiles a node whose op is a condition.
func (c *Compiler) unmergedCond(n *model.Node) Cond {
	switch n.Op {
	case model.Not:
		holds := c.Cond(n.Kids[0])
		return func(f *Frame) bool { return !holds(f) }
	case model.And:
		left, right := c.Cond(n.Kids[0]), c.Cond(n.Kids[1])
		return func(f *Frame) bool { return left(f) && right(f) }
	case model.Or:
		left, right := c.Cond(n.Kids[0]), c.Cond(n.Kids[1])
		return func(f *Frame) bool { return left(f) || right(f) }
	case model.Comparison:
		return c.comparison(n)
	case model.Contains:
		p := c.Pair(n)
		return func(f *Frame) bool {
			item := p.Left.In(f)
			return p.Contains(p.Right.In(f), item, p.Node.Kids[1].Pos)
		}
	case model.IsLeftOut:
		slot := n.Slot
		return func(f *Frame) bool { return f.Locals[slot] == state.Unset }
	case model.Applies:
		return c.applies(n)
	case model.MayFire:
		return c.mayFire(n)
	}
	panic(fmt.Sprintf("op %d is not a condition that can be compiled", n.Op))
}

func (c *Compiler) comparison(n *model.Node) Cond {
	t, holds, equates := c.t, n.Operator.Holds(), n.Operator.Kind() == model.Equates
	left, right := c.Operand(n.Kids[0]), c.Operand(n.Kids[1])
	if y, ok := smallConstant(n.Kids[1]); ok {
		return func(f *Frame) bool {
			a := left.In(f)
			if x, ok := Small(a); ok {
				return holds[1+cmp.Compare(x, y)]
			}
			return t.compare(n, a, n.Kids[1].Value)
		}
	}
	if equates && n.Kids[1].Op == model.Const && n.Kids[1].Value.IsNone() {
		return func(f *Frame) bool {
			switch a := left.In(f); a.Kind() {
			case value.KindNone:
				return holds[1]
			case value.KindThing:
				return holds[0]
			default:
				return t.compare(n, a, value.Value{})
			}
		}
	}
	return func(f *Frame) bool {
		a, b := left.In(f), right.In(f)
		x, aIsSmall := Small(a)
		y, bIsSmall := Small(b)
		switch {
		case aIsSmall && bIsSmall:
			return holds[1+cmp.Compare(x, y)]
		case equates:
			return (a == b || t.equal(n, a, b)) == holds[1]
		}
		return t.compare(n, a, b)
	}
}

// compare reports whether a Comparison holds between two values.
func (t *Thread) compare(n *model.Node, a, b value.Value) bool {
	if n.Operator.Kind() == model.Equates {
		return (a == b || t.equal(n, a, b)) == (n.Operator == model.Equal)
	}
	t.spendOnComparing(a, n)
	order, err := value.Compare(a, b)
	t.CheckAt(n.Pos, err)
	return n.Operator.Holds()[order+1]
}

func (t *Thread) equal(n *model.Node, a, b value.Value) bool {
	if a.Kind() == value.KindThing {
		if b.IsNone() {
			return false
		}
	} else {
		t.spendOnComparing(a, n)
	}
	if (a.Kind() == value.KindNumber) != (b.Kind() == value.KindNumber) {
		t.checkComparable(a, b, n.Pos)
		t.checkComparable(b, a, n.Pos)
	}
	t.noteNamesRead(a, b)
	return value.Equal(a, b)
}

// noteNamesRead notes that a unit is compared with a text, since that reads its name, which a fight may change.
func (t *Thread) noteNamesRead(a, b value.Value) {
	if t.Cache.IsRecording() && (a.Kind() == value.KindText || b.Kind() == value.KindText) {
		t.NoteNames(a)
		t.NoteNames(b)
	}
}

// NoteNames notes that the value being cached depends on the names of the units in v. A fight may number a fresh one.
func (t *Thread) NoteNames(v value.Value) {
	if !t.Cache.IsRecording() || v.Kind() < value.KindList {
		return
	}
	parts, _ := v.AsList()
	if _, fields, ok := v.AsRecord(); ok {
		parts = fields
	}
	switch thing := v.Thing().(type) {
	case *state.Unit:
		if !thing.IsNamed {
			t.Cache.Depend(&thing.Slots[state.UnitName], &thing.Profile)
		}
	case state.Composite:
		parts = thing.Parts()
	}
	for _, part := range parts {
		t.NoteNames(part)
	}
}

func (t *Thread) spendOnComparing(v value.Value, n *model.Node) {
	if v.Kind() > value.KindBool {
		size, _ := v.Extent()
		if steps := size/4 + v.Bytes()/64; steps > 0 {
			t.Spend(steps, n.Pos)
		}
	}
}

// checkComparable refuses an == that is false only because a number was meant and something else was written.
func (t *Thread) checkComparable(a, b value.Value, pos diag.Pos) {
	if a.Kind() != value.KindNumber {
		return
	}
	if _, isStat := b.Thing().(*model.Stat); isStat || b.Kind() == value.KindBool || b.Kind() == value.KindRecord {
		t.Fail(pos, b.Mismatch("a number"))
	}
}

// Contains reports whether a list has an item, or a text a part.
func (t *Thread) Contains(list, item value.Value, pos diag.Pos) bool {
	if list.Kind() == value.KindText {
		t.Spend(list.Bytes()/64, pos)
		t.noteNamesRead(list, item)
		return strings.Contains(list.Filled(), item.Filled())
	}
	size, _ := list.Extent()
	t.Spend(size/4, pos)
	for _, other := range t.Items(list, pos) {
		t.noteNamesRead(item, other)
		if value.Equal(item, other) {
			return true
		}
	}
	return false
}
