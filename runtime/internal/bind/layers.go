package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A house rule must not change what the rules below it mean by a name, so a word is first looked for among the things
// that its own layer knew of.

func thingClaim(thing Declared) link.Claim { return thing.Header().Claim }

func calleeClaim(callee Callee) link.Claim {
	if builtIn, ok := callee.(*BuiltIn); ok && builtIn.hides {
		return link.Claim{Origin: link.User}
	}
	if thing, ok := callee.(Declared); ok {
		return thingClaim(thing)
	}
	return languages
}

// Lookup returns what a name may mean in play or to a host, among the things that keep accepts. A nil keep accepts all.
func (r *Rules) Lookup(name string, keep func(Declared) bool) []Declared {
	found, _ := r.Things.FindFrom(name, link.Above, thingClaim, keep)
	return link.Strongest(meanings(found), thingClaim)
}

// knownThings returns what a name may mean among the things that keep accepts and its layer knows of. A nil keep accepts all.
func (r *Rules) knownThings(name *lang.Name, keep func(Declared) bool) (found []Declared, exact bool) {
	sight, things := r.Program.SightOf(name.Pos()), &r.Things
	if sight.BuiltIn && r.withDropped != nil {
		things = r.withDropped
	}
	return things.FindKnown(name.Text, sight, thingClaim, keep)
}

// things is knownThings or, for a name that its layer leaves to a higher one, what any layer declares.
func (r *Rules) things(name *lang.Name, keep func(Declared) bool) (found []Declared, exact bool) {
	if found, exact = r.knownThings(name, keep); len(found) > 0 {
		return found, exact
	}
	return r.Things.Find(name.Text, keep)
}

// declareDropped lets built-in rules go on asking about a dropped trait, which nobody holds. Users cannot take those
// mentions out, and one more in a later release would otherwise break a file that drops the trait.
func (b *binder) declareDropped(common []*Spec, shape value.Shape) {
	for _, decl := range b.Program.Gone {
		nouns, _ := b.things(lang.NameFrom(decl.Pos, decl.Noun), isTraitNoun)
		if _, isBack := b.Things.Find(decl.Name, OfNoun(decl.Noun)); isBack || len(nouns) == 0 {
			continue
		}
		if b.withDropped == nil {
			b.withDropped = new(b.Things.Clone())
		}
		trait := &Trait{Heading: Heading{ID: -1, Noun: decl.Noun, Pos: decl.Pos, Decl: decl, name: decl.Name, Claim: decl.Claim},
			Specs: common, Shape: shape, Slots: NoteSpec + 1, Kinds: []int{-1}, Dropped: true}
		trait.Of, _ = nouns[0].(*Trait)
		trait.Value = value.Of(trait)
		b.withDropped.Add(decl.Name, trait)
	}
}

// wentWithItsTrait reports whether built-in rules name an action that only the holder of a dropped trait could take.
func (b *binder) wentWithItsTrait(action *lang.Name) bool {
	if b.withDropped == nil || !b.Program.SightOf(action.Pos()).BuiltIn {
		return false
	}
	found, _ := b.Things.Find(action.Text, is[*Action])
	return len(found) == 0 && slices.ContainsFunc(b.Program.Gone, func(d *link.Decl) bool { return d.Owner != nil && d.Name == action.Text })
}

func isTraitNoun(d Declared) bool { return is[*Trait](d) && d.Header().Noun == "trait" }
