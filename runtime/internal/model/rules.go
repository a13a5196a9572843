// Package model has the types of bound rules, and the tables of the language's operators, built-ins and properties.
// Package bind makes the rules. After that they are immutable, and shared by all the games of a ruleset.
package model

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Rules are the bound declarations of a ruleset. Each list is in the order of its names, and the IDs in it count from 0.
type Rules struct {
	Program *link.Program
	Limits  limit.Limits
	Titles  []*Title // lowest layer first

	Stats      []*Stat
	Nouns      []*Noun
	Sheets     []*Sheet
	TraitNouns []*Trait
	Traits     []*Trait // facets too
	Actions    []*Action
	Defines    []*Define
	Settings   []*Global
	States     []*Global
	Tables     []*Table
	Decks      []*Deck
	Scenes     []*Scene
	Ons        [EventCount][]*Rule
	Heeds      [EventCount]bool // whether a top-level handler, a scene or a game state has business with each event
	Moves      []*Action
	// EagerSheets are those whose named units must be built at the start of a game, since they follow what is outside them.
	EagerSheets []*Sheet

	// What the fight loop calls on, each nil if the ruleset lacks it.
	Initiative, Turn *Action
	Out, KeepsSideIn *Stat
	RoundLimit       *Global
	Display          Display

	Routines  int // how many there are
	Points    int
	UnitSlots int // tracks and states, over all nouns, so that a unit can become any sheet

	Things link.Names[Declared] // what a bare word may mean
	Calls  link.Names[Callee]

	SharedNames  map[string]bool      // the folded names that both users and built-in rules have given
	BuiltInTexts map[value.Value]bool // the texts in built-in rules that spell one of those
}

// A Declared is anything that a ruleset names.
type Declared interface {
	value.Thing
	Header() *Heading
}

// A Heading is what all declared things have.
type Heading struct {
	ID    int
	Noun  string // as it is declared: "power", "table"
	Pos   diag.Pos
	About string
	Value value.Value // the thing itself
	Decl  *link.Decl  // nil for what the language has, a stat and a Lua function
	link.Claim
	Hidden bool // it is a built-in ruleset's, and a user's thing has its name

	name string
}

// NewHeading returns h with a name.
func NewHeading(name string, h Heading) Heading {
	h.name = name
	return h
}

// Name returns the name as it was declared.
func (h *Heading) Name() string { return h.name }

// PublicName is Name, but for a hidden thing, which it tells from the user's.
func (h *Heading) PublicName() string {
	if h.Hidden {
		return link.AsBuiltIn(h.name)
	}
	return h.name
}

// Sort returns the noun with its article.
func (h *Heading) Sort() string { return WithArticle(h.Noun) }

// Header returns h.
func (h *Heading) Header() *Heading { return h }

// A Title is a ruleset declaration: its title, version, credit and the like.
type Title struct {
	Heading
	Values map[string]string
}

// A Global is a setting or a state of the game.
type Global struct {
	Heading
	Spec
}

// Name returns the name as it was declared.
func (g *Global) Name() string { return g.name }

// A Define is a function, in Cowl or in Lua.
type Define struct {
	Heading
	Params []Param
	Body   *Routine
}

// A Deck is a deck of playing cards.
type Deck struct {
	Heading
	Jokers *Routine
}

// An Event is a moment at which handlers run.
type Event struct{ Heading }

// The IDs of the events. Applied and Removed reach only the held copy that they happen to.
const (
	SessionStart = iota
	SessionEnd
	SceneStart
	RoundStart
	TurnStart
	TurnEnd
	RoundEnd
	SceneEnd
	Applied
	Removed
	EventCount
)

// LanguageClaim is the claim of the language's own names.
var LanguageClaim = link.Claim{Origin: link.Original}

// Events are the events, by ID.
var Events = func() (events [EventCount]*Event) {
	names := []string{
		"session_start", "session_end", "scene_start", "round_start", "turn_start", "turn_end", "round_end", "scene_end",
		"applied", "removed",
	}
	for id, name := range names {
		events[id] = &Event{Heading{ID: id, Noun: "event", name: name, Claim: LanguageClaim}}
		events[id].Value = value.Of(events[id])
	}
	events[SessionEnd].Origin = link.Added // so that a user's thing of that name keeps its meaning
	return events
}()

// Game is what the word game stands for.
var Game = func() *Heading {
	game := &Heading{Noun: "game", name: "game", Claim: LanguageClaim}
	game.Value = value.Of(game)
	return game
}()

// CellEffects returns all that looking in any table may do.
func (r *Rules) CellEffects() Effects {
	var effects Effects
	for _, table := range r.Tables {
		for _, routine := range table.Routines {
			effects |= routine.Body.Effects
		}
	}
	return effects
}
