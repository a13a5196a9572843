// Package layer folds declarations that were typed one after another into the text of a single layer.
package layer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Writer knows where a layer is going. Its text is a best effort, which [Difference] must confirm.
type Writer struct {
	// Uses are the lines that load the layers below.
	Uses []string
	// Use returns the line that stands for a typed use, and Path the path that stands for a table's file.
	Use  func(*lang.Use) string
	Path func(string) string
	// CancelDrops leaves out a drop of something that an earlier patch gave, as the layers below may not have it.
	CancelDrops bool
}

// Text returns one layer for all the inputs, not yet formatted.
func (w Writer) Text(inputs []string) string {
	var kept []lang.Item
	uses := slices.Clone(w.Uses)
	for _, input := range inputs {
		items := parse(input)
		slices.SortStableFunc(items, func(a, b lang.Item) int { return cmp.Compare(stageOf(a), stageOf(b)) })
		for _, item := range items {
			if use, ok := item.(*lang.Use); !ok {
				kept = w.add(kept, item)
			} else if line := w.Use(use); !slices.Contains(uses, line) {
				uses = append(uses, line)
			}
		}
	}
	parts := []string{strings.Join(uses, "\n")}
	for _, item := range kept {
		parts = append(parts, w.moved(item))
	}
	return strings.Join(slices.Compact(parts), "\n\n") + "\n"
}

func parse(text string) []lang.Item {
	items, _ := lang.Parse(&diag.Source{Text: text}, limit.Limits{}.OrDefaults()) // loading the result finds any fault
	return items
}

// A stage is when a layer applies an item.
type stage int

const (
	dropping stage = iota
	declaring
	patching
)

func stageOf(item lang.Item) stage {
	switch item.(type) {
	case *lang.Drop:
		return dropping
	case *lang.Patch:
		return patching
	}
	return declaring
}

// add puts one more item among those that are kept, and takes out what it supersedes.
func (w Writer) add(kept []lang.Item, item lang.Item) []lang.Item {
	subject := subjectOf(item)
	earlier := func(stages ...stage) func(lang.Item) bool {
		return func(old lang.Item) bool {
			sameInput := old.Pos().Source == item.Pos().Source
			return !sameInput && subject != "" && subjectOf(old) == subject && slices.Contains(stages, stageOf(old))
		}
	}
	switch stageOf(item) {
	case dropping:
		needless := slices.ContainsFunc(kept, earlier(dropping, declaring))
		kept = slices.DeleteFunc(kept, earlier(declaring, patching))
		if needless {
			return kept
		}
	case declaring:
		if _, isHandler := item.(*lang.Hook); isHandler {
			kept = slices.DeleteFunc(kept, earlier(declaring))
		} else {
			kept = slices.DeleteFunc(kept, earlier(declaring, patching))
		}
	case patching:
		for i, old := range kept {
			if stageOf(old) == patching && subjectOf(old) == subject {
				kept[i] = w.merged(old, item)
				return kept
			}
		}
	}
	return append(kept, item)
}

// sharedNames maps the nouns that share one set of names to one of them.
var sharedNames = strings.NewReplacer("define", "action", "trait", "unit")

// subjectOf names the thing that an item at the top of a layer declares, patches or drops.
func subjectOf(item lang.Item) string {
	name := func(noun, rest string) string { return sharedNames.Replace(value.Fold(noun)) + " " + value.Fold(rest) }
	switch item := item.(type) {
	case *lang.Patch:
		return subjectOf(item.Change)
	case *lang.Drop:
		noun, rest, _ := strings.Cut(item.Words.Text, " ")
		return name(noun, rest)
	case *lang.Decl:
		return name(item.Noun.Text, item.Name.Text)
	case *lang.Value:
		return name(item.Keyword, item.Name.Text)
	case *lang.Hook:
		if item.When != nil {
			return name(item.Keyword, item.Target.Text) + lang.WithoutSpacing(item.When.Source())
		}
		return name(item.Keyword, item.Target.Text)
	}
	return strings.Join(luaFunctions(item), ",")
}

// moved returns an item's text, with a table's file named from the layer's folder.
func (w Writer) moved(item lang.Item) string {
	text := item.Source()
	inner := item
	if patch, ok := item.(*lang.Patch); ok {
		inner = patch.Change
	}
	if decl, ok := inner.(*lang.Decl); ok && decl.From != nil {
		start := decl.From.Pos().Offset - item.Pos().Offset
		return text[:start] + value.Text(w.Path(decl.From.Text)).Quoted() + text[start+len(decl.From.Source()):]
	}
	return text
}
