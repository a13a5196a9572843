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
			v, ok := item.(*lang.Value)
			if !ok || !isUnitValue(v) {
				continue
			}
			isFirst := b.noteGiven(seen, noun.Decl.Own.Spelling(v.Name), v.Name)
			if isFirst {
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
		heading := model.NewHeading(v.Name.Text, model.Heading{ID: len(b.Stats), Noun: v.Keyword, Pos: v.Name.Pos()})
		stat = &model.Stat{Heading: heading, Slot: -1}
		stat.Claim = b.Program.StatClaim(spelling)
		stat.Hidden = spelling != stat.Name()
		b.Stats = append(b.Stats, stat)
		b.statsByName[spelling] = stat
		b.register(stat)
		b.addField(stat.Name())
		stat.Member = b.Member(spelling)
		stat.Member.Stat = stat
	}
	if v.Keyword != stat.Noun {
		stat.Noun = "stat"
	}
	if v.Keyword != "stat" && stat.Slot < 0 {
		stat.Slot = b.UnitSlots
		b.UnitSlots++
	}
	return stat
}

func (b *binder) bindNoun(noun *model.Noun) {
	d := b.newDeclBinder(surroundings{hasSelf: true, noun: noun})
	for _, item := range noun.Decl.Body {
		v, isValue := item.(*lang.Value)
		switch {
		case isValue && isUnitValue(v):
			d.bindStat(noun, v)
		case isValue && v.Keyword == "" && v.Name.Text == "about":
			noun.About = b.plainText(v)
		case isValue && v.Keyword == "":
			b.errorf(v.Pos(), diag.Misplaced, "a unit's value starts with stat, track or state").
				WithFix("write stat %s", v.Source()).Suggest(v.Name.Text, slices.Values(model.NamesOf(noun.Stats)))
		case isDecl(item, "action"):
		default:
			isConduct := d.bindConduct(&noun.Conduct, &noun.Heading, item)
			if !isConduct {
				b.misplaced(item, "in a unit noun")
			}
		}
	}
}

func isDecl(item lang.Item, noun string) bool {
	decl, ok := item.(*lang.Decl)
	return ok && decl.Noun.Text == noun
}

func (d *declBinder) bindStat(noun *model.Noun, v *lang.Value) {
	stat := d.statOf(noun, v)
	if stat == nil || noun.Specs[stat.ID].Pos != v.Name.Pos() {
		return
	}
	spec := noun.Specs[stat.ID]
	d.bindSpec(spec, v.Value, v.Attrs, model.WithArticle(v.Keyword), attributesOf[spec.Kind])
	if stat.About == "" {
		stat.About = spec.About
	}
}

func (b *binder) declareSheet(sheet *model.Sheet) {
	sheet.Of, _ = b.declared[sheet.Decl.Of].(*model.Noun)
}

func (b *binder) bindSheet(sheet *model.Sheet) {
	d := b.newDeclBinder(surroundings{hasSelf: true, noun: sheet.Of})
	seen := map[string]*lang.Name{}
	for _, item := range sheet.Decl.Body {
		switch item := item.(type) {
		case *lang.Value:
			if item.Keyword != "" || item.Value == nil || len(item.Attrs) > 0 {
				b.errorf(item.Pos(), diag.Misplaced, "a sheet only gives values to what its noun declares").
					WithFix("write %s = …, or add it with patch unit %s { … }", item.Name.Text, sheet.Of.Name())
				continue
			}
			isFirst := b.noteGiven(seen, b.authorsSpelling(item.Name), item.Name)
			if isFirst {
				d.bindSheetValue(sheet, item)
			}
		case *lang.Decl:
			entry := d.entry(item, nil, sheet)
			if entry != nil {
				sheet.Entries = append(sheet.Entries, entry)
			}
		default:
			isConduct := d.bindConduct(&sheet.Conduct, &sheet.Heading, item)
			if !isConduct {
				d.misplacedOnSheet(item)
			}
		}
	}
}

func (d *declBinder) bindSheetValue(sheet *model.Sheet, v *lang.Value) {
	stat := d.memberAt(v.Name).Stat
	switch folded := value.Fold(v.Name.Text); {
	case stat != nil && sheet.Of.Specs[stat.ID] != nil:
		given := model.Given{Index: stat.ID, Value: d.formula(v.Value, "a sheet's value"), Pos: v.Pos()}
		sheet.Given = withGiven(sheet.Given, given)
	case folded == "about":
		sheet.About = d.plainText(v)
	case folded == "note":
		sheet.Note = d.plainText(v)
	case folded == "active":
		d.missing(v.Name, "stat of "+model.WithArticle(sheet.Of.Name()), slices.Values([]string{})).
			WithFix("to switch a trait off, put this in braces after its entry: { %s }", v.Source())
	default:
		d.missing(v.Name, "stat of "+model.WithArticle(sheet.Of.Name()), slices.Values(model.NamesOf(sheet.Of.Stats)))
	}
}

// authorsSpelling spells a name differently in built-in text and in a user's, so that the two are not taken for duplicates.
// The linker leaves both on a sheet where they may be different stats.
func (b *binder) authorsSpelling(name *lang.Name) string {
	if b.Program.IsBuiltInText(name.Pos()) {
		return link.AsBuiltIn(name.Text)
	}
	return name.Text
}

// withGiven adds a value, in place of an earlier one for the same stat or option.
func withGiven(given []model.Given, next model.Given) []model.Given {
	return append(slices.DeleteFunc(given, func(old model.Given) bool { return old.Index == next.Index }), next)
}

// misplacedOnSheet reports an item that is neither a value nor an entry, guessing at which it was meant to be.
func (d *declBinder) misplacedOnSheet(item lang.Item) {
	fault := d.misplaced(item, "on a sheet")
	eval, ok := item.(*lang.Eval)
	if !ok {
		return
	}
	if traits, _ := d.Things.Find(item.Source(), model.Is[*model.Trait]); len(traits) > 0 {
		fault.WithFix("put its noun in front: %s %s", traits[0].Header().Noun, traits[0].Name())
		putBefore(fault, item, traits[0].Header().Noun+" ")
	} else if sum, ok := eval.Expr.(*lang.Binary); ok {
		fault.WithFix("write %s = %s%s", sum.Left.Source(), sum.Op, sum.Right.Source())
		putAfter(fault, sum.Left, " =")
	}
}
