// Package link turns layers of files into one set of declarations, with every patch, drop and extends applied.
package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// A Decl is one declaration as it finally stands.
type Decl struct {
	Noun  string // a keyword, or the name of a ruleset's noun
	Name  string
	Pos   diag.Pos
	Layer int
	Typed bool // it was given at a prompt
	Claim
	// Hides is set on a user's declaration that has the name of a built-in one.
	// HidesOriginal is also set if the built-in one is from its ruleset's first release.
	Hides, HidesOriginal bool
	Own                  OwnNames

	Params []lang.Named
	Value  lang.Expr   // of a setting, state or define
	Body   []lang.Item // for a setting or state, its attributes
	Table  *table.Table

	Of     *Decl   // the unit or trait declaration of its noun, if it has one
	Parent *Decl   // what it extends
	Owner  *Decl   // the trait or noun that an action or facet was declared in
	Facets []*Decl // those declared in it or inherited

	extends  *lang.Name
	released releasedItems
	hiddenBy []*Decl
	dropped  bool
	edits    []itemEdit
	progress progress
}

// IsSheet reports whether d is one thing of a unit noun.
func (d *Decl) IsSheet() bool { return d.Of != nil && d.Of.Noun == "unit" }

// PatchedBy reports whether a layer of the stack that d was linked from changed it.
func (d *Decl) PatchedBy(stack *Stack, layer *Layer) bool {
	return slices.ContainsFunc(d.edits, func(t itemEdit) bool { return layer.Holds(stack.Layers[t.layer]) })
}

// IsHidden reports whether d is built in, and a user's declaration has its name.
func (d *Decl) IsHidden() bool {
	return slices.ContainsFunc(d.hiddenBy, func(users *Decl) bool { return !users.dropped })
}

// IsTrait reports whether d is a facet, or one thing of a trait noun.
func (d *Decl) IsTrait() bool { return d.Noun == "facet" || d.Of != nil && d.Of.Noun == "trait" }

// An On is a top-level event handler.
type On struct {
	*lang.Hook
	Layer int

	patches *Decl // remembers which layers have patched it
}

// A Test is one test, and the layer that it belongs to.
type Test struct {
	*lang.Decl
	Layer *Layer
}

// A Helpers is Lua text that defines functions.
type Helpers struct {
	Body  string
	Pos   diag.Pos
	Typed bool
}

// A Removal is something that a layer dropped.
type Removal struct {
	Noun string // "" for an item inside a declaration
	Pos  diag.Pos
}

// A Program is the declarations of some layers, in an order that does not depend on how the files are arranged.
type Program struct {
	Decls   []*Decl // by name; actions and facets declared inside others are among them
	Ons     []On    // by layer, then by text
	Tests   []Test
	Helpers []Helpers
	Dropped Names[Removal]
	Gone    []*Decl // the dropped declarations; Dropped also has dropped items
	// Added holds the steps that a patch or an extends brought in as new, which may be misspellings of old ones.
	Added map[*lang.Name]bool
	// Replaced holds the entries that a patch or an extends replaced, by the place of the entry that took over.
	Replaced map[diag.Pos]*lang.Decl
	// Unreadable holds, folded, the names that items with syntax errors may have declared.
	Unreadable map[string]bool

	linker       *linker
	history      history
	hiddenItems  []string // folded
	visibilities map[*diag.Source]Visibility
	test         *lang.Decl            // the one whose declarations are the top layer, if any
	firstStats   map[string]Visibility // by folded name, the lowest layer to declare each
	hiddenStats  OwnNames
}

// Missing returns the error for a name that nothing has, or nil if another error already explains that.
func (p *Program) Missing(name *lang.Name, what string) *diag.Diagnostic {
	if p.Unreadable[value.Fold(name.Text)] {
		return nil
	}
	if removals, _ := p.Dropped.Find(name.Text, nil); len(removals) > 0 {
		return diag.New(name.Pos(), diag.Dropped, "this needs %s, which was dropped", name.Text).
			WithFix("patch or drop this too, or keep %s", name.Text).WithNote(removals[0].Pos, "dropped here")
	}
	return diag.New(name.Pos(), diag.Unknown, "there is no %s called %s", what, name.Text)
}

// IsDeclaration reports whether an item of typed code declares something, rather than being a statement to run.
func IsDeclaration(item lang.Item) bool {
	switch item := item.(type) {
	case *lang.Use, *lang.Decl, *lang.Patch, *lang.Drop, *lang.Hook, *lang.Bad:
		return true
	case *lang.Value:
		return item.Keyword != ""
	}
	return false
}

func (p *Program) sort() {
	slices.SortStableFunc(p.Decls, func(a, b *Decl) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Noun, b.Noun))
	})
	slices.SortStableFunc(p.Ons, func(a, b On) int {
		return cmp.Or(cmp.Compare(a.Layer, b.Layer), strings.Compare(normalize(a.Source()), normalize(b.Source())))
	})
}
