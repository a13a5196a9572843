package model

import (
	"github.com/cowl-lang/cowl/lang/diag"
)

// Effects says what running a node may do besides giving a value.
type Effects uint8

// The effects.
const (
	Rolls Effects = 1 << iota
	Asks
	Changes
	Says
	// Opaque marks what may do any of the others through Lua or hooks, and so is checked as it runs.
	Opaque

	// Unsteady are the effects that a stat, a when or a look-ahead may not have.
	Unsteady = Rolls | Asks | Changes
	// MayChange marks code that changes the state, or that may.
	MayChange = Changes | Opaque
	// MayRoll marks code that rolls, or that may.
	MayRoll = Rolls | Opaque
)

// Impurity returns the error for having effects where they are not allowed.
func Impurity(pos diag.Pos, what string, effects Effects) *diag.Diagnostic {
	deed, fix := "say anything", "do it in a before or after hook"
	switch {
	case effects&Changes != 0:
		deed = "change the game"
	case effects&Rolls != 0:
		deed, fix = "roll", "roll in an action's step or a hook, and keep the result in a state"
	case effects&Asks != 0:
		deed = "ask"
	}
	return diag.New(pos, diag.Impure, "%s may be worked out at any time, so it cannot %s", what, deed).WithFix("%s", fix)
}
