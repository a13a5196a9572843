package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// statement compiles n. live says what is still needed after it.
func (c *compiler) statement(n *model.Node, live *liveness) stmt {
	switch n.Op {
	case model.Block:
		return c.block(n.Kids, live)
	case model.SetLocal:
		slot, v := n.Slot, c.expr(n.Kids[0])
		return func(f *frame) bool {
			f.locals[slot] = v(f)
			return false
		}
	case model.SetStep:
		return c.step(n, live.action).run
	case model.Adjust:
		m, v := c.m, c.expr(n.Kids[0])
		return func(f *frame) bool {
			m.adjust(f.run, n.Slot, v(f))
			return false
		}
	case model.Assign:
		return c.assign(n)
	case model.If:
		holds, then := c.cond(n.Kids[0]), c.statement(n.Kids[1], live)
		if rest := n.Kids[2]; rest.Op == model.Block && len(rest.Kids) == 0 {
			return func(f *frame) bool { return holds(f) && then(f) }
		}
		otherwise := c.statement(n.Kids[2], live)
		return func(f *frame) bool {
			if holds(f) {
				return then(f)
			}
			return otherwise(f)
		}
	case model.For:
		return c.loop(n, live)
	case model.Yield:
		return live.yield(c.expr(n.Kids[0]))
	case model.Demand:
		return c.demand(n)
	case model.Expect:
		return c.expect(n)
	default:
		return c.forEffect(n)
	}
}

// forEffect compiles an expression whose value is not wanted.
func (c *compiler) forEffect(n *model.Node) stmt {
	var code expr
	if m := c.m; n.Calls(model.FnSay) && n.Effects&anyEffect == 0 {
		code = c.bare(n)
		return func(f *frame) bool {
			if m.Trace != nil {
				code(f)
			}
			return false
		}
	}
	if n.Op == model.Call {
		code = c.merging(n, c.call(n, false))
	} else {
		code = c.bare(n)
	}
	if mayStop := n.Op == model.Lua && callsBuiltIn(n, model.FnStop) || n.Calls(model.FnStop); mayStop {
		return func(f *frame) bool {
			code(f)
			return f.run.stopped()
		}
	}
	return func(f *frame) bool {
		code(f)
		return false
	}
}

// A course is what a for goes through: the items of a list or, with none, a range that is never made into one.
type course struct {
	items        []value.Value
	first, count int64
}

func (c *compiler) course(over *model.Node) func(*frame) course {
	if over.Op == model.Range {
		bounds := c.bounds(over)
		return func(f *frame) course {
			first, count := bounds(f)
			return course{first: first, count: count}
		}
	}
	m, list := c.m, c.operand(over)
	return func(f *frame) course {
		items := m.items(list.in(f), over.Pos)
		return course{items: items, count: int64(len(items))}
	}
}

func (c *course) at(i int) value.Value {
	if c.items == nil {
		return value.Int(c.first + int64(i))
	}
	return c.items[i]
}

func (c *compiler) loop(n *model.Node, live *liveness) stmt {
	if c.forOdds {
		live = live.around(n)
	}
	m, slot, plan, body := c.m, n.Slot, c.course(n.Kids[0]), c.statement(n.Kids[1], live.inner())
	if c.forOdds && live.mayRoll(n.Kids[1]) {
		return func(f *frame) bool {
			over := plan(f)
			return m.Explorer.Sequence(live.of(f), int(over.count), func(i int) bool {
				m.spend(1, &n.Pos)
				f.locals[slot] = over.at(i)
				stopped := body(f)
				f.locals[slot] = value.Value{}
				return stopped
			})
		}
	}
	return func(f *frame) (stopped bool) {
		over := plan(f)
		for i := 0; i < int(over.count) && !stopped; i++ {
			m.spend(1, &n.Pos)
			f.locals[slot] = over.at(i)
			stopped = body(f)
		}
		f.locals[slot] = value.Value{}
		return stopped
	}
}

func (c *compiler) message(n *model.Node) func(*frame, string) string {
	if len(n.Kids) < 2 {
		return func(_ *frame, otherwise string) string { return otherwise }
	}
	text := c.expr(n.Kids[1])
	return func(f *frame, _ string) string { return text(f).Filled() }
}

func (c *compiler) demand(n *model.Node) stmt {
	m, holds, message := c.m, c.cond(n.Kids[0]), c.message(n)
	return func(f *frame) bool {
		if holds(f) {
			return false
		}
		if r := m.run; r != nil && r == f.run && r.foreseen != nil {
			r.steps[model.StoppedSlot] = value.Bool(true)
			return true
		}
		m.failf(n.Pos, diag.Refused, "%s", message(f, "this is not allowed unless "+n.Source()))
		return true
	}
}

// expect shows both sides of a comparison that does not hold.
func (c *compiler) expect(n *model.Node) stmt {
	m, check, message := c.m, n.Kids[0], c.message(n)
	if check.Op != model.Comparison && check.Op != model.Contains {
		holds := c.cond(check)
		return func(f *frame) bool {
			if !holds(f) {
				m.failf(n.Pos, diag.Expect, "%s", message(f, "expected "+n.Source()+", but it is false"))
			}
			return false
		}
	}
	left, right := c.expr(check.Kids[0]), c.expr(check.Kids[1])
	return func(f *frame) bool {
		a, b := left(f), right(f)
		if check.Op == model.Contains && m.contains(a, b, &check.Pos) || check.Op == model.Comparison && m.compare(check, a, b, new(check.Operator.Holds())) {
			return false
		}
		found := check.Kids[0].Source() + " is " + a.Quoted()
		if check.Kids[1].Op != model.Const {
			found += " and " + check.Kids[1].Source() + " is " + b.Quoted()
		}
		m.failf(n.Pos, diag.Expect, "%s, but %s", message(f, "expected "+n.Source()), found)
		return true
	}
}
