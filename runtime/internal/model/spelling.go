package model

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

// Spelling returns a name as it must be kept, to mean later what it means at its place.
func (r *Rules) Spelling(name string, at diag.Pos) string {
	if len(r.SharedNames) > 0 && r.SharedNames[value.Fold(name)] && r.Program.IsBuiltInText(at) {
		return link.AsBuiltIn(name)
	}
	return name
}

// NameIn returns the name that a text stands for. One that is written in built-in rules means their own thing,
// wherever it has been passed on to. Any other means the user's.
func (r *Rules) NameIn(text value.Value) string {
	if len(r.BuiltInTexts) > 0 && r.BuiltInTexts[text] {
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

// ValueOrigin returns who gave a trait or a scene one of its values.
func (r *Rules) ValueOrigin(owner *Heading, spec *Spec) link.Origin {
	if !spec.Pos.Known() {
		return link.Original
	}
	name, _ := link.CutBuiltIn(spec.Name)
	return r.Program.ItemOrigin(owner.Decl, lang.NameFrom(spec.Pos, name))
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
	if r.ValueOrigin(&trait.Heading, spec) == link.Added {
		return link.AsBuiltIn(name)
	}
	return name
}
