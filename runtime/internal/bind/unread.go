package bind

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An addedStep is one that a patch or an extends brought in as new.
type addedStep struct {
	name   *lang.Name
	action *model.Action
}

func (b *binder) warnUnread(pos diag.Pos, name string, meant iter.Seq[string]) *diag.Diagnostic {
	warning := b.errorf(pos, diag.Unread, "nothing reads %s, so it has no effect", name)
	warning.Warning = true
	if len(b.faults) < link.MostSuggestions {
		warning.Suggest(name, meant)
	}
	return warning
}

func (b *binder) isRead(name string, known map[string]bool) bool {
	folded := value.Fold(name)
	return known[folded] || b.readFields[folded] || b.luaFields[folded]
}

// isValueRead reports whether anything reads a trait's value of this name.
// If a stat has the name too, x.Name with an owner of unknown type counts as a read of the stat only.
func (b *binder) isValueRead(name string) bool {
	if b.Member(name).Stat != nil {
		return b.readValues[value.Fold(name)]
	}
	return b.isRead(name, b.readValues)
}

func (s *scope) noteUnreadLocals() {
	s.reportMistakes()
	for _, l := range s.locals {
		if l.read || l.fixed || l.mistake != nil {
			continue
		}
		warning := s.warnUnread(l.name.Pos(), l.name.Text, s.visibleNames())
		if s.Member(l.name.Text).Stat != nil {
			warning.WithFix("to change someone's %s, say whose: self.%s", l.name.Text, l.name.Text)
		}
	}
}

// checkUnread warns of values that nothing reads, which are most often misspellings of ones that something does.
func (b *binder) checkUnread() {
	for _, test := range b.Program.Tests {
		lang.Inspect(test.Decl, func(node lang.Node) bool {
			if field, ok := node.(*lang.Field); ok {
				node = field.Name
			}
			if name, ok := node.(*lang.Name); ok && !b.readSteps[value.Fold(name.Text)] {
				b.readFields[value.Fold(name.Text)] = true
			}
			return true
		})
	}
	for _, trait := range slices.Concat(b.TraitNouns, b.Traits) {
		b.checkUnreadValues(trait)
	}
	for _, setting := range b.Settings {
		if setting != b.RoundLimit && !setting.Decl.Typed && !b.isRead(setting.Name(), b.readValues) {
			b.warnUnread(setting.Heading.Pos, setting.Name(), slices.Values(model.NamesOf(b.Settings)))
		}
	}
	for _, added := range b.addedSteps {
		name := added.name.Text
		steps := func(yield func(string) bool) { slices.Values(added.action.Shape.Names())(yield) }
		fromFight := added.action == b.Initiative && (name == "order" || name == "tiebreak")
		if len(b.faults) >= link.MostSuggestions || fromFight || b.isRead(name, b.readSteps) {
			continue
		}
		// An heir may add a step only to have it in its record, so there the name must also be close to another step's.
		if added.action.Decl.Parent == nil || diag.Nearest(name, steps) != "" {
			b.warnUnread(added.name.Pos(), name, steps)
		}
	}
}

func (b *binder) checkUnreadValues(trait *model.Trait) {
	for _, spec := range trait.Specs[model.CommonSpecs:] {
		if spec.Kind != model.Formula || b.isValueRead(spec.Name) {
			continue
		}
		// A value that a noun declares is a column of its catalogue, and may be there only for people to read.
		fromNoun := trait.Of == nil || trait.Of.Shape.Index(value.FieldOf(spec.Name)) >= 0
		if !fromNoun || trait.Of == nil && diag.Nearest(spec.Name, slices.Values(trait.Shape[:model.CommonSpecs].Names())) != "" {
			warning := b.warnUnread(spec.Pos, spec.Name, slices.Values(trait.Shape.Names()))
			if b.Member(spec.Name).Stat != nil {
				warning.WithFix("to change the holder's %s, write modify self.%s = …", spec.Name, spec.Name)
			} else if b.readSteps[value.Fold(spec.Name)] {
				warning.WithFix("to change an action's %s, write modify and the action's name: modify ….%[1]s += 1", spec.Name)
			}
		}
	}
}
