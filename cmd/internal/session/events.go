package session

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// An Event is one thing to show the user. Its texts come in part from the rules, and may hold any character.
type Event interface{ event() }

// A Notice is a message from the session itself, such as what an undo took back.
type Notice struct{ Text string }

// Warnings are about what is suspect in the code, or in the rules that it ran.
type Warnings struct{ List diag.List }

// Declared confirms a declaration or a patch.
type Declared struct {
	Header string // like "power Brave"
}

// Evaluated is what some code gave. Its trace may show what came of a secret answer; [present.Summarize] of it does not.
type Evaluated struct{ Result runtime.Result }

// Explained answers :why, with the whole trace of the last result or of the last stretch of a fight.
type Explained struct{ Result runtime.Result }

// Refused answers :why after a move or some code was refused in play, with the rule that refused it.
type Refused struct{ Fault *diag.Diagnostic }

// Narrated is the next part of a fight's story.
type Narrated struct{ Lines present.Narration }

// Standings are how the units stand, as a fight starts and after each round.
type Standings struct{ Status *runtime.Status }

// Overview answers :status, with the round and the order of turns as well as how the units stand.
type Overview struct{ Status *runtime.Status }

// FightOver is the end of a fight.
type FightOver struct {
	Status *runtime.Status   // as the fight was decided
	Ending present.Narration // what followed that, and who won
}

// RolledBack says that the step has failed, so the part of a fight that it narrated has not happened.
type RolledBack struct{}

// A Menu is the moves of a turn that is played by hand. The user picks a row by its number.
// The first has a row for each action, best first, or for each of its targets too if all fit.
// Picking one with several moves gives a menu of its targets or choices.
type Menu struct {
	Unit   string
	Picked string // the action that these are the targets or choices of; "" in the first menu
	Moves  []MenuMove
	// Listed is how many rows deserve a line each. The rest have no forecasts.
	Listed int
	// ByValue says that the rows are the values of a choice, and are numbered by those. Only :undo goes back.
	ByValue bool
	// IsWhole says that the user asked for all of it, so nothing should be cut short.
	IsWhole bool
}

// AutoNumber is the number in a first menu that lets the rules play the turn.
func (m Menu) AutoNumber() int { return len(m.Moves) + 1 }

// EndNumber is the number in a first menu that ends the turn.
func (m Menu) EndNumber() int { return len(m.Moves) + 2 }

// BackNumber is the number in a later menu that goes back to the first.
func (m Menu) BackNumber() int { return len(m.Moves) + 1 }

// A MenuMove is a row of a menu: the best of the moves that it leads to, with what that is likely to do.
type MenuMove struct {
	Number   int
	Name     string
	Action   string // the start of that in a first menu: the action, with no target or choice
	Move     runtime.Move
	Others   int         // how many more targets the row leads to or, with one target, how many more choices
	Distance value.Value // to the target, if the rules show one
	Forecast runtime.Forecast
	Accuracy Accuracy

	isTried bool // a forecast has been attempted
}

// Accuracy says how a forecast was made.
type Accuracy int

// The degrees of accuracy.
const (
	Unknown   Accuracy = iota // there is no forecast: it took too long, or the move can fail
	Estimated                 // from trials, so a chance may be 4 in 100 out
	Exact
)

// A Question is a choice that the rules put to the user, or a call for a real roll or card. It is pending until an input answers it.
type Question struct {
	Text   string
	Who    string // the unit whose choice it is; "" for the GM's
	Side   string // that unit's side
	Secret bool   // the answer should be taken in private
	Stands bool   // the answer will hold for the scene

	// One of these is set in a call for a roll or a card. Who is then the actor of the action that it is for.
	Dice, Deck string

	Choices []string // empty if the rules list none
	// Numbered says that a choice may be given by its place in the list. Otherwise the choices are themselves numbers.
	Numbered bool
	Several  bool   // any number of the choices may be given, with commas between them
	Expected string // what to type, like "yes or no" or "1 to 3"
	// Default is what an empty answer means. A secret question has none to show, as that would give an empty answer away.
	Default string
}

// IsRoll reports whether it calls for a real roll or card.
func (q Question) IsRoll() bool { return q.Dice != "" || q.Deck != "" }

// Answers answers :answers. Those that are secret have no Answer.
type Answers struct{ Standing []StandingAnswer }

func (Answers) event()    {}
func (Notice) event()     {}
func (Warnings) event()   {}
func (Declared) event()   {}
func (Evaluated) event()  {}
func (Explained) event()  {}
func (Refused) event()    {}
func (Narrated) event()   {}
func (Standings) event()  {}
func (Overview) event()   {}
func (FightOver) event()  {}
func (RolledBack) event() {}
func (Menu) event()       {}
func (Question) event()   {}
