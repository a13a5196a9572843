package eval

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Items returns a value that must be a list.
func (t *Thread) Items(v value.Value, pos diag.Pos) []value.Value {
	items, ok := v.AsList()
	if !ok {
		t.Fail(pos, v.Mismatch("a list"))
	}
	return items
}

// NewList returns a list that takes over items, within the limits.
func (t *Thread) NewList(items []value.Value, pos diag.Pos) value.Value {
	t.CheckAt(pos, t.Meter.MakeList(len(items)))
	return t.Sized(value.List(items...), pos)
}

// Sized keeps lists of lists within bounds, which would otherwise double in size with each step.
func (t *Thread) Sized(v value.Value, pos diag.Pos) value.Value {
	items, depth := v.Extent()
	if items > t.Meter.Limits.Items {
		t.Fail(pos, limit.Exceeded(t.Meter.Limits.Items, "items in a list"))
	}
	if depth > t.Meter.Limits.Nesting {
		t.Fail(pos, limit.Exceeded(t.Meter.Limits.Nesting, "lists inside one another"))
	}
	return v
}

// TakeList makes a list of what has been gathered since start.
func (t *Thread) TakeList(start int, recent *memo.RecentLists, pos diag.Pos) value.Value {
	items := t.Gathered[start:]
	t.Gathered = t.Gathered[:start]
	if len(items) == 0 {
		return value.List()
	}
	if u := state.AsUnit(items[0]); u != nil && len(items) == 1 {
		return u.Alone
	}
	list, ok := recent.Find(items)
	if !ok {
		list = t.NewList(slices.Clone(items), pos)
		recent.Add(list)
	}
	return list
}

func (c *Compiler) list(n *model.Node) Expr {
	t, items, recent := c.t, c.Operands(n.Kids), &memo.RecentLists{}
	return func(f *Frame) value.Value {
		start := len(t.Gathered)
		for i := range items {
			item := items[i].In(f)
			t.Gathered = append(t.Gathered, item)
		}
		return t.TakeList(start, recent, n.Pos)
	}
}

// collect compiles a comprehension.
func (c *Compiler) collect(n *model.Node) Expr {
	t := c.t
	if c.isForOdds && n.Effects&model.MayRoll != 0 {
		// The list so far must be a local, for the Explorer to carry it from one item to the next.
		return c.fold(n, value.List(), func(list, item value.Value) value.Value { return t.join(list, value.List(item), n.Pos) })
	}
	gather := c.statement(n.Kids[0], &liveness{keepsAll: true, yield: func(item Operand) Stmt {
		return func(f *Frame) bool {
			v := item.In(f)
			t.Gathered = append(t.Gathered, v)
			if len(t.Gathered) > 2*t.Meter.Limits.Items {
				t.Fail(n.Pos, limit.Exceeded(t.Meter.Limits.Items, "items in a list"))
			}
			return false
		}
	}})
	recent := &memo.RecentLists{}
	return func(f *Frame) value.Value {
		start := len(t.Gathered)
		gather(f)
		return t.TakeList(start, recent, n.Pos)
	}
}

// fold compiles a comprehension that is only wanted for one value made from its items.
func (c *Compiler) fold(n *model.Node, start value.Value, with func(soFar, item value.Value) value.Value) Expr {
	slot := n.Slot
	gather := c.statement(n.Kids[0], &liveness{keepsAll: true, yield: func(item Operand) Stmt {
		return func(f *Frame) bool {
			v := item.In(f)
			f.Locals[slot] = with(f.Locals[slot], v)
			return false
		}
	}})
	return func(f *Frame) value.Value {
		f.Locals[slot] = start
		gather(f)
		result := f.Locals[slot]
		f.Locals[slot] = value.Value{}
		return result
	}
}

// summary compiles sum, count, any or all of a comprehension, and returns nil for any other call. That needs no list.
// For odds, it is the difference between carrying each total and carrying each list.
func (c *Compiler) summary(n *model.Node) Expr {
	if len(n.Kids) != 1 || n.Kids[0].Op != model.Collect {
		return nil
	}
	t, list := c.t, n.Kids[0]
	switch id := n.BuiltIn().ID; id {
	case model.FnSum:
		return c.fold(list, value.Int(0), func(total, item value.Value) value.Value {
			if item.Kind() > value.KindNumber {
				t.Fail(list.Pos, item.Mismatch("a number"))
			}
			return t.Operate(model.Plus, total, item, &list.Pos)
		})
	case model.FnCount:
		return c.fold(list, value.Int(0), func(total, _ value.Value) value.Value {
			return t.Operate(model.Plus, total, value.Int(1), &list.Pos)
		})
	case model.FnAny, model.FnAll:
		decisive := id == model.FnAny
		return c.fold(list, value.Bool(!decisive), func(answer, item value.Value) value.Value {
			if t.Truth(item, list.Pos) == decisive {
				return value.Bool(decisive)
			}
			return answer
		})
	}
	return nil
}

func (c *Compiler) template(n *model.Node) Expr {
	t, parts := c.t, c.exprs(n.Kids)
	return func(f *Frame) value.Value {
		var text strings.Builder
		for _, part := range parts {
			v := part(f)
			t.spendOnNumber(v, &n.Pos)
			t.NoteNames(v)
			text.WriteString(v.Filled())
			if text.Len() > t.Meter.Limits.Items {
				break
			}
		}
		t.CheckAt(n.Pos, t.Meter.MakeText(text.Len()))
		return value.Text(text.String())
	}
}

// numbers compiles a range that is wanted as a list.
func (c *Compiler) numbers(n *model.Node) Expr {
	t, span := c.t, c.span(n)
	var last value.Value
	return func(f *Frame) value.Value {
		first, count := span(f)
		items, _ := last.AsList()
		if count > 0 && int64(len(items)) == count && items[0] == value.Int(first) {
			return last
		}
		t.CheckAt(n.Pos, t.Meter.MakeList(int(min(count, int64(t.Meter.Limits.Items)+1))))
		items = make([]value.Value, count)
		for i := range items {
			items[i] = value.Int(first + int64(i))
		}
		last = value.List(items...)
		return last
	}
}

// span compiles a range to its first number and how many it has.
func (c *Compiler) span(n *model.Node) func(*Frame) (first, count int64) {
	p := c.Pair(n)
	return func(f *Frame) (int64, int64) {
		first := p.Whole(p.Left.In(f), n.Kids[0].Pos)
		last := p.Whole(p.Right.In(f), n.Kids[1].Pos)
		if last < first {
			return first, 0
		}
		count := last - first + 1
		if count <= 0 { // it has overflowed
			p.Fail(n.Pos, limit.Exceeded(p.Meter.Limits.Items, "items in a list"))
		}
		return first, count
	}
}
