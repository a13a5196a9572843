// Package limit bounds the work that a rule text can cause.
package limit

import (
	"cmp"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
)

// Limits are the bounds. A zero field means its default.
type Limits struct {
	FileBytes int // one file
	Nesting   int // brackets, blocks and lists inside one another
	CallDepth int // calls inside one another
	Dice      int // dice in one term, explosions and rerolls included
	Items     int // items in a list, nested ones included, or bytes in a text
	Digits    int // digits in a number
	Units     int // units in a scene, and copies held by one unit

	Steps int           // calls, loop turns and items handled in one evaluation
	Bytes int           // memory taken by the values that one evaluation makes
	Time  time.Duration // one evaluation, as a backstop to the counted limits

	LuaSteps int // instructions in one Lua call
	LuaBytes int // memory taken in one Lua call

	OddsSteps    int // work on one question about odds
	OddsOutcomes int // distinct outcomes held at once
	OddsBytes    int // memory taken by those
}

// OrDefaults returns l with each zero field set to its default.
func (l Limits) OrDefaults() Limits {
	return Limits{
		FileBytes:    cmp.Or(l.FileBytes, 16<<20),
		Nesting:      cmp.Or(l.Nesting, 200),
		CallDepth:    cmp.Or(l.CallDepth, 200),
		Dice:         cmp.Or(l.Dice, 100_000),
		Items:        cmp.Or(l.Items, 1_000_000),
		Digits:       cmp.Or(l.Digits, 100_000),
		Units:        cmp.Or(l.Units, 1_000),
		Steps:        cmp.Or(l.Steps, 20_000_000),
		Bytes:        cmp.Or(l.Bytes, 512<<20),
		Time:         cmp.Or(l.Time, 30*time.Second),
		LuaSteps:     cmp.Or(l.LuaSteps, 5_000_000),
		LuaBytes:     cmp.Or(l.LuaBytes, 16<<20),
		OddsSteps:    cmp.Or(l.OddsSteps, 60_000_000),
		OddsOutcomes: cmp.Or(l.OddsOutcomes, 500_000),
		OddsBytes:    cmp.Or(l.OddsBytes, 256<<20),
	}
}

// Exceeded returns the error for going past a limit, such as Exceeded(200, "calls inside one another").
func Exceeded(bound any, what string) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Limit, "this goes past the limit of %v %s", bound, what)
}
