package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/lint"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (s *scope) block(items []lang.Item) *model.Node {
	block := &model.Node{Op: model.Block, Kids: make([]*model.Node, 0, len(items))}
	for _, item := range items {
		n := s.statement(item)
		if n != nil {
			block.Kids = append(block.Kids, n)
		}
	}
	return block
}

// statement returns nil for an item that cannot run.
func (s *scope) statement(item lang.Item) *model.Node {
	switch item := item.(type) {
	case *lang.Value:
		if item.Keyword == "" {
			return s.assignName(item)
		}
	case *lang.Patch:
		// In a hook, patch changes a step even if the built-in rules added that after their first release.
		v, isValue := item.Change.(*lang.Value)
		if !isValue || s.rule == nil {
			break
		}
		slot := s.stepSlot(v.Name)
		if slot >= 0 {
			return s.change(v.Name, s.expr(v.Value), v)
		}
	case *lang.Assign:
		return s.assign(item)
	case *lang.Eval:
		return s.eval(item)
	case *lang.If:
		cond := s.bindShared(item.Cond, func() *model.Node { return s.condition(item.Cond) })
		return node(model.If, item, model.AnySort, cond, s.block(item.Then), s.block(item.Else))
	case *lang.For:
		return s.loop(item.Var, item.List, func() *model.Node { return s.block(item.Body) })
	case *lang.Check:
		return s.check(item)
	}
	s.misplaced(item, "among steps and statements")
	return nil
}

func (s *scope) eval(item *lang.Eval) *model.Node {
	switch e := item.Expr.(type) {
	case *lang.Call:
		return s.bindShared(e, func() *model.Node { return s.call(e, true) })
	case *lang.Lua:
		return s.luaBlock(e, true)
	}
	faults := len(s.faults)
	n := s.expr(item.Expr)
	if !s.typed && len(s.faults) == faults {
		fault := s.errorf(item.Pos(), diag.Misplaced, "this is worked out and then thrown away").
			WithFix("give it a name, or if it belongs to the line above, end that line with the operator")
		if n.Op == model.Comparison && n.Operator == model.Equal {
			fault.Fix = "write = to set a value, or put expect or require in front to check it"
		}
	}
	return n
}

func (s *scope) check(item *lang.Check) *model.Node {
	n := node(model.Demand, item.Cond, model.AnySort, s.condition(item.Cond))
	if item.Keyword == "expect" {
		n.Op = model.Expect
		if !s.inTest && !s.typed {
			s.errorf(item.Pos(), diag.Misplaced, "expect belongs in a test").WithFix("write require")
		}
	}
	if item.Message != nil {
		n.Kids = append(n.Kids, s.expr(item.Message))
	}
	return n
}

// assignName binds name = expression.
func (s *scope) assignName(item *lang.Value) *model.Node {
	if item.Value == nil {
		s.errorf(item.Pos(), diag.Syntax, "%s has no value", item.Name.Text).WithFix("write %s = …", item.Name.Text)
	}
	s.warnOfSwappedSigns("=", item.Value)
	v := s.bindShared(item.Value, func() *model.Node { return s.expr(item.Value) })
	slot := s.stepSlot(item.Name)
	if !s.ownsSteps || slot < 0 || s.findLocal(item.Name.Text) != nil {
		if len(item.Attrs) > 0 {
			s.errorf(item.Attrs[0].Pos(), diag.Misplaced, "only an action's steps have attributes").
				WithFix("use min(…), max(…) or floor(…)")
		}
		s.hideWithVariable(item)
		return s.change(item.Name, v, item)
	}
	s.stepAttributes(&s.action.Steps[slot], item.Attrs)
	n := node(model.SetStep, item, model.AnySort, v)
	n.Slot = slot
	s.stepWrites = append(s.stepWrites, n)
	if s.readsItself(item) {
		n.Op = model.Adjust
	}
	if s.Program.Added[item.Name] {
		s.addedSteps = append(s.addedSteps, lint.AddedStep{Name: item.Name, Action: s.action})
	}
	s.noteStepType(slot, v.Known)
	s.set[slot] = true
	return n
}

// noteStepType keeps only the types that a pin or a modifier is unlikely to change.
func (s *scope) noteStepType(slot int, known model.Type) {
	if s.stepTypes == nil {
		s.stepTypes = make([]model.Type, len(s.action.Steps))
	}
	_, isStat := known.Of.(*model.Stat)
	isStable := isStat || known.Sort == model.RecordSort || known.Sort == model.OpenSort
	if s.set[slot] || !isStable {
		known = model.Type{}
	}
	s.stepTypes[slot] = known
}

func (s *scope) stepAttributes(step *model.Step, attrs []lang.Item) {
	for _, attr := range s.attributes(attrs, "a step", "min", "max", "round", "about") {
		switch attr.Name.Text {
		case "round":
			step.Rounding = s.rounding(attr)
		case "min":
			step.Min = s.pure(s.number(attr.Value), "a bound")
		case "max":
			step.Max = s.pure(s.number(attr.Value), "a bound")
		}
	}
}

// change gives a bare name a new value. With a nil value, the node is a place for Lua to store into.
func (s *scope) change(name *lang.Name, v *model.Node, syntax lang.Node) *model.Node {
	n := node(model.SetLocal, syntax, model.AnySort)
	if v != nil {
		n.Kids = []*model.Node{v}
	}
	l := s.findLocal(name.Text)
	slot := s.stepSlot(name)
	if l == nil && slot >= 0 {
		n.Op = model.Adjust
		n.Slot = slot
		s.stepWrites = append(s.stepWrites, n)
		s.checkAdjustable(slot, name)
		return n
	}
	switch {
	case l == nil && v == nil:
		return nil
	case l == nil:
		isFree := s.mayDeclare(name)
		if !isFree {
			return nil
		}
		l = s.addLocal(name, false)
		l.known = v.Known
	case v == nil || l.known != v.Known:
		l.known = model.Type{}
		if s.typed {
			l.known.Sort = model.OpenSort
		}
	}
	n.Slot = l.slot
	return n
}

func (s *scope) checkAdjustable(slot int, name *lang.Name) {
	if s.ownsSteps {
		s.step(slot, name)
	} else if fault := s.whyNotAdjustable(slot, name); fault != nil {
		s.faults = append(s.faults, fault)
	} else if s.rule.Kind == model.After {
		s.rule.Adjusts = true
	} else if slot == model.TargetSlot && s.rule.Slot < 0 {
		s.rule.Redirects = true
	}
}

// whyNotAdjustable returns the error for a hook that changes a step at the wrong moment, or nil.
func (s *scope) whyNotAdjustable(slot int, name *lang.Name) *diag.Diagnostic {
	rule := s.rule
	followsStep := rule.Kind == model.After && rule.Slot == slot
	precedesAction := rule.Kind == model.Before && rule.Slot < 0
	if followsStep || precedesAction && s.action.Steps[slot].IsParam {
		return nil
	}
	return diag.New(name.Pos(), diag.Misplaced, "%s is a step of %s, and this is not the moment to change it", name.Text, s.action.Name()).
		WithFix("use after %[1]s.%[2]s { … } or modify %[1]s.%[2]s", s.action.Name(), name.Text)
}

// mayDeclare reports a fault and returns false if name is taken, and so cannot be a new variable.
func (s *scope) mayDeclare(name *lang.Name) (isFree bool) {
	mistake := s.whyTaken(name).mistake
	if mistake != nil {
		s.faults = append(s.faults, mistake)
	}
	return mistake == nil
}

// A takenName says why a name cannot be a new variable. It is zero for a name that can.
type takenName struct {
	mistake *diag.Diagnostic
	origin  link.Origin
	what    string
}

func (s *scope) whyTaken(name *lang.Name) takenName {
	taken := func(origin link.Origin, what, fix string) takenName {
		mistake := diag.New(name.Pos(), diag.Ambiguous, "%s already has a meaning here, so it cannot be a new variable", name.Text)
		return takenName{mistake.WithFix("%s", fix), origin, what}
	}
	spec := s.ownSpec(name)
	switch {
	case spec == model.LevelSpec:
		return taken(link.User, "", "write this.level")
	case spec >= model.CommonSpecs:
		return taken(s.ValueOrigin(&s.trait.Heading, s.trait.Specs[spec]), "this."+name.Text, "write this."+name.Text)
	case slices.Contains([]string{"self", "this", "parent", "game"}, name.Text):
		return taken(link.User, "", "choose another name")
	}
	things, exact := s.knownThings(name, nil)
	if !exact {
		return takenName{}
	}
	thing := link.Strongest(things, model.ClaimOf)[0]
	origin := thing.Header().Origin
	what := "the " + thing.Header().Noun + " " + name.Text
	switch {
	case model.IsState(thing):
		return taken(origin, what, "write game."+name.Text)
	case model.Is[*model.Global](thing):
		return taken(origin, what, "write patch setting "+name.Text+" = …")
	case s.typed && model.Is[*model.Sheet](thing):
		return taken(origin, what, "choose another name, or write patch "+thing.Header().Noun+" "+name.Text+" { … }")
	}
	return takenName{}
}

func (s *scope) assign(item *lang.Assign) *model.Node {
	op := model.AssignmentSpelled(item.Op)
	if op == model.NoOperator {
		s.unknownOperator(item.Op, item)
		return nil
	}
	s.warnOfSwappedSigns(item.Op, item.Value)
	if name, ok := item.Target.(*lang.Name); ok {
		isKnown := s.meansLocalOrStep(name)
		if !isKnown {
			isFree := s.mayDeclare(name)
			if !isFree {
				return nil
			}
		}
		faults := len(s.faults)
		v := s.arithmetic(op, s.name(name), s.expr(item.Value), item)
		if len(s.faults) > faults {
			return nil
		}
		return s.change(name, v, item)
	}
	target := s.expr(item.Target)
	v := s.expr(item.Value)
	if op != model.Becomes {
		s.arithmetic(op, target, v, item)
	}
	s.checkAssignable(target)
	n := node(model.Assign, item, model.AnySort, target, v)
	n.Operator = op
	n.Own = model.Changes
	return n
}

func (s *scope) checkAssignable(target *model.Node) {
	member := target.Member()
	switch {
	case target.Op == model.GameState || isNone(target):
	case target.Op == model.Index && target.Kids[0].Known.Sort != model.ListSort:
	case target.Op != model.Field || target.Kids[0].Known.Sort == model.RecordSort:
		s.errorf(target.Pos, diag.Misplaced, "this cannot be changed").WithFix("only tracks and states can, like target.Body")
	case target.Kids[0].Known.Sort == model.UnitSort && member.Stat != nil && member.Stat.Slot < 0:
		s.errorf(target.Pos, diag.Misplaced, "%s is a stat, and play changes only tracks and states", member.Stat.Name()).
			WithFix("apply a trait that has modify self.%s", member.Stat.Name())
	}
}
