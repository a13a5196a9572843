package model

import (
	"github.com/cowl-lang/cowl/lang/value"
)

// A Rounding says how a named value is made a whole number, once its modifiers and bounds have applied.
type Rounding uint8

// The roundings.
const (
	NoRounding Rounding = iota
	RoundDown
	RoundUp
	RoundNearest
	roundingCount
)

var roundings = [roundingCount]struct {
	spelling string
	function BuiltInID
}{
	RoundDown:    {"down", FnFloor},
	RoundUp:      {"up", FnCeil},
	RoundNearest: {"nearest", FnRound},
}

// RoundingSpelled returns the rounding that a text names, or NoRounding.
func RoundingSpelled(text string) Rounding {
	for r := RoundDown; r < roundingCount; r++ {
		if r.String() == value.Fold(text) {
			return r
		}
	}
	return NoRounding
}

func (r Rounding) String() string { return roundings[r].spelling }

// Function returns the built-in that rounds so.
func (r Rounding) Function() *BuiltIn { return &builtInTable[roundings[r].function] }

// IsFraction reports whether v is a number that is not whole.
func IsFraction(v value.Value) bool { return v.Kind() == value.KindNumber && !v.IsWhole() }
