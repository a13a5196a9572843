package link

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
)

// OwnNames are the names of the items that users have added to a built-in declaration, by a patch or in an heir.
// Such an item replaces no built-in one. If built-in text uses the same name, it refers to its own item.
type OwnNames struct {
	program *Program
	keys    map[string]bool // folded
}

// Spelling returns the name that a word has among the declaration's items.
func (o OwnNames) Spelling(name *lang.Name) string {
	if o.keys != nil && o.hides(value.Fold(name.Text), name) {
		return AsBuiltIn(name.Text)
	}
	return name.Text
}

// Has reports whether a name is one of them.
func (o OwnNames) Has(name string) bool { return o.keys != nil && o.keys[value.Fold(name)] }

// hides reports whether name is built-in text, and its key is a user's own.
func (o OwnNames) hides(key string, name *lang.Name) bool {
	return o.keys[key] && o.program.IsBuiltInText(name.Pos())
}

// hidesInner is hides for a facet or an action inside the declaration.
func (o OwnNames) hidesInner(item lang.Item) bool {
	inner, ok := item.(*lang.Decl)
	return ok && o.keys != nil && o.hides(innerKey(inner), inner.Name)
}

func innerKey(inner *lang.Decl) string { return value.Fold(inner.Noun.Text + inner.Name.Text) }

// A namedItem is a parameter, a value, a step, or an inner facet or action.
type namedItem struct {
	name    *lang.Name
	words   string // the name, after the noun if it has one
	key     string // the words, folded
	keyword string // "stat", "option", "parameter" and so on; "" for a step or a plain value
}

func namedItems(params []lang.Named, body []lang.Item) (items []namedItem) {
	add := func(name *lang.Name, words, keyword string) {
		items = append(items, namedItem{name, words, value.Fold(words), keyword})
	}
	for _, param := range params {
		add(param.Name, param.Name.Text, "parameter")
	}
	for _, item := range body {
		switch item := item.(type) {
		case *lang.Value:
			if item.Keyword != "side" {
				add(item.Name, item.Name.Text, item.Keyword)
			}
		case *lang.Decl:
			if isInner(item) {
				add(item.Name, item.Noun.Text+" "+item.Name.Text, item.Noun.Text)
			}
		case *lang.If:
			items = append(items, namedItems(nil, slices.Concat(item.Then, item.Else))...)
		case *lang.For:
			items = append(items, namedItems(nil, item.Body)...)
		}
	}
	return items
}

// A bodyKind is what a body belongs to, which decides the names in it that are the language's and so never a user's own.
type bodyKind uint8

const (
	otherBody bodyKind = iota
	actionBody
	traitBody
	unitBody // a noun of units, or a sheet
)

func (l *linker) bodyKindOf(decl *Decl) bodyKind {
	switch {
	case decl.Noun == "action":
		return actionBody
	case decl.Noun == "unit" || decl.isUnitSheet(l):
		return unitBody
	case decl.Noun == "scene" || decl.Noun == "define":
		return otherBody
	}
	return traitBody
}

// ownNames finds the users' own names among all that a declaration is made from.
func (l *linker) ownNames(decl *Decl, params []lang.Named, bodies ...[]lang.Item) OwnNames {
	own := OwnNames{program: l.Program}
	if decl.released == nil || !l.hasUsersLayer {
		return own
	}
	kind := l.bodyKindOf(decl)
	items := namedItems(params, slices.Concat(bodies...))
	for _, item := range items {
		if l.IsBuiltInText(item.name.Pos()) || slices.Contains(languageNames[kind], item.key) || decl.released.has(item.key) {
			continue
		}
		// An item with the name of an original declaration replaces that one, in built-in text too, so it is not the user's own.
		// Nor is an original stat, which is the same stat in every noun that has it.
		replacesOriginal := l.history.words[value.Fold(item.name.Text)] && l.builtInItem(items, item.key) == nil
		if kind == unitBody {
			replacesOriginal = l.history.stats[item.key]
		}
		if replacesOriginal {
			continue
		}
		if own.keys == nil {
			own.keys = map[string]bool{}
		}
		own.keys[item.key] = true
	}
	return own
}

func (p *Program) builtInItem(items []namedItem, key string) *namedItem {
	i := slices.IndexFunc(items, func(item namedItem) bool { return item.key == key && p.IsBuiltInText(item.name.Pos()) })
	if i < 0 {
		return nil
	}
	return &items[i]
}

// ItemOrigin returns the origin of one of a declaration's parameters, steps or values, given where it is first set.
func (p *Program) ItemOrigin(decl *Decl, setter *lang.Name) Origin {
	switch {
	case decl.released != nil && decl.released.has(value.Fold(setter.Text)):
		return Original
	case !p.IsBuiltInText(setter.Pos()):
		return User
	case decl.released == nil:
		return Original
	}
	return Added
}

// noteHiddenItems warns of each name that both a user and a built-in ruleset have given to an item of one declaration.
func (l *linker) noteHiddenItems() {
	var nouns []*Decl
	for _, decl := range l.Decls {
		switch {
		case decl.Noun == "unit":
			nouns = append(nouns, decl)
		case decl.Own.keys != nil && !decl.IsSheet():
			items := namedItems(decl.Params, decl.Body)
			l.warnOfHidden(decl, items, items)
		}
	}
	l.noteHiddenStats(nouns)
}

// noteHiddenStats keeps a user's stat apart from the built-in one in every noun, since a word names one stat in them all.
func (l *linker) noteHiddenStats(nouns []*Decl) {
	if !slices.ContainsFunc(nouns, func(noun *Decl) bool { return noun.Own.keys != nil }) {
		return
	}
	var allStats []namedItem
	for _, noun := range nouns {
		allStats = append(allStats, namedItems(nil, noun.Body)...)
	}
	own := OwnNames{l.Program, map[string]bool{}}
	for _, noun := range nouns {
		for _, key := range l.warnOfHidden(noun, namedItems(nil, noun.Body), allStats) {
			own.keys[key] = true
		}
	}
	l.hiddenStats = own
	for _, noun := range nouns {
		noun.Own = own
	}
}

// warnOfHidden returns the keys of the user's own items that hide one of rivals.
func (l *linker) warnOfHidden(decl *Decl, items, rivals []namedItem) (keys []string) {
	for _, item := range items {
		isInnerDecl := item.words != item.name.Text // these are warned of as they are declared
		if !decl.Own.keys[item.key] || l.IsBuiltInText(item.name.Pos()) || isInnerDecl || slices.Contains(keys, item.key) {
			continue
		}
		rival := l.builtInItem(rivals, item.key)
		if rival == nil {
			continue
		}
		what := rival.keyword
		if what == "" && decl.Noun == "action" {
			what = "step"
		} else if what == "" {
			what = "value"
		}
		l.report(Hides(item.name.Pos(), rival.name.Pos(), item.words, "the "+what+" "+rival.words).
			WithFix("to change that one, write patch %s = … in the body; otherwise choose another name", rival.words))
		l.hiddenItems = append(l.hiddenItems, item.key)
		keys = append(keys, item.key)
	}
	return keys
}

// HiddenItems returns a new set of the folded names that both a user and a built-in ruleset have given to items of one declaration.
func (p *Program) HiddenItems() map[string]bool {
	names := map[string]bool{}
	for _, name := range p.hiddenItems {
		names[name] = true
	}
	return names
}
