package link

import (
	"cmp"
	"slices"
)

// A Keyword is a word that the language has for a kind of declaration or item.
type Keyword struct {
	Word string
	Uses KeywordUses
	// ListedAs is the noun that a catalogue has in its place, if it has another.
	ListedAs string

	family string // keywords of one family share one set of names
}

// KeywordUses says where a keyword has a meaning.
type KeywordUses uint8

// The uses.
const (
	Declares  KeywordUses = 1 << iota // it starts a declaration
	MakesNoun                         // what it declares starts declarations in turn
	Extends                           // what it declares may extend another
	Qualifies                         // before a dot, it says which thing of a name is meant
	Listed                            // a catalogue lists things by it
	Reserved                          // no noun may be called so
)

const declaration = Declares | Listed | Reserved

// Keywords has those that are Listed in the order of a catalogue.
var Keywords = []Keyword{
	{Word: "action", Uses: declaration | Extends | Qualifies, family: "call"},
	{Word: "scene", Uses: declaration | Extends | Qualifies},
	{Word: "table", Uses: declaration | Qualifies},
	{Word: "deck", Uses: declaration | Qualifies},
	{Word: "setting", Uses: declaration | Qualifies},
	{Word: "stat", Uses: Listed | Reserved | Qualifies},
	{Word: "track", Uses: Listed | Reserved | Qualifies},
	{Word: "state", Uses: declaration},
	{Word: "define", Uses: declaration, ListedAs: "function", family: "call"},
	{Word: "unit", Uses: declaration | Extends | MakesNoun, family: "noun"},
	{Word: "trait", Uses: declaration | Extends | MakesNoun, family: "noun"},
	{Word: "ruleset", Uses: declaration},
	{Word: "event", Uses: Listed | Qualifies},
	{Word: "facet", Uses: Declares | Reserved | Extends}, // it is listed among the nouns of traits
	{Word: "use", Uses: Reserved},
	{Word: "option", Uses: Reserved},
	{Word: "side", Uses: Reserved},
	{Word: "test", Uses: Reserved},
	{Word: "patch", Uses: Reserved},
	{Word: "drop", Uses: Reserved},
	{Word: "grant", Uses: Reserved},
	{Word: "require", Uses: Reserved},
	{Word: "expect", Uses: Reserved},
	{Word: "modify", Uses: Reserved},
	{Word: "before", Uses: Reserved},
	{Word: "after", Uses: Reserved},
	{Word: "on", Uses: Reserved},
	{Word: "lua", Uses: Reserved},
	{Word: "game", Uses: Reserved},
}

var keywordSpelled = func() map[string]Keyword {
	spelled := make(map[string]Keyword, len(Keywords))
	for _, keyword := range Keywords {
		spelled[keyword.Word] = keyword
	}
	return spelled
}()

// IsKeyword reports whether a word is a keyword with one of these uses.
func IsKeyword(word string, uses KeywordUses) bool { return keywordSpelled[word].Uses&uses != 0 }

// ListedAs returns the noun under which a catalogue lists what a noun or a keyword declares.
func ListedAs(noun string) string { return cmp.Or(keywordSpelled[noun].ListedAs, noun) }

func isNoun(keyword string) bool { return IsKeyword(keyword, MakesNoun) }

// family groups the nouns that share one set of names.
func family(noun string) string { return cmp.Or(keywordSpelled[noun].family, noun) }

// The names that the language gives to items of a body.
var (
	// TraitValues are the values that every trait has, in the order of their indexes.
	TraitValues = []string{"level", "label", "note", "cost", "price", "stage", "levels", "stacks", "active", "about"}
	// ActionSlots are the steps that every action has, in the order of their slots.
	ActionSlots = []string{"via", "stopped", "actor", "target"}
	// ActionAttributes describe an action, and are not its steps.
	ActionAttributes = []string{"move", "targets", "about"}
)

// languageNames are never a user's own.
var languageNames = [...][]string{
	otherBody:  {"about"},
	actionBody: slices.Concat(ActionSlots, ActionAttributes),
	traitBody:  TraitValues,
	unitBody:   {"about", "note"},
}
