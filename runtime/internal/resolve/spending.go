package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A spending is what the text of a routine says about its calls of spend, which tells whether a move needs a rehearsal.
// It leaves out what hangs directly on a roll or a choice, since that need not happen.
type spending struct {
	spends  bool
	actions []*model.Action // that it calls, at any depth
	defines []*model.Define

	traits   []*model.Trait // all those of the rules
	handlers []*model.Rule  // that have been read
}

// spendingOf reads an action or a hook.
func (r *Resolver) spendingOf(routine *model.Routine) *spending {
	s := &spending{traits: r.Rules.Traits}
	s.spends = s.read(routine.Body)
	return s
}

// read notes what n calls, and reports whether it spends.
func (s *spending) read(n *model.Node) bool {
	if n == nil || n.Effects&model.MayChange == 0 {
		return false
	}
	isBranch := n.Op == model.If || n.Op == model.Conditional
	if isBranch && n.Kids[0].Effects&(model.Rolls|model.Asks) != 0 {
		inCondition := s.read(n.Kids[0])
		return inCondition || spendsByItself(n.Kids[1]) && spendsByItself(n.Kids[2])
	}
	spends := n.Calls(model.FnSpend, model.FnTake) // the move that is taken could be any
	for i, part := range slices.Concat(n.Kids, n.Extra, []*model.Node{s.enter(n)}, s.handlersOf(n)) {
		if n.Op == model.Block && 0 < i && i < len(n.Kids) && ensures(n.Kids[i-1], part) {
			continue
		}
		partSpends := s.read(part)
		spends = spends || partSpends
	}
	return spends
}

// ensures reports whether one statement is require owner.Track >= amount, and the next spends just that, and so cannot fail.
func ensures(first, next *model.Node) bool {
	if first.Op != model.Demand || !next.Calls(model.FnSpend) || len(next.Kids) != 3 || next.HasNamedArguments() {
		return false
	}
	owner, track, amount := next.Kids[0].Source(), next.Kids[1].Source(), next.Kids[2].Source()
	return first.Kids[0].Source() == owner+"."+track+" >= "+amount
}

func spendsByItself(n *model.Node) bool { return n.HasCall(model.FnSpend) }

// enter returns the body of the action or define that n calls, or nil if there is none or it has been read already.
func (s *spending) enter(n *model.Node) *model.Node {
	if action := n.Action(); action != nil && !slices.Contains(s.actions, action) {
		s.actions = append(s.actions, action)
		return action.Body.Body
	}
	if define := n.Define(); define != nil && !slices.Contains(s.defines, define) {
		s.defines = append(s.defines, define)
		return define.Body.Body
	}
	return nil
}

// handlersOf returns the bodies of the handlers that a call of apply or remove may run, but for those already read.
func (s *spending) handlersOf(n *model.Node) []*model.Node {
	event := model.Applied
	if n.Calls(model.FnRemove) {
		event = model.Removed
	} else if !n.Calls(model.FnApply) {
		return nil
	}
	var named *model.Trait
	if i := slices.Index(n.Site().Places, 1); i >= 0 {
		named, _ = n.Kids[i].Value.Thing().(*model.Trait)
	}
	var bodies []*model.Node
	for _, trait := range s.traits {
		// What the named one grants comes and goes with it, and could be any.
		if named != nil && len(named.Entries) == 0 && !trait.Is(named) {
			continue
		}
		for _, rule := range trait.Rules {
			if rule.Kind == model.On && rule.Event == event && !slices.Contains(s.handlers, rule) {
				s.handlers = append(s.handlers, rule)
				bodies = append(bodies, rule.Body.Body)
			}
		}
	}
	return bodies
}

// spends reports whether a hook spends.
func (r *Resolver) spends(hook *model.Rule) bool {
	if r.spendings[hook] == nil {
		r.spendings[hook] = r.spendingOf(hook.Body)
	}
	return r.spendings[hook].spends
}

// maySpend reports whether a run that has been cast may come to a spend: in its action, in what that calls, or in a hook.
func (r *Resolver) maySpend(a *action, run *eval.Run) bool {
	if a.spending == nil {
		a.spending = r.spendingOf(a.Body)
	}
	if a.spending.spends {
		return true
	}
	r.Cache.Read(&r.Profiles.Extent)
	var hooks []*model.Rule
	for _, hook := range r.Profiles.Hooks {
		isOnItsWay := a.Is(hook.Action) || slices.ContainsFunc(a.spending.actions, func(called *model.Action) bool { return called.Is(hook.Action) })
		if isOnItsWay && r.spends(hook) {
			hooks = append(hooks, hook)
		}
	}
	if hooks == nil {
		return false
	}
	hasHook := func(u *state.Unit) bool {
		isOne := func(held derived.Attachment) bool { return slices.Contains(hooks, held.Rule) }
		return u != nil && slices.ContainsFunc(r.ProfileOf(u).ActionRules(), isOne)
	}
	return hasHook(run.Actor) || hasHook(run.Target) || slices.ContainsFunc(r.Scene(), func(v value.Value) bool { return hasHook(state.AsUnit(v)) })
}
