package model

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// A Display is the declarations by which rules say what sheets and a fight's status show. Each is nil if they lack it.
type Display struct {
	SheetRows                        *Action
	UnitStatus, GameStatus, Distance *Define
}

// The steps that a host reads.
const (
	RowsStep      = "rows"       // of Display.SheetRows
	WorthStep     = "worth"      // of a move, which orders a menu
	KeepsTurnStep = "keeps_turn" // of a move, after which a player's turn goes on
)

// UnlistedValue marks a trait that is only the rules' bookkeeping.
const UnlistedValue = "unlisted"

// IsUnlisted reports whether the trait says unlisted = true, which keeps it out of a fight's status and story.
func (t *Trait) IsUnlisted() bool {
	return slices.ContainsFunc(t.Specs, func(spec *Spec) bool {
		return spec.Name == UnlistedValue && spec.Default != nil && spec.Default.Body.Value == value.Bool(true)
	})
}

// IsBuiltInGame reports whether a built-in ruleset runs the fights.
func (r *Rules) IsBuiltInGame() bool {
	return r.Initiative != nil && r.Program.IsBuiltInText(r.Initiative.Pos)
}
