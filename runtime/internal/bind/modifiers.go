package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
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

// A ruleBinder binds one modifier or hook.
// It has its own copy of the declaration's surroundings, to which it adds the rule and the action that the rule reaches.
type ruleBinder struct{ declBinder }

func (d *declBinder) newRuleBinder() *ruleBinder { return &ruleBinder{*d} }

func (r *ruleBinder) modifier(item *lang.Modify) *model.Rule {
	op := model.AssignmentSpelled(item.Op)
	change, isKnown := changes[op]
	if !isKnown {
		r.unknownOperator(item.Op, item)
		return nil
	}
	rule := &model.Rule{Pos: item.Pos(), Header: model.Excerpt(item.Source()), Change: change, Operator: op, Slot: -1}
	r.rule = rule
	hasTarget := r.bindTarget(rule, item)
	if !hasTarget {
		return nil
	}
	r.bindType(rule, item)
	rule.When = r.formula(item.When, "a when", model.BoolSort)
	inner := r.innerScope()
	inner.warnOfSwappedSigns(item.Op, item.Value)
	v := inner.expr(item.Value)
	if rule.Change != model.Settle && (op != model.Plus || rule.Type != "") {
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

// bindType reads a modifier's one attribute. None lifts a type that is inherited.
func (r *ruleBinder) bindType(rule *model.Rule, item *lang.Modify) {
	for _, attr := range r.attributes(r.withoutRounding(item), "a modifier", "type") {
		literal, isLiteral := attr.Value.(*lang.Literal)
		switch {
		case isLiteral && literal.Value.IsNone():
		case !isLiteral || literal.Value.Kind() != value.KindText || value.Fold(literal.Value.Filled()) == "":
			r.errorf(attr.Value.Pos(), diag.Type, "a modifier's type is a word in quotes").WithFix(`write it like type = "status"`)
		case rule.Change != model.Add && rule.Change != model.Multiply:
			r.errorf(attr.Pos(), diag.Misplaced, "a modifier with %s never stacks, so it needs no type", item.Op).
				WithFix("leave out the type, or use +=, -= or *=")
		default:
			rule.Type = value.Fold(literal.Value.Filled())
		}
	}
}

// withoutRounding returns a modifier's attributes, and reports a round among them, which belongs to what it changes.
func (r *ruleBinder) withoutRounding(item *lang.Modify) (attrs []lang.Item) {
	for _, attr := range item.Attrs {
		if v, ok := attr.(*lang.Value); !ok || v.Name.Text != "round" {
			attrs = append(attrs, attr)
			continue
		}
		fault := r.errorf(attr.Pos(), diag.Misplaced, "a value is rounded after all of its modifiers, and not by one of them").
			WithFix("put { %s } where %s is declared, or in a patch of that", attr.Source(), item.Target.Source())
		if rule := r.rule; rule.Kind == model.ModifyStep {
			fault.WithFix("write patch action %s { %s { %s } }", rule.Action.Name(), rule.Action.Steps[rule.Slot].Name, attr.Source())
		}
	}
	return attrs
}

func isName(e lang.Node, text string) bool {
	name, ok := e.(*lang.Name)
	return ok && name.Text == text
}

// bindTarget works out what a modifier changes. It returns false after a fault.
func (r *ruleBinder) bindTarget(rule *model.Rule, item *lang.Modify) bool {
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
	case actionName != nil && name != nil && r.meansAnothersStat(item, actionName, name):
		r.reportAnothersStat(item, actionName, name)
		return false
	case item.Reach == "" && isName(owner, "self"):
		rule.Which = r.formula(key, "the stat that a modifier picks")
		if key != nil {
			return true
		}
		return r.bindStatTarget(rule, name)
	case item.Reach == "" && name != nil && r.trait != nil && (isName(owner, "this") || isName(owner, "parent")):
		rule.Kind = model.ModifyValue
		rule.Field = r.memberAt(name)
		rule.OnParent = isName(owner, "parent")
		rule.OnActive = rule.Field.IndexIn(r.trait.Shape) == model.ActiveSpec
		r.checkMember(r.innerScope().expr(owner).Known, name)
		return true
	case actionName != nil && name != nil && !rule.OfFull && !slices.Contains([]string{"self", "actor", "target"}, actionName.Text):
		rule.Kind = model.ModifyStep
		return r.bindActionTarget(rule, item.Reach, actionName, name)
	}
	fault := r.errorf(item.Target.Pos(), diag.Misplaced, "this is not something that a modifier can change").
		WithFix("name a stat of the holder, like self.Name, or a step, like action.step")
	if bare, ok := item.Target.(*lang.Name); ok && r.Member(bare.Text).Stat != nil {
		fault.WithFix("write self.%s", bare.Text)
		putBefore(fault, bare, "self.")
	}
	return false
}

func (r *ruleBinder) bindStatTarget(rule *model.Rule, name *lang.Name) bool {
	stat, ok := r.find(name, "stat", model.Is[*model.Stat]).(*model.Stat)
	if !ok {
		return false
	}
	rule.Stat = stat
	switch {
	case stat.Noun == "state":
		r.errorf(name.Pos(), diag.Misplaced, "%s is a state, which effects change and modifiers do not", stat.Name()).
			WithFix("set it in a hook")
	case stat.Noun == "track" && !rule.OfFull:
		fault := r.errorf(name.Pos(), diag.Misplaced, "%s is a track, and a modifier changes only its full value", stat.Name()).
			WithFix("write self.full.%s", stat.Name())
		putBefore(fault, name, "full.")
	}
	return true
}

// bindActionTarget attaches a rule to an action or one of its steps, and lets it read the steps that are set by then.
func (r *ruleBinder) bindActionTarget(rule *model.Rule, reach string, actionName, stepName *lang.Name) bool {
	if r.isDroppedWithTrait(actionName) {
		return false
	}
	action, ok := r.find(actionName, "action", model.Is[*model.Action]).(*model.Action)
	if !ok {
		return false
	}
	rule.Action = action
	rule.Roles = roles[reach]
	r.action = action
	needed := map[model.Role]int{model.AsActor: model.ActorSlot, model.AsTarget: model.TargetSlot}[rule.Roles]
	if needed != 0 && r.placeOf(action, needed).first < 0 {
		r.errorf(actionName.Pos(), diag.Misplaced, "%s has no %s, so this could never apply", action.Name(), action.Steps[needed].Name).
			WithFix("write any %s to reach it from anywhere in the scene", action.Name())
	}
	visible := 0
	if stepName != nil {
		rule.Slot = action.Slot(r.Spelling(stepName.Text, stepName.Pos()))
		if rule.Slot < 0 || rule.Slot == model.StoppedSlot {
			r.missing(stepName, "step of "+action.Name(), slices.Values(action.Shape.Names()))
			return false
		}
		visible = r.placeOf(action, rule.Slot).last
	}
	r.set = make([]bool, len(action.Steps))
	for slot, step := range r.layouts[action.ID].places {
		setEarlier := step.first <= 0 || step.first < visible && slot != rule.Slot
		justSet := rule.Kind == model.After && (stepName == nil || slot == rule.Slot)
		r.set[slot] = setEarlier || justSet
	}
	return true
}

func (r *ruleBinder) hook(item *lang.Hook) *model.Rule {
	header, _, _ := strings.Cut(item.Source(), "{")
	rule := &model.Rule{Kind: model.On, Pos: item.Pos(), Header: model.Excerpt(strings.TrimSpace(header)), Slot: -1}
	r.rule = rule
	if item.Keyword == "on" {
		event, ok := r.find(item.Target, "event", model.Is[*model.Event]).(*model.Event)
		if !ok {
			return nil
		}
		rule.Event = event.ID
		if item.Step != nil || event.ID >= model.Applied && r.trait == nil {
			r.errorf(item.Target.Pos(), diag.Misplaced, "on takes a plain event, and applied and removed belong in a trait")
		}
	} else {
		rule.Kind = model.After
		if item.Keyword == "before" {
			rule.Kind = model.Before
		}
		hasTarget := r.bindActionTarget(rule, item.Reach, item.Target, item.Step)
		if !hasTarget {
			return nil
		}
	}
	rule.When = r.formula(item.When, "a when", model.BoolSort)
	inner := r.innerScope()
	rule.Body = inner.routine(inner.block(item.Body))
	inner.warnOfUnreadLocals()
	return rule
}
