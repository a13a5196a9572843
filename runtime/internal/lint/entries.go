package lint

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// checkEntries warns of each entry that replaces another without repeating its level, options and facets.
func (l *linter) checkEntries(entries []*model.Entry) {
	for _, entry := range entries {
		l.checkEntries(entry.Inside)
		old := l.Program.Replaced[entry.Pos]
		if old == nil {
			continue
		}
		lost := leavesOut(entry, old)
		if len(lost) == 0 {
			continue
		}
		name := old.Noun.Text + " " + old.Name.Text
		words := name
		if label := link.Label(old); label != "" {
			words += " " + label
		}
		l.suspect(entry.Pos, "this replaces the whole entry for %s, and so loses its %s", entry.Trait.Name(), strings.Join(lost, ", ")).
			WithFix("to keep the rest, put patch in front: patch %s …; to start afresh, write drop %s before it", name, words).
			WithNote(old.Pos(), "the entry that it replaces")
	}
}

// leavesOut returns the items of an older entry that e has nothing in place of, as they were written.
func leavesOut(e *model.Entry, old *lang.Decl) []string {
	var lost []string
	if old.Level != nil && resets(e, model.LevelSpec, old.Level) {
		lost = append(lost, "level of "+old.Level.Source())
	}
	for _, item := range old.Body {
		switch item := item.(type) {
		case *lang.Value:
			if resets(e, e.Trait.Shape.Index(value.FieldOf(item.Name.Text)), item.Value) {
				lost = append(lost, model.Excerpt(item.Source()))
			}
		case *lang.Decl:
			isSame := func(inner *model.Entry) bool { return value.Fold(inner.Trait.Name()) == value.Fold(item.Name.Text) }
			if !slices.ContainsFunc(e.Inside, isSame) {
				lost = append(lost, item.Noun.Text+" "+item.Name.Text)
			}
		}
	}
	return lost
}

// resets reports whether e leaves an option at its default, where an older entry gave it another value.
func resets(e *model.Entry, index int, old lang.Expr) bool {
	if index < 0 || index == model.NoteSpec || old == nil || e.Gives(index) {
		return false
	}
	if index == model.LevelSpec && len(e.Given)+len(e.Inside) == 0 {
		return false // an entry that says nothing else can only mean the first level
	}
	fallback := e.Trait.Specs[index].Default
	if fallback == nil {
		return true
	}
	if literal, ok := old.(*lang.Literal); ok && fallback.Body.Op == model.Const {
		return !value.Equal(literal.Value, fallback.Body.Value)
	}
	return fallback.Body.Source() != old.Source()
}
