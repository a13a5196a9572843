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

// exprOfKind binds an expression that should give a certain kind of thing, which decides what an ambiguous name means.
// what names that kind in a message.
func (s *scope) exprOfKind(e lang.Expr, want model.ArgKind, what string) *model.Node {
	switch e := e.(type) {
	case *lang.Literal:
		if e.Value.Kind() == value.KindText && accepts[want] != nil {
			name := lang.NameAt(e, e.Value.String())
			return s.thing(name, s.find(name, what, accepts[want]))
		}
	case *lang.Name:
		n := s.localName(e)
		if n != nil {
			return n
		}
		return s.globalName(e, want)
	}
	return s.expr(e)
}

func (s *scope) globalName(name *lang.Name, want model.ArgKind) *model.Node {
	inLayer := func(keep func(model.Declared) bool) ([]model.Declared, bool) { return s.knownThings(name, keep) }
	inAnyLayer := func(keep func(model.Declared) bool) ([]model.Declared, bool) { return s.Things.Find(name.Text, keep) }
	found := preferring(accepts[want], inLayer)
	if len(found) == 0 {
		found = preferring(accepts[want], inAnyLayer)
	}
	if len(found) == 0 {
		s.unknownName(name, want)
		return s.thing(name, nil)
	}
	return s.thing(name, s.choose(name, found))
}

// preferring returns what find gives of the wanted kind, unless that is nothing or another kind has the exact spelling.
func preferring(
	wanted func(model.Declared) bool,
	find func(keep func(model.Declared) bool) (found []model.Declared, exact bool),
) []model.Declared {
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
		fault := b.missing(name, what, b.Things.Spellings(keep))
		if fault.Fix == "" && what == "event" {
			fault.Fix = "the events are " + strings.Join(model.NamesOf(model.Events[:]), ", ")
		}
		return nil
	}
	return b.choose(name, found)
}

// choose returns the one meaning of a name.
func (b *binder) choose(name *lang.Name, found []model.Declared) model.Declared {
	found = model.Meanings(found)
	if len(found) > 1 && !b.Program.IsBuiltInText(name.Pos()) {
		found = b.strongest(found)
	}
	if len(found) == 1 {
		return found[0]
	}
	first, second := found[0].Header(), found[1].Header()
	fault := b.errorf(name.Pos(), diag.Ambiguous, "%s could be the %s %s or the %s %s",
		name.Text, first.Noun, first.Name(), second.Noun, second.Name())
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
		n.Op = model.NamedUnit
		n.Ref = thing
		n.Known = model.Type{Sort: model.UnitSort}
	case *model.Global:
		n.Op = model.Setting
		n.Ref = thing
		s.mentions.Values[value.Fold(thing.Name())] = true
		if model.IsState(thing) {
			fault := s.errorf(name.Pos(), diag.Misplaced, "%s is a state of the game", name.Text).WithFix("write game.%s", thing.Name())
			putBefore(fault, name, "game.")
		}
	default:
		return constant(thing.Header().Value, name)
	}
	return new(n)
}

// needsPlace says, for each word that has a meaning only in some places, where those are.
var needsPlace = map[string]string{
	"self":     "inside a trait, a unit or a sheet; an action has actor",
	"this":     "inside a trait",
	"level":    "inside a trait; elsewhere, ask level(unit, Trait)",
	"parent":   "inside a facet",
	"subtotal": "inside a trait or facet",
	"value":    "in the cost of a stat or option",
	"actor":    "in an action that has it as a parameter, and the rules on that action",
	"target":   "in an action that has it as a parameter, and the rules on that action",
}

func (s *scope) unknownName(name *lang.Name, want model.ArgKind) {
	fault := s.missing(name, "name", func(yield func(string) bool) { s.visibleNamesOf(want)(yield) })
	if fault.Code != diag.Unknown {
		return
	}
	fault.Message = "nothing here is called " + name.Text
	if place, ok := needsPlace[name.Text]; ok {
		fault.WithFix("%s has a meaning only %s", name.Text, place)
	} else if name.Text == "round" {
		fault.WithFix("write game.round for the round of the fight, or round(…) to round a number")
	} else if callees, exact := s.Calls.Find(name.Text, nil); exact || model.BuiltInNamed(name.Text) != nil && len(callees) == 0 {
		fault.WithFix("call it with brackets: %s(…)", name.Text)
	} else if s.isTwoNames(name) {
		fault.WithFix("put a comma or an operator between the two")
	}
}

// isTwoNames reports whether a name with a space in it may be two values with nothing between them, as in attack(Ace Brick).
func (s *scope) isTwoNames(name *lang.Name) bool {
	first, rest, hasSpace := strings.Cut(name.Text, " ")
	if !hasSpace {
		return false
	}
	isKnown := func(part string) bool {
		_, isNumber := value.ParseNumber(part)
		return isNumber || slices.ContainsFunc(slices.Collect(s.visibleNames()), func(known string) bool { return value.Fold(known) == value.Fold(part) })
	}
	return isKnown(first) && isKnown(rest)
}

func (s *scope) visibleNames() iter.Seq[string] { return s.visibleNamesOf(model.AnyArg) }

// visibleNamesOf leaves out the declared things that are not of the wanted kind.
func (s *scope) visibleNamesOf(want model.ArgKind) iter.Seq[string] {
	names := []string{"true", "false", "none"}
	for name := range s.Things.Spellings(accepts[want]) {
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
	if !ok || owner.Text == "self" || owner.Text == "this" {
		return nil
	}
	isLocalOrStep := s.meansLocalOrStep(owner)
	if isLocalOrStep {
		return nil
	}
	spec := s.ownSpec(owner)
	if spec >= 0 {
		return nil
	}
	isOwner := func(a *model.Action) bool { return a.Name() == owner.Text }
	if slot := s.qualifiedStepSlot(e.Name); slot >= 0 && slices.ContainsFunc(s.action.Lineage, isOwner) {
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
