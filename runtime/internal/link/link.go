package link

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

type linker struct {
	*Program
	budget Budget
	owners map[string][]*Decl // by key, the declarations that have ever held an action or facet
	faults diag.List
	layers []*Layer
	index  int // of the layer being applied

	nouns     Names[string]
	decls     Names[*Decl]
	reads     map[lang.Item][]string // caches readBy
	nested    map[*lang.Decl]*Decl   // the inner actions and facets that have been hoisted
	doneDrops map[*lang.Drop]bool    // whether a drop that waits for inherited items has already removed something
	depth     int                    // of extends
	maxDepth  int

	hasUsersLayer bool
}

// Link applies the stack's layers in order.
func Link(stack *Stack, budget Budget) (*Program, diag.List) {
	l := &linker{
		Program: &Program{
			Added:      map[*lang.Name]bool{},
			Replaced:   map[diag.Pos]*lang.Decl{},
			Unreadable: map[string]bool{},
		},
		budget:    budget,
		owners:    map[string][]*Decl{},
		layers:    stack.Layers,
		nested:    map[*lang.Decl]*Decl{},
		reads:     map[lang.Item][]string{},
		doneDrops: map[*lang.Drop]bool{},
		maxDepth:  stack.Limits.Nesting,
	}
	l.linker = l
	l.hasUsersLayer = slices.ContainsFunc(stack.Layers, func(layer *Layer) bool { return !stack.IsBuiltIn(layer) })
	l.noteVisibilities(stack)
	l.collectNouns(len(stack.Faults) > 0)
	for index, layer := range l.layers {
		l.index = index
		l.apply(layer)
	}
	l.Decls = slices.DeleteFunc(l.Decls, func(d *Decl) bool { return d.dropped })
	l.complete()
	l.noteHiddenItems()
	l.sort()
	return l.Program, l.faults
}

func (l *linker) report(fault *diag.Diagnostic) {
	if fault != nil {
		l.faults = append(l.faults, fault)
	}
}

// collectNouns finds the nouns, which any layer may use before the one that declares them is applied.
func (l *linker) collectNouns(hasFaults bool) {
	for _, keyword := range Keywords {
		if keyword.Uses&Declares != 0 {
			l.nouns.Add(keyword.Word, keyword.Word)
		}
	}
	for _, layer := range l.layers {
		for _, item := range layer.Items {
			if decl, ok := item.(*lang.Decl); ok && isNoun(decl.Noun.Text) {
				if _, known := l.nouns.Find(decl.Name.Text, nil); !known {
					l.nouns.Add(decl.Name.Text, decl.Name.Text)
				}
			}
			if hasFaults {
				lang.Inspect(item, l.noteUnreadable)
			}
		}
	}
}

func (l *linker) noteUnreadable(node lang.Node) bool {
	if bad, ok := node.(*lang.Bad); ok {
		for _, name := range bad.Names {
			l.Unreadable[name] = true
		}
	}
	return true
}

// apply takes drops first, so that a layer can replace a thing by dropping it and declaring it again.
func (l *linker) apply(layer *Layer) {
	for _, item := range layer.Items {
		if drop, ok := item.(*lang.Drop); ok {
			l.drop(drop)
		}
	}
	for _, item := range layer.Items {
		l.declare(item, layer)
	}
	for _, source := range layer.Lua {
		l.Helpers = append(l.Helpers, Helpers{Body: source.Text, Pos: source.At(0)})
	}
	for _, patch := range patchesOf(layer) {
		l.patch(patch.Change)
	}
}

// patchesOf returns a layer's patches in order of their text, so that where they are written changes nothing.
// What is typed keeps its order, since a later line replaces an earlier one.
func patchesOf(layer *Layer) (patches []*lang.Patch) {
	for _, item := range layer.Items {
		if patch, ok := item.(*lang.Patch); ok {
			patches = append(patches, patch)
		}
	}
	if !layer.Typed {
		texts := make(map[*lang.Patch]string, len(patches))
		for _, patch := range patches {
			texts[patch] = normalize(patch.Source())
		}
		slices.SortStableFunc(patches, func(a, b *lang.Patch) int { return cmp.Compare(texts[a], texts[b]) })
	}
	return patches
}

// known returns what a word may mean among the declarations that keep accepts.
func (l *linker) known(name string, at diag.Pos, keep func(*Decl) bool) []*Decl {
	found, _ := l.decls.FindFrom(name, l.VisibilityAt(at), declClaim, keep)
	return Strongest(found, declClaim)
}

func ofNoun(noun string) func(*Decl) bool {
	return func(d *Decl) bool { return !d.dropped && d.Noun == noun }
}

// find returns the one declaration that name means among those that keep accepts, or nil after a fault.
func (l *linker) find(name *lang.Name, what string, keep func(*Decl) bool) *Decl {
	found := l.known(name.Text, name.Pos(), keep)
	switch len(found) {
	case 1:
		return found[0]
	case 0:
		fault := l.Missing(name, what)
		if fault != nil && len(l.faults) < MostSuggestions {
			fault.Suggest(name.Text, l.decls.Spellings(keep))
		}
		l.report(fault)
	default:
		l.report(diag.New(name.Pos(), diag.Ambiguous, "%s could be %s %s or %s %s", name.Text,
			found[0].Noun, found[0].Name, found[1].Noun, found[1].Name).WithFix("spell it exactly"))
	}
	return nil
}
