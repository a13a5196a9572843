package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/lint"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// surroundings are what some code is written inside, which decides what self, this and the names of steps mean there.
type surroundings struct {
	hasSelf bool
	noun    *model.Noun // of self, if known
	trait   *model.Trait
	scene   *model.Scene
	rule    *model.Rule
	action  *model.Action
	set     []bool // by slot, the action's steps that are set by now
}

// A scope binds the statements and expressions of one routine, and knows what its names may mean.
type scope struct {
	*binder
	surroundings

	ownsSteps    bool                // this is the action's own body, not a rule that reaches it
	stepTypes    []model.Type        // by slot, or nil
	stepWrites   []*model.Node       // the statements that set or adjust a step
	outsideTrait map[*lang.Name]bool // see namesFromOutside

	locals       []*local
	size         int // how many slots the routine's frame has so far
	inSay        bool
	seesRefusals bool // as in model.CallSite
	inTest       bool
	typed        bool // it is typed code, whose variables outlive it
}

type local struct {
	name  *lang.Name
	slot  int
	known model.Type
	read  bool
	fixed bool // a parameter or a loop's variable
	// mistake is the error to report if nothing reads the variable: its writer then meant the built-in name that it hides.
	mistake *diag.Diagnostic
}

func (b *binder) newScope() *scope { return &scope{binder: b} }

func (s *scope) addLocal(name *lang.Name, fixed bool) *local {
	l := &local{name: name, slot: s.size, fixed: fixed}
	s.locals = append(s.locals, l)
	s.size++
	return l
}

func (s *scope) forget(l *local) {
	s.locals = slices.DeleteFunc(s.locals, func(other *local) bool { return other == l })
}

func (s *scope) findLocal(name string) *local {
	for _, l := range slices.Backward(s.locals) {
		if l.name.Text == name {
			return l
		}
	}
	return nil
}

func (s *scope) warnOfUnreadLocals() {
	s.reportMistakes()
	for _, l := range s.locals {
		if l.read || l.fixed || l.mistake != nil {
			continue
		}
		warning := lint.NothingReads(l.name.Pos(), l.name.Text)
		s.faults = append(s.faults, warning)
		if len(s.faults) < link.MostSuggestions {
			warning.Suggest(l.name.Text, s.visibleNames())
		}
		if s.Member(l.name.Text).Stat != nil {
			warning.WithFix("to change someone's %s, say whose: self.%s", l.name.Text, l.name.Text)
		}
	}
}

// stepSlot returns the slot of the parameter or step that a bare word means, or -1.
// It warns if a user's declaration shadows the step. Asking again repeats the warning, which is shown only once.
func (s *scope) stepSlot(name *lang.Name) int {
	slot := s.qualifiedStepSlot(name)
	if slot < 0 || s.rule != nil && s.rule.Slot == slot {
		return slot
	}
	isShadowed := s.checkShadowed(name, func() link.Origin { return s.stepOrigin(s.action, slot) }, s.action.Name())
	if isShadowed {
		return -1
	}
	return slot
}

// meansLocalOrStep reports whether a bare word means a local, a parameter or a step. It may warn, as stepSlot does.
func (s *scope) meansLocalOrStep(name *lang.Name) bool {
	if s.findLocal(name.Text) != nil {
		return true
	}
	slot := s.stepSlot(name)
	return slot >= 0
}

// qualifiedStepSlot returns the slot of a parameter or step spelled just so, or -1.
func (s *scope) qualifiedStepSlot(name *lang.Name) int {
	if s.action == nil {
		return -1
	}
	slot, ok := s.layouts[s.action.ID].slots[s.action.Decl.Own.Spelling(name)]
	if ok && s.placeOf(s.action, slot).first >= 0 {
		return slot
	}
	return -1
}

// ownSpec returns the index of a value of the enclosing trait that is spelled just so, or -1.
func (s *scope) ownSpec(name *lang.Name) int {
	if s.trait == nil || s.outsideTrait[name] {
		return -1
	}
	return s.valueIndex(name, &s.trait.Heading, s.trait.Specs, "this")
}

// valueIndex returns the index of the value of a trait or a scene that a bare word means, or -1.
// It warns if a user's declaration shadows the value.
func (s *scope) valueIndex(name *lang.Name, owner *model.Heading, specs []*model.Spec, qualified string) int {
	spelling := owner.Decl.Own.Spelling(name)
	index := slices.IndexFunc(specs, func(spec *model.Spec) bool { return spec.Name == spelling })
	if index < 0 {
		return -1
	}
	isShadowed := s.checkShadowed(name, func() link.Origin { return s.ValueOrigin(owner, specs[index]) }, qualified)
	if isShadowed {
		return -1
	}
	return index
}

func (s *scope) name(name *lang.Name) *model.Node {
	n := s.localName(name)
	if n != nil {
		return n
	}
	return s.globalName(name, model.AnyArg)
}

// localName resolves a name that belongs to this routine or what encloses it, or returns nil.
func (s *scope) localName(name *lang.Name) *model.Node {
	if l := s.findLocal(name.Text); l != nil {
		l.read = true
		return &model.Node{Op: model.Local, Slot: l.slot, Syntax: name, Pos: name.Pos(), Known: l.known}
	}
	spec := s.ownSpec(name)
	slot := s.stepSlot(name)
	if slot >= 0 {
		isStep := true
		if spec == model.LevelSpec || spec >= model.CommonSpecs {
			isStep = s.stepOrValue(name, slot, spec)
		}
		if isStep {
			return s.step(slot, name)
		}
	}
	if spec >= 0 {
		return s.member(s.this(name), name, name)
	}
	n := model.Node{Syntax: name, Pos: name.Pos()}
	switch {
	case name.Text == "self" && s.hasSelf:
		n.Op = model.Self
		n.Known = model.Type{Sort: model.UnitSort}
		if s.noun != nil {
			n.Known.Of = s.noun
		}
	case name.Text == "this" && s.trait != nil:
		return s.this(name)
	case name.Text == "parent" && s.trait != nil:
		n.Op = model.Field
		n.Ref = s.Member("parent")
		n.Kids = []*model.Node{s.this(name)}
		if s.trait.Owner != nil {
			n.Known = model.Type{Sort: model.HeldSort, Of: s.trait.Owner}
		}
	case name.Text == "subtotal" && s.trait != nil:
		n.Op = model.Subtotal
		n.Known = model.Type{Sort: model.NumberSort}
	case s.scene != nil:
		return s.sceneName(name)
	default:
		return nil
	}
	return new(n)
}

var thisWord = &lang.Name{Text: "this"}

func (s *scope) this(at lang.Node) *model.Node {
	return &model.Node{Op: model.This, Syntax: thisWord, Pos: at.Pos(), Known: model.Type{Sort: model.HeldSort, Of: s.trait}}
}

func (s *scope) sceneName(name *lang.Name) *model.Node {
	for _, side := range s.scene.Sides {
		if side.Name.String() == name.Text {
			n := node(model.SideUnits, name, model.ListSort)
			n.Value = side.Name
			return n
		}
	}
	index := s.valueIndex(name, &s.scene.Heading, s.scene.Specs, "game.scene")
	if index >= 0 {
		return s.member(constant(s.scene.Value, name), name, name)
	}
	return nil
}

func (s *scope) step(slot int, at lang.Node) *model.Node {
	step := &s.action.Steps[slot]
	if !s.set[slot] {
		fault := s.errorf(at.Pos(), diag.TooEarly, "%s is read here before %s has set it", step.Name, s.action.Name()).
			WithFix("move this after the line that sets %s", step.Name)
		if !s.ownsSteps {
			fault.WithFix("a rule sees only the steps before its own; modify one that comes after %s, or use after %s.%[1]s { … }", step.Name, s.action.Name())
		}
	}
	s.mentions.Steps[s.placeOf(s.action, slot).folded] = true
	n := &model.Node{Op: model.StepValue, Slot: slot, Syntax: at, Pos: at.Pos()}
	if step.IsParam && slot == model.ActorSlot {
		n.Known = model.Type{Sort: model.UnitSort}
	} else if s.stepTypes != nil {
		n.Known = s.stepTypes[slot]
	}
	return n
}

func constant(v value.Value, syntax lang.Node) *model.Node {
	return &model.Node{Op: model.Const, Value: v, Syntax: syntax, Pos: syntax.Pos(), Known: model.TypeOf(v)}
}
