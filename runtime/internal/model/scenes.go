package model

import (
	"github.com/cowl-lang/cowl/lang/value"
)

// A Scene says who fights whom.
type Scene struct {
	Heading
	Conduct
	Sides []Side
	Shape value.Shape
	Specs []*Spec
	// HasTerms is set if any side has an attribute. Otherwise the last side with a unit in wins.
	HasTerms bool
}

// A Side is a named list of units. Each of its formulas is nil unless the scene gives it.
type Side struct {
	Name  value.Value
	Units *Routine
	About string

	AreBystanders bool
	Wins          *Routine // a condition
	HoldsOut      *Routine // a number of rounds
	Stays         *Routine // whether it is in the fight even with no unit in

	Arrives *Routine    // a round or a condition
	Awaited *Routine    // whether the fight waits for it to arrive
	Joins   value.Value // the name of the side that it reinforces, or none
}

// SideAttributes are those that a side may have.
var SideAttributes = []string{"bystanders", "wins", "holds_out", "stays", "arrives", "joins", "awaited", "about"}

// Allegiance returns the name of the side that the units fight on.
func (s *Side) Allegiance() value.Value {
	if s.Joins.IsNone() {
		return s.Name
	}
	return s.Joins
}

// AreBystanders reports whether the units on a side take no part in the fight. The scene may be nil.
func (s *Scene) AreBystanders(side value.Value) bool {
	if s == nil || !s.HasTerms {
		return false
	}
	for i := range s.Sides {
		if s.Sides[i].AreBystanders && s.Sides[i].Name.Filled() == side.Filled() {
			return true
		}
	}
	return false
}

// IsUnopposed reports whether the scene has an objective, and only one side that fights.
func (s *Scene) IsUnopposed() bool {
	fighting, hasObjective := 0, false
	for i := range s.Sides {
		side := &s.Sides[i]
		hasObjective = hasObjective || side.Wins != nil || side.HoldsOut != nil
		if !side.AreBystanders && side.Joins.IsNone() {
			fighting++
		}
	}
	return hasObjective && fighting == 1
}
