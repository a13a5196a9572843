package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func isUnitValue(v *lang.Value) bool {
	return v.Keyword == "stat" || v.Keyword == "track" || v.Keyword == "state"
}

func (b *binder) declareStats() {
	b.statsByName = map[string]*model.Stat{}
	for _, noun := range b.Nouns {
		noun.Parent, _ = b.declared[noun.Decl.Parent].(*model.Noun)
		seen := map[string]*lang.Name{}
		for _, item := range noun.Decl.Body {
			if v, ok := item.(*lang.Value); ok && isUnitValue(v) && b.once(seen, noun.Decl.Own.Spelling(v.Name), v.Name) {
				noun.Stats = append(noun.Stats, b.declareStat(noun, v))
			}
		}
	}
	for _, noun := range b.Nouns {
		noun.Specs = make([]*model.Spec, len(b.Stats))
		for _, item := range noun.Decl.Body {
			if v, ok := item.(*lang.Value); ok && isUnitValue(v) {
				if stat := b.statOf(noun, v); stat != nil && noun.Specs[stat.ID] == nil {
					noun.Specs[stat.ID] = newSpec(v, noun.Decl)
				}
			}
		}
	}
}

// statOf returns the stat that one of a noun's items declares.
func (b *binder) statOf(noun *model.Noun, v *lang.Value) *model.Stat {
	return b.statsByName[noun.Decl.Own.Spelling(v.Name)]
}

func (b *binder) declareStat(noun *model.Noun, v *lang.Value) *model.Stat {
	stat := b.statOf(noun, v)
	if stat == nil {
		spelling := noun.Decl.Own.Spelling(v.Name)
		stat = &model.Stat{Heading: model.NewHeading(v.Name.Text, model.Heading{ID: len(b.Stats), Noun: v.Keyword, Pos: v.Name.Pos()}), Slot: -1}
		stat.Claim, stat.Hidden = b.Program.StatClaim(spelling), spelling != stat.Name()
		b.Stats, b.statsByName[spelling] = append(b.Stats, stat), stat
		b.register(stat)
		b.addField(stat.Name())
		stat.Member = b.Member(spelling)
		stat.Member.Stat = stat
	}
	if v.Keyword != stat.Noun {
		stat.Noun = "stat"
	}
	if v.Keyword != "stat" && stat.Slot < 0 {
		stat.Slot, b.UnitSlots = b.UnitSlots, b.UnitSlots+1
	}
	return stat
}

func (b *binder) unitScope(noun *model.Noun) *scope {
	return &scope{binder: b, hasSelf: true, noun: noun}
}

func (b *binder) bindNoun(noun *model.Noun) {
	s := b.unitScope(noun)
	for _, item := range noun.Decl.Body {
		v, isValue := item.(*lang.Value)
		switch {
		case isValue && isUnitValue(v):
			s.bindStat(noun, v)
		case isValue && v.Keyword == "" && v.Name.Text == "about":
			noun.About = b.plainText(v)
		case isValue && v.Keyword == "":
			b.errorf(v.Pos(), diag.Misplaced, "a unit's value starts with stat, track or state").
				WithFix("write stat %s", v.Source()).Suggest(v.Name.Text, slices.Values(model.NamesOf(noun.Stats)))
		case isDecl(item, "action"):
		case !s.conduct(&noun.Conduct, &noun.Heading, item):
			b.misplaced(item, "in a unit noun")
		}
	}
}

func isDecl(item lang.Item, noun string) bool {
	decl, ok := item.(*lang.Decl)
	return ok && decl.Noun.Text == noun
}

func (s *scope) bindStat(noun *model.Noun, v *lang.Value) {
	stat := s.statOf(noun, v)
	if stat == nil || noun.Specs[stat.ID].Pos != v.Name.Pos() {
		return
	}
	spec := noun.Specs[stat.ID]
	s.bindSpec(spec, v.Value, v.Attrs, model.WithArticle(v.Keyword), attributesOf[spec.Kind])
	if stat.About == "" {
		stat.About = spec.About
	}
}

func (b *binder) declareSheet(sheet *model.Sheet) {
	sheet.Of, _ = b.declared[sheet.Decl.Of].(*model.Noun)
}

func (b *binder) bindSheet(sheet *model.Sheet) {
	s := b.unitScope(sheet.Of)
	seen := map[string]*lang.Name{}
	for _, item := range sheet.Decl.Body {
		switch item := item.(type) {
		case *lang.Value:
			if item.Keyword != "" || item.Value == nil || len(item.Attrs) > 0 {
				b.errorf(item.Pos(), diag.Misplaced, "a sheet only gives values to what its noun declares").
					WithFix("write %s = …, or add it with patch unit %s { … }", item.Name.Text, sheet.Of.Name())
			} else if b.once(seen, b.authorsSpelling(item.Name), item.Name) {
				s.give(sheet, item)
			}
		case *lang.Decl:
			if entry := s.entry(item, nil, sheet); entry != nil {
				sheet.Entries = append(sheet.Entries, entry)
			}
		default:
			if !s.conduct(&sheet.Conduct, &sheet.Heading, item) {
				s.strayOnSheet(item)
			}
		}
	}
}

func (s *scope) give(sheet *model.Sheet, v *lang.Value) {
	stat := s.memberAt(v.Name).Stat
	switch folded := value.Fold(v.Name.Text); {
	case stat != nil && sheet.Of.Specs[stat.ID] != nil:
		sheet.Given = withGiven(sheet.Given, model.Given{Index: stat.ID, Value: s.formula(v.Value, "a sheet's value"), Pos: v.Pos()})
	case folded == "about":
		sheet.About = s.plainText(v)
	case folded == "note":
		sheet.Note = s.plainText(v)
	default:
		s.missing(v.Name, "stat of "+model.WithArticle(sheet.Of.Name()), slices.Values(model.NamesOf(sheet.Of.Stats)))
	}
}

// authorsSpelling tells a user's value on a sheet from a built-in one. The linker leaves both where they may be different stats.
func (b *binder) authorsSpelling(name *lang.Name) string {
	if b.isBuiltInText(name.Pos()) {
		return link.AsBuiltIn(name.Text)
	}
	return name.Text
}

// withGiven adds a value, in place of an earlier one for the same stat or option.
func withGiven(given []model.Given, next model.Given) []model.Given {
	return append(slices.DeleteFunc(given, func(old model.Given) bool { return old.Index == next.Index }), next)
}

// strayOnSheet reports an item that is neither a value nor an entry, guessing at which it was meant to be.
func (s *scope) strayOnSheet(item lang.Item) {
	fault := s.misplaced(item, "on a sheet")
	eval, ok := item.(*lang.Eval)
	if !ok {
		return
	}
	if traits, _ := s.Things.Find(item.Source(), model.Is[*model.Trait]); len(traits) > 0 {
		fault.WithFix("put its noun in front: %s %s", traits[0].Header().Noun, traits[0].Name())
	} else if sum, ok := eval.Expr.(*lang.Binary); ok {
		fault.WithFix("write %s = %s%s", sum.Left.Source(), sum.Op, sum.Right.Source())
	}
}

// entry binds a trait as it is listed on a sheet, inside another entry, or after grant.
// on is the trait that it stands in, if any. A dropped trait is only a problem of sheet, if there is one.
func (s *scope) entry(item *lang.Decl, on *model.Trait, sheet *model.Sheet) *model.Entry {
	trait := s.entryTrait(item, on, sheet)
	if trait == nil {
		return nil
	}
	if item.Extends != nil {
		s.errorf(item.Extends.Pos(), diag.Misplaced, "an entry cannot extend anything").WithFix("declare a new %s outside the sheet", trait.Noun)
	}
	entry := &model.Entry{Trait: trait, Pos: item.Pos()}
	seen := map[string]*lang.Name{}
	if item.Level != nil {
		seen[value.Fold(s.authorsSpelling(lang.NameAt(item.Level, "level")))] = lang.NameAt(item.Level, "level")
		entry.Given = append(entry.Given, model.Given{Index: model.LevelSpec, Value: s.formula(item.Level, "a level"), Pos: item.Level.Pos()})
	}
	for _, inner := range item.Body {
		if decl, ok := inner.(*lang.Decl); ok {
			if part := s.entry(decl, trait, sheet); part != nil {
				entry.Inside = append(entry.Inside, part)
			}
		} else if v, ok := inner.(*lang.Value); !ok || v.Keyword != "" || v.Value == nil || len(v.Attrs) > 0 {
			s.strayOnSheet(inner)
		} else if index, fault := trait.Settable(s.Spelling(v.Name.Text, v.Name.Pos()), false); fault != nil {
			s.reportAt(fault, v.Pos())
		} else if s.once(seen, s.authorsSpelling(v.Name), v.Name) {
			entry.Given = withGiven(entry.Given, model.Given{Index: index, Value: s.formula(v.Value, "an option"), Pos: v.Pos()})
		}
	}
	return entry
}

func (s *scope) entryTrait(item *lang.Decl, on *model.Trait, sheet *model.Sheet) *model.Trait {
	whole := item.Noun.Text + " " + item.Name.Text
	wholes, _ := s.Things.Find(whole, func(d model.Declared) bool { return model.Is[*model.Trait](d) && !isNoun(d) })
	_, wasDropped := s.Program.Dropped.Find(item.Name.Text, func(r link.Removal) bool { return r.Noun == item.Noun.Text })
	nouns, exactNoun := s.things(item.Noun, isTraitNoun)
	nouns = link.Strongest(nouns, model.ClaimOf)
	var found []model.Declared
	var fits func(model.Declared) bool
	if len(nouns) > 0 {
		noun, _ := nouns[0].(*model.Trait)
		fits = func(d model.Declared) bool {
			trait, ok := d.(*model.Trait)
			return ok && trait.Of != nil && !trait.Dropped && trait.Is(noun) && (trait.Owner == nil || on != nil && slices.Contains(on.Facets, trait))
		}
		found, _ = s.things(item.Name, fits)
	}
	switch {
	case len(wholes) > 0 && len(found) > 0 && !exactNoun:
		s.errorf(item.Pos(), diag.Ambiguous, "%s could be the %s %s or the %s %s", whole, found[0].Header().Noun, found[0].Name(), wholes[0].Header().Noun, wholes[0].Name()).
			WithFix("write %s %s or %s %s", found[0].Header().Noun, found[0].Name(), wholes[0].Header().Noun, wholes[0].Name())
	case len(found) > 0:
		// A trait's own facet hides a general one of the same name.
		isGeneral := func(d model.Declared) bool { return d.Header().Decl.Owner == nil }
		if own := slices.DeleteFunc(slices.Clone(found), isGeneral); len(own) > 0 {
			found = link.Strongest(own, model.ClaimOf)[:1]
		}
		trait, _ := s.choose(item.Name, found).(*model.Trait)
		return trait
	case len(wholes) > 0 && !wasDropped:
		s.errorf(item.Pos(), diag.Syntax, "an entry starts with its noun").WithFix("write %s %s", wholes[0].Header().Noun, wholes[0].Name())
	case len(nouns) == 0:
		s.unknownNoun(item)
	default:
		s.unknownEntry(item, nouns[0].Name(), fits, sheet)
	}
	return nil
}

func (s *scope) unknownNoun(item *lang.Decl) {
	fault := s.missing(item.Noun, "kind of trait", slices.Values(model.NamesOf(s.TraitNouns)))
	if traits, _ := s.Things.Find(item.Noun.Text, model.Is[*model.Trait]); len(traits) > 0 {
		fault.WithFix("put its noun in front: %s %s", traits[0].Header().Noun, item.Source())
	} else if s.Member(item.Noun.Text).Stat != nil {
		fault.WithFix("write %s = %s", item.Noun.Text, item.Name.Text)
	}
}

func (s *scope) unknownEntry(item *lang.Decl, noun string, fits func(model.Declared) bool, sheet *model.Sheet) {
	removals, _ := s.Program.Dropped.Find(item.Name.Text, nil)
	for _, removal := range removals {
		if sheet != nil && removal.Noun == noun {
			problem := diag.New(item.Pos(), diag.Problem, "holds the %s %s, which these rules have dropped", noun, item.Name.Text)
			sheet.Problems = append(sheet.Problems, problem.WithNote(removal.Pos, "dropped here"))
			return
		}
	}
	fault := s.missing(item.Name, noun, s.Things.Spellings(fits))
	if others, _ := s.Things.Find(item.Name.Text, model.Is[*model.Trait]); len(others) > 0 {
		if other, _ := others[0].(*model.Trait); other.Owner != nil && other.Noun == noun {
			fault.Message, fault.Fix = "the facet "+other.Name()+" fits only "+other.Owner.Name(), ""
		} else {
			fault.WithFix("write %s %s", other.Noun, other.Name())
		}
	}
}
