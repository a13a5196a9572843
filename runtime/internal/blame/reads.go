package blame

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A context is what the names in some code stand for. Any of them may be nil.
type context struct {
	run  *eval.Run
	self *state.Unit
	this *state.Held
}

// A subject is a value that rules change.
type subject struct {
	name string
	// isWhole is set if it is known to be a whole number, and isFraction if it is known not to be.
	isWhole, isFraction bool
	shown               string // its value, if that is a fraction
	howToRound          string
}

// action follows what an action was doing at some places.
func (s *search) action(places []diag.Pos, in context) {
	isFound := s.codeAt(in.run.Body.Body, places, in)
	if isFound || in.run != s.Run {
		return
	}
	// The fault is in a modifier, or in a define that was inlined and so has no frame.
	for slot := range in.run.Steps {
		for _, a := range s.rulesAt(in.run.Steps[slot].Modify, in.run) {
			if s.isUsers(a.Pos) && (s.leadsToFault(a.Body) || s.leadsToFault(a.When)) {
				s.consider(suspect{evidence: madeCall, pos: a.Pos, deed: a.Owner + " does this"})
			}
		}
	}
	s.least = mayHaveMadeFraction // any step could be the cause, so it is not enough to have changed one
	for slot := range in.run.Steps {
		s.step(slot, in)
	}
	s.least = changedIt
}

// leadsToFault reports whether the place that failed is in a routine, which may be nil, or in a define that it calls.
func (s *search) leadsToFault(routine *model.Routine) bool {
	leads := false
	var entered []*model.Define
	var look func(*model.Node)
	look = func(n *model.Node) {
		leads = leads || n.Pos == s.failed
		if define := n.Define(); define != nil && !slices.Contains(entered, define) {
			entered = append(entered, define)
			define.Body.Body.Walk(look)
		}
	}
	if routine != nil {
		routine.Body.Walk(look)
	}
	return leads
}

// codeAt follows what is read by the parts of some code that are at some places, and reports whether there are any.
func (s *search) codeAt(code *model.Node, places []diag.Pos, in context) (isFound bool) {
	code.Walk(func(n *model.Node) {
		if n.Op != model.For && n.Pos.Known() && slices.Contains(places, n.Pos) {
			isFound = true
			s.reads(n, in)
		}
	})
	return isFound
}

// reads follows the steps, stats and values of traits that a node reads.
func (s *search) reads(code *model.Node, in context) {
	code.Walk(func(n *model.Node) {
		switch n.Op {
		case model.StepValue:
			s.step(n.Slot, in)
		case model.Field:
			owner := in.valueOf(n.Kids[0])
			if h := state.AsHeld(owner); h != nil && h.Trait != nil {
				s.traitValue(h, n.Member().IndexIn(h.Trait.Shape))
			}
			s.stat(state.AsUnit(owner), n.Member().Stat)
		case model.Index:
			stat, _ := in.valueOf(n.Kids[1]).Thing().(*model.Stat)
			s.stat(state.AsUnit(in.valueOf(n.Kids[0])), stat)
		}
	})
}

// valueOf returns what a node stands for if that takes no working out, and otherwise none.
func (in context) valueOf(n *model.Node) value.Value {
	switch {
	case n.Op == model.Self:
		return in.self.OrNone()
	case n.Op == model.This:
		return in.this.OrNone()
	case n.Op == model.StepValue && in.run != nil:
		return in.run.Frame.Locals[n.Slot]
	case n.Member().IsView() && n.Member().Property == model.PropFull:
		return in.valueOf(n.Kids[0])
	}
	return n.Value
}

// visit reports whether this is the first time that the search has come to one of an owner's values.
func (s *search) visit(owner any, index int) (isFirst bool) {
	key := [2]any{owner, index}
	isFirst = !s.seen[key]
	s.seen[key] = true
	return isFirst
}

func (s *search) step(slot int, in context) {
	run := in.run
	if run == nil {
		return
	}
	if isFirst := s.visit(run, slot); !isFirst {
		return
	}
	step, v := &run.Steps[slot], run.Frame.Locals[slot]
	changed := subject{
		name:    run.Name() + "." + step.Name,
		isWhole: v.Kind() == value.KindNumber && v.IsWhole(), isFraction: model.IsFraction(v), shown: v.String(),
	}
	if !step.IsParam {
		changed.howToRound = roundingPatch("action", run.Name(), step.Name)
	}
	for _, point := range []*model.Point{step.Modify, step.After} {
		for _, a := range s.rulesAt(point, run) {
			if a.Kind == model.ModifyStep || a.Adjusts {
				s.rule(a, changed, run)
			}
		}
	}
	own := context{run, run.Frame.Self, run.Frame.This}
	run.Body.Body.Walk(func(n *model.Node) {
		if (n.Op == model.SetStep || n.Op == model.Adjust) && n.Slot == slot && len(n.Kids) > 0 {
			s.formula(n.Kids[0], changed, own)
		}
	})
}

func (s *search) rulesAt(point *model.Point, run *eval.Run) []derived.Attachment {
	if point == nil {
		return nil
	}
	start := len(s.Pending)
	rules := slices.Clone(s.Gather(point, run))
	s.Pending = s.Pending[:start]
	return rules
}

func (s *search) stat(u *state.Unit, stat *model.Stat) {
	if u == nil || stat == nil || derived.Of(u) == nil || u.Sheet().Of.Specs[stat.ID] == nil {
		return
	}
	if isFirst := s.visit(u, stat.ID); !isFirst {
		return
	}
	sheet := u.Sheet()
	spec := sheet.Of.Specs[stat.ID]
	changed := subject{name: u.Name() + "." + stat.Name(), isWhole: spec.Rounding != model.NoRounding}
	changed.howToRound = roundingPatch("unit", sheet.Of.Name(), stat.Name())
	for _, a := range derived.Of(u).StatRules {
		if a.Stat == stat {
			s.rule(a, changed, nil)
		}
	}
	s.givenOrDefault(sheet.Given, stat.ID, spec, changed, context{self: u})
}

func (s *search) traitValue(h *state.Held, index int) {
	if index < 0 || h.Holder == nil || derived.Of(h.Holder) == nil {
		return
	}
	if isFirst := s.visit(h, index); !isFirst {
		return
	}
	spec := h.Trait.Specs[index]
	changed := subject{name: h.Name() + "." + spec.Name, isWhole: spec.Rounding != model.NoRounding}
	for _, a := range derived.Of(h.Holder).ValueRules {
		if a.Modifies(h, index) {
			s.rule(a, changed, nil)
		}
	}
	var given []model.Given
	if h.Entry != nil {
		given = h.Entry.Given
	}
	s.givenOrDefault(given, index, spec, changed, context{self: h.Holder, this: h})
}

// givenOrDefault follows the formula of a stat or a trait's value. A sheet's is suspected only if it is no whole number:
// every sheet gives some.
func (s *search) givenOrDefault(given []model.Given, index int, spec *model.Spec, changed subject, in context) {
	formula := spec.Default
	if i := slices.IndexFunc(given, func(g model.Given) bool { return g.Index == index }); i >= 0 {
		formula = given[i].Value
	}
	if formula == nil {
		return
	}
	v, _ := s.Peek(formula, derived.Attachment{Holder: in.self, Held: in.this}, nil)
	if !model.IsFraction(v) {
		s.reads(formula.Body, in)
		return
	}
	changed.isFraction, changed.shown = true, v.String()
	s.formula(formula.Body, changed, in)
}

// formula suspects a user's formula for a value, unless what it reads is as much to blame.
func (s *search) formula(n *model.Node, changed subject, in context) {
	s.reads(n, in)
	if s.isUsers(n.Pos) {
		s.consider(changed.by("this line", n.Pos, false))
	}
}

// rule suspects a user's modifier or hook if it applies, and follows what it reads.
func (s *search) rule(a derived.Attachment, changed subject, run *eval.Run) {
	if a.When != nil {
		if holds, isKnown := s.Peek(a.When, a, run); isKnown && holds != value.Bool(true) && a.Kind != model.After {
			return
		}
	}
	if s.isUsers(a.Pos) {
		var amount value.Value
		if a.Kind != model.After {
			amount, _ = s.Peek(a.Body, a, run)
		}
		if amount.Kind() == value.KindNumber && amount.IsWhole() {
			changed.isWhole = true // if it is not, that is another's doing
		}
		s.consider(changed.by(a.Owner, a.Pos, model.IsFraction(amount)))
	}
	s.reads(a.Body.Body, context{run, a.Holder, a.Held})
}

// by returns the case against a line that changes a value.
func (c subject) by(who string, pos diag.Pos, isByFraction bool) suspect {
	found := suspect{evidence: changedIt, pos: pos, deed: who + " changes " + c.name}
	if c.isWhole || !c.isFraction && !isByFraction {
		return found
	}
	found.evidence, found.fix = mayHaveMadeFraction, c.howToRound
	if isByFraction {
		found.evidence = madeFraction
	}
	if c.isFraction {
		found.deed = who + " makes " + c.name + " " + c.shown
	}
	return found
}

func roundingPatch(noun, owner, name string) string {
	return fmt.Sprintf(`have it rounded: patch %s %s { %s { round = "down" } }`, noun, owner, name)
}
