package model

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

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
	Syntax  *lang.Value // what declares it, if anything does
	Default *Routine    // nil if the sheet must set it
	Slot    int         // among a held copy's own slots; -1 for a Formula

	Min, Max      *Routine
	NoMin, NoMax  bool // a track that may go below 0, or past its full value
	Rounding      Rounding
	Allowed, Cost *Routine
	Reset         *Event
	About         string
	Hidden        bool
}

// IsDeclared is false for a value that a trait has without saying so.
func (s *Spec) IsDeclared() bool { return s.Syntax != nil }

// Kept reports whether the value is part of the game's state rather than worked out.
func (s *Spec) Kept() bool { return s.Kind == Track || s.Kind == State }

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

// Gives reports whether an entry sets one of its trait's values. e may be nil.
func (e *Entry) Gives(index int) bool {
	return e != nil && slices.ContainsFunc(e.Given, func(given Given) bool { return given.Index == index })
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
	CommonSpecs // how many there are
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

// Settable returns the index of a value that an entry may set. In play, states and tracks may be set as well.
func (t *Trait) Settable(name string, inPlay bool) (int, *diag.Diagnostic) {
	may := func(spec *Spec) bool { return spec.Kind == Option || inPlay && spec.Kept() }
	index := indexOf(t.Shape, name)
	if index >= 0 && may(t.Specs[index]) || index == ActiveSpec && !inPlay {
		return index, nil
	}
	if index == ActiveSpec {
		return 0, diag.New(diag.Pos{}, diag.Misplaced, "apply cannot say whether %s is active", t.name).
			WithFix("switch it off afterwards: deactivate(apply(…))")
	}
	if index >= 0 {
		return 0, diag.New(diag.Pos{}, diag.Misplaced, "the %s of %s is not an option, so it cannot be set here", name, t.name).
			WithFix("to change it for everyone, write patch %s %s { %s = … }", t.Noun, t.name, name)
	}
	var names []string
	for _, spec := range t.Specs {
		if may(spec) {
			names = append(names, spec.Name)
		}
	}
	return 0, diag.New(diag.Pos{}, diag.Unknown, "%s has no option called %s", t.name, name).Suggest(name, slices.Values(names))
}

// A Require is a rule for sheets or scenes.
type Require struct {
	Cond, Message *Routine // Message may be nil
	Pos           diag.Pos
	Source        string
}
