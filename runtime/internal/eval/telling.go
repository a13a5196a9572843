package eval

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

func say(t *Thread, c Call) value.Value {
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Say, Label: c.Args[0].Filled(), Pos: *c.At})
	}
	return value.Value{}
}

func (c *Compiler) onlyIfHeard(n *model.Node) Expr {
	return c.IfHeard(n, func() bool { return c.t.Trace != nil })
}

// IfHeard compiles say or ask so that, with nobody listening, no text is made. What only makes the words stays out of the trace.
func (c *Compiler) IfHeard(n *model.Node, isHeard func() bool) Expr {
	unheard := lower.Unheard(n)
	if unheard == nil {
		return nil
	}
	t, answer := c.t, c.Operand(unheard)
	args := make([]Operand, len(n.Kids))
	for i, arg := range n.Kids {
		if arg == unheard {
			args[i] = answer
			continue
		}
		words := c.later(arg)
		args[i].code = func(f *Frame) value.Value { return Quietly(t, func() value.Value { return words(f) }) }
	}
	inFull := c.callBuiltIn(n, args, true)
	return func(f *Frame) value.Value {
		if isHeard() || t.checksWords(n) {
			return inFull(f)
		}
		return answer.In(f)
	}
}

// working compiles faces(step) or modifiers(step), which read the step's trace.
func (c *Compiler) working(n *model.Node) Expr {
	slot, describe := n.Kids[0].Slot, (*trace.Node).Modifiers
	if n.Calls(model.FnFaces) {
		describe = (*trace.Node).Faces
	}
	return func(f *Frame) value.Value {
		return value.Text(describe(f.Run.traceOf(slot)))
	}
}

// traceOf returns how a step came about, which is empty if that was not recorded.
func (r *Run) traceOf(slot int) *trace.Node {
	if slot < len(r.told) && r.told[slot] != nil {
		return r.told[slot]
	}
	return &trace.Node{}
}

// adjustments compiles adjustments(step, from).
func (c *Compiler) adjustments(n *model.Node) Expr {
	kids := n.KidsByPlace()
	slot, args := kids[0].Slot, c.exprs(kids)
	return func(f *Frame) value.Value {
		told, now := f.Run.traceOf(slot), args[0](f)
		action := strings.ReplaceAll(f.Run.Name(), "_", " ")
		if len(args) == 1 {
			return value.Text(told.AdjustmentsToRoll(now, action))
		}
		return value.Text(told.Adjustments(args[1](f), now, action))
	}
}

func (c *Compiler) why(call *model.Node) Expr {
	t, n := c.t, call.Kids[0]
	code := c.Expr(n)
	return func(f *Frame) value.Value {
		if t.Explorer != nil {
			t.Failf(n.Pos, diag.Misplaced, "why tells of one roll, and odds weigh them all")
		}
		t.Cache.Untracked()
		outer, own := t.Trace, t.NewRecorder()
		t.Trace = own
		v := code(f)
		t.Trace = outer
		account := trace.Text(own.Root.Children)
		if len(own.Root.Children) != 1 || own.Root.Children[0].Kind == trace.Say {
			account = strings.TrimPrefix(account+"\n= "+v.Quoted(), "\n")
		}
		t.CheckAt(n.Pos, t.Meter.MakeText(len(account)))
		return value.Text(account)
	}
}

func (c *Compiler) fails(n *model.Node) Expr {
	t, kids := c.t, n.KidsByPlace()
	attempt, words := c.forEffect(kids[0]), c.exprs(kids[1:])
	return func(f *Frame) value.Value {
		t.Cache.Volatile()
		fault := t.Refusal(func() { attempt(f) })
		if fault == nil || len(words) == 0 {
			return value.Bool(fault != nil)
		}
		return value.Bool(strings.Contains(strings.ToLower(fault.Message), strings.ToLower(words[0](f).Filled())))
	}
}
