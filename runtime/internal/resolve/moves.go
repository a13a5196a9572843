package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A move is an action with its actor, its target, its choices and the copy that it is taken through.
type move struct {
	value  value.Value // the move itself
	action *model.Action
	actor  *state.Unit
	target value.Value
	via    *state.Held
	params value.Value   // for a move that has been made already, a list of all that it was given
	chosen []value.Value // for the action's Choices, in their order

	looks int // how often it has been looked ahead at with no cell
	// These are made when first needed.
	isLegal     *memo.Cell
	steps       []knownStep
	lastVariant *variant
	narrower    []*move // those that have made one more choice, to give out again
}

type knownStep struct {
	slot int
	cell *memo.Cell
}

func newMove(action *model.Action, actor *state.Unit, target value.Value, via *state.Held, params value.Value) *move {
	m := &move{action: action, actor: actor, target: target, via: via, params: params}
	m.value = value.Of(m)
	return m
}

func (m *move) Name() string {
	args := []string{m.actor.Name()}
	if !m.target.IsNone() {
		args = append(args, m.target.String())
	}
	if len(m.chosen) > 0 {
		args = append(args, ChoiceOf(m.value))
	}
	return m.action.Name() + "(" + strings.Join(args, ", ") + ")"
}

func (*move) Sort() string { return "a move" }

func (m *move) Parts() []value.Value {
	parts := []value.Value{m.action.Value, m.actor.Value, m.target, m.via.OrNone(), m.params}
	if len(m.chosen) > 0 {
		parts = append(parts, value.Record(m.choiceShape(), m.chosen))
	}
	return parts
}

// Matches makes a move equal the same move from another listing, and its action.
func (m *move) Matches(other value.Value) bool {
	if twin, ok := other.Thing().(*move); ok {
		isSameOffer := twin.action == m.action && twin.via == m.via && twin.actor == m.actor
		return isSameOffer && twin.target == m.target && slices.EqualFunc(twin.chosen, m.chosen, value.Equal)
	}
	return other == m.action.Value
}

// Compose returns the move or view that has these parts, for a saved game. Its action may have gained parameters since.
func Compose(parts []value.Value) (value.Value, bool) {
	const ofView, ofMove, ofChoice = 2, 5, 6
	if len(parts) == ofView {
		return value.Of(view{parts[0], parts[1] == value.Bool(true)}), true
	}
	if len(parts) != ofMove && len(parts) != ofChoice {
		return value.Value{}, false
	}
	action, _ := parts[0].Thing().(*model.Action)
	actor := state.AsUnit(parts[1])
	params, _ := parts[4].AsList()
	if action == nil || actor == nil || len(params) > len(action.Params) {
		return value.Value{}, false
	}
	m := newMove(action, actor, parts[2], state.AsHeld(parts[3]), parts[4])
	if len(parts) == ofChoice {
		fits := m.restoreChoices(parts[5])
		return m.value, fits
	}
	return m.value, true
}

// give gives a run of the move's action its arguments.
func (m *move) give(run *eval.Run) {
	steps := run.Frame.Locals
	params, _ := m.params.AsList()
	for i, param := range params {
		steps[run.Params[i].Slot] = param
	}
	for i, chosen := range m.chosen {
		steps[m.action.Choices[i].Slot] = chosen
	}
	steps[model.ActorSlot] = m.actor.Value
	if !m.target.IsNone() {
		steps[model.TargetSlot] = m.target
	}
	if m.via != nil {
		run.Give(model.ViaSlot, m.via.Value)
	}
}

// ofMove returns a move's member, which is the field of its action's record at index, or -1.
func (r *Resolver) ofMove(m *move, member *model.Member, index int, pos *diag.Pos) value.Value {
	switch property := member.Property; {
	case property == model.PropAction:
		return m.action.Value
	case property == model.PropActor:
		return m.actor.Value
	case property == model.PropTarget:
		return m.target
	case index >= 0:
		return r.stepOfMove(m, member, m.action.Shown[index], pos)
	case property == model.PropVia:
		return m.via.OrNone()
	case property == model.PropName:
		return value.Text(m.action.Name())
	}
	return value.Value{} // tactics ask the same of every move, and a slip in the name is caught at load
}

func (r *Resolver) stepOfMove(m *move, member *model.Member, slot int, pos *diag.Pos) value.Value {
	for _, step := range m.steps {
		if step.slot == slot {
			return r.remembered(step.cell)
		}
	}
	a := r.action(m.action)
	if !a.ahead().Known.Has(slot) {
		fault := diag.New(*pos, diag.TooEarly, "the %s of %s depends on dice or choices, so it is not known until the move is made",
			member.Name, m.Name())
		r.Fail(*pos, fault.WithFix("read take(move).%s, or ask mean(take(move).%[1]s)", member.Name))
	}
	if !m.isFamiliar() {
		m.looks++
		return r.stepAhead(m, slot, pos)
	}
	cell := memo.NewCell(nil, func() value.Value { return r.stepAhead(m, slot, pos) })
	m.steps = append(m.steps, knownStep{slot, cell})
	return r.remembered(cell)
}

func (r *Resolver) stepAhead(m *move, slot int, pos *diag.Pos) (v value.Value) {
	r.lookAhead(r.action(m.action), slot, pos, m.give, func(run *eval.Run, _ bool) { v = run.Frame.Locals[slot] })
	return v
}

// isFamiliar reports whether a move is worth cells of its own. In a large fight, most are looked at only once or twice.
func (m *move) isFamiliar() bool {
	const enoughLooks = 8
	return m.looks >= enoughLooks
}

func take(r *Resolver, c eval.Call) value.Value { return r.makeMove(c, false) }

func (r *Resolver) makeMove(c eval.Call, isRepeat bool) value.Value {
	m, ok := c.Args[0].Thing().(*move)
	if !ok {
		r.Fail(*c.At, c.Args[0].Mismatch("a move").WithFix("take one of moves(unit), if there are any"))
	}
	a := r.action(m.action)
	run := r.Begin(a.Action, a.blank, c.At)
	run.IsRepeat = isRepeat
	m.give(run)
	for _, named := range c.Named {
		slot := a.Slot(named.Name)
		if slot < 0 || slot == model.StoppedSlot {
			r.Failf(*c.At, diag.Unknown, "%s has no parameter or step called %s", a.Name(), named.Name)
		}
		run.Give(slot, named.Value)
	}
	if c.IsUnused {
		run.Wanted = eval.NoSteps
	}
	if c.PassesOver {
		r.performUnlessRefused(a, run, &m.lastVariant)
	} else {
		r.perform(a, run, &m.lastVariant)
	}
	var record value.Value
	if !c.IsUnused {
		record = r.Record(run, *c.At)
	}
	r.Leave()
	return record
}

// Take makes a move for the host. Without a record, odds can merge more outcomes.
func (r *Resolver) Take(v value.Value, withRecord bool) value.Value {
	r.admit(v, diag.Pos{})
	return take(r, eval.Call{Args: []value.Value{v}, At: &diag.Pos{}, IsUnused: !withRecord})
}

// thisMove returns the action under way, with its parameters as they were before any rule modified them.
func thisMove(r *Resolver, c eval.Call) value.Value {
	run := c.Frame.Run
	steps, given := run.Frame.Locals, run.Arguments
	if len(given) == 0 {
		given = steps
	}
	params := make([]value.Value, len(run.Params))
	for i, param := range run.Params {
		params[i] = given[param.Slot]
	}
	actor := r.Units.AsUnit(steps[model.ActorSlot], *c.At)
	m := newMove(run.Action, actor, steps[model.TargetSlot], state.AsHeld(steps[model.ViaSlot]), r.NewList(params, *c.At))
	for _, choice := range run.Choices {
		m.chosen = append(m.chosen, given[choice.Slot])
	}
	return m.value
}

func again(r *Resolver, c eval.Call) value.Value {
	c.Args = []value.Value{thisMove(r, c)}
	return r.makeMove(c, true)
}

// extra is again, but a repeat has no extra of its own.
func extra(r *Resolver, c eval.Call) value.Value {
	if c.Frame.Run.IsRepeat {
		return value.Value{}
	}
	return again(r, c)
}
