package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A house rule must not change what the rules below it mean by a name, so a word is first looked for among the things
// that its own layer knew of.

// knownThings returns what a name may mean among the things that keep accepts and its layer knows of. A nil keep accepts all.
func (r *Bound) knownThings(name *lang.Name, keep func(model.Declared) bool) (found []model.Declared, exact bool) {
	visibility := r.Program.VisibilityAt(name.Pos())
	things := &r.Things
	if visibility.BuiltIn && r.withDropped != nil {
		things = r.withDropped
	}
	return things.FindKnown(name.Text, visibility, model.ClaimOf, keep)
}

// things is knownThings or, for a name that its layer leaves to a higher one, what any layer declares.
func (r *Bound) things(name *lang.Name, keep func(model.Declared) bool) (found []model.Declared, exact bool) {
	found, exact = r.knownThings(name, keep)
	if len(found) > 0 {
		return found, exact
	}
	return r.Things.Find(name.Text, keep)
}

// declareDropped keeps a placeholder for each dropped trait, so that built-in rules can still ask whether a unit has it.
// Users cannot edit those rules, and a new mention in a later release would otherwise break a file that drops the trait.
func (b *binder) declareDropped(common []*model.Spec, shape value.Shape) {
	for _, decl := range b.Program.Gone {
		nouns, _ := b.things(lang.NameFrom(decl.Pos, decl.Noun), isTraitNoun)
		if _, isBack := b.Things.Find(decl.Name, model.OfNoun(decl.Noun)); isBack || len(nouns) == 0 {
			continue
		}
		if b.withDropped == nil {
			b.withDropped = new(b.Things.Clone())
		}
		heading := model.NewHeading(decl.Name, model.Heading{ID: -1, Noun: decl.Noun, Pos: decl.Pos, Decl: decl, Claim: decl.Claim})
		trait := &model.Trait{
			Heading: heading, Specs: common, Shape: shape, Slots: model.NoteSpec + 1, Kinds: []int{-1}, Dropped: true,
		}
		trait.Of, _ = nouns[0].(*model.Trait)
		trait.Value = value.Of(trait)
		b.withDropped.Add(decl.Name, trait)
	}
}

// isDroppedWithTrait reports whether built-in rules name an action that only the holder of a dropped trait could take.
func (b *binder) isDroppedWithTrait(action *lang.Name) bool {
	if b.withDropped == nil || !b.Program.IsBuiltInText(action.Pos()) {
		return false
	}
	found, _ := b.Things.Find(action.Text, model.Is[*model.Action])
	isThatAction := func(d *link.Decl) bool { return d.Owner != nil && d.Name == action.Text }
	return len(found) == 0 && slices.ContainsFunc(b.Program.Gone, isThatAction)
}

func isTraitNoun(d model.Declared) bool {
	return model.Is[*model.Trait](d) && d.Header().Noun == "trait"
}
