package eval

import (
	"fmt"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// statement compiles n. live says what is still needed after it.
func (c *Compiler) statement(n *model.Node, live *liveness) Stmt {
	if !n.Op.IsStatement() {
		return c.forEffect(n)
	}
	switch n.Op {
	case model.Block:
		if c.isForOdds {
			return c.staged(n.Kids, live)
		}
		return c.sequence(n.Kids, live)
	case model.Sequence:
		return c.sequence(n.Kids, live)
	case model.SetLocal:
		slot, v := n.Slot, c.Operand(n.Kids[0])
		return func(f *Frame) bool {
			f.Locals[slot] = v.In(f)
			return false
		}
	case model.If:
		return c.branch(n, live)
	case model.For:
		return c.loop(n, live)
	case model.Yield:
		return live.yield(c.Operand(n.Kids[0]))
	case model.Demand:
		return c.demand(n)
	case model.Expect:
		return c.expect(n)
	case model.Adjust:
		return c.adjust(n)
	case model.Hooks:
		return c.hooks(n)
	case model.RunHook:
		if lower.UseOf(n).Redirects {
			return c.redirect(n)
		}
		return c.runHook(n)
	case model.AllowRedo:
		return c.allowRedo(n)
	case model.KeepArguments:
		return keepArguments
	case model.ExplainAction:
		return c.explainAction(n, live)
	case model.ExplainStep:
		return c.explainStep(n, live)
	case model.Guard:
		return c.guard(n, live)
	case model.Assign, model.Recast:
		return c.t.Host.Stmt(c, n)
	}
	panic(fmt.Sprintf("op %d is not a statement that can be compiled", n.Op))
}

// A line is one statement of a block. Most only set a slot, and the block does that itself.
type line struct {
	run   Stmt // nil for those
	value Operand
	slot  int
}

func (c *Compiler) sequence(nodes []*model.Node, live *liveness) Stmt {
	return inOrder(c.appendLines(nil, nodes, live))
}

func (c *Compiler) appendLines(lines []line, nodes []*model.Node, live *liveness) []line {
	lives := c.livesAfter(nodes, live)
	for i, n := range nodes {
		lines = c.appendLine(lines, n, lives[i], live.isTyped)
	}
	return lines
}

func (c *Compiler) appendLine(lines []line, n *model.Node, live *liveness, isTyped bool) []line {
	switch {
	case isTyped:
		return append(lines, line{run: c.located(n, c.statement(n, live))})
	case n.Op == model.SetLocal:
		return append(lines, line{value: c.Operand(n.Kids[0]), slot: n.Slot})
	case n.Op == model.Sequence || n.Op == model.Block && !c.isForOdds:
		return c.appendLines(lines, n.Kids, live)
	}
	return append(lines, line{run: c.statement(n, live)})
}

func inOrder(lines []line) Stmt {
	if len(lines) == 1 && lines[0].run != nil {
		return lines[0].run
	}
	return func(f *Frame) bool {
		for i := range lines {
			l := &lines[i]
			if l.run == nil {
				f.Locals[l.slot] = l.value.In(f)
			} else if l.run(f) {
				return true
			}
		}
		return false
	}
}

// startOf returns where a statement starts, or else the first of its parts that was written.
func startOf(n *model.Node) diag.Pos {
	if n.Syntax != nil {
		return n.Syntax.Pos()
	}
	pos := n.Pos
	for i := 0; i < len(n.Kids) && !pos.Known(); i++ {
		pos = startOf(n.Kids[i])
	}
	return pos
}

// located makes a typed statement note where it is, so that a fault deep in the rules can point back to it.
func (c *Compiler) located(n *model.Node, run Stmt) Stmt {
	t, pos := c.t, startOf(n)
	return func(f *Frame) bool {
		if pos.Known() {
			t.Where = pos
		}
		return run(f)
	}
}

// forEffect compiles an expression whose value is not wanted.
func (c *Compiler) forEffect(n *model.Node) Stmt {
	t := c.t
	if n.Calls(model.FnSay) && n.Effects&model.Unsteady == 0 {
		say := c.later(n)
		return func(f *Frame) bool {
			if t.Trace != nil || t.checksWords(n) {
				say(f)
			}
			return false
		}
	}
	var code Expr
	if n.Op == model.Call {
		code = c.merging(n, c.call(n, false))
	} else {
		code = c.unmerged(n)
	}
	if n.Calls(model.FnStop) || n.Op == model.Lua && n.HasCall(model.FnStop) {
		return func(f *Frame) bool {
			code(f)
			return f.Run.IsStopped()
		}
	}
	return func(f *Frame) bool {
		code(f)
		return false
	}
}

// later compiles an expression only when it is first run, for one that seldom is.
func (c *Compiler) later(n *model.Node) Expr {
	var code Expr
	return func(f *Frame) value.Value {
		if code == nil {
			code = c.Expr(n)
		}
		return code(f)
	}
}

func (c *Compiler) branch(n *model.Node, live *liveness) Stmt {
	holds, then := c.Cond(n.Kids[0]), c.statement(n.Kids[1], live)
	if rest := n.Kids[2]; rest.IsEmpty() {
		return func(f *Frame) bool { return holds(f) && then(f) }
	}
	otherwise := c.statement(n.Kids[2], live)
	return func(f *Frame) bool {
		if holds(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

// A course is what a for goes through: the items of a list or, with none, a range that is never made into one.
type course struct {
	items        []value.Value
	first, count int64
}

func (c *Compiler) course(over *model.Node) func(*Frame) course {
	if over.Op == model.Range {
		span := c.span(over)
		return func(f *Frame) course {
			first, count := span(f)
			return course{first: first, count: count}
		}
	}
	t, list := c.t, c.Operand(over)
	return func(f *Frame) course {
		items := t.Items(list.In(f), over.Pos)
		return course{items: items, count: int64(len(items))}
	}
}

func (c *course) at(i int) value.Value {
	if c.items == nil {
		return value.Int(c.first + int64(i))
	}
	return c.items[i]
}

func (c *Compiler) loop(n *model.Node, live *liveness) Stmt {
	if c.isForOdds {
		live = live.before(n)
	}
	t, slot, plan, body := c.t, n.Slot, c.course(n.Kids[0]), c.statement(n.Kids[1], live.inStage())
	if c.isForOdds && n.Kids[1].Effects&model.MayRoll != 0 {
		return func(f *Frame) bool {
			over := plan(f)
			return live.inStages(t, f, int(over.count), func(i int) bool {
				t.Spend(1, n.Pos)
				f.Locals[slot] = over.at(i)
				stopped := body(f)
				f.Locals[slot] = value.Value{}
				return stopped
			})
		}
	}
	return func(f *Frame) bool {
		over, stopped := plan(f), false
		for i := 0; i < int(over.count) && !stopped; i++ {
			t.Spend(1, n.Pos)
			f.Locals[slot] = over.at(i)
			stopped = body(f)
		}
		f.Locals[slot] = value.Value{}
		return stopped
	}
}

// message compiles the words after the else of a require or an expect, which gives otherwise if it has none.
func (c *Compiler) message(n *model.Node) func(f *Frame, otherwise string) string {
	if len(n.Kids) < 2 {
		return func(_ *Frame, otherwise string) string { return otherwise }
	}
	text := c.later(n.Kids[1])
	return func(f *Frame, _ string) string { return text(f).Filled() }
}

func (c *Compiler) demand(n *model.Node) Stmt {
	t, holds, message := c.t, c.Cond(n.Kids[0]), c.message(n)
	return func(f *Frame) bool {
		if holds(f) {
			return false
		}
		// A look-ahead needs neither the words nor an undo.
		if r := t.Run; r != nil && r == f.Run && r.Known != nil {
			r.Frame.Locals[model.StoppedSlot] = value.Bool(true)
			return true
		}
		t.Failf(n.Pos, diag.Refused, "%s", message(f, "this is not allowed unless "+n.Source()))
		return true
	}
}

// expect shows both sides of a comparison that does not hold.
func (c *Compiler) expect(n *model.Node) Stmt {
	t, check, message := c.t, n.Kids[0], c.message(n)
	if check.Op != model.Comparison && check.Op != model.Contains {
		holds := c.Cond(check)
		return func(f *Frame) bool {
			if !holds(f) {
				t.Failf(n.Pos, diag.Expect, "%s", message(f, "expected "+n.Source()+", but it is false"))
			}
			return false
		}
	}
	sides := c.Pair(check)
	return func(f *Frame) bool {
		a, b := sides.Left.In(f), sides.Right.In(f)
		if check.Op == model.Contains && t.Contains(b, a, check.Pos) || check.Op == model.Comparison && t.compare(check, a, b) {
			return false
		}
		found := check.Kids[0].Source() + " is " + a.Quoted()
		if check.Kids[1].Op != model.Const {
			found += " and " + check.Kids[1].Source() + " is " + b.Quoted()
		}
		t.Failf(n.Pos, diag.Expect, "%s, but %s", message(f, "expected "+n.Source()), found)
		return true
	}
}
