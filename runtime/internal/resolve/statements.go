package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
)

// statement compiles n. live says what is still needed after it.
func (c *compiler) statement(n *bind.Node, live *liveness) stmt {
	switch n.Op {
	case bind.Block:
		return c.block(n.Kids, live)
	case bind.SetLocal:
		slot, v := n.Slot, c.expr(n.Kids[0])
		return func(f *frame) bool {
			f.locals[slot] = v(f)
			return false
		}
	case bind.SetStep:
		return c.step(n, live.action)
	case bind.Adjust:
		m, v := c.m, c.expr(n.Kids[0])
		return func(f *frame) bool {
			m.adjust(f.run, n.Slot, v(f))
			return false
		}
	case bind.Assign:
		return c.assign(n)
	case bind.If:
		holds, then, otherwise := c.cond(n.Kids[0]), c.statement(n.Kids[1], live), c.statement(n.Kids[2], live)
		return func(f *frame) bool {
			if holds(f) {
				return then(f)
			}
			return otherwise(f)
		}
	case bind.For:
		return c.loop(n, live)
	case bind.Yield:
		return live.yield(c.expr(n.Kids[0]))
	case bind.Demand:
		return c.demand(n)
	case bind.Expect:
		return c.expect(n)
	default:
		return c.forEffect(n)
	}
}

// forEffect compiles an expression whose value is not wanted.
func (c *compiler) forEffect(n *bind.Node) stmt {
	var code expr
	if n.Op == bind.Call {
		code = c.merging(n, c.call(n, false))
	} else {
		code = c.bare(n)
	}
	if mayStop := n.Op == bind.Lua && callsBuiltIn(n, "stop") || isBuiltIn(n, "stop"); mayStop {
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

func (c *compiler) block(nodes []*bind.Node, live *liveness) stmt {
	if c.forOdds {
		return c.staged(nodes, live)
	}
	statements := make([]stmt, len(nodes))
	for i, n := range nodes {
		statements[i] = c.located(n, c.statement(n, live.inner()), live)
	}
	return inOrder(statements)
}

// located makes a typed statement note where it is, so that a fault deep in the rules can point back to it.
func (c *compiler) located(n *bind.Node, run stmt, live *liveness) stmt {
	if !live.typed {
		return run
	}
	m, pos := c.m, n.Pos
	if n.Syntax != nil {
		pos = n.Syntax.Pos()
	}
	return func(f *frame) bool {
		if pos.Known() {
			m.where = pos
		}
		return run(f)
	}
}

func inOrder(statements []stmt) stmt {
	if len(statements) == 1 {
		return statements[0]
	}
	return func(f *frame) bool {
		for _, run := range statements {
			if run(f) {
				return true
			}
		}
		return false
	}
}

// loop compiles a for. It goes through a range without making a list of it.
func (c *compiler) loop(n *bind.Node, live *liveness) stmt {
	m, slot, over := c.m, n.Slot, n.Kids[0]
	if c.forOdds {
		live = live.around(n)
	}
	body := c.statement(n.Kids[1], live.inner())
	var bounds func(*frame) (first, count int64)
	var list expr
	if over.Op == bind.Range {
		bounds = c.bounds(over)
	} else {
		list = c.expr(over)
	}
	staged := c.forOdds && live.mayRoll(n.Kids[1])
	return func(f *frame) bool {
		var items []value.Value
		var first, count int64
		if list == nil {
			first, count = bounds(f)
		} else {
			items = m.items(list(f), over.Pos)
			count = int64(len(items))
		}
		turn := func(i int) bool {
			m.checkAt(n.Pos, m.Meter.Spend(1))
			if list == nil {
				f.locals[slot] = value.Int(first + int64(i))
			} else {
				f.locals[slot] = items[i]
			}
			stopped := body(f)
			f.locals[slot] = value.Value{}
			return stopped
		}
		if staged {
			return m.Explorer.Sequence(live.of(f), int(count), turn)
		}
		for i := range int(count) {
			if turn(i) {
				return true
			}
		}
		return false
	}
}

func (c *compiler) message(n *bind.Node) func(*frame, string) string {
	if len(n.Kids) < 2 {
		return func(_ *frame, otherwise string) string { return otherwise }
	}
	text := c.expr(n.Kids[1])
	return func(f *frame, _ string) string { return text(f).Filled() }
}

func (c *compiler) demand(n *bind.Node) stmt {
	m, holds, message := c.m, c.cond(n.Kids[0]), c.message(n)
	return func(f *frame) bool {
		if holds(f) {
			return false
		}
		if r := m.run; r != nil && r == f.run && r.foreseen != nil {
			r.steps[bind.StoppedSlot] = value.Bool(true)
			return true
		}
		m.failf(n.Pos, diag.Refused, "%s", message(f, "this is not allowed unless "+n.Source()))
		return true
	}
}

// expect shows both sides of a comparison that does not hold.
func (c *compiler) expect(n *bind.Node) stmt {
	m, check, message := c.m, n.Kids[0], c.message(n)
	if check.Op != bind.Comparison && check.Op != bind.Contains {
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
		if check.Op == bind.Contains && m.contains(a, b, check.Pos) || check.Op == bind.Comparison && m.compare(check, a, b, orders[check.Sign]) {
			return false
		}
		found := check.Kids[0].Source() + " is " + a.Quoted()
		if check.Kids[1].Op != bind.Const {
			found += " and " + check.Kids[1].Source() + " is " + b.Quoted()
		}
		m.failf(n.Pos, diag.Expect, "%s, but %s", message(f, "expected "+n.Source()), found)
		return true
	}
}
