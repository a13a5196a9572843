package bind

import (
	"iter"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A scope is what the names of one routine may mean.
type scope struct {
	*binder
	hasSelf bool
	noun    *model.Noun // of self, if known
	trait   *model.Trait
	scene   *model.Scene

	action       *model.Action
	ownsSteps    bool          // this is the action's own body, not a rule that reaches it
	set          []bool        // by slot, the steps that are set by now
	stepTypes    []model.Type  // by slot, or nil
	settings     []*model.Node // the statements that set or adjust a step
	rule         *model.Rule
	outsideTrait map[*lang.Name]bool

	locals []*local
	size   int
	inSay  bool
	inTest bool
	typed  bool // its variables outlive it
}

type local struct {
	name  *lang.Name
	slot  int
	known model.Type
	read  bool
	fixed bool // a parameter or a loop's variable
	// mistake is the error to report if nothing reads it, since it was then surely meant as the built-in name that it hides.
	mistake *diag.Diagnostic
}

func (b *binder) newScope() *scope { return &scope{binder: b} }

func (s *scope) addLocal(name *lang.Name, fixed bool) *local {
	l := &local{name: name, slot: s.size, fixed: fixed}
	s.locals, s.size = append(s.locals, l), s.size+1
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

// stepSlot returns the slot of the parameter or step that a bare word means, or -1.
func (s *scope) stepSlot(name *lang.Name) int {
	slot := s.qualifiedStepSlot(name)
	if slot < 0 || s.rule != nil && s.rule.Slot == slot {
		return slot
	}
	if s.givesWay(name, func() link.Origin { return s.stepOrigin(s.action, slot) }, s.action.Name()) {
		return -1
	}
	return slot
}

// qualifiedStepSlot returns the slot of a parameter or step spelled just so, or -1.
func (s *scope) qualifiedStepSlot(name *lang.Name) int {
	if s.action == nil {
		return -1
	}
	if slot, ok := s.layouts[s.action.ID].slots[s.action.Decl.Own.Spelling(name)]; ok && s.placeOf(s.action, slot).first >= 0 {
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
func (s *scope) valueIndex(name *lang.Name, owner *model.Heading, specs []*model.Spec, qualified string) int {
	spelling := owner.Decl.Own.Spelling(name)
	index := slices.IndexFunc(specs, func(spec *model.Spec) bool { return spec.Name == spelling })
	if index >= 0 && s.givesWay(name, func() link.Origin { return s.ValueOrigin(owner, specs[index]) }, qualified) {
		return -1
	}
	return index
}

func (s *scope) name(name *lang.Name) *model.Node {
	if n := s.nearby(name); n != nil {
		return n
	}
	return s.global(name, model.AnyArg)
}

// nearby resolves a name that belongs to this routine or what encloses it, or returns nil.
func (s *scope) nearby(name *lang.Name) *model.Node {
	if l := s.findLocal(name.Text); l != nil {
		l.read = true
		return &model.Node{Op: model.Local, Slot: l.slot, Syntax: name, Pos: name.Pos(), Known: l.known}
	}
	spec := s.ownSpec(name)
	if slot := s.stepSlot(name); slot >= 0 {
		isContested := spec == model.LevelSpec || spec >= model.CommonSpecs
		if !isContested || s.stepOrValue(name, slot, spec) {
			return s.step(slot, name)
		}
	}
	if spec >= 0 {
		return s.member(s.this(name), name, name)
	}
	n := model.Node{Syntax: name, Pos: name.Pos()}
	switch {
	case name.Text == "self" && s.hasSelf:
		n.Op, n.Known = model.Self, model.Type{Sort: model.UnitSort}
		if s.noun != nil {
			n.Known.Of = s.noun
		}
	case name.Text == "this" && s.trait != nil:
		return s.this(name)
	case name.Text == "parent" && s.trait != nil:
		n.Op, n.Ref, n.Kids = model.Field, s.Member("parent"), []*model.Node{s.this(name)}
		if s.trait.Owner != nil {
			n.Known = model.Type{Sort: model.HeldSort, Of: s.trait.Owner}
		}
	case name.Text == "subtotal" && s.trait != nil:
		n.Op, n.Known = model.Subtotal, model.Type{Sort: model.NumberSort}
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
			return &model.Node{Op: model.SideUnits, Value: side.Name, Syntax: name, Pos: name.Pos(), Known: model.Type{Sort: model.ListSort}}
		}
	}
	if s.valueIndex(name, &s.scene.Heading, s.scene.Specs, "game.scene") >= 0 {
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
			fault.WithFix("a rule sees only the steps before its own; use after %s.%s { … }", s.action.Name(), step.Name)
		}
	}
	s.readSteps[s.placeOf(s.action, slot).folded] = true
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

// accepts has, for each kind of argument, the declared things that it takes. A text given for one is read as a name.
var accepts = [model.ArgKindCount]func(model.Declared) bool{
	model.UnitArg:  model.Is[*model.Sheet],
	model.TraitArg: model.Is[*model.Trait],
	model.DeckArg:  model.Is[*model.Deck],
	model.TableArg: model.Is[*model.Table],
	model.SceneArg: model.Is[*model.Scene],
	model.EventArg: model.Is[*model.Event],
	model.NounArg:  isNoun,
	model.ThingArg: func(d model.Declared) bool { return !model.Is[*model.Action](d) },
}

func isNoun(d model.Declared) bool { return model.Is[*model.Noun](d) || isTraitNoun(d) }

// wanting binds an expression that should give a certain kind of thing, which settles what an ambiguous name means.
// what is its word in a message.
func (s *scope) wanting(e lang.Expr, want model.ArgKind, what string) *model.Node {
	switch e := e.(type) {
	case *lang.Literal:
		if e.Value.Kind() == value.KindText && accepts[want] != nil {
			name := lang.NameAt(e, e.Value.String())
			return s.thing(name, s.find(name, what, accepts[want]))
		}
	case *lang.Name:
		if n := s.nearby(e); n != nil {
			return n
		}
		return s.global(e, want)
	}
	return s.expr(e)
}

func (s *scope) global(name *lang.Name, want model.ArgKind) *model.Node {
	found := preferring(accepts[want], func(keep func(model.Declared) bool) ([]model.Declared, bool) { return s.knownThings(name, keep) })
	if len(found) == 0 {
		found = preferring(accepts[want], func(keep func(model.Declared) bool) ([]model.Declared, bool) { return s.Things.Find(name.Text, keep) })
	}
	if len(found) == 0 {
		s.unknownName(name)
		return s.thing(name, nil)
	}
	return s.thing(name, s.choose(name, found))
}

// preferring returns what find gives of the wanted kind, unless that is nothing or another kind has the exact spelling.
func preferring(wanted func(model.Declared) bool, find func(keep func(model.Declared) bool) ([]model.Declared, bool)) []model.Declared {
	found, exact := find(wanted)
	if !exact && wanted != nil {
		if others, anyExact := find(nil); len(found) == 0 || anyExact {
			return others
		}
	}
	return found
}

// find returns the one thing that name means among those that keep accepts, or nil after a fault.
func (b *binder) find(name *lang.Name, what string, keep func(model.Declared) bool) model.Declared {
	found, _ := b.things(name, keep)
	if len(found) == 0 {
		if fault := b.missing(name, what, b.Things.Spellings(keep)); fault.Fix == "" && what == "event" {
			fault.Fix = "the events are " + strings.Join(model.NamesOf(model.Events[:]), ", ")
		}
		return nil
	}
	return b.choose(name, found)
}

// choose returns the one meaning of a name.
func (b *binder) choose(name *lang.Name, found []model.Declared) model.Declared {
	found = model.Meanings(found)
	if len(found) > 1 && !b.isBuiltInText(name.Pos()) {
		found = b.strongest(found)
	}
	if len(found) == 1 {
		return found[0]
	}
	first, second := found[0].Header(), found[1].Header()
	fault := b.errorf(name.Pos(), diag.Ambiguous, "%s could be the %s %s or the %s %s", name.Text, first.Noun, first.Name(), second.Noun, second.Name())
	if first.Noun == second.Noun {
		fault.WithFix(`spell it exactly, in quotes: %s."%s"`, first.Noun, first.Name())
	} else {
		fault.WithFix("write %s.%s or %s.%s", first.Noun, model.Word(first.Name()), second.Noun, model.Word(second.Name()))
	}
	return nil
}

func (s *scope) thing(name *lang.Name, thing model.Declared) *model.Node {
	n := model.Node{Syntax: name, Pos: name.Pos()}
	switch thing := thing.(type) {
	case nil:
	case *model.Sheet:
		// Its noun is not certain: it may have become another.
		n.Op, n.Ref, n.Known = model.NamedUnit, thing, model.Type{Sort: model.UnitSort}
	case *model.Global:
		n.Op, n.Ref = model.Setting, thing
		s.readValues[value.Fold(thing.Name())] = true
		if model.IsState(thing) {
			s.errorf(name.Pos(), diag.Misplaced, "%s is a state of the game", name.Text).WithFix("write game.%s", thing.Name())
		}
	default:
		return constant(thing.Header().Value, name)
	}
	return new(n)
}

var needsPlace = map[string]string{
	"self": "inside a trait, a unit or a sheet; an action has actor", "this": "inside a trait", "level": "inside a trait; elsewhere, ask level(unit, Trait)",
	"parent": "inside a facet", "subtotal": "inside a trait or facet", "value": "in the cost of a stat or option",
	"actor": "in an action that has it as a parameter, and the rules on that action", "target": "in an action that has it as a parameter, and the rules on that action",
}

func (s *scope) unknownName(name *lang.Name) {
	fault := s.missing(name, "name", func(yield func(string) bool) { s.visibleNames()(yield) })
	if fault.Code != diag.Unknown {
		return
	}
	fault.Message = "nothing here is called " + name.Text
	if place, ok := needsPlace[name.Text]; ok {
		fault.WithFix("%s has a meaning only %s", name.Text, place)
	} else if callees, exact := s.Calls.Find(name.Text, nil); exact || model.BuiltInNamed(name.Text) != nil && len(callees) == 0 {
		fault.WithFix("call it with brackets: %s(…)", name.Text)
	}
}

func (s *scope) visibleNames() iter.Seq[string] {
	names := []string{"true", "false", "none"}
	for name := range s.Things.Spellings(nil) {
		names = append(names, model.Word(name))
	}
	for _, l := range s.locals {
		names = append(names, l.name.Text)
	}
	if s.action != nil {
		names = append(names, s.action.Shape.Names()...)
	}
	if s.trait != nil {
		names = append(append(names, "self", "this", "parent", "subtotal"), s.trait.Shape.Names()...)
	}
	return slices.Values(names)
}

// qualified resolves noun.Name and action.step, or returns nil for any other field.
func (s *scope) qualified(e *lang.Field) *model.Node {
	owner, ok := e.Owner.(*lang.Name)
	if !ok || owner.Text == "self" || owner.Text == "this" || s.findLocal(owner.Text) != nil || s.stepSlot(owner) >= 0 || s.ownSpec(owner) >= 0 {
		return nil
	}
	if slot := s.qualifiedStepSlot(e.Name); slot >= 0 && slices.ContainsFunc(s.action.Lineage, func(a *model.Action) bool { return a.Name() == owner.Text }) {
		return s.step(slot, e)
	}
	found, _ := s.things(owner, nil)
	noun := owner.Text
	if i := slices.IndexFunc(found, isNoun); i >= 0 {
		noun = found[i].Name()
	} else if _, exact := s.knownThings(owner, nil); exact || !link.IsKeyword(noun, link.Qualifies) {
		return nil
	}
	n := s.thing(e.Name, s.find(e.Name, noun, model.OfNoun(noun)))
	n.Syntax = e
	return n
}
