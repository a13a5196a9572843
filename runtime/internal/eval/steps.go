package eval

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

func keepArguments(f *Frame) bool {
	given := 0
	for _, param := range f.Run.Params {
		given = max(given, param.Slot+1)
	}
	f.Run.Arguments = append(f.Run.Arguments, f.Locals[:given]...)
	return false
}

func (c *Compiler) explainAction(n *model.Node, live *liveness) Stmt {
	t, rest := c.t, c.statement(n.Kids[0], live)
	return func(f *Frame) bool {
		r := f.Run
		speaks := r.Body.Body.Effects&model.Says != 0 || t.Rules.Program.IsBuiltInText(r.Pos)
		told := t.Trace.Open(&trace.Node{Kind: trace.Action, Label: r.describe(), Pos: r.Pos, Speaks: speaks})
		r.told = make([]*trace.Node, len(r.Steps))
		stopped := rest(f)
		told.Detail = f.Locals[model.StoppedSlot].Filled()
		t.Trace.Close()
		return stopped
	}
}

func (c *Compiler) explainStep(n *model.Node, live *liveness) Stmt {
	t, set, after := c.t, c.statement(n.Kids[0], live), c.statement(n.Kids[1], live)
	name, formula := live.action.Steps[n.Slot].Name, formulaOf(n.Extra[0])
	isGiven := n.Kids[0].Kids[0].Op == model.Pin
	return func(f *Frame) bool {
		told := t.Trace.Open(&trace.Node{Kind: trace.Step, Label: name, Detail: formula, Pos: n.Pos})
		f.Run.told[n.Slot] = told
		set(f)
		if isGiven {
			told.Detail = trace.Given
		}
		told.Value = f.Locals[n.Slot] // a question in a hook shows the trace so far
		stopped := after(f)
		told.Value = f.Locals[n.Slot]
		t.Trace.Close()
		return stopped
	}
}

// formulaOf returns a step's formula for the trace, unless that would only repeat what the trace shows anyway.
func formulaOf(n *model.Node) string {
	const longest = 90
	formula := oneLine(n.Source())
	if n.Op == model.Const || n.Op == model.Dice || len(formula) > longest {
		return ""
	}
	return formula
}

func (c *Compiler) adjust(n *model.Node) Stmt {
	t, v := c.t, c.Operand(n.Kids[0])
	return func(f *Frame) bool {
		t.Adjust(f.Run, n.Slot, v.In(f))
		return false
	}
}

// Adjust changes a step that is already set, within its bounds and rounding. A pinned step stays as it was given.
func (t *Thread) Adjust(r *Run, slot int, v value.Value) {
	if r.pinAt(slot) != nil {
		return
	}
	step, old := &r.Steps[slot], r.Frame.Locals[slot]
	for _, b := range t.Play.boundsOf(step) {
		v = t.Within(b.operator, v, b.limit(r.Frame), &r.Pos)
	}
	v = t.Round(step.Rounding, v, &r.Pos)
	r.Frame.Locals[slot] = v
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Effect, Label: step.Name, Value: v, Detail: old.Quoted(), Was: old})
	}
}

// A bound is a compiled lower.Bound.
type bound struct {
	operator model.Operator
	limit    Expr
}

func (c *Compiler) boundsOf(step *model.Step) []bound {
	if step.Min == nil && step.Max == nil {
		return nil
	}
	if c.bounds[step] == nil {
		for _, b := range lower.Bounds(step) {
			c.bounds[step] = append(c.bounds[step], bound{b.Operator, c.Expr(b.Limit)})
		}
	}
	return c.bounds[step]
}

func (c *Compiler) rounded(n *model.Node) Expr {
	t, operand := c.t, c.Operand(n.Kids[0])
	ref, _ := n.Ref.(*lower.Rounding)
	return func(f *Frame) value.Value { return t.Round(ref.Rounding, operand.In(f), &n.Pos) }
}

// Round makes a fraction whole, and leaves any other value as it is.
func (t *Thread) Round(rounding model.Rounding, v value.Value, pos *diag.Pos) value.Value {
	if rounding == model.NoRounding || !model.IsFraction(v) {
		return v
	}
	whole := t.callPlain(rounding.Function(), []value.Value{v}, pos)
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Rounded, Label: rounding.String(), Value: whole, Detail: v.String(), Was: v})
	}
	return whole
}

func (c *Compiler) allowRedo(n *model.Node) Stmt {
	again := c.later(n.Kids[0])
	return func(f *Frame) bool {
		f.Run.redo = again
		return false
	}
}

func redo(t *Thread, c Call) value.Value {
	r, slot := c.Frame.Run, t.running[len(t.running)-1].Slot
	var told *trace.Node
	if t.Trace != nil {
		told = t.Trace.Open(&trace.Node{Kind: trace.Step, Label: r.Steps[slot].Name, Detail: "again"})
	}
	v := r.redo(r.Frame)
	r.Frame.Locals[slot] = v
	if told != nil {
		told.Value = v
		t.Trace.Close()
	}
	return value.Value{}
}

func stop(_ *Thread, c Call) value.Value {
	reason := c.Arg(0)
	if reason.IsNone() {
		reason = value.Bool(true)
	}
	c.Frame.Run.Frame.Locals[model.StoppedSlot] = reason
	return value.Value{}
}

// guard compiles the point at which specialised code checks that what it assumes still holds.
func (c *Compiler) guard(n *model.Node, live *liveness) Stmt {
	assumed, _ := n.Ref.(*lower.Assumption)
	actor, target, auras := assumed.Actor, assumed.Target, assumed.Auras
	t, specialised, fallback := c.t, c.statement(n.Kids[0], live), n.Kids[1].Kids
	return func(f *Frame) bool {
		r := f.Run
		holds := hasProfile(r.Actor, actor) && hasProfile(r.Target, target) && t.Profiles.Auras == auras
		if holds && !r.isUnguarded {
			return specialised(f)
		}
		// Steps that are set from here on may differ from what the code further out has worked out.
		r.isUnguarded = true
		for _, statement := range fallback {
			isStopped := c.fallback(statement, live)(f)
			if isStopped {
				return true
			}
		}
		return false
	}
}

func hasProfile(u *state.Unit, p *derived.Profile) bool {
	if u == nil || p == nil {
		return u == nil && p == nil
	}
	return u.Profile.Value == p.Value
}

// fallback returns the code of a statement that has not been specialised. All the variants of an action share it.
func (c *Compiler) fallback(n *model.Node, live *liveness) Stmt {
	if c.fallbacks[n] == nil {
		c.fallbacks[n] = c.statement(n, live)
	}
	return c.fallbacks[n]
}
