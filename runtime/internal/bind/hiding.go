package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// noteSharedNames finds the names that both a user's thing and a built-in one answer to.
func (b *binder) noteSharedNames() {
	b.SharedNames = b.Program.HiddenItems()
	b.BuiltInTexts = map[value.Value]bool{}
	for _, thing := range b.usersThings {
		header := thing.Header()
		for rival := range b.Things.All(header.Name()) {
			other := rival.Header()
			if other.Origin == link.User || !other.Pos.Known() {
				continue
			}
			b.SharedNames[value.Fold(header.Name())] = true
			areStats := model.Is[*model.Stat](thing) && model.Is[*model.Stat](rival)
			if other.Origin == link.Added && other.Noun != header.Noun && !areStats {
				b.warnOfHiddenThing(header, other)
			}
		}
	}
}

func (b *binder) warnOfHiddenThing(users, builtIn *model.Heading) {
	b.warn(link.Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.Name(), "the "+builtIn.Noun+" "+builtIn.Name()).
		WithFix("to mean that one, write %s.%s; to change it, patch it", builtIn.Noun, model.Word(builtIn.Name())))
}

func (b *binder) warn(warning *diag.Diagnostic) { b.warnings = append(b.warnings, warning) }

// noteText records how a text constant is spelled, and whether it may name a built-in thing that a user's thing hides.
func (b *binder) noteText(v value.Value, at diag.Pos) {
	b.mentions.Texts.Add(v, at)
	if text, isText := v.AsText(); isText && b.Spelling(text, at) != text {
		b.BuiltInTexts[v] = true
	}
}

func (b *binder) stepOrigin(action *model.Action, slot int) link.Origin {
	if slot <= model.TargetSlot {
		return link.Original
	}
	return b.Program.ItemOrigin(action.Decl, b.placeOf(action, slot).setter)
}

// checkShadowed reports whether a name in a user's text means the user's own declaration, although a step or value that
// the built-in rules added later is nearer in scope. If so it warns, and suggests writing qualified.name for that one.
func (b *binder) checkShadowed(name *lang.Name, origin func() link.Origin, qualified string) bool {
	if len(b.usersThings) == 0 || b.Program.IsBuiltInText(name.Pos()) {
		return false
	}
	users, _ := b.knownThings(name, func(d model.Declared) bool { return d.Header().Origin == link.User })
	if len(users) == 0 || origin() != link.Added {
		return false
	}
	b.warn(link.Hides(name.Pos(), diag.Pos{}, users[0].Header().Noun+" "+users[0].Name(), qualified+"."+name.Text).
		WithFix("to mean that one, write %s.%s; to change it, patch it", qualified, name.Text))
	return true
}

// stepOrValue resolves a name that is both a step and a value of the enclosing trait, and reports any ambiguity.
func (s *scope) stepOrValue(name *lang.Name, slot, spec int) (isStep bool) {
	step := s.stepOrigin(s.action, slot)
	own := s.ValueOrigin(&s.trait.Heading, s.trait.Specs[spec])
	hasUsers := max(step, own) == link.User
	isBuiltIn := s.Program.IsBuiltInText(name.Pos())
	switch {
	case step == own || isBuiltIn && !hasUsers:
		s.errorf(name.Pos(), diag.Ambiguous, "%s could be the step of %s or the value of %s", name.Text, s.action.Name(), s.trait.Name()).
			WithFix("write %[1]s.%[2]s or this.%[2]s", s.action.Name(), name.Text)
		return true
	case isBuiltIn:
		return own == link.User
	case hasUsers && spec == model.LevelSpec:
		s.reportSecondLevel(name, slot)
	case hasUsers:
		users, builtIn := "this."+name.Text, s.action.Name()+"."+name.Text
		if step == link.User {
			users, builtIn = builtIn, users
		}
		s.warn(link.Hides(name.Pos(), diag.Pos{}, users, builtIn).
			WithFix("write %s or %s to say which is meant; to change the built-in one, patch it", users, builtIn))
	}
	return step > own
}

// reportSecondLevel reports a bare level, in a trait, where the user's action has a parameter or step of that name too.
func (s *scope) reportSecondLevel(name *lang.Name, slot int) {
	action, trait := s.action.Name(), s.trait.Name()
	code, isSet := diag.Duplicate, s.set[slot]
	if !isSet {
		code = diag.TooEarly
	}
	fault := diag.New(name.Pos(), code, "%s and %s both have a level, and here the word means %s.level", trait, action, action).
		WithFix("in %s, use another name, such as rank; for the level of %s, write this.level", action, trait)
	fault.Warning = isSet
	if isSet {
		s.warn(fault)
	} else {
		s.faults = append(s.faults, fault)
	}
}

// hideWithVariable makes name = … in a user's text a new variable, if the name is taken only by the built-in rules.
// If the name is from their first release and nothing reads the variable, reportMistakes reports it as an error.
func (s *scope) hideWithVariable(item *lang.Value) {
	name := item.Name
	if s.findLocal(name.Text) != nil || s.Program.IsBuiltInText(name.Pos()) || s.readsItself(item) {
		return
	}
	var taken takenName
	slot := s.stepSlot(name)
	if slot < 0 {
		taken = s.whyTaken(name)
	} else if s.rule.Kind != model.After || s.rule.Slot != slot {
		taken = takenName{s.whyNotAdjustable(slot, name), s.stepOrigin(s.action, slot), s.action.Name() + "." + name.Text}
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

// strongest narrows what a word in a user's text could mean, and warns if the user's thing wins over a built-in one.
func (b *binder) strongest(found []model.Declared) []model.Declared {
	strongest := link.Strongest(found, model.ClaimOf)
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

func (b *binder) isBuiltInCallee(callee model.Callee) bool {
	thing, ok := callee.(model.Declared)
	return ok && b.Program.IsBuiltInText(thing.Header().Pos)
}

// noteHiddenCallees warns if a new Lua function has the name of another callee, one being a user's and one built in.
func (b *binder) noteHiddenCallees(function *model.Define) {
	rivals, exact := b.Calls.Find(function.Name(), nil)
	for _, callee := range rivals {
		rival, isDeclared := callee.(model.Declared)
		if !exact || !isDeclared {
			continue
		}
		users, builtIn := &function.Heading, rival.Header()
		if function.Origin != link.User {
			users, builtIn = builtIn, users
		}
		builtIn.Hidden = true
		b.warn(link.Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.Name(), "the "+builtIn.Noun+" "+builtIn.Name()).
			WithFix("to change that one for everybody, patch it; otherwise choose another name"))
	}
}
