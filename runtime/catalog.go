package runtime

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// A Declaration is one thing that the rules, or the language itself, give a name to.
type Declaration struct {
	Noun string // "power", "action", "stat", "function"; "built-in" for the language's own functions
	Name string
	// Word is the name as an expression spells it.
	Word  string
	About string
	Pos   diag.Pos // unknown for what is built in
	// Owner is the trait that a facet or action is declared in, or for a built-in its topic.
	Owner     string
	Signature string // of anything that can be called, but for a sheet
	Example   string // of a built-in: code, and perhaps " → " and its value
	// Items are the lines of its body as they stand after patches and extends; for a setting or function, its formula;
	// for an event, its top-level handlers.
	Items []string
	// Members are the names that may follow it and a dot, or be given to it by name: steps, options, stats, columns.
	Members []string
}

// Declarations returns everything that has a name, by noun and then by name. Built-ins come last, by topic.
// What a built-in ruleset declares is left out if a user's declaration hides it.
func (r *Ruleset) Declarations() []Declaration {
	b := r.bound
	all := slices.Concat(
		declarationsOf(b.Titles), declarationsOf(b.Nouns), declarationsOf(b.TraitNouns), declarationsOf(b.Stats),
		declarationsOf(b.Sheets), declarationsOf(b.Traits), declarationsOf(b.Actions), declarationsOf(b.Defines),
		declarationsOf(b.Settings), declarationsOf(b.States), declarationsOf(b.Tables), declarationsOf(b.Decks),
		declarationsOf(b.Scenes), declarationsOf(model.Events[:]),
	)
	for i := range all {
		all[i].Items = append(all[i].Items, r.unnamedItems(all[i])...)
	}
	slices.SortStableFunc(all, func(x, y Declaration) int {
		return cmp.Or(strings.Compare(x.Noun, y.Noun), strings.Compare(strings.ToLower(x.Name), strings.ToLower(y.Name)))
	})
	for _, builtIn := range slices.Concat(model.BuiltIns, r.loader.hosted()) {
		all = append(all, Declaration{Noun: "built-in", Name: builtIn.Name(), Word: builtIn.Name(), About: builtIn.About,
			Owner: builtIn.Topic, Signature: builtIn.Signature, Example: builtIn.Example})
	}
	return all
}

// unnamedItems returns the text of an event's top-level handlers, or of the Lua that defines a function.
func (r *Ruleset) unnamedItems(d Declaration) (items []string) {
	for _, on := range r.bound.Program.Ons {
		if d.Noun == "event" && value.Fold(on.Target.Text) == value.Fold(d.Name) {
			items = append(items, link.Text(on.Hook))
		}
	}
	for _, helpers := range r.bound.Program.Helpers {
		if d.Noun == "function" && isWithin(d.Pos, helpers) {
			items = append(items, strings.TrimSpace(helpers.Body))
		}
	}
	return items
}

func isWithin(pos diag.Pos, helpers link.Helpers) bool {
	start := helpers.Pos
	return pos.Source == start.Source && start.Offset <= pos.Offset && pos.Offset < start.Offset+len(helpers.Body)
}

func declarationsOf[T model.Declared](things []T) []Declaration {
	declarations := make([]Declaration, 0, len(things))
	for _, thing := range things {
		h := thing.Header()
		if h.Hidden {
			continue
		}
		d := Declaration{
			Noun: link.ListedAs(h.Noun), Name: h.Name(), Word: model.Word(h.Name()),
			About: h.About, Pos: h.Pos, Members: membersOf(thing),
		}
		switch thing := any(thing).(type) {
		case *model.Action:
			d.Signature = model.Signature(thing)
		case *model.Define:
			d.Signature = model.Signature(thing)
		}
		if h.Decl != nil {
			d.Items = itemsOf(h.Decl)
			if h.Decl.Owner != nil {
				d.Owner = h.Decl.Owner.Name
			}
		}
		declarations = append(declarations, d)
	}
	return declarations
}

func itemsOf(decl *link.Decl) (items []string) {
	if decl.Value != nil {
		items = append(items, decl.Value.Source())
	}
	if t := decl.Table; t != nil {
		row := func(key string, cells []table.Cell) {
			for _, cell := range cells {
				key += " | " + strings.ReplaceAll(cell.Text, "|", `\|`)
			}
			items = append(items, "| "+key+" |")
		}
		row(t.KeyHeading.Text, t.Headings)
		for _, r := range t.Rows {
			row(r.Key.Text, r.Cells)
		}
		return items
	}
	for _, item := range decl.Body {
		items = append(items, link.Text(item))
	}
	return items
}

func membersOf(thing model.Declared) (names []string) {
	var stats []*model.Stat
	switch thing := thing.(type) {
	case *model.Action:
		return thing.Shape.Names()
	case *model.Trait:
		return thing.Shape.Names()
	case *model.Table:
		return thing.Shape.Names()
	case *model.Scene:
		return thing.Shape.Names()
	case *model.Noun:
		stats = thing.Stats
	case *model.Sheet:
		stats = thing.Of.Stats
	}
	for _, stat := range stats {
		names = append(names, stat.PublicName())
	}
	return names
}

// Members returns every name that may follow a dot in these rules.
func (r *Ruleset) Members() []string { return r.bound.Fields() }

// List returns the declarations of one noun, which may be spelled inexactly or in the plural.
func (r *Ruleset) List(noun string) ([]Declaration, error) {
	all := r.Declarations()
	var nouns link.Names[string]
	for _, known := range r.Nouns() {
		nouns.Add(known, known)
	}
	spellings := []string{noun, strings.TrimSuffix(noun, "s"), strings.TrimSuffix(noun, "es"), link.ListedAs(noun)}
	for _, spelling := range spellings {
		if found, ok := nouns.One(spelling); ok {
			return slices.DeleteFunc(all, func(d Declaration) bool { return d.Noun != found }), nil
		}
	}
	return nil, diag.New(diag.Pos{}, diag.Unknown, "there is no kind of thing called %s", noun).
		WithFix("these rules have %s", strings.Join(r.Nouns(), ", ")).Suggest(noun, nouns.Spellings(nil))
}

// Nouns returns the kinds of thing that can be listed: the rules' own, then the language's.
func (r *Ruleset) Nouns() (nouns []string) {
	for _, noun := range r.bound.Nouns {
		nouns = append(nouns, noun.Name())
	}
	for _, noun := range r.bound.TraitNouns {
		nouns = append(nouns, noun.Name())
	}
	for _, keyword := range link.Keywords {
		if keyword.Uses&link.Listed != 0 {
			nouns = append(nouns, link.ListedAs(keyword.Word))
		}
	}
	return append(nouns, "built-in")
}

// Lookup returns all that a name may mean: exact spellings if there are any, and otherwise inexact ones.
func (r *Ruleset) Lookup(name string) ([]Declaration, error) {
	var names link.Names[Declaration]
	for _, d := range r.Declarations() {
		names.Add(d.Name, d)
	}
	if found, _ := names.Find(name, nil); len(found) > 0 && value.Fold(name) != "" {
		return found, nil
	}
	return nil, diag.New(diag.Pos{}, diag.Unknown, "nothing is called %s", name).Suggest(name, names.Spellings(nil))
}
