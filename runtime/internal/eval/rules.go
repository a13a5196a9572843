package eval

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// Gather adds the rules at a point to Pending, and returns them: the actor's, the target's, and then the others'
// in the scene's order.
func (t *Thread) Gather(point *model.Point, r *Run) []derived.Attachment {
	start, roles := len(t.Pending), t.Profiles.Roles[point.ID]
	if r.Actor == r.Target {
		t.gatherFrom(r.Actor, model.AsActor|model.AsTarget, point, r)
	} else {
		t.gatherFrom(r.Actor, roles&model.AsActor, point, r)
		t.gatherFrom(r.Target, roles&model.AsTarget, point, r)
	}
	if roles&model.AsBystander != 0 {
		for _, v := range t.Scene() {
			if u := state.AsUnit(v); u != r.Actor && u != r.Target && !t.IsAway(u) {
				t.gatherFrom(u, model.AsBystander, point, r)
			}
		}
	}
	return t.Pending[start:]
}

func (t *Thread) gatherFrom(u *state.Unit, role model.Role, point *model.Point, r *Run) {
	if u == nil || role == 0 {
		return
	}
	rules := t.ProfileOf(u).RulesAt(point.ID)
	for i := range rules {
		a := &rules[i]
		// A look-ahead leaves out the rules that would roll or change anything, or that read what it cannot know.
		isKnowable := r.Known == nil || a.Effects&model.Unsteady == 0 && r.Known.Covers(a.Reads)
		if a.Roles&role != 0 && isKnowable && r.Is(a.Action) {
			t.Pending = append(t.Pending, *a)
		}
	}
}

// An expansion is the code for one list of rules, whoever holds them. Lists that start alike share a branch of a tree.
type expansion struct {
	rule   *model.Rule
	longer []*expansion
	value  Expr // if they are modifiers
	run    Stmt // if they are hooks
}

func (c *Compiler) expansionOf(rules []derived.Attachment) *expansion {
	first := rules[0].Rule
	if missing := first.Order + 1 - len(c.expansions); missing > 0 {
		c.expansions = append(c.expansions, make([]*expansion, missing)...)
	}
	if c.expansions[first.Order] == nil {
		c.expansions[first.Order] = &expansion{rule: first}
	}
	e := c.expansions[first.Order]
	for i := 1; i < len(rules); i++ {
		e = e.followedBy(rules[i].Rule)
	}
	return e
}

func (e *expansion) followedBy(rule *model.Rule) *expansion {
	for _, next := range e.longer {
		if next.rule == rule {
			return next
		}
	}
	e.longer = append(e.longer, &expansion{rule: rule})
	return e.longer[len(e.longer)-1]
}

func (t *Thread) usesOf(rules []derived.Attachment) []lower.Use {
	const stepsPerRule, bytesPerRule = 20, 1024
	t.Spend(stepsPerRule*len(rules), rules[0].Pos)
	t.CheckAt(rules[0].Pos, t.Meter.Take(bytesPerRule*len(rules)))
	uses := make([]lower.Use, len(rules))
	for i, a := range rules {
		uses[i] = lower.Use{Rule: a.Rule, Index: i}
	}
	return uses
}

// Modify works out a formula in a frame, with some modifiers.
func (t *Thread) Modify(f *Frame, formula Expr, modifiers []derived.Attachment) value.Value {
	if len(modifiers) == 0 {
		return formula(f)
	}
	e := t.Play.expansionOf(modifiers)
	if e.value == nil {
		e.value = t.Play.Expr(lower.Modifiers(t.usesOf(modifiers), &model.Node{Op: model.Unmodified}))
	}
	outerRules, outerFormula := f.rules, f.formula
	f.rules, f.formula = modifiers, formula
	v := e.value(f)
	f.rules, f.formula = outerRules, outerFormula
	return v
}

// ModifyFor is Modify for a value of a unit or a copy, whose formula finds those in its frame.
func (t *Thread) ModifyFor(self *state.Unit, this *state.Held, formula Expr, modifiers []derived.Attachment) value.Value {
	f := t.enterLight()
	f.Self, f.This = self, this
	v := t.Modify(f, formula, modifiers)
	t.light--
	return v
}

// runHooks runs some hooks in the frame of their action, and reports whether one stopped it.
func (t *Thread) runHooks(f *Frame, hooks []derived.Attachment) bool {
	if len(hooks) == 0 {
		return false
	}
	e := t.Play.expansionOf(hooks)
	if e.run == nil {
		e.run = t.Play.statement(lower.Hooks(t.usesOf(hooks)), &liveness{keepsAll: true})
	}
	outer := f.rules
	f.rules = hooks
	stopped := e.run(f)
	f.rules = outer
	return stopped
}

// Handle runs an event handler.
func (t *Thread) Handle(handler derived.Attachment) {
	start := len(t.Pending)
	t.Pending = append(t.Pending, handler)
	t.runHooks(t.enterLight(), t.Pending[start:])
	t.light--
	t.Pending = t.Pending[:start]
}

func (c *Compiler) modified(n *model.Node) Expr {
	t, point, formula := c.t, lower.PointOf(n).Point, c.Expr(n.Kids[0])
	roles := &t.Profiles.Roles[point.ID]
	return func(f *Frame) value.Value {
		if *roles == 0 {
			return formula(f)
		}
		start := len(t.Pending)
		v := t.Modify(f, formula, t.Gather(point, f.Run))
		t.Pending = t.Pending[:start]
		return v
	}
}

func (c *Compiler) hooks(n *model.Node) Stmt {
	t, point := c.t, lower.PointOf(n).Point
	roles := &t.Profiles.Roles[point.ID]
	return func(f *Frame) bool {
		if *roles == 0 {
			return false
		}
		start := len(t.Pending)
		stopped := t.runHooks(f, t.Gather(point, f.Run))
		t.Pending = t.Pending[:start]
		return stopped
	}
}

// attachment returns whose rule a node stands for.
func (f *Frame) attachment(use *lower.Use) *derived.Attachment {
	if use.Attachment != nil {
		return use.Attachment
	}
	return &f.rules[use.Index]
}

func (c *Compiler) inRule(n *model.Node) Expr {
	t, use := c.t, lower.UseOf(n)
	routine, allowed := use.Routine, use.Allowed()
	if body := routine.Body; body.Op == model.Field && body.Kids[0].Op == model.This {
		// The commonest amount is the trait's level. Reading one of its values needs no frame of its own.
		read := t.Play.Expr(body)
		return func(f *Frame) value.Value {
			inner := t.enterLight()
			inner.This = f.attachment(use).Held
			v := read(inner)
			t.light--
			return v
		}
	}
	return func(f *Frame) value.Value {
		a := f.attachment(use)
		return t.formula(routine, allowed, a.Holder, a.Held, f.Run)
	}
}

// Peek works out the when or the amount of a modifier by itself. It reports false if that cannot be done steadily.
func (t *Thread) Peek(routine *model.Routine, a derived.Attachment, run *Run) (v value.Value, ok bool) {
	fault := t.Try(func() { v = t.formula(routine, 0, a.Holder, a.Held, run) })
	return v, fault == nil
}

// applies compiles a rule's when, which the trace leaves out: it is told only if it fails.
func (c *Compiler) applies(n *model.Node) Cond {
	t, rule, when := c.t, lower.UseOf(n).Rule, c.Cond(n.Kids[0])
	when = c.watchedWhen(n, when)
	return func(f *Frame) bool {
		if t.Trace == nil {
			return when(f)
		}
		holds := Quietly(t, func() bool { return when(f) })
		if !holds {
			t.noteSkipped(rule, oneLine(rule.When.Body.Source())+" is false")
		}
		return holds
	}
}

func oneLine(source string) string { return strings.Join(strings.Fields(source), " ") }

func (t *Thread) noteSkipped(rule *model.Rule, why string) {
	t.Trace.Add(&trace.Node{Kind: trace.Skipped, Label: rule.Owner, Detail: why, Pos: rule.Pos})
}

func (c *Compiler) modifier(n *model.Node) Expr {
	p, applies := &Pair{c.Operand(n.Kids[0]), c.Operand(n.Kids[2]), n, c.t}, c.Cond(n.Kids[1])
	return func(f *Frame) value.Value {
		v := p.Left.In(f)
		if !applies(f) {
			return v
		}
		return p.change(f, p.Node, v, p.Right)
	}
}

func (c *Compiler) settled(n *model.Node) Expr {
	t, use := c.t, lower.UseOf(n)
	applies, amount, otherwise := c.Cond(n.Kids[0]), c.Operand(n.Kids[1]), c.Operand(n.Kids[2])
	return func(f *Frame) value.Value {
		if !applies(f) {
			return otherwise.In(f)
		}
		v := t.change(f, n, value.Value{}, amount)
		if t.Trace != nil {
			for _, other := range use.Overruled {
				t.noteSkipped(other, use.Owner+" settles it")
			}
		}
		return v
	}
}

// change applies the modifier of a node to v.
func (t *Thread) change(f *Frame, n *model.Node, v value.Value, amount Operand) value.Value {
	if t.Trace == nil {
		return t.Operate(n.Operator, v, amount.In(f), &n.Pos)
	}
	rule := lower.UseOf(n).Rule
	told := t.Trace.Open(&trace.Node{Kind: trace.Modifier, Label: rule.Owner, Pos: rule.Pos, Was: v})
	by := amount.In(f)
	told.Value = t.Operate(n.Operator, v, by, &n.Pos)
	told.Detail = describeChange(t, rule, by)
	t.Trace.Close()
	return told.Value
}

func describeChange(t *Thread, modifier *model.Rule, by value.Value) string {
	switch modifier.Change {
	case model.Multiply:
		return "×" + by.Quoted()
	case model.Add:
		if by.Kind() <= value.KindNumber {
			by = t.Operate(modifier.Operator, value.Int(0), by, &modifier.Pos)
		}
		return trace.Signed(by)
	default:
		return modifier.Operator.String() + " " + by.Quoted()
	}
}

func (c *Compiler) mayFire(n *model.Node) Cond {
	t, use := c.t, lower.UseOf(n)
	return func(f *Frame) bool {
		if use.Adjusts && f.Run.pinAt(use.Slot) != nil {
			if t.Trace != nil {
				t.noteSkipped(use.Rule, f.Run.Steps[use.Slot].Name+" was given")
			}
			return false
		}
		if use.Kind == model.Before && use.Slot < 0 && f.Run.IsOpened {
			return false
		}
		if use.AddsExtra && f.Run.IsRepeat {
			if t.Trace != nil {
				t.noteSkipped(use.Rule, "this "+f.Run.Name()+" is itself a repeat")
			}
			return false
		}
		a := f.attachment(use)
		isOn := use.Event == model.Removed || derived.IsOn(a.Held)
		return isOn && !slices.Contains(t.running, *a)
	}
}

// IsInSteadyHook reports whether a hook is running that a look-ahead could run too. It would then pass over that hook,
// so its result depends on more than the state.
func (t *Thread) IsInSteadyHook() bool {
	for i := range t.running {
		if hook := t.running[i].Rule; hook.Kind != model.On && hook.Effects&model.Unsteady == 0 {
			return true
		}
	}
	return false
}

func (c *Compiler) runHook(n *model.Node) Stmt {
	t, use := c.t, lower.UseOf(n)
	return func(f *Frame) bool {
		if t.Watcher != nil {
			t.watchRule(f, use, true)
		}
		if t.Trace != nil {
			t.Trace.Open(&trace.Node{Kind: trace.Hook, Label: use.Owner, Detail: use.Header, Pos: use.Pos})
		}
		a, body := f.attachment(use), t.Compiler.routine(use.Body)
		inner := t.enterRoutine(body, a.Holder, a.Held, f.Run)
		inner.Hook = use.Rule
		inner.isReaction = use.Kind != model.Before
		t.running = append(t.running, *a)
		stopped := body.block(inner)
		t.running = t.running[:len(t.running)-1]
		t.Leave()
		if t.Trace != nil {
			t.Trace.Close()
		}
		return stopped
	}
}
