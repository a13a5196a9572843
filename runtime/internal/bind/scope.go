package bind

import (
	"iter"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A scope is what the names of one routine may mean.
type scope struct {
	*binder
	hasSelf bool
	noun    *Noun // of self, if known
	trait   *Trait
	scene   *Scene

	action       *Action
	ownsSteps    bool    // this is the action's own body, not a rule that reaches it
	set          []bool  // by slot, the steps that are set by now
	stepTypes    []Type  // by slot, or nil
	settings     []*Node // the statements that set or adjust a step
	rule         *Rule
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
	known Type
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
	if s.givesWay(name, func() link.Origin { return s.stepOrigin(s.action, slot) }, s.action.name) {
		return -1
	}
	return slot
}

// qualifiedStepSlot returns the slot of a parameter or step spelled just so, or -1.
func (s *scope) qualifiedStepSlot(name *lang.Name) int {
	if s.action == nil {
		return -1
	}
	if slot, ok := s.action.slots[s.action.Decl.Own.Spelling(name)]; ok && s.action.Steps[slot].first >= 0 {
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
func (s *scope) valueIndex(name *lang.Name, owner *Heading, specs []*Spec, qualified string) int {
	spelling := owner.Decl.Own.Spelling(name)
	index := slices.IndexFunc(specs, func(spec *Spec) bool { return spec.Name == spelling })
	if index >= 0 && s.givesWay(name, func() link.Origin { return s.valueOrigin(owner, specs[index]) }, qualified) {
		return -1
	}
	return index
}

func (s *scope) name(name *lang.Name) *Node {
	if n := s.nearby(name); n != nil {
		return n
	}
	return s.global(name, "")
}

// nearby resolves a name that belongs to this routine or what encloses it, or returns nil.
func (s *scope) nearby(name *lang.Name) *Node {
	if l := s.findLocal(name.Text); l != nil {
		l.read = true
		return &Node{Op: Local, Slot: l.slot, Syntax: name, Pos: name.Pos(), known: l.known}
	}
	spec := s.ownSpec(name)
	if slot := s.stepSlot(name); slot >= 0 {
		isContested := spec == LevelSpec || spec >= commonSpecs
		if !isContested || s.stepOrValue(name, slot, spec) {
			return s.step(slot, name)
		}
	}
	if spec >= 0 {
		return s.member(s.this(name), name, name)
	}
	n := Node{Syntax: name, Pos: name.Pos()}
	switch {
	case name.Text == "self" && s.hasSelf:
		n.Op, n.known = Self, Type{sort: unitSort}
		if s.noun != nil {
			n.known.of = s.noun
		}
	case name.Text == "this" && s.trait != nil:
		return s.this(name)
	case name.Text == "parent" && s.trait != nil:
		n.Op, n.Ref, n.Kids = Field, s.Member("parent"), []*Node{s.this(name)}
		if s.trait.Owner != nil {
			n.known = Type{heldSort, s.trait.Owner}
		}
	case name.Text == "subtotal" && s.trait != nil:
		n.Op, n.known = Subtotal, Type{sort: numberSort}
	case s.scene != nil:
		return s.sceneName(name)
	default:
		return nil
	}
	return new(n)
}

var thisWord = &lang.Name{Text: "this"}

func (s *scope) this(at lang.Node) *Node {
	return &Node{Op: This, Syntax: thisWord, Pos: at.Pos(), known: Type{heldSort, s.trait}}
}

func (s *scope) sceneName(name *lang.Name) *Node {
	for _, side := range s.scene.Sides {
		if side.Name.String() == name.Text {
			return &Node{Op: SideUnits, Value: side.Name, Syntax: name, Pos: name.Pos(), known: Type{sort: listSort}}
		}
	}
	if s.valueIndex(name, &s.scene.Heading, s.scene.Specs, "game.scene") >= 0 {
		return s.member(constant(s.scene.Value, name), name, name)
	}
	return nil
}

func (s *scope) step(slot int, at lang.Node) *Node {
	step := &s.action.Steps[slot]
	if !s.set[slot] {
		fault := s.errorf(at.Pos(), diag.TooEarly, "%s is read here before %s has set it", step.Name, s.action.name).
			WithFix("move this after the line that sets %s", step.Name)
		if !s.ownsSteps {
			fault.WithFix("a rule sees only the steps before its own; use after %s.%s { … }", s.action.name, step.Name)
		}
	}
	s.readSteps[step.folded] = true
	n := &Node{Op: StepValue, Slot: slot, Syntax: at, Pos: at.Pos()}
	if step.IsParam && slot == ActorSlot {
		n.known = Type{sort: unitSort}
	} else if s.stepTypes != nil {
		n.known = s.stepTypes[slot]
	}
	return n
}

func constant(v value.Value, syntax lang.Node) *Node {
	return &Node{Op: Const, Value: v, Syntax: syntax, Pos: syntax.Pos(), known: typeOf(v)}
}

// wants lists, by the name of a parameter, the declared things that it takes. A text given for one is read as a name.
var wants = map[string]func(Declared) bool{
	"unit": is[*Sheet], "actor": is[*Sheet], "target": is[*Sheet], "who": is[*Sheet], "holder": is[*Sheet], "sheet": is[*Sheet],
	"trait": is[*Trait], "deck": is[*Deck], "table": is[*Table], "scene": is[*Scene], "event": is[*Event], "ends": is[*Event],
	"noun":  func(d Declared) bool { return is[*Noun](d) || is[*Trait](d) && d.Header().Noun == "trait" },
	"thing": func(d Declared) bool { return !is[*Action](d) },
}

// wanting binds an expression that should give a certain kind of thing, which settles what an ambiguous name means.
func (s *scope) wanting(e lang.Expr, want string) *Node {
	switch e := e.(type) {
	case *lang.Literal:
		if e.Value.Kind() == value.KindText && wants[want] != nil {
			name := lang.NameAt(e, e.Value.String())
			return s.thing(name, s.find(name, want, wants[want]))
		}
	case *lang.Name:
		if n := s.nearby(e); n != nil {
			return n
		}
		return s.global(e, want)
	}
	return s.expr(e)
}

func (s *scope) global(name *lang.Name, want string) *Node {
	found := preferring(wants[want], func(keep func(Declared) bool) ([]Declared, bool) { return s.knownThings(name, keep) })
	if len(found) == 0 {
		found = preferring(wants[want], func(keep func(Declared) bool) ([]Declared, bool) { return s.Things.Find(name.Text, keep) })
	}
	if len(found) == 0 {
		s.unknownName(name)
		return s.thing(name, nil)
	}
	return s.thing(name, s.choose(name, found))
}

// preferring returns what find gives of the wanted kind, unless that is nothing or another kind has the exact spelling.
func preferring(wanted func(Declared) bool, find func(keep func(Declared) bool) ([]Declared, bool)) []Declared {
	found, exact := find(wanted)
	if !exact && wanted != nil {
		if others, anyExact := find(nil); len(found) == 0 || anyExact {
			return others
		}
	}
	return found
}

// find returns the one thing that name means among those that keep accepts, or nil after a fault.
func (b *binder) find(name *lang.Name, what string, keep func(Declared) bool) Declared {
	found, _ := b.things(name, keep)
	if len(found) == 0 {
		if fault := b.missing(name, what, b.Things.Spellings(keep)); fault.Fix == "" && what == "event" {
			fault.Fix = "the events are " + strings.Join(namesOf(Events[:]), ", ")
		}
		return nil
	}
	return b.choose(name, found)
}

// choose returns the one meaning of a name.
func (b *binder) choose(name *lang.Name, found []Declared) Declared {
	found = meanings(found)
	if len(found) > 1 && !b.isBuiltInText(name.Pos()) {
		found = b.strongest(found)
	}
	if len(found) == 1 {
		return found[0]
	}
	first, second := found[0].Header(), found[1].Header()
	fault := b.errorf(name.Pos(), diag.Ambiguous, "%s could be the %s %s or the %s %s", name.Text, first.Noun, first.name, second.Noun, second.name)
	if first.Noun == second.Noun {
		fault.WithFix(`spell it exactly, in quotes: %s."%s"`, first.Noun, first.name)
	} else {
		fault.WithFix("write %s.%s or %s.%s", first.Noun, Word(first.name), second.Noun, Word(second.name))
	}
	return nil
}

// meanings narrows the things that share a name to those that it may be taken for.
func meanings(found []Declared) []Declared {
	if len(found) < 2 {
		return found
	}
	strongest := standing(slices.MaxFunc(found, func(x, y Declared) int { return standing(x) - standing(y) }))
	givesWay := func(d Declared) bool { return standing(d) < strongest }
	var kept []Declared
	for _, thing := range found {
		if !givesWay(thing) && !slices.ContainsFunc(kept, func(d Declared) bool { return value.Equal(d.Header().Value, thing.Header().Value) }) {
			kept = append(kept, thing)
		}
	}
	return kept
}

// standing ranks the claims to a name: the language's own words, actions, facets declared inside a trait, and all else.
func standing(d Declared) int {
	switch decl := d.Header().Decl; {
	case decl == nil && !is[*Stat](d):
		return 0
	case is[*Action](d):
		return 1
	case decl != nil && decl.Owner != nil:
		return 2
	}
	return 3
}

// Word returns a declared name as it is written in an expression.
func Word(name string) string {
	word := strings.Map(func(r rune) rune {
		if r != '_' && value.Fold(string(r)) == "" {
			return -1
		}
		return r
	}, name)
	if word == "" || '0' <= word[0] && word[0] <= '9' {
		return value.Text(name).Quoted()
	}
	return word
}

func (s *scope) thing(name *lang.Name, thing Declared) *Node {
	n := Node{Ref: thing, Syntax: name, Pos: name.Pos()}
	switch thing := thing.(type) {
	case nil:
	case *Sheet:
		// Its noun is not certain: it may have become another.
		n.Op, n.known = NamedUnit, Type{sort: unitSort}
	case *Global:
		n.Op = Setting
		s.readValues[value.Fold(thing.name)] = true
		if isState(thing) {
			s.errorf(name.Pos(), diag.Misplaced, "%s is a state of the game", name.Text).WithFix("write game.%s", thing.name)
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
	} else if callees, exact := s.Calls.Find(name.Text, nil); exact || builtIns[name.Text] != nil && len(callees) == 0 {
		fault.WithFix("call it with brackets: %s(…)", name.Text)
	}
}

func (s *scope) visibleNames() iter.Seq[string] {
	names := []string{"true", "false", "none"}
	for name := range s.Things.Spellings(nil) {
		names = append(names, Word(name))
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

var qualifiers = []string{"stat", "track", "setting", "table", "deck", "scene", "action", "event"}

// qualified resolves noun.Name and action.step, or returns nil for any other field.
func (s *scope) qualified(e *lang.Field) *Node {
	owner, ok := e.Owner.(*lang.Name)
	if !ok || owner.Text == "self" || owner.Text == "this" || s.findLocal(owner.Text) != nil || s.stepSlot(owner) >= 0 || s.ownSpec(owner) >= 0 {
		return nil
	}
	if slot := s.qualifiedStepSlot(e.Name); slot >= 0 && slices.ContainsFunc(s.action.Lineage, func(a *Action) bool { return a.name == owner.Text }) {
		return s.step(slot, e)
	}
	found, _ := s.things(owner, nil)
	noun := owner.Text
	if i := slices.IndexFunc(found, wants["noun"]); i >= 0 {
		noun = found[i].Name()
	} else if _, exact := s.knownThings(owner, nil); exact || !slices.Contains(qualifiers, noun) {
		return nil
	}
	n := s.thing(e.Name, s.find(e.Name, noun, OfNoun(noun)))
	n.Syntax = e
	return n
}

// IsSheet accepts the sheets.
func IsSheet(d Declared) bool { return is[*Sheet](d) }

// OfNoun accepts the things that are declared with a noun.
func OfNoun(noun string) func(Declared) bool {
	return func(d Declared) bool {
		return d.Header().Noun == noun || is[*Stat](d) && (noun == "stat" || noun == "track")
	}
}
