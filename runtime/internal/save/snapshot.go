// Package save copies a game's state out by name, and back into a game whose rules may since have changed.
// It serves saved games, the workers of a simulation, and declarations typed in the middle of play.
package save

// revision rises when a snapshot gains fields whose absence means something. Revision 0 lacks Unit.Idle, and a
// Copy's Label, Options, Given, Switched, Shed and Dependants.
const revision = 1

// A Snapshot is a game's state. Its JSON is a stored format: add to it, but never change what a field means.
type Snapshot struct {
	Revision  int                   `json:"revision,omitempty"`
	Units     []Unit                `json:"units,omitempty"`
	Copies    []Copy                `json:"copies,omitempty"` // each after the one that it is inside
	States    map[string]Value      `json:"states,omitempty"` // those that have changed
	Decks     map[string]int64      `json:"decks,omitempty"`  // the drawn cards, as bits
	Tables    map[string][]DrawnRow `json:"tables,omitempty"`
	Session   bool                  `json:"session,omitempty"`
	Fight     Fight                 `json:"fight,omitzero"`
	Variables []Variable            `json:"variables,omitempty"`
}

// A Ref counts units or copies from 1; 0 is none.
type Ref int

// A Name is a declared thing.
type Name struct {
	Noun  string `json:"noun"`
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"` // of a facet that is declared inside a trait
}

// A Form is a sheet, with the values of the call that built a unit from it.
type Form struct {
	Sheet Name       `json:"sheet"`
	Given []Variable `json:"given,omitempty"`
}

// A Unit is one being.
type Unit struct {
	Form
	Fresh   bool             `json:"fresh,omitempty"`
	Name    string           `json:"name,omitempty"`
	Became  *Form            `json:"became,omitempty"`
	Owed    []Variable       `json:"owed,omitempty"` // the losses that the sheet it became has no room for
	Side    string           `json:"side,omitempty"`
	Away    bool             `json:"away,omitempty"`
	Group   string           `json:"group,omitempty"`   // the reinforcements that it is one of
	Waiting bool             `json:"waiting,omitempty"` // it has yet to arrive
	Holding bool             `json:"holding,omitempty"`
	Source  Ref              `json:"source,omitempty"`
	Kept    map[string]Value `json:"kept,omitempty"` // the tracks and states that are not at their start
	Idle    []string         `json:"idle,omitempty"` // those of them that only another of its forms has
}

// A Copy is a held trait, or the mark of a summon, dismiss or become.
type Copy struct {
	Holder Ref    `json:"holder"`
	Parent Ref    `json:"parent,omitempty"`
	Trait  Name   `json:"trait,omitzero"`
	Mark   string `json:"mark,omitempty"`
	// Entry counts, from 1, the entries of this trait on the sheet or in the parent. It is 0 for an applied copy.
	Entry      int              `json:"entry,omitempty"`
	OfNewSheet bool             `json:"of_new_sheet,omitempty"` // it is on the sheet that the unit has become
	Off        bool             `json:"off,omitempty"`
	Gone       bool             `json:"gone,omitempty"`
	Ends       Value            `json:"ends,omitzero"`
	Rounds     int64            `json:"rounds,omitempty"`
	Source     Value            `json:"source,omitzero"`
	Own        map[string]Value `json:"own,omitempty"`   // the options that apply set, and what is not at its start
	Given      []string         `json:"given,omitempty"` // which of those are options
	// Label and Options are what its entry says. They find the entry again after the sheet is edited.
	Label      string   `json:"label,omitempty"`
	Options    []string `json:"options,omitempty"`
	Switched   bool     `json:"switched,omitempty"`   // Off is not as it started
	Shed       bool     `json:"shed,omitempty"`       // it is Gone only in that its unit has left the form that had it
	Dependants []Ref    `json:"dependants,omitempty"` // in the order in which they would end with it
}

// A Fight is the fight under way or, with no phase, how the last one ended.
type Fight struct {
	Phase  string  `json:"phase,omitempty"`
	Scene  Value   `json:"scene,omitzero"`
	Units  []Ref   `json:"units,omitempty"`
	Round  int64   `json:"round,omitempty"`
	Turn   Ref     `json:"turn,omitempty"`
	Queue  []Ref   `json:"queue,omitempty"`
	Next   int64   `json:"next,omitempty"`
	Winner *string `json:"winner,omitempty"`
}

// A Variable is a named value.
type Variable struct {
	Name  string `json:"name"`
	Value Value  `json:"value"`
}

// A Value has at most one field set; with none, it is none.
type Value struct {
	Truth  *bool      `json:"truth,omitempty"`
	Number string     `json:"number,omitempty"`
	Text   *string    `json:"text,omitempty"`
	List   []Value    `json:"list,omitzero"`
	Record []Variable `json:"record,omitzero"`
	Unit   Ref        `json:"unit,omitempty"`
	Copy   Ref        `json:"copy,omitempty"`
	Card   *int       `json:"card,omitempty"`
	Thing  *Name      `json:"thing,omitempty"`
	Parts  []Value    `json:"parts,omitempty"` // of a move, or of unit.base or unit.full
}
