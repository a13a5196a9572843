package session

import (
	"cmp"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

func moveName(move runtime.Move) string { return withChoice(actionName(move)+aimedAt(move), move) }

// actionName names an action as a player would, with the trait that it is taken through.
func actionName(move runtime.Move) string {
	name := present.Words(move.Action)
	via := cmp.Or(move.Label, move.Via)
	switch {
	case via == "":
		return name
	case value.Fold(move.Via) == value.Fold(move.Action):
		return via
	}
	return name + " (" + via + ")"
}

func aimedAt(move runtime.Move) string {
	if move.Target == "" {
		return ""
	}
	return " → " + move.Target
}

// withChoice adds a move's choice to some words. "move to" and "to 3" make "move to 3".
func withChoice(words string, move runtime.Move) string {
	if move.Choice == "" {
		return words
	}
	choice := choiceWords(move)
	if first, rest, _ := strings.Cut(choice, " "); strings.HasSuffix(" "+words, " "+first) {
		return words + " " + rest
	}
	return words + ", " + choice
}

var choiceMarks = strings.NewReplacer(" = ", " ", `"`, "")

func choiceWords(move runtime.Move) string { return present.Words(choiceMarks.Replace(move.Choice)) }
