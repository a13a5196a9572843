package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// changes has the operators that a modifier may have.
var changes = map[model.Operator]model.Change{
	model.Becomes: model.Settle, model.Plus: model.Add, model.Minus: model.Add, model.Times: model.Multiply, model.NoLessThan: model.AtLeast, model.NoMoreThan: model.AtMost,
}

var roles = map[string]model.Role{"": model.AsActor, "incoming": model.AsTarget, "any": model.AsActor | model.AsTarget | model.AsBystander}

// conduct binds the items that nouns, sheets, traits and scenes have in common. It reports whether item is one.
func (s *scope) conduct(c *model.Conduct, owner *model.Heading, item lang.Item) bool {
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
		if entry := s.entry(item.Entry, s.trait, nil); entry != nil {
			entry.Granted, c.Entries = true, append(c.Entries, entry)
		}
		return s.scene == nil
	default:
		return false
	}
	if rule != nil {
		rule.Owner, rule.Layer = owner.Name(), owner.Decl.Layer
		c.Rules, s.rules = append(c.Rules, rule), append(s.rules, rule)
	}
	return true
}

// fresh returns a scope for another routine in the same place.
func (s *scope) fresh() *scope {
	return &scope{binder: s.binder, hasSelf: s.hasSelf, noun: s.noun, trait: s.trait, scene: s.scene,
		action: s.action, set: s.set, rule: s.rule}
}

func (s *scope) require(item *lang.Check) *model.Require {
	return &model.Require{
		Cond:    s.formula(item.Cond, "a sheet's rule", model.BoolSort),
		Message: s.formula(item.Message, "a sheet's rule"),
		Pos:     item.Pos(), Source: item.Cond.Source(),
	}
}

func (s *scope) modifier(item *lang.Modify) *model.Rule {
	op := model.AssignmentSpelled(item.Op)
	change, isKnown := changes[op]
	if !isKnown {
		s.unknownOperator(item.Op, item)
		return nil
	}
	rule := &model.Rule{Pos: item.Pos(), Header: oneLine(item.Source()), Change: change, Operator: op, Slot: -1}
	s.rule = rule
	if !s.aimModifier(rule, item) {
		return nil
	}
	rule.When = s.formula(item.When, "a when", model.BoolSort)
	inner := s.fresh()
	v := inner.expr(item.Value)
	if rule.Change != model.Settle && op != model.Plus {
		inner.need(v, model.NumberSort)
	} else if rule.Change != model.Settle {
		inner.need(v, model.NumberSort, model.ListSort, model.TextSort)
	}
	if rule.Kind == model.ModifyStep {
		inner.restrict(v, model.Rolls, "a step's modifier")
	} else {
		inner.steady(v, "a stat's modifier")
	}
	rule.Body, rule.IsLevel = inner.routine(v), v.Op == model.Field && v.Kids[0].Op == model.This && v.Source() == "level"
	return rule
}

func oneLine(text string) string {
	const longest = 100
	if first, _, cut := strings.Cut(text, "\n"); cut {
		text = strings.TrimSpace(first) + " …"
	}
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return text
}

func isName(e lang.Node, text string) bool {
	name, ok := e.(*lang.Name)
	return ok && name.Text == text
}

// aimModifier works out what a modifier changes.
func (s *scope) aimModifier(rule *model.Rule, item *lang.Modify) bool {
	var owner, key lang.Expr
	var name *lang.Name
	switch target := item.Target.(type) {
	case *lang.Field:
		owner, name = target.Owner, target.Name
	case *lang.Index:
		owner, key = target.Owner, target.Key
	}
	if view, ok := owner.(*lang.Field); ok && view.Name.Text == "full" {
		owner, rule.OfFull = view.Owner, true
	}
	actionName, _ := owner.(*lang.Name)
	switch {
	case item.Reach == "" && isName(owner, "self"):
		rule.Which = s.formula(key, "the stat that a modifier picks")
		return key != nil || s.aimAtStat(rule, name)
	case item.Reach == "" && name != nil && s.trait != nil && (isName(owner, "this") || isName(owner, "parent")):
		rule.Kind, rule.Field, rule.OnParent = model.ModifyValue, s.memberAt(name), isName(owner, "parent")
		rule.OnActive = rule.Field.IndexIn(s.trait.Shape) == model.ActiveSpec
		s.checkMember(s.expr(owner).Known, name)
		return true
	case actionName != nil && name != nil && !rule.OfFull && !slices.Contains([]string{"self", "actor", "target"}, actionName.Text):
		rule.Kind = model.ModifyStep
		return s.aimAtAction(rule, item.Reach, actionName, name)
	}
	fault := s.errorf(item.Target.Pos(), diag.Misplaced, "this is not something that a modifier can change").
		WithFix("name a stat of the holder, like self.Name, or a step, like action.step")
	if bare, ok := item.Target.(*lang.Name); ok && s.Member(bare.Text).Stat != nil {
		fault.WithFix("write self.%s", bare.Text)
	}
	return false
}

func (s *scope) aimAtStat(rule *model.Rule, name *lang.Name) bool {
	stat, ok := s.find(name, "stat", model.Is[*model.Stat]).(*model.Stat)
	if !ok {
		return false
	}
	rule.Stat = stat
	switch {
	case stat.Noun == "state":
		s.errorf(name.Pos(), diag.Misplaced, "%s is a state, which effects change and modifiers do not", stat.Name()).WithFix("set it in a hook")
	case stat.Noun == "track" && !rule.OfFull:
		s.errorf(name.Pos(), diag.Misplaced, "%s is a track, and a modifier changes only its full value", stat.Name()).
			WithFix("write self.full.%s", stat.Name())
	}
	return true
}

// aimAtAction attaches a rule to an action or one of its steps, and opens the steps before that point to it.
func (s *scope) aimAtAction(rule *model.Rule, reach string, actionName, stepName *lang.Name) bool {
	if s.wentWithItsTrait(actionName) {
		return false
	}
	action, ok := s.find(actionName, "action", model.Is[*model.Action]).(*model.Action)
	if !ok {
		return false
	}
	rule.Action, rule.Roles, s.action = action, roles[reach], action
	if needed := map[model.Role]int{model.AsActor: model.ActorSlot, model.AsTarget: model.TargetSlot}[rule.Roles]; needed != 0 && s.placeOf(action, needed).first < 0 {
		s.errorf(actionName.Pos(), diag.Misplaced, "%s has no %s, so this could never apply", action.Name(), action.Steps[needed].Name).
			WithFix("write any %s to reach it from anywhere in the scene", action.Name())
	}
	visible := 0
	if stepName != nil {
		if rule.Slot = action.Slot(s.Spelling(stepName.Text, stepName.Pos())); rule.Slot < 0 || rule.Slot == model.StoppedSlot {
			s.missing(stepName, "step of "+action.Name(), slices.Values(action.Shape.Names()))
			return false
		}
		visible = s.placeOf(action, rule.Slot).last
	}
	s.set = make([]bool, len(action.Steps))
	for slot, step := range s.layouts[action.ID].places {
		s.set[slot] = step.first <= 0 || step.first < visible && slot != rule.Slot || rule.Kind == model.After && (stepName == nil || slot == rule.Slot)
	}
	return true
}

func (s *scope) hook(item *lang.Hook) *model.Rule {
	header, _, _ := strings.Cut(item.Source(), "{")
	rule := &model.Rule{Kind: model.On, Pos: item.Pos(), Header: oneLine(strings.TrimSpace(header)), Slot: -1}
	s.rule = rule
	if item.Keyword == "on" {
		event, ok := s.find(item.Target, "event", model.Is[*model.Event]).(*model.Event)
		if !ok {
			return nil
		}
		if rule.Event = event.ID; item.Step != nil || event.ID >= model.Applied && s.trait == nil {
			s.errorf(item.Target.Pos(), diag.Misplaced, "on takes a plain event, and applied and removed belong in a trait")
		}
	} else {
		if rule.Kind = model.After; item.Keyword == "before" {
			rule.Kind = model.Before
		}
		if !s.aimAtAction(rule, item.Reach, item.Target, item.Step) {
			return nil
		}
	}
	rule.When = s.formula(item.When, "a when", model.BoolSort)
	inner := s.fresh()
	rule.Body = inner.routine(inner.block(item.Body))
	inner.noteUnreadLocals()
	return rule
}

// orderRules puts the new rules in order, after any that there are, and notes what each reads and does.
func (b *binder) orderRules() {
	slices.SortStableFunc(b.rules, func(x, y *model.Rule) int {
		return cmp.Or(cmp.Compare(x.Layer, y.Layer), strings.Compare(x.Owner, y.Owner))
	})
	for _, rule := range b.rules {
		rule.Order, b.ordered = b.ordered, b.ordered+1
		if rule.Effects, rule.Reads = rule.Body.Body.Effects, model.Reads(rule.Body.Body, model.StepValue); rule.When != nil {
			rule.Reads.AddAll(model.Reads(rule.When.Body, model.StepValue))
		}
	}
}

// attachRules marks the points of each action that rules reach.
func (b *binder) attachRules() {
	heirs := map[*model.Action][]*model.Action{}
	for _, action := range b.Actions {
		for _, ancestor := range action.Lineage {
			heirs[ancestor] = append(heirs[ancestor], action)
		}
	}
	type pointKey struct {
		family *model.Action
		slot   int
		kind   model.RuleKind
	}
	ids := map[pointKey]int{}
	for _, rule := range b.rules {
		if rule.Action == nil {
			continue
		}
		key := pointKey{rule.Action.Lineage[0], rule.Slot, rule.Kind}
		if _, known := ids[key]; !known {
			ids[key] = len(ids)
		}
		rule.Point = ids[key]
		b.budget.Charge(len(heirs[rule.Action])/4, 0, rule.Pos)
		for _, action := range heirs[rule.Action] {
			point := pointFor(action, rule)
			if *point == nil {
				*point, action.IsReached = &model.Point{ID: rule.Point}, true
			}
			(*point).Effects |= rule.Effects
			(*point).Reads.AddAll(rule.Reads)
		}
	}
	b.Points = len(ids)
}

// pointFor returns where the action keeps the point that a rule is at.
func pointFor(a *model.Action, rule *model.Rule) **model.Point {
	switch {
	case rule.Slot < 0 && rule.Kind == model.Before:
		return &a.Before
	case rule.Slot < 0:
		return &a.After
	case rule.Kind == model.Before:
		return &a.Steps[rule.Slot].Before
	case rule.Kind == model.After:
		return &a.Steps[rule.Slot].After
	}
	return &a.Steps[rule.Slot].Modify
}
