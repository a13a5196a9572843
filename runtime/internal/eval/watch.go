package eval

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Watcher is told of the rules that a game follows. Unlike a trace, it hears of those that are followed quietly.
type Watcher interface {
	// Rule says that a holder's rule has applied, or that its when was false. isWeighed says that this was only in looking ahead.
	Rule(rule *model.Rule, holder *state.Unit, applied, isWeighed bool)
	// Action says that an action is being taken in earnest.
	Action(action *model.Action, actor *state.Unit)
}

// IsWeighing reports whether the code that is running only looks at what might happen.
func (t *Thread) IsWeighing() bool {
	return t.IsRehearsing || t.Plan != nil || t.Run != nil && t.Run.Known != nil
}

func (t *Thread) watchRule(f *Frame, use *lower.Use, applied bool) {
	t.Watcher.Rule(use.Rule, f.attachment(use).Holder, applied, t.IsWeighing())
}

// watchedWhen returns a rule's compiled when, which tells any watcher if it is false.
func (c *Compiler) watchedWhen(n *model.Node, when Cond) Cond {
	t, use := c.t, lower.UseOf(n)
	if t.Watcher == nil {
		return when
	}
	return func(f *Frame) bool {
		holds := when(f)
		if !holds {
			t.watchRule(f, use, false)
		}
		return holds
	}
}

// watchedAmount returns the compiled formula of a rule. If that is a modifier's amount, it tells any watcher that the modifier applies.
func (c *Compiler) watchedAmount(n *model.Node, formula Expr) Expr {
	t, use := c.t, lower.UseOf(n)
	if t.Watcher == nil || use.Routine != use.Body {
		return formula
	}
	return func(f *Frame) value.Value {
		t.watchRule(f, use, true)
		return formula(f)
	}
}

// checksWords reports whether a say or an ask must make its words with nobody listening. A watcher is looking for the
// faults of a user's rules, and the words may have one.
func (t *Thread) checksWords(n *model.Node) bool {
	return t.Watcher != nil && !t.IsWeighing() && !t.Rules.Program.IsBuiltInText(n.Pos)
}
