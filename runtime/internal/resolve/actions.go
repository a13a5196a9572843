package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An action is a model.Action, with the code that has been made of it.
type action struct {
	*model.Action
	blank []value.Value // its steps before any argument is given
	forms []*form
	uses  map[string]*model.Use // by key

	lookAhead *lower.LookAhead // these are made when first needed
	spending  *spending
}

// A form is an action as it is lowered and compiled for one kind of run.
type form struct {
	formKind
	pinned  []int
	lowered *model.Node
	code    eval.Stmt
}

type formKind struct {
	goal                int
	isTraced, isForOdds bool
	use                 *model.Use
}

// The goal of a look-ahead is the slot that it is for. These stand for other code.
const (
	wholeAction = -1
	onlyOffer   = -2
	firstChoice = -3 // the list of an action's first choice; those of the others count down from here
)

func (r *Resolver) action(bound *model.Action) *action {
	if r.actions[bound.ID] == nil {
		a := &action{Action: bound, blank: make([]value.Value, bound.Body.Locals)}
		for _, param := range bound.Defaults {
			a.blank[param.Slot] = state.Unset
		}
		r.actions[bound.ID] = a
	}
	return r.actions[bound.ID]
}

func (f *form) hasPinsOf(run *eval.Run) bool {
	return slices.EqualFunc(f.pinned, run.Pins, func(slot int, pin eval.Pin) bool { return slot == pin.Slot })
}

// formFor returns the code for a run that has been given its arguments.
func (r *Resolver) formFor(a *action, run *eval.Run, goal int) *form {
	kind := formKind{goal, r.Trace != nil, r.Compiler.IsForOdds(), run.Use}
	if kind.isForOdds && run.Use == nil && run.Wanted == eval.NoSteps {
		kind.use = unusedResult
	}
	for _, f := range a.forms {
		if f.formKind == kind && f.hasPinsOf(run) {
			return f
		}
	}
	f := &form{formKind: kind}
	for _, pin := range run.Pins {
		f.pinned = append(f.pinned, pin.Slot)
	}
	switch {
	case goal == wholeAction:
		f.lowered = lower.Action(a.Action, lower.Options{Pinned: run.Pinned(), IsTraced: kind.isTraced})
	case goal == onlyOffer:
		f.lowered = a.ahead().Offer()
	case goal <= firstChoice:
		f.lowered = a.ahead().Choices(a.Choices[firstChoice-goal])
	default:
		f.lowered = a.ahead().To(goal, run.Pinned())
	}
	f.code = r.Compiler.Action(a.Action, f.lowered, kind.use)
	const mostForms = 256 // a script could pin every choice of steps in turn
	a.forms = append(a.forms[max(0, len(a.forms)-mostForms):], f)
	return f
}

// perform takes an action whose run has been given its arguments. last is where the caller keeps the variant that it used
// last, since it mostly uses that again.
func (r *Resolver) perform(a *action, run *eval.Run, last **variant) {
	r.cast(run)
	if r.Watcher != nil && !r.IsWeighing() {
		r.Watcher.Action(a.Action, run.Actor)
	}
	variant := r.variantFor(a, run, last)
	if variant != nil {
		variant.run(run)
	} else {
		r.formFor(a, run, wholeAction).code(run.Frame)
	}
	r.Run = run.Outer
}

// performUnlessRefused is perform for a call in an after hook or an on handler. Those react to what has already happened,
// and a refusal must not take that back. So the action alone is undone, and comes out as stopped, with no steps.
func (r *Resolver) performUnlessRefused(a *action, run *eval.Run, last **variant) {
	refusal := r.Refusal(func() { r.perform(a, run, last) })
	if refusal == nil {
		return
	}
	steps := run.Frame.Locals
	for slot := range a.Steps {
		if !a.IsGiven(slot) || steps[slot] == state.Unset {
			steps[slot] = value.Value{}
		}
	}
	steps[model.StoppedSlot] = value.Text(refusal.Message)
	name := a.Name()
	if run.Actor != nil {
		name = run.Actor.Name() + "'s " + name
	}
	r.Announce(name, "is passed over:", strings.TrimSuffix(refusal.Message, "."))
}

// cast makes a run the one under way, and works out who takes part in it.
func (r *Resolver) cast(run *eval.Run) {
	run.Outer = r.Run
	r.Run = run
	r.findUnits(run)
	if run.Holder != nil || run.ActorNoun != nil {
		r.qualify(run)
	}
}

// findUnits finds the actor and the target. The actor must be a unit, and a text stands for the unit that it names.
func (r *Resolver) findUnits(run *eval.Run) {
	steps := run.Frame.Locals[:model.TargetSlot+1]
	actor, target := &steps[model.ActorSlot], &steps[model.TargetSlot]
	run.Actor, run.Target = state.AsUnit(*actor), state.AsUnit(*target)
	if run.Actor == nil && !actor.IsNone() && *actor != state.Unset {
		run.Actor = r.Units.AsUnit(*actor, *run.At)
		*actor = run.Actor.Value
	}
	if run.Target == nil && target.Kind() == value.KindText {
		run.Target = r.Units.AsUnit(*target, *run.At)
		*target = run.Target.Value
	}
	if r.Cache.IsRecording() && run.IsReached {
		r.noteRulesRead(run)
	}
}

// noteRulesRead notes that the value being cached depends on which rules the units have, even where they have none.
func (r *Resolver) noteRulesRead(run *eval.Run) {
	r.Cache.Read(&r.Profiles.Extent)
	for _, u := range [...]*state.Unit{run.Actor, run.Target} {
		if u != nil {
			r.ProfileOf(u)
		}
	}
}

// qualify makes sure that the actor is one who may take the action, and finds the copy that it is taken through.
func (r *Resolver) qualify(run *eval.Run) {
	at, steps := *run.At, run.Frame.Locals
	actor := r.Units.AsUnit(steps[model.ActorSlot], at)
	if sheet := r.ProfileOf(actor).Sheet; run.ActorNoun != nil && !sheet.Of.Is(run.ActorNoun) {
		r.Failf(at, diag.Refused, "%s is not a %s, and so cannot take %s", actor.Name(), run.ActorNoun.Name(), run.Name())
	}
	run.Frame.Self = actor
	if run.Holder == nil {
		return
	}
	given := steps[model.ViaSlot]
	via := state.AsHeld(given)
	if given.IsNone() || given == state.Unset {
		via = r.Stats.Best(actor, nil, run.Holder)
	} else if via == nil {
		via = r.Stats.Best(actor, nil, eval.AsTrait(r.Thread, given, at))
	}
	if via == nil || !derived.IsOn(via) || via.Holder != actor || !via.Trait.Is(run.Holder) {
		r.Failf(at, diag.Refused, "%s needs %s to take %s", actor.Name(), run.Holder.Name(), run.Name())
	}
	run.Frame.This = via
	run.Give(model.ViaSlot, via.Value)
}

// What the caller of an action takes from it, if not the slot of one step.
const (
	wholeRecord = -1
	noResult    = -2
)

type actionCall struct {
	*Resolver
	callee  *action
	args    eval.Arguments
	site    *model.CallSite
	at      *diag.Pos
	hasPins bool // some argument is not a parameter
	taken   int
	wanted  *model.SlotSet
	use     *model.Use

	lastVariant *variant
}

func (r *Resolver) compileActionCall(c *eval.Compiler, n *model.Node, args []eval.Operand, taken int) eval.Expr {
	bound := n.Action()
	call := &actionCall{Resolver: r, callee: r.action(bound), args: eval.ArgumentsOf(n, args), site: n.Site(), at: &n.Pos, taken: taken}
	call.hasPins = slices.ContainsFunc(n.Site().Places, func(slot int) bool { return slot == model.ViaSlot || !bound.Steps[slot].IsParam })
	if taken != wholeRecord {
		call.wanted = &model.SlotSet{}
		call.wanted.Add(max(taken, model.StoppedSlot))
	}
	if c.IsForOdds() && !r.HasPlainOdds {
		return call.asPart()
	}
	return call.run
}

func (c *actionCall) run(caller *eval.Frame) value.Value {
	run := c.Begin(c.callee.Action, c.callee.blank, c.at)
	if c.hasPins {
		giveAll(run, c.args, caller)
	} else {
		c.args.Fill(run.Frame.Locals, caller)
	}
	run.Wanted, run.Use = c.wanted, c.use
	if caller.PassesOver(c.site) {
		c.performUnlessRefused(c.callee, run, &c.lastVariant)
	} else {
		c.perform(c.callee, run, &c.lastVariant)
	}
	var result value.Value
	if c.taken >= 0 {
		result = run.Frame.Locals[c.taken]
	} else if c.taken == wholeRecord {
		c.clearUnwanted(run)
		result = c.Record(run, *c.at)
	}
	c.Leave()
	return result
}

func giveAll(run *eval.Run, args eval.Arguments, caller *eval.Frame) {
	for i := range args {
		run.Give(args[i].Place, args[i].In(caller))
	}
}

// Act has a unit take an action of one parameter. It returns the steps, which are good until anything else is run.
// For odds, only those that are wanted are kept.
func (r *Resolver) Act(bound *model.Action, u *state.Unit, wanted *model.SlotSet) []value.Value {
	a := r.action(bound)
	run := r.Begin(bound, a.blank, &bound.Pos)
	run.Frame.Locals[bound.Params[0].Slot] = u.Value
	run.Wanted = wanted
	r.perform(a, run, new(*variant))
	r.Leave()
	return run.Frame.Locals
}
