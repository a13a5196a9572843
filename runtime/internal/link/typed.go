package link

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
)

// A Typed is one item that was typed during a game.
type Typed struct {
	Item lang.Item
	Text string // what is left of it; "" once the files have taken its place
}

// An Edit is rules that a game moves to, with what is known of those that it comes from.
type Edit struct {
	Stack   *Stack
	Program *Program
	// OldDigests is what Digests gave, and OldPatched what Patched gave. Both are nil if they are not known.
	OldDigests, OldPatched map[string]string
}

// Reconcile removes from the typed items whatever the edited files also say, so that nothing is declared or done twice.
// It warns where the two disagree.
func (e Edit) Reconcile(typed []*Typed) (warnings diag.List) {
	files := e.fileItems()
	edited := e.editedTitles()
	var subjects []string
	bySubject := map[string][]*Typed{}
	for _, t := range typed {
		subject := subjectOf(t.Item)
		if !slices.ContainsFunc(files[subject], func(item lang.Item) bool { return edited[Title(item)] }) {
			continue
		}
		if bySubject[subject] == nil {
			subjects = append(subjects, subject)
		}
		bySubject[subject] = append(bySubject[subject], t)
	}
	for _, subject := range subjects {
		patches, warning := preferFiles(bySubject[subject], files[subject])
		if warning != nil {
			warnings = append(warnings, warning)
		}
		warnings = append(warnings, e.reconcilePatches(patches)...)
	}
	return warnings
}

// fileItems returns the items of the layers that are not built in, by subject.
func (e Edit) fileItems() map[string][]lang.Item {
	items := map[string][]lang.Item{}
	for _, layer := range e.Stack.Layers {
		if !e.Stack.IsBuiltIn(layer) {
			for _, item := range layer.Items {
				subject := subjectOf(item)
				items[subject] = append(items[subject], item)
			}
		}
	}
	return items
}

func (e Edit) editedTitles() map[string]bool {
	edited := map[string]bool{}
	for title, digest := range e.Stack.Digests() {
		edited[title] = digest != e.OldDigests[title]
	}
	return edited
}

// subjectOf names the thing that an item at the top of a layer declares, patches or drops, in one spelling.
func subjectOf(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Patch:
		return subjectOf(item.Change)
	case *lang.Hook:
		return "on " + value.Fold(item.Target.Text) + sourceOf(item.When)
	case *lang.Eval:
		if block, isLua := item.Expr.(*lang.Lua); isLua {
			return "lua " + strings.Join(luahook.Defined(block.Body), ",")
		}
	}
	noun, name, _ := strings.Cut(strings.TrimPrefix(Title(item), "drop "), " ")
	return family(value.Fold(noun)) + " " + value.Fold(name)
}

func isPatch(item lang.Item) bool {
	_, ok := item.(*lang.Patch)
	return ok
}

func isDrop(item lang.Item) bool {
	_, ok := item.(*lang.Drop)
	return ok
}

func declares(item lang.Item) bool { return !isPatch(item) && !isDrop(item) }

var withoutSeparators = strings.NewReplacer(",", "", ";", "")

// sameText reports whether two texts differ only in how they are laid out.
func sameText(a, b string) bool {
	return withoutLayout(withoutSeparators.Replace(a)) == withoutLayout(withoutSeparators.Replace(b))
}

// preferFiles lets the files' declaration or drop of one subject take the place of those that were typed.
// It returns the patches that were typed after those.
func preferFiles(typed []*Typed, files []lang.Item) (patches []*Typed, warning *diag.Diagnostic) {
	last := len(typed) - 1
	for last >= 0 && isPatch(typed[last].Item) {
		last--
	}
	if last < 0 {
		return typed, nil
	}
	item, patches := typed[last].Item, typed[last+1:]
	rival := slices.IndexFunc(files, declares)
	_, isHandler := item.(*lang.Hook)
	// The typed items began by dropping what the files declare.
	replaces := isDrop(typed[0].Item) && !slices.ContainsFunc(files, isDrop)
	switch {
	case slices.ContainsFunc(files, func(other lang.Item) bool { return sameText(other.Source(), item.Source()) }):
	case rival < 0 || isDrop(item) && replaces:
		return patches, nil
	case isHandler:
		return nil, typedWarning(files[rival], "this runs, and so does the %s that was typed in this game", Title(item)).
			WithFix("if they are the same rule, empty the typed one: type %s { }", headerOf(item))
	case replaces:
		return nil, typedWarning(files[rival], "this is hidden by the %s that was typed in this game", Title(item)).
			WithFix("to use this one, type it too")
	case !isDrop(item):
		warning = typedWarning(files[rival], "this takes the place of the %s that was typed in this game, which differs", Title(item))
	}
	for _, t := range typed[:last+1] {
		t.Text = ""
	}
	return patches, warning
}

func headerOf(item lang.Item) string {
	header, _, _ := strings.Cut(item.Source(), "{")
	return strings.TrimSpace(header)
}

func typedWarning(at lang.Node, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(at.Pos(), diag.Clash, format, args...)
	warning.Warning = true
	return warning
}
