package bind

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A user's name may hide a built-in ruleset's. Some names are looked up only as the rules run: one after a dot, a named
// argument that a built-in passes on, and a text. Where built-in text has a name that users have too, it is given the
// spelling of link.AsBuiltIn. Every look-up takes that as the built-in thing or, where there is none, as the plain name.

// noteSharedNames finds the names that both a user's thing and a built-in one answer to.
func (b *binder) noteSharedNames() {
	b.shared, b.builtInTexts = b.Program.HiddenItems(), map[value.Value]bool{}
	for _, thing := range b.usersThings {
		header := thing.Header()
		for rival := range b.Things.All(header.name) {
			other := rival.Header()
			if other.Origin == link.User || !other.Pos.Known() {
				continue
			}
			b.shared[value.Fold(header.name)] = true
			if other.Origin == link.Added && other.Noun != header.Noun && !(is[*Stat](thing) && is[*Stat](rival)) {
				b.warnOfHiddenThing(header, other)
			}
		}
	}
}

func (b *binder) warnOfHiddenThing(users, builtIn *Heading) {
	b.warn(link.Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.name, "the "+builtIn.Noun+" "+builtIn.name).
		WithFix("to mean that one, write %s.%s; to change it, patch it", builtIn.Noun, Word(builtIn.name)))
}

func (b *binder) warn(warning *diag.Diagnostic) { b.warnings = append(b.warnings, warning) }

func (r *Rules) isBuiltInText(at diag.Pos) bool { return r.Program.SightOf(at).BuiltIn }

// Spelling returns a name as it must be kept, to mean later what it means at its place.
func (r *Rules) Spelling(name string, at diag.Pos) string {
	if len(r.shared) > 0 && r.shared[value.Fold(name)] && r.isBuiltInText(at) {
		return link.AsBuiltIn(name)
	}
	return name
}

// noteText remembers a text that built-in rules have, if it may name something that a user's thing hides.
func (b *binder) noteText(v value.Value, at diag.Pos) {
	if text, isText := v.AsText(); isText && b.Spelling(text, at) != text {
		b.builtInTexts[v] = true
	}
}

// NameIn returns the name that a text stands for. One that is written in built-in rules means their own thing,
// wherever it has been passed on to. Any other means the user's.
func (r *Rules) NameIn(text value.Value) string {
	if len(r.builtInTexts) > 0 && r.builtInTexts[text] {
		return link.AsBuiltIn(text.Filled())
	}
	return text.Filled()
}

// indexOf returns the place in a shape of a name that Spelling gave, or -1.
func indexOf(shape value.Shape, name string) int {
	index := shape.Index(value.FieldOf(name))
	if plain, isBuiltIn := link.CutBuiltIn(name); isBuiltIn && index < 0 {
		return shape.Index(value.FieldOf(plain))
	}
	return index
}

func (b *binder) stepOrigin(action *Action, slot int) link.Origin {
	if slot <= TargetSlot {
		return link.Original
	}
	return b.Program.ItemOrigin(action.Decl, action.Steps[slot].setter)
}

func (r *Rules) valueOrigin(owner *Heading, spec *Spec) link.Origin {
	if !spec.Pos.Known() {
		return link.Original
	}
	name, _ := link.CutBuiltIn(spec.Name)
	return r.Program.ItemOrigin(owner.Decl, lang.NameFrom(spec.Pos, name))
}

// givesWay reports whether a word in a user's text means a declaration of the user's, and not the nearer step or value
// that the built-in rules have gained. qualified is how to name that one.
func (b *binder) givesWay(name *lang.Name, origin func() link.Origin, qualified string) bool {
	if len(b.usersThings) == 0 || b.isBuiltInText(name.Pos()) {
		return false
	}
	users, _ := b.knownThings(name, func(d Declared) bool { return d.Header().Origin == link.User })
	if len(users) == 0 || origin() != link.Added {
		return false
	}
	b.warn(link.Hides(name.Pos(), diag.Pos{}, users[0].Header().Noun+" "+users[0].Name(), qualified+"."+name.Text).
		WithFix("to mean that one, write %s.%s; to change it, patch it", qualified, name.Text))
	return true
}

// stepOrValue settles a word that is both a step and a value of the enclosing trait. It reports whether the step is meant.
func (s *scope) stepOrValue(name *lang.Name, slot, spec int) (isStep bool) {
	step, own := s.stepOrigin(s.action, slot), s.valueOrigin(&s.trait.Heading, s.trait.Specs[spec])
	hasUsers, isBuiltIn := max(step, own) == link.User, s.isBuiltInText(name.Pos())
	switch {
	case step == own || isBuiltIn && !hasUsers:
		s.errorf(name.Pos(), diag.Ambiguous, "%s could be the step of %s or the value of %s", name.Text, s.action.name, s.trait.name).
			WithFix("write %[1]s.%[2]s or this.%[2]s", s.action.name, name.Text)
		return true
	case isBuiltIn:
		return own == link.User
	case hasUsers:
		users, builtIn := "this."+name.Text, s.action.name+"."+name.Text
		if step == link.User {
			users, builtIn = builtIn, users
		}
		s.warn(link.Hides(name.Pos(), diag.Pos{}, users, builtIn).
			WithFix("write %s or %s to say which is meant; to change the built-in one, patch it", users, builtIn))
	}
	return step > own
}

// hideWithVariable makes name = … in a user's text a new variable, if the name is taken only by the built-in rules.
// If that name has always been theirs and nothing reads the variable, it stays the mistake that it would have been.
func (s *scope) hideWithVariable(item *lang.Value) {
	name := item.Name
	if s.findLocal(name.Text) != nil || s.isBuiltInText(name.Pos()) || s.readsItself(item) {
		return
	}
	var taken takenName
	if slot := s.stepSlot(name); slot < 0 {
		taken = s.whyTaken(name)
	} else if s.rule.Kind != After || s.rule.Slot != slot {
		taken = takenName{s.whyNotAdjustable(slot, name), s.stepOrigin(s.action, slot), s.action.name + "." + name.Text}
	}
	if taken.what == "" || taken.origin == link.User || taken.origin == link.Original && taken.mistake == nil {
		return
	}
	variable := s.addLocal(name, false)
	warning := link.Hides(name.Pos(), diag.Pos{}, "variable "+name.Text, taken.what)
	if taken.mistake == nil {
		s.warn(warning.WithFix("to change that one, write patch %s = …", name.Text))
		return
	}
	s.warn(warning.WithFix("to change that one instead, %s", taken.mistake.Fix))
	if taken.origin == link.Original && !s.typed {
		variable.mistake = taken.mistake
	}
}

// reportMistakes reports the variables that hide a built-in name and are never read.
func (s *scope) reportMistakes() {
	for _, l := range s.locals {
		if l.mistake != nil && !l.read {
			s.faults = append(s.faults, l.mistake)
		}
	}
}

// ownSuffix marks, in a saved game, a user's name that hides an original one.
const ownSuffix = " (own)"

// StoredName returns the name of a thing in a saved game. It stays the same whatever the built-in rules gain:
// an original thing has the plain name, and otherwise a user's has.
func (h *Heading) StoredName() string {
	switch {
	case h.Origin == link.Added:
		return link.AsBuiltIn(h.name)
	case h.Decl != nil && h.Decl.HidesOriginal:
		return h.name + ownSuffix
	}
	return h.name
}

// PlainName takes off what StoredName may have added.
func PlainName(stored string) string {
	name, _ := link.CutBuiltIn(stored)
	return strings.TrimSuffix(name, ownSuffix)
}

// StoredValueName is StoredName for one of a trait's values.
func (r *Rules) StoredValueName(trait *Trait, spec *Spec) string {
	name, _ := link.CutBuiltIn(spec.Name)
	if r.valueOrigin(&trait.Heading, spec) == link.Added {
		return link.AsBuiltIn(name)
	}
	return name
}

// strongest narrows what a word in a user's text could mean, and warns if the user's thing wins over a built-in one.
func (b *binder) strongest(found []Declared) []Declared {
	strongest := link.Strongest(found, thingClaim)
	users := strongest[0].Header()
	if users.Origin != link.User || b.forTyped {
		return strongest
	}
	for _, thing := range found {
		if other := thing.Header(); other.Origin != link.User && !other.Hidden {
			b.warnOfHiddenThing(users, other)
		}
	}
	return strongest
}

func (b *binder) isBuiltInCallee(callee Callee) bool {
	thing, ok := callee.(Declared)
	return ok && b.isBuiltInText(thing.Header().Pos)
}

// noteHiddenCallees warns if a new Lua function shares its name with something to call, where just one is a user's.
func (b *binder) noteHiddenCallees(function *Define) {
	rivals, exact := b.Calls.Find(function.name, nil)
	for _, callee := range rivals {
		rival, isDeclared := callee.(Declared)
		if !exact || !isDeclared {
			continue
		}
		users, builtIn := &function.Heading, rival.Header()
		if function.Origin != link.User {
			users, builtIn = builtIn, users
		}
		builtIn.Hidden = true
		b.warn(link.Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.name, "the "+builtIn.Noun+" "+builtIn.name).
			WithFix("to change that one for everybody, patch it; otherwise choose another name"))
	}
}
