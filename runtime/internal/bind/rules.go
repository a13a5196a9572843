// Package bind resolves every name of a linked program, checks what can be checked without running it,
// and gives each value a slot. What it returns is immutable, and shared by all the games of a ruleset.
package bind

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/stdlib/dice"
	"github.com/cowl-lang/cowl/stdlib/table"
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

	// What the fight loop calls on, each nil if the ruleset lacks it.
	Initiative, Turn *Action
	Out              *Stat
	RoundLimit       *Global

	Routines  int // how many there are
	Points    int
	UnitSlots int // tracks and states, over all nouns, so that a unit can become any sheet

	Things link.Names[Declared] // what a bare word may mean
	Calls  link.Names[Callee]

	withDropped  *link.Names[Declared] // Things and the dropped traits; nil if there are none
	fields       link.Names[string]    // every name that may follow a dot
	declared     map[*link.Decl]Declared
	ordered      int // how many rules there are
	traitTracks  map[string]bool
	usersThings  []Declared
	shared       map[string]bool      // the folded names that both users and built-in rules have given
	builtInTexts map[value.Value]bool // the texts in built-in rules that spell one of those
	mentions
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

// WithArticle puts "a" or "an" before a noun.
func WithArticle(noun string) string {
	if folded := value.Fold(noun); !strings.HasPrefix(folded, "uni") && strings.IndexAny(folded, "aeiou") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// A Title is a ruleset declaration: its title, version, credit and the like.
type Title struct {
	Heading
	Values map[string]string
}

// A Stat is the name of a stat, track or state, which any unit noun may declare in its own way.
type Stat struct {
	Heading
	Slot   int // -1 unless some noun keeps it as a track or state
	Member *Member
}

// A SpecKind says how a named value is kept.
type SpecKind uint8

// The kinds of named value.
const (
	Formula SpecKind = iota // a trait's own value
	Option                  // a formula that a sheet may replace; a unit's stats are these
	Track
	State
)

// A Spec is one named value of a unit noun, a trait, a scene or the game.
type Spec struct {
	Name    string
	Kind    SpecKind
	Pos     diag.Pos
	Default *Routine // nil if the sheet must set it
	Slot    int      // among a held copy's own slots; -1 for a Formula

	Min, Max      *Routine
	NoMin, NoMax  bool // a track that may go below 0, or past its full value
	Allowed, Cost *Routine
	Reset         *Event
	About         string
	Hidden        bool
}

// Kept reports whether the value is part of the game's state rather than worked out.
func (s *Spec) Kept() bool { return s.Kind == Track || s.Kind == State }

// A Global is a setting or a state of the game.
type Global struct {
	Heading
	Spec
}

// Name returns the name as it was declared.
func (g *Global) Name() string { return g.name }

// Conduct is what a noun, sheet, trait or scene does and demands.
type Conduct struct {
	Rules    []*Rule
	Requires []*Require
	Entries  []*Entry
}

// A Noun is a kind of unit.
type Noun struct {
	Heading
	Conduct
	Parent *Noun
	Specs  []*Spec // by stat ID; nil for those that it lacks
	Stats  []*Stat // in the order declared
}

// Is reports whether n is other or extends it.
func (n *Noun) Is(other *Noun) bool {
	return n != nil && (n == other || n.Parent.Is(other))
}

// A Sheet is one unit as the rules declare it.
type Sheet struct {
	Heading
	Conduct
	Of       *Noun
	Note     string
	Given    []Given // Index is a stat's ID
	Problems diag.List
}

// A Given is a value that a sheet or an entry sets.
type Given struct {
	Index int
	Value *Routine
	Pos   diag.Pos
}

// An Entry is a trait as a sheet lists it or another trait grants it.
type Entry struct {
	Trait   *Trait
	Pos     diag.Pos
	Given   []Given // Index is among the trait's Specs
	Inside  []*Entry
	Granted bool
}

// The values that every trait has, at these indexes of its Specs.
const (
	LevelSpec = iota
	LabelSpec
	NoteSpec
	CostSpec
	PriceSpec
	StageSpec
	LevelsSpec
	StacksSpec
	ActiveSpec
	AboutSpec
	commonSpecs
)

// A Trait is something that a unit may hold, or the noun of such things.
type Trait struct {
	Heading
	Conduct
	Of      *Trait // its noun; nil for a noun
	Parent  *Trait
	Owner   *Trait // the only trait that this facet fits
	IsFacet bool
	Dropped bool        // it is only a name that built-in rules still mention
	Shape   value.Shape // the names of Specs
	Specs   []*Spec
	Slots   int
	Facets  []*Trait // declared inside it
	// Kinds are the IDs of all that a copy counts as: this, what it extends, its nouns, and facets of the same name.
	Kinds []int
}

// Is reports whether a copy of t counts as other.
func (t *Trait) Is(other *Trait) bool {
	for _, kind := range t.Kinds {
		if kind == other.Kinds[0] {
			return true
		}
	}
	return false
}

// Matches makes facets of one name equal, whichever traits they are declared in.
func (t *Trait) Matches(other value.Value) bool {
	trait, ok := value.As[*Trait](other)
	return ok && trait.Kinds[0] == t.Kinds[0] || other.Names(t)
}

// A Require is a rule for sheets or scenes.
type Require struct {
	Cond, Message *Routine // Message may be nil
	Pos           diag.Pos
	Source        string
}

// A Define is a function, in Cowl or in Lua.
type Define struct {
	Heading
	Params []Param
	Body   *Routine
}

// A Table is a lookup or random table.
type Table struct {
	Heading
	*table.Table
	Shape    *value.Shape // of the value columns
	Formulas [][]*Routine // by row and column; nil for a row or cell with nothing to fill in
	Rolled   bool
	Term     dice.Term
	Plus     int64

	routines []*Routine // all of Formulas
}

// A Deck is a deck of playing cards.
type Deck struct {
	Heading
	Jokers *Routine
}

// A Scene says who fights whom.
type Scene struct {
	Heading
	Conduct
	Sides []Side
	Shape value.Shape
	Specs []*Spec
}

// A Side is a named list of units.
type Side struct {
	Name  value.Value
	Units *Routine
}

// An Event is a moment at which handlers run.
type Event struct{ Heading }

// The IDs of the events. Applied and Removed reach only the held copy that they happen to.
const (
	SessionStart = iota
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

// languages is the claim of the language's own names.
var languages = link.Claim{Origin: link.Original}

// Events are the events, by ID.
var Events = func() (events [EventCount]*Event) {
	for id, name := range []string{"session_start", "scene_start", "round_start", "turn_start", "turn_end", "round_end", "scene_end", "applied", "removed"} {
		events[id] = &Event{Heading{ID: id, Noun: "event", name: name, Claim: languages}}
		events[id].Value = value.Of(events[id])
	}
	return events
}()

// Game is what the word game stands for.
var Game = func() *Heading {
	game := &Heading{Noun: "game", name: "game", Claim: languages}
	game.Value = value.Of(game)
	return game
}()
