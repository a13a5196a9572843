package link

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
)

// normalize returns source text in lower case and without spacing, for comparing.
func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
}

// foldsTo reports whether name folds to key. It first compares their first letters, which is much quicker than folding.
func foldsTo(name, key string) bool {
	if name != "" && key != "" && 'a' <= name[0] && name[0] <= 'z' && key[0] < utf8.RuneSelf && name[0] != key[0] {
		return false
	}
	return value.Fold(name) == key
}

func sourceOf(expr lang.Expr) string {
	if expr == nil {
		return ""
	}
	return normalize(expr.Source())
}

// keyOf returns the name by which a patch or an extends replaces an item, or "" if it has none.
// No key is the start of another.
func keyOf(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Value:
		return "value " + value.Fold(item.Name.Text) + "\x00"
	case *lang.Modify:
		return modifyHeader(item) + normalize(item.Op) + "\x00"
	case *lang.Hook:
		return hookHeader(item) + " " + sourceOf(item.When) + "\x00"
	case *lang.Decl:
		return declKey(item.Noun.Text, item.Name.Text, Label(item))
	case *lang.Grant:
		return "grant " + keyOf(item.Entry)
	case *lang.Check:
		return item.Keyword + sourceOf(item.Cond) + "\x00"
	}
	return ""
}

func declKey(noun, name, label string) string {
	return value.Fold(noun) + " " + value.Fold(name) + " " + value.Fold(label) + "\x00"
}

func modifyHeader(m *lang.Modify) string { return "modify" + m.Reach + sourceOf(m.Target) }

func hookHeader(h *lang.Hook) string {
	header := h.Keyword + h.Reach + normalize(h.Target.Text)
	if h.Step != nil {
		header += "." + normalize(h.Step.Text)
	}
	return header
}

// Label returns the text of an entry's label as it was written, or "".
func Label(entry *lang.Decl) string {
	for _, item := range entry.Body {
		if v, ok := item.(*lang.Value); ok && strings.EqualFold(v.Name.Text, "label") && v.Value != nil {
			return strings.Trim(v.Value.Source(), `"“”`)
		}
	}
	return ""
}

// matchesWords reports whether the words after drop match an item: its name, its header or its whole text.
func matchesWords(item lang.Item, words string) bool {
	var names, headers []string
	switch item := item.(type) {
	case *lang.Value:
		names = []string{item.Name.Text, item.Keyword + item.Name.Text}
	case *lang.Decl:
		names = []string{item.Noun.Text + item.Name.Text, item.Noun.Text + item.Name.Text + Label(item)}
	case *lang.Grant:
		return matchesWords(item.Entry, strings.TrimPrefix(words, "grant "))
	case *lang.Modify:
		headers = []string{modifyHeader(item), modifyHeader(item) + normalize(item.Op)}
	case *lang.Hook:
		headers = []string{hookHeader(item), hookHeader(item) + "when" + sourceOf(item.When)}
	case *lang.Check:
		headers = []string{item.Keyword + sourceOf(item.Cond)}
	case *lang.If:
		headers = []string{"if" + sourceOf(item.Cond)}
	case *lang.For:
		headers = []string{"for" + normalize(item.Var.Text) + "in" + sourceOf(item.List)}
	case *lang.Drop, *lang.Patch:
		return false
	}
	folded := value.Fold(words)
	return slices.Contains(append(headers, normalize(item.Source())), normalize(words)) ||
		slices.ContainsFunc(names, func(name string) bool { return value.Fold(name) == folded })
}
