package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A foresight is the part of an action that can be known before any dice, cut out to be run by itself.
type foresight struct {
	known      model.SlotSet
	statements []foreseeable
	plans      []stmt // by the slot that they lead to; by StoppedSlot for the requires
	isMove     cond
	targets    expr
	// needsOnlyActor is set if those two read no step but actor and via. They are then worked out at a glance.
	needsOnlyActor bool
	glances        frames
	spending       *spending
}

type foreseeable struct {
	node        *model.Node
	line        line
	sets, reads model.SlotSet
	isRequire   bool
}

func (m *Machine) foresightOf(a *action) *foresight {
	if a.foresight == nil {
		m.plain.inOwnFrame(func() { a.foresight = m.newForesight(a) })
	}
	return a.foresight
}

func (m *Machine) newForesight(a *action) *foresight {
	s := &foresight{plans: make([]stmt, len(a.Steps)), spending: spendingOf(a.Body)}
	live, changed := &liveness{action: a.Action}, false
	var unknown model.SlotSet
	for _, param := range a.Defaults {
		if n := param.Default; n.Effects&anyEffect != 0 || model.Reads(n, model.StepValue).Meets(unknown) {
			unknown.Add(param.Slot)
		}
	}
	for _, n := range a.Body.Body.Kids {
		sets := model.Reads(n, model.SetStep, model.Adjust)
		changed = changed || n.Effects&model.Changes != 0
		if n.Effects&anyEffect != 0 || model.Reads(n, model.StepValue).Meets(unknown) {
			unknown.AddAll(sets)
			continue
		}
		decides := !changed && (model.Reads(n, model.Demand) != nil || callsBuiltIn(n, model.FnStop))
		s.statements = append(s.statements, foreseeable{n, m.plain.line(n, live), sets, live.reads(n), decides})
	}
	for slot := range a.Steps {
		if !unknown.Has(slot) {
			s.known.Add(slot)
		}
	}
	if a.Move != nil {
		s.isMove = m.plain.cond(a.Move)
	}
	if a.Targets != nil {
		s.targets = m.plain.expr(a.Targets)
	}
	both := &model.Node{Extra: []*model.Node{a.Move, a.Targets}}
	s.needsOnlyActor = model.SlotSet{1<<model.ViaSlot | 1<<model.ActorSlot}.Covers(model.Reads(both, model.StepValue))
	if s.glances.locals = model.TargetSlot + 1; model.Reads(both, model.Collect) != nil {
		s.glances.locals = a.Body.Locals
	}
	return s
}

// leadingTo returns the statements that lead to a step or, for StoppedSlot, that decide whether the action is allowed.
func (s *foresight) leadingTo(slot int) (statements []foreseeable) {
	var needed model.SlotSet
	needed.Add(slot)
	for _, statement := range slices.Backward(s.statements) {
		if statement.sets.Meets(needed) || statement.isRequire && slot == model.StoppedSlot {
			needed.AddAll(statement.reads)
			statements = append(statements, statement)
		}
	}
	slices.Reverse(statements)
	return statements
}

// looking sets the machine to work things out without letting anything happen, until the caller is done.
func (m *Machine) looking() (before look) {
	before = look{m.Trace, m.code, m.forbidden}
	m.Trace, m.code, m.forbidden = nil, m.plain, m.forbidden|anyEffect
	return before
}

type look struct {
	recorder  *trace.Recorder
	code      *compiler
	forbidden model.Effects
}

func (m *Machine) doneLooking(before look) {
	m.Trace, m.code, m.forbidden = before.recorder, before.code, before.forbidden
}

// foresee starts an action only to look at it. Rules that would roll or change anything are left out.
// It reports whether see ran to its end, unstopped and unrefused. The machine must be looking.
func (m *Machine) foresee(a *action, pos *diag.Pos, see func(*run) (stopped bool)) (allowed bool) {
	known, depth, outer := m.foresightOf(a).known, m.depth, m.run
	refused := m.refusal(func() {
		r := m.begin(a, pos)
		r.foreseen = known
		allowed = !see(r)
	})
	m.depth, m.run = depth, outer
	return allowed && refused == nil
}

// follow casts a run that has its arguments, and looks ahead as far as a step or, for StoppedSlot, until it is known
// whether the action is allowed.
func (m *Machine) follow(r *run, slot int, pos *diag.Pos) (stopped bool) {
	tailored := m.castAsExpected(r, slot, pos)
	if tailored == nil {
		m.cast(r, pos)
		tailored = m.tailored(r, slot)
	}
	if tailored != nil {
		return tailored.run()
	}
	s := r.foresight
	if s.plans[slot] == nil {
		var lines []line
		for _, statement := range s.leadingTo(slot) {
			lines = append(lines, statement.line)
		}
		s.plans[slot] = m.inOrder(lines)
	}
	m.fillDefaults(r)
	return m.open(r) || s.plans[slot](r.frame)
}

// lookAhead reports whether an action is allowed as far as can be seen before any effect and, if so,
// whether it takes a rehearsal to be sure.
func (m *Machine) lookAhead(a *action, pos *diag.Pos, give func(*run)) (allowed, maySpend bool) {
	allowed = m.foresee(a, pos, func(r *run) bool {
		give(r)
		stopped := m.follow(r, model.StoppedSlot, pos)
		maySpend = !stopped && m.maySpend(r)
		return stopped
	})
	return allowed, maySpend
}

// isLegal reports whether a move may be made. The machine must be looking.
func (m *Machine) isLegal(a *action, v *move, pos *diag.Pos) bool {
	allowed, maySpend := m.lookAhead(a, pos, func(r *run) { m.giveMove(r, v) })
	if maySpend {
		return !m.mustBeRefused(a.Action, pos, func(r *run) { m.giveMove(r, v) })
	}
	return allowed
}

func (c *compiler) can(call *model.Node) expr {
	site := call.Site()
	action, _ := site.Callee.(*model.Action)
	m, args := c.m, c.m.plain.exprs(call.Kids)
	give := func(r *run, f *frame) {
		for i, arg := range args {
			r.give(site.Places[i], arg(f))
		}
	}
	return func(f *frame) value.Value {
		before := m.looking()
		allowed, maySpend := m.lookAhead(m.plain.action(action), &call.Pos, func(r *run) { give(r, f) })
		if maySpend {
			allowed = !m.mustBeRefused(action, &call.Pos, func(r *run) { give(r, f) })
		}
		m.doneLooking(before)
		return value.Bool(allowed)
	}
}
