package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// entry binds a trait as it is listed on a sheet, inside another entry, or after grant.
// on is the enclosing trait, if any. On a sheet, a dropped trait is recorded as one of the sheet's problems, not as a fault.
func (d *declBinder) entry(item *lang.Decl, on *model.Trait, sheet *model.Sheet) *model.Entry {
	trait := d.entryTrait(item, on, sheet)
	if trait == nil {
		return nil
	}
	if item.Extends != nil {
		d.errorf(item.Extends.Pos(), diag.Misplaced, "an entry cannot extend anything").
			WithFix("declare a new %s outside the sheet", trait.Noun)
	}
	entry := &model.Entry{Trait: trait, Pos: item.Pos()}
	seen := map[string]*lang.Name{}
	if item.Level != nil {
		seen[value.Fold(d.authorsSpelling(lang.NameAt(item.Level, "level")))] = lang.NameAt(item.Level, "level")
		level := model.Given{Index: model.LevelSpec, Value: d.formula(item.Level, "a level"), Pos: item.Level.Pos()}
		entry.Given = append(entry.Given, level)
	}
	for _, inner := range item.Body {
		decl, isEntry := inner.(*lang.Decl)
		if !isEntry {
			d.bindOption(entry, inner, seen)
			continue
		}
		part := d.entry(decl, trait, sheet)
		if part != nil {
			entry.Inside = append(entry.Inside, part)
		}
	}
	return entry
}

// bindOption binds an item of an entry that should give a value to one of its trait's options.
func (d *declBinder) bindOption(entry *model.Entry, item lang.Item, seen map[string]*lang.Name) {
	v, ok := item.(*lang.Value)
	if !ok || v.Keyword != "" || v.Value == nil || len(v.Attrs) > 0 {
		d.misplacedOnSheet(item)
		return
	}
	index, fault := entry.Trait.Settable(d.Spelling(v.Name.Text, v.Name.Pos()), false)
	var sorts []model.Sort
	if index == model.ActiveSpec {
		sorts = []model.Sort{model.BoolSort}
	}
	if fault != nil {
		d.reportAt(fault, v.Pos())
		return
	}
	isFirst := d.noteGiven(seen, d.authorsSpelling(v.Name), v.Name)
	if isFirst {
		entry.Given = withGiven(entry.Given, model.Given{Index: index, Value: d.formula(v.Value, "an option", sorts...), Pos: v.Pos()})
	}
}

// entryTrait returns the trait that an entry names, or nil after a fault.
// The entry's two words may also be the whole name of a trait, written without its noun.
func (d *declBinder) entryTrait(item *lang.Decl, on *model.Trait, sheet *model.Sheet) *model.Trait {
	whole := item.Noun.Text + " " + item.Name.Text
	wholes, _ := d.Things.Find(whole, func(d model.Declared) bool { return model.Is[*model.Trait](d) && !isNoun(d) })
	_, wasDropped := d.Program.Dropped.Find(item.Name.Text, func(r link.Removal) bool { return r.Noun == item.Noun.Text })
	nouns, exactNoun := d.things(item.Noun, isTraitNoun)
	nouns = link.Strongest(nouns, model.ClaimOf)
	var found []model.Declared
	var fits func(model.Declared) bool
	if len(nouns) > 0 {
		noun, _ := nouns[0].(*model.Trait)
		fits = func(d model.Declared) bool {
			trait, ok := d.(*model.Trait)
			if !ok || trait.Of == nil || trait.Dropped || !trait.Is(noun) {
				return false
			}
			return trait.Owner == nil || on != nil && slices.Contains(on.Facets, trait)
		}
		found, _ = d.things(item.Name, fits)
	}
	switch {
	case len(wholes) > 0 && len(found) > 0 && !exactNoun:
		first, second := found[0].Header(), wholes[0].Header()
		d.errorf(item.Pos(), diag.Ambiguous, "%s could be the %s %s or the %s %s",
			whole, first.Noun, first.Name(), second.Noun, second.Name()).
			WithFix("write %s %s or %s %s", first.Noun, first.Name(), second.Noun, second.Name())
	case len(found) > 0:
		// A trait's own facet hides a general one of the same name.
		isGeneral := func(d model.Declared) bool { return d.Header().Decl.Owner == nil }
		if own := slices.DeleteFunc(slices.Clone(found), isGeneral); len(own) > 0 {
			found = link.Strongest(own, model.ClaimOf)[:1]
		}
		trait, _ := d.choose(item.Name, found).(*model.Trait)
		return trait
	case len(wholes) > 0 && !wasDropped:
		fault := d.errorf(item.Pos(), diag.Syntax, "an entry starts with its noun").
			WithFix("write %s %s", wholes[0].Header().Noun, wholes[0].Name())
		putBefore(fault, item.Noun, wholes[0].Header().Noun+" ")
	case len(nouns) == 0:
		d.unknownNoun(item)
	default:
		d.unknownEntry(item, nouns[0].Name(), fits, sheet)
	}
	return nil
}

func (d *declBinder) unknownNoun(item *lang.Decl) {
	fault := d.missing(item.Noun, "kind of trait", slices.Values(model.NamesOf(d.TraitNouns)))
	if traits, _ := d.Things.Find(item.Noun.Text, model.Is[*model.Trait]); len(traits) > 0 {
		fault.WithFix("put its noun in front: %s %s", traits[0].Header().Noun, item.Source())
		putBefore(fault, item.Noun, traits[0].Header().Noun+" ")
	} else if d.Member(item.Noun.Text).Stat != nil {
		fault.WithFix("write %s = %s", item.Noun.Text, item.Name.Text)
		putAfter(fault, item.Noun, " =")
	}
}

func (d *declBinder) unknownEntry(item *lang.Decl, noun string, fits func(model.Declared) bool, sheet *model.Sheet) {
	removals, _ := d.Program.Dropped.Find(item.Name.Text, nil)
	for _, removal := range removals {
		if sheet != nil && removal.Noun == noun {
			problem := diag.New(item.Pos(), diag.Problem, "holds the %s %s, which these rules have dropped", noun, item.Name.Text)
			sheet.Problems = append(sheet.Problems, problem.WithNote(removal.Pos, "dropped here"))
			return
		}
	}
	fault := d.missing(item.Name, noun, d.Things.Spellings(fits))
	if others, _ := d.Things.Find(item.Name.Text, model.Is[*model.Trait]); len(others) > 0 {
		if other, _ := others[0].(*model.Trait); other.Owner != nil && other.Noun == noun {
			fault.Message = "the facet " + other.Name() + " fits only " + other.Owner.Name()
			fault.Fix = ""
		} else {
			fault.WithFix("write %s %s", other.Noun, other.Name()).WithEdit(item.Noun.Pos(), item.Noun.Source(), other.Noun)
		}
	}
}
