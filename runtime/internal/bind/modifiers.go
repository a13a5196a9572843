package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

// A RuleKind says what a rule is attached to.
type RuleKind uint8

// The kinds of rule.
const (
	ModifyStat  RuleKind = iota // of the holder
	ModifyValue                 // of the held copy, or of the one that it is on
	ModifyStep
	Before
	After
	On
)

// A Change is a modifier's operator. They apply in this order, unless a Settle overrules them all.
type Change uint8

// The changes.
const (
	Settle Change = iota
	Add
	Multiply
	AtLeast
	AtMost
)

var changes = map[string]Change{"=": Settle, "+=": Add, "-=": Add, "*=": Multiply, "at least": AtLeast, "at most": AtMost}

// A Role is the part that a rule's holder has in an action.
type Role uint8

// The roles.
const (
	AsActor Role = 1 << iota
	AsTarget
	AsBystander
)

var roles = map[string]Role{"": AsActor, "incoming": AsTarget, "any": AsActor | AsTarget | AsBystander}

// A Rule is a modifier, a hook or an event handler.
type Rule struct {
	Kind   RuleKind
	Owner  string // the trait, noun, sheet or scene that it is written in
	Pos    diag.Pos
	Header string // as written, without any block
	Order  int    // among the rules of one holder
	When   *Routine
	Body   *Routine // a modifier's value, or a hook's statements

	Change  Change
	Sign    string // the operator as written
	IsLevel bool   // its value is just the level of its copy

	Stat     *Stat    // of a ModifyStat; nil if Which says
	Which    *Routine // the key of self[…]
	OfFull   bool
	Field    *Member // of a ModifyValue
	OnParent bool

	Action  *Action
	Slot    int // -1 for the whole action
	Roles   Role
	Point   int
	Reads   SlotSet // the steps that it reads
	Adjusts bool    // it changes or redoes its step, so a pin keeps it from running
	Effects Effects

	Event int

	layer      int
	isOnActive bool
}

// Switches reports whether the rule settles whether a held copy is active.
func (r *Rule) Switches() bool { return r.Kind == ModifyValue && r.Change == Settle && r.isOnActive }

// A Point is one moment of one action, which some rule of the ruleset reaches.
type Point struct {
	ID      int // shared by the action's whole family
	Reads   SlotSet
	Effects Effects
}

// conduct binds the items that nouns, sheets, traits and scenes have in common. It reports whether item is one.
func (s *scope) conduct(c *Conduct, owner *Heading, item lang.Item) bool {
	var rule *Rule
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
		rule.Owner, rule.layer = owner.name, owner.Decl.Layer
		c.Rules, s.rules = append(c.Rules, rule), append(s.rules, rule)
	}
	return true
}

// fresh returns a scope for another routine in the same place.
func (s *scope) fresh() *scope {
	return &scope{binder: s.binder, hasSelf: s.hasSelf, noun: s.noun, trait: s.trait, scene: s.scene,
		action: s.action, set: s.set, rule: s.rule}
}

func (s *scope) require(item *lang.Check) *Require {
	return &Require{
		Cond:    s.formula(item.Cond, "a sheet's rule", boolSort),
		Message: s.formula(item.Message, "a sheet's rule"),
		Pos:     item.Pos(), Source: item.Cond.Source(),
	}
}

func (s *scope) modifier(item *lang.Modify) *Rule {
	rule := &Rule{Pos: item.Pos(), Header: oneLine(item.Source()), Change: changes[item.Op], Sign: item.Op, Slot: -1}
	s.rule = rule
	if !s.aimModifier(rule, item) {
		return nil
	}
	rule.When = s.formula(item.When, "a when", boolSort)
	inner := s.fresh()
	v := inner.expr(item.Value)
	if rule.Change != Settle && item.Op != "+=" {
		inner.need(v, numberSort)
	} else if rule.Change != Settle {
		inner.need(v, numberSort, listSort, textSort)
	}
	if rule.Kind == ModifyStep {
		inner.restrict(v, Rolls, "a step's modifier")
	} else {
		inner.steady(v, "a stat's modifier")
	}
	rule.Body, rule.IsLevel = inner.routine(v), v.Op == Field && v.Kids[0].Op == This && v.Source() == "level"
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
func (s *scope) aimModifier(rule *Rule, item *lang.Modify) bool {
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
		rule.Kind, rule.Field, rule.OnParent = ModifyValue, s.memberAt(name), isName(owner, "parent")
		rule.isOnActive = rule.Field.IndexIn(s.trait.Shape) == ActiveSpec
		s.checkMember(s.expr(owner).known, name)
		return true
	case actionName != nil && name != nil && !rule.OfFull && !slices.Contains([]string{"self", "actor", "target"}, actionName.Text):
		rule.Kind = ModifyStep
		return s.aimAtAction(rule, item.Reach, actionName, name)
	}
	fault := s.errorf(item.Target.Pos(), diag.Misplaced, "this is not something that a modifier can change").
		WithFix("name a stat of the holder, like self.Name, or a step, like action.step")
	if bare, ok := item.Target.(*lang.Name); ok && s.Member(bare.Text).Stat != nil {
		fault.WithFix("write self.%s", bare.Text)
	}
	return false
}

func (s *scope) aimAtStat(rule *Rule, name *lang.Name) bool {
	stat, ok := s.find(name, "stat", is[*Stat]).(*Stat)
	if !ok {
		return false
	}
	rule.Stat = stat
	switch {
	case stat.Noun == "state":
		s.errorf(name.Pos(), diag.Misplaced, "%s is a state, which effects change and modifiers do not", stat.name).WithFix("set it in a hook")
	case stat.Noun == "track" && !rule.OfFull:
		s.errorf(name.Pos(), diag.Misplaced, "%s is a track, and a modifier changes only its full value", stat.name).
			WithFix("write self.full.%s", stat.name)
	}
	return true
}

// aimAtAction attaches a rule to an action or one of its steps, and opens the steps before that point to it.
func (s *scope) aimAtAction(rule *Rule, reach string, actionName, stepName *lang.Name) bool {
	if s.wentWithItsTrait(actionName) {
		return false
	}
	action, ok := s.find(actionName, "action", is[*Action]).(*Action)
	if !ok {
		return false
	}
	rule.Action, rule.Roles, s.action = action, roles[reach], action
	if needed := map[Role]int{AsActor: ActorSlot, AsTarget: TargetSlot}[rule.Roles]; needed != 0 && action.Steps[needed].first < 0 {
		s.errorf(actionName.Pos(), diag.Misplaced, "%s has no %s, so this could never apply", action.name, action.Steps[needed].Name).
			WithFix("write any %s to reach it from anywhere in the scene", action.name)
	}
	visible := 0
	if stepName != nil {
		if rule.Slot = action.Slot(s.Spelling(stepName.Text, stepName.Pos())); rule.Slot < 0 || rule.Slot == StoppedSlot {
			s.missing(stepName, "step of "+action.name, slices.Values(action.Shape.Names()))
			return false
		}
		visible = action.Steps[rule.Slot].last
	}
	s.set = make([]bool, len(action.Steps))
	for slot, step := range action.Steps {
		s.set[slot] = step.first <= 0 || step.first < visible && slot != rule.Slot || rule.Kind == After && (stepName == nil || slot == rule.Slot)
	}
	return true
}

func (s *scope) hook(item *lang.Hook) *Rule {
	header, _, _ := strings.Cut(item.Source(), "{")
	rule := &Rule{Kind: On, Pos: item.Pos(), Header: oneLine(strings.TrimSpace(header)), Slot: -1}
	s.rule = rule
	if item.Keyword == "on" {
		event, ok := s.find(item.Target, "event", is[*Event]).(*Event)
		if !ok {
			return nil
		}
		if rule.Event = event.ID; item.Step != nil || event.ID >= Applied && s.trait == nil {
			s.errorf(item.Target.Pos(), diag.Misplaced, "on takes a plain event, and applied and removed belong in a trait")
		}
	} else {
		if rule.Kind = After; item.Keyword == "before" {
			rule.Kind = Before
		}
		if !s.aimAtAction(rule, item.Reach, item.Target, item.Step) {
			return nil
		}
	}
	rule.When = s.formula(item.When, "a when", boolSort)
	inner := s.fresh()
	rule.Body = inner.routine(inner.block(item.Body))
	inner.noteUnreadLocals()
	return rule
}

// orderRules puts the new rules in order, after any that there are, and notes what each reads and does.
func (b *binder) orderRules() {
	slices.SortStableFunc(b.rules, func(x, y *Rule) int {
		return cmp.Or(cmp.Compare(x.layer, y.layer), strings.Compare(x.Owner, y.Owner))
	})
	for _, rule := range b.rules {
		rule.Order, b.ordered = b.ordered, b.ordered+1
		if rule.Effects, rule.Reads = rule.Body.Body.Effects, Reads(rule.Body.Body, StepValue); rule.When != nil {
			rule.Reads.AddAll(Reads(rule.When.Body, StepValue))
		}
	}
}

// attachRules marks the points of each action that rules reach.
func (b *binder) attachRules() {
	heirs := map[*Action][]*Action{}
	for _, action := range b.Actions {
		for _, ancestor := range action.Lineage {
			heirs[ancestor] = append(heirs[ancestor], action)
		}
	}
	type pointKey struct {
		family *Action
		slot   int
		kind   RuleKind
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
			point := action.pointFor(rule)
			if *point == nil {
				*point, action.IsReached = &Point{ID: rule.Point}, true
			}
			(*point).Effects |= rule.Effects
			(*point).Reads.AddAll(rule.Reads)
		}
	}
	b.Points = len(ids)
}

// pointFor returns where the action keeps the point that a rule is at.
func (a *Action) pointFor(rule *Rule) **Point {
	switch {
	case rule.Slot < 0 && rule.Kind == Before:
		return &a.Before
	case rule.Slot < 0:
		return &a.After
	case rule.Kind == Before:
		return &a.Steps[rule.Slot].Before
	case rule.Kind == After:
		return &a.Steps[rule.Slot].After
	}
	return &a.Steps[rule.Slot].Modify
}

// Reads returns the slots of the nodes inside n that have one of the ops.
func Reads(n *Node, ops ...Op) SlotSet {
	var slots SlotSet
	n.Walk(func(inner *Node) {
		if slices.Contains(ops, inner.Op) {
			slots.Add(inner.Slot)
		}
	})
	return slots
}
