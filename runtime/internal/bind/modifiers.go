package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// changes has the operators that a modifier may have.
var changes = map[model.Operator]model.Change{
	model.Becomes:    model.Settle,
	model.Plus:       model.Add,
	model.Minus:      model.Add,
	model.Times:      model.Multiply,
	model.NoLessThan: model.AtLeast,
	model.NoMoreThan: model.AtMost,
}

// roles has, for each reach, the roles in an action in which a rule's holder is affected.
var roles = map[string]model.Role{
	"":         model.AsActor,
	"incoming": model.AsTarget,
	"any":      model.AsActor | model.AsTarget | model.AsBystander,
}

// bindConduct binds the items that nouns, sheets, traits and scenes have in common. It reports whether item is one.
func (s *scope) bindConduct(c *model.Conduct, owner *model.Heading, item lang.Item) bool {
	var rule *model.Rule
	switch item := item.(type) {
	case *lang.Modify:
		if s.scene != nil {
			return false
		}
		rule = s.fresh().modifier(item)
	case *lang.Hook:
		if s.scene != nil && item.Keyword != "on" {
			return false
		}
		rule = s.fresh().hook(item)
	case *lang.Check:
		if item.Keyword == "require" {
			c.Requires = append(c.Requires, s.require(item))
		}
		return item.Keyword == "require"
	case *lang.Grant:
		entry := s.entry(item.Entry, s.trait, nil)
		if entry != nil {
			entry.Granted = true
			c.Entries = append(c.Entries, entry)
		}
		return s.scene == nil
	default:
		return false
	}
	if rule != nil {
		rule.Owner = owner.Name()
		rule.Layer = owner.Decl.Layer
		c.Rules = append(c.Rules, rule)
		s.rules = append(s.rules, rule)
	}
	return true
}

// fresh returns a scope for another routine in the same place.
func (s *scope) fresh() *scope {
	return &scope{
		binder: s.binder, hasSelf: s.hasSelf, noun: s.noun, trait: s.trait, scene: s.scene,
		action: s.action, set: s.set, rule: s.rule,
	}
}

func (s *scope) require(item *lang.Check) *model.Require {
	return &model.Require{
		Cond:    s.formula(item.Cond, "a sheet's rule", model.BoolSort),
		Message: s.formula(item.Message, "a sheet's rule"),
		Pos:     item.Pos(),
		Source:  item.Cond.Source(),
	}
}

func (s *scope) modifier(item *lang.Modify) *model.Rule {
	op := model.AssignmentSpelled(item.Op)
	change, isKnown := changes[op]
	if !isKnown {
		s.unknownOperator(item.Op, item)
		return nil
	}
	rule := &model.Rule{Pos: item.Pos(), Header: model.Excerpt(item.Source()), Change: change, Operator: op, Slot: -1}
	s.rule = rule
	hasTarget := s.bindTarget(rule, item)
	if !hasTarget {
		return nil
	}
	rule.When = s.formula(item.When, "a when", model.BoolSort)
	inner := s.fresh()
	v := inner.expr(item.Value)
	if rule.Change != model.Settle && op != model.Plus {
		inner.checkType(v, model.NumberSort)
	} else if rule.Change != model.Settle {
		inner.checkType(v, model.NumberSort, model.ListSort, model.TextSort)
	}
	if rule.Kind == model.ModifyStep {
		inner.restrict(v, model.Rolls, "a step's modifier")
	} else {
		inner.pure(v, "a stat's modifier")
	}
	rule.Body = inner.routine(v)
	return rule
}

func isName(e lang.Node, text string) bool {
	name, ok := e.(*lang.Name)
	return ok && name.Text == text
}

// bindTarget works out what a modifier changes. It returns false after a fault.
func (s *scope) bindTarget(rule *model.Rule, item *lang.Modify) bool {
	var owner, key lang.Expr
	var name *lang.Name
	switch target := item.Target.(type) {
	case *lang.Field:
		owner, name = target.Owner, target.Name
	case *lang.Index:
		owner, key = target.Owner, target.Key
	}
	if view, ok := owner.(*lang.Field); ok && view.Name.Text == "full" {
		owner = view.Owner
		rule.OfFull = true
	}
	actionName, _ := owner.(*lang.Name)
	switch {
	case item.Reach == "" && isName(owner, "self"):
		rule.Which = s.formula(key, "the stat that a modifier picks")
		if key != nil {
			return true
		}
		return s.bindStatTarget(rule, name)
	case item.Reach == "" && name != nil && s.trait != nil && (isName(owner, "this") || isName(owner, "parent")):
		rule.Kind = model.ModifyValue
		rule.Field = s.memberAt(name)
		rule.OnParent = isName(owner, "parent")
		rule.OnActive = rule.Field.IndexIn(s.trait.Shape) == model.ActiveSpec
		s.checkMember(s.expr(owner).Known, name)
		return true
	case actionName != nil && name != nil && !rule.OfFull && !slices.Contains([]string{"self", "actor", "target"}, actionName.Text):
		rule.Kind = model.ModifyStep
		return s.bindActionTarget(rule, item.Reach, actionName, name)
	}
	fault := s.errorf(item.Target.Pos(), diag.Misplaced, "this is not something that a modifier can change").
		WithFix("name a stat of the holder, like self.Name, or a step, like action.step")
	if bare, ok := item.Target.(*lang.Name); ok && s.Member(bare.Text).Stat != nil {
		fault.WithFix("write self.%s", bare.Text)
	}
	return false
}

func (s *scope) bindStatTarget(rule *model.Rule, name *lang.Name) bool {
	stat, ok := s.find(name, "stat", model.Is[*model.Stat]).(*model.Stat)
	if !ok {
		return false
	}
	rule.Stat = stat
	switch {
	case stat.Noun == "state":
		s.errorf(name.Pos(), diag.Misplaced, "%s is a state, which effects change and modifiers do not", stat.Name()).
			WithFix("set it in a hook")
	case stat.Noun == "track" && !rule.OfFull:
		s.errorf(name.Pos(), diag.Misplaced, "%s is a track, and a modifier changes only its full value", stat.Name()).
			WithFix("write self.full.%s", stat.Name())
	}
	return true
}

// bindActionTarget attaches a rule to an action or one of its steps, and lets it read the steps that are set by then.
func (s *scope) bindActionTarget(rule *model.Rule, reach string, actionName, stepName *lang.Name) bool {
	if s.isDroppedWithTrait(actionName) {
		return false
	}
	action, ok := s.find(actionName, "action", model.Is[*model.Action]).(*model.Action)
	if !ok {
		return false
	}
	rule.Action = action
	rule.Roles = roles[reach]
	s.action = action
	needed := map[model.Role]int{model.AsActor: model.ActorSlot, model.AsTarget: model.TargetSlot}[rule.Roles]
	if needed != 0 && s.placeOf(action, needed).first < 0 {
		s.errorf(actionName.Pos(), diag.Misplaced, "%s has no %s, so this could never apply", action.Name(), action.Steps[needed].Name).
			WithFix("write any %s to reach it from anywhere in the scene", action.Name())
	}
	visible := 0
	if stepName != nil {
		rule.Slot = action.Slot(s.Spelling(stepName.Text, stepName.Pos()))
		if rule.Slot < 0 || rule.Slot == model.StoppedSlot {
			s.missing(stepName, "step of "+action.Name(), slices.Values(action.Shape.Names()))
			return false
		}
		visible = s.placeOf(action, rule.Slot).last
	}
	s.set = make([]bool, len(action.Steps))
	for slot, step := range s.layouts[action.ID].places {
		setEarlier := step.first <= 0 || step.first < visible && slot != rule.Slot
		justSet := rule.Kind == model.After && (stepName == nil || slot == rule.Slot)
		s.set[slot] = setEarlier || justSet
	}
	return true
}

func (s *scope) hook(item *lang.Hook) *model.Rule {
	header, _, _ := strings.Cut(item.Source(), "{")
	rule := &model.Rule{Kind: model.On, Pos: item.Pos(), Header: model.Excerpt(strings.TrimSpace(header)), Slot: -1}
	s.rule = rule
	if item.Keyword == "on" {
		event, ok := s.find(item.Target, "event", model.Is[*model.Event]).(*model.Event)
		if !ok {
			return nil
		}
		rule.Event = event.ID
		if item.Step != nil || event.ID >= model.Applied && s.trait == nil {
			s.errorf(item.Target.Pos(), diag.Misplaced, "on takes a plain event, and applied and removed belong in a trait")
		}
	} else {
		rule.Kind = model.After
		if item.Keyword == "before" {
			rule.Kind = model.Before
		}
		hasTarget := s.bindActionTarget(rule, item.Reach, item.Target, item.Step)
		if !hasTarget {
			return nil
		}
	}
	rule.When = s.formula(item.When, "a when", model.BoolSort)
	inner := s.fresh()
	rule.Body = inner.routine(inner.block(item.Body))
	inner.warnOfUnreadLocals()
	return rule
}
