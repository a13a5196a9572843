package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// collect compiles a comprehension.
func (c *compiler) collect(n *model.Node) expr {
	m := c.m
	if c.forOdds && n.Effects&(model.Rolls|model.Opaque) != 0 {
		// The list so far must be a local, for the Explorer to carry it from one item to the next.
		return c.fold(n, value.List(), func(list, item value.Value) value.Value { return m.join(list, value.List(item), n.Pos) })
	}
	gather := c.statement(n.Kids[0], &liveness{keepAll: true, yield: func(item expr) stmt {
		return func(f *frame) bool {
			m.yield(item(f), &n.Pos)
			return false
		}
	}})
	var last value.Value
	return func(f *frame) value.Value {
		start := len(m.gathered)
		gather(f)
		return m.takeList(start, &last, &n.Pos)
	}
}

func (m *Machine) yield(item value.Value, pos *diag.Pos) {
	if m.gathered = append(m.gathered, item); len(m.gathered) > 2*m.Meter.Limits.Items {
		m.Fail(*pos, limit.Exceeded(m.Meter.Limits.Items, "items in a list"))
	}
}

// fold compiles a comprehension that is only wanted for one value made from its items.
func (c *compiler) fold(n *model.Node, start value.Value, with func(soFar, item value.Value) value.Value) expr {
	slot := n.Slot
	gather := c.statement(n.Kids[0], &liveness{keepAll: true, yield: func(item expr) stmt {
		return func(f *frame) bool {
			v := item(f)
			f.locals[slot] = with(f.locals[slot], v)
			return false
		}
	}})
	return func(f *frame) value.Value {
		f.locals[slot] = start
		gather(f)
		result := f.locals[slot]
		f.locals[slot] = value.Value{}
		return result
	}
}

// isSummary reports whether n is sum, count, any or all of a comprehension.
// That needs no list. For odds, it is the difference between carrying each total and carrying each list.
func isSummary(n *model.Node) bool {
	return len(n.Kids) == 1 && n.Kids[0].Op == model.Collect && n.Calls(model.FnSum, model.FnCount, model.FnAny, model.FnAll)
}

// summary returns what one of those functions gives for no items, and how it takes in another.
func (m *Machine) summary(function model.BuiltInID, pos *diag.Pos) (start value.Value, with func(soFar, item value.Value) value.Value) {
	switch function {
	case model.FnSum:
		return value.Int(0), func(total, item value.Value) value.Value {
			if item.Kind() > value.KindNumber {
				m.Fail(*pos, item.Mismatch("a number"))
			}
			return m.add(total, item, pos)
		}
	case model.FnCount:
		return value.Int(0), func(total, _ value.Value) value.Value { return m.add(total, value.Int(1), pos) }
	}
	decider := function == model.FnAny
	return value.Bool(!decider), func(answer, item value.Value) value.Value {
		if m.Truth(item, *pos) == decider {
			return value.Bool(decider)
		}
		return answer
	}
}
