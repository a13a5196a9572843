package layer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
)

// merged returns one change that does what two of the same thing did in turn.
func (w Writer) merged(old, next lang.Item) lang.Item {
	text := w.mergedText(old, next)
	if text == next.Source() {
		return next
	}
	// Inside a block, every kind of item parses.
	if outer := parse("action outer {\n" + text + "\n}"); len(outer) == 1 {
		if decl, ok := outer[0].(*lang.Decl); ok && len(decl.Body) == 1 {
			return decl.Body[0]
		}
	}
	return next
}

func (w Writer) mergedText(old, next lang.Item) string {
	switch next := next.(type) {
	case *lang.Patch:
		if old, ok := old.(*lang.Patch); ok {
			return "patch " + w.mergedPatch(old.Change, next.Change)
		}
		return w.mergedPatch(old, next.Change)
	case *lang.Value:
		if old, ok := old.(*lang.Value); ok {
			return w.mergedValue(old, next)
		}
	case *lang.If:
		if old, ok := old.(*lang.If); ok {
			text := "if " + next.Cond.Source() + " " + block(w.mergedBody(old.Then, next.Then))
			if otherwise := w.mergedBody(old.Else, next.Else); len(otherwise) > 0 {
				text += " else " + block(otherwise)
			}
			return text
		}
	}
	return next.Source()
}

func (w Writer) mergedPatch(old, next lang.Item) string {
	first, isDecl := old.(*lang.Decl)
	second, bothAre := next.(*lang.Decl)
	if !isDecl || !bothAre || second.From != nil {
		return w.mergedText(old, next)
	}
	header := second.Noun.Source() + " " + second.Name.Source()
	if first.HasParams || second.HasParams {
		header += "(" + mergedParams(first, second) + ")"
	}
	if parent := cmp.Or(second.Extends, first.Extends); parent != nil {
		header += " extends " + parent.Source()
	}
	if second.Value != nil {
		return header + " = " + second.Value.Source()
	}
	return header + " " + block(w.mergedBody(first.Body, second.Body))
}

func mergedParams(old, next *lang.Decl) string {
	var params []lang.Named
	if next.Value == nil || !next.HasParams { // a define's new parameters replace the old
		params = slices.Clone(old.Params)
	}
	for _, param := range next.Params {
		i := slices.IndexFunc(params, func(p lang.Named) bool { return p.Name.Text == param.Name.Text })
		if i < 0 {
			params = append(params, param)
		} else {
			params[i].Value = cmp.Or(param.Value, params[i].Value)
			params[i].Choices = cmp.Or(param.Choices, params[i].Choices)
		}
	}
	texts := make([]string, len(params))
	for i, param := range params {
		texts[i] = param.Name.Source()
		if param.Choices != nil {
			texts[i] += " in " + param.Choices.Source()
		}
		if param.Value != nil {
			texts[i] += " = " + param.Value.Source()
		}
	}
	return strings.Join(texts, ", ")
}

func (w Writer) mergedValue(old, next *lang.Value) string {
	text := valueText(cmp.Or(next.Keyword, old.Keyword), next.Name, cmp.Or(next.Value, old.Value))
	return text + attributes(w.mergedBody(old.Attrs, next.Attrs))
}

func valueText(keyword string, name *lang.Name, formula lang.Expr) string {
	text := strings.TrimSpace(keyword + " " + name.Source())
	if formula != nil {
		text += " = " + formula.Source()
	}
	return text
}

func attributes(items []lang.Item) string {
	if len(items) == 0 {
		return ""
	}
	return " " + block(items)
}

func block(items []lang.Item) string {
	var text strings.Builder
	for _, item := range items {
		line := item.Source()
		if v, ok := item.(*lang.Value); ok { // its source may declare others too
			line = valueText(v.Keyword, v.Name, v.Value) + attributes(v.Attrs)
		}
		text.WriteString("\n" + line)
	}
	return "{" + text.String() + "\n}"
}

// mergedBody lets each later change take the place of an earlier one of the same name.
func (w Writer) mergedBody(old, changes []lang.Item) []lang.Item {
	body := slices.Clone(old)
	var added []lang.Item
	for _, change := range changes {
		if drop, ok := change.(*lang.Drop); ok {
			before := len(body)
			body = slices.DeleteFunc(body, func(item lang.Item) bool { return dropped(item, drop.Words.Text) })
			if w.CancelDrops && len(body) < before {
				continue
			}
		}
		key := keyOf(change)
		i := slices.IndexFunc(body, func(item lang.Item) bool { return key != "" && keyOf(item) == key })
		if i >= 0 {
			body[i] = w.merged(body[i], change)
		} else {
			added = append(added, change)
		}
	}
	return append(body, added...)
}

func dropped(item lang.Item, words string) bool {
	key := keyOf(item)
	switch item := item.(type) {
	case *lang.Value:
		return key == value.Fold(words) || item.Keyword+key == value.Fold(words)
	case *lang.Decl, *lang.Patch, *lang.Grant:
		return key == value.Fold(words)
	case *lang.Modify:
		key = strings.TrimSuffix(key, lang.WithoutSpacing(item.Op))
	}
	return slices.Contains([]string{key, keyOf(item), lang.WithoutSpacing(item.Source())}, lang.WithoutSpacing(words))
}

// keyOf returns the name by which a patch replaces an item inside a declaration, or "" if it has none.
func keyOf(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Value:
		return value.Fold(item.Name.Text)
	case *lang.Patch:
		return keyOf(item.Change)
	case *lang.Grant:
		return "grant" + keyOf(item.Entry)
	case *lang.Decl:
		return value.Fold(item.Noun.Text + item.Name.Text + labelOf(item))
	case *lang.Modify:
		return lang.WithoutSpacing("modify" + item.Reach + item.Target.Source() + item.Op)
	case *lang.Hook:
		header, _, _ := strings.Cut(item.Source(), "{")
		return lang.WithoutSpacing(header)
	case *lang.Check:
		return lang.WithoutSpacing(item.Keyword + item.Cond.Source())
	case *lang.If:
		return lang.WithoutSpacing("if" + item.Cond.Source())
	case *lang.Drop:
		return lang.WithoutSpacing(item.Source())
	case *lang.Row:
		cell, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(item.Source()), "|"), "|")
		if strings.Trim(cell, "-: ") == "" {
			return "|"
		}
		return "|" + lang.WithoutSpacing(cell)
	}
	return ""
}

func labelOf(entry *lang.Decl) string {
	for _, item := range entry.Body {
		if v, ok := item.(*lang.Value); ok && v.Name.Text == "label" && v.Value != nil {
			return v.Value.Source()
		}
	}
	return ""
}
