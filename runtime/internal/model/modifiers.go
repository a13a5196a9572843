package model

import (
	"github.com/cowl-lang/cowl/lang/diag"
)

// A RuleKind says what a rule is attached to.
type RuleKind uint8

// The kinds of rule.
const (
	ModifyStat  RuleKind = iota // of the holder
	ModifyValue                 // of the held copy, or of the one that it is on
	ModifyStep
	Before
	After
	On
)

// A Change is the stage at which a modifier applies. They come in this order, unless a Settle overrules them all.
type Change uint8

// The changes.
const (
	Settle Change = iota
	Add
	Multiply
	AtLeast
	AtMost
)

// A Role is the part that a rule's holder has in an action.
type Role uint8

// The roles.
const (
	AsActor Role = 1 << iota
	AsTarget
	AsBystander
)

// A Rule is a modifier, a hook or an event handler.
type Rule struct {
	Kind   RuleKind
	Owner  string // the trait, noun, sheet or scene that it is written in
	Layer  int    // of its owner
	Pos    diag.Pos
	Header string // as written, without any block
	Order  int    // among the rules of one holder
	When   *Routine
	Body   *Routine // a modifier's value, or a hook's statements

	Change   Change
	Operator Operator // Plus for +=, and so on
	Type     string   // folded; modifiers of one type do not stack. It is "" for one that always does.

	Stat     *Stat    // of a ModifyStat; nil if Which says
	Which    *Routine // the key of self[…]
	OfFull   bool
	Field    *Member // of a ModifyValue
	OnParent bool
	OnActive bool // its Field is active

	Action    *Action
	Slot      int // -1 for the whole action
	Roles     Role
	Point     int
	Reads     SlotSet // the steps that it reads
	Adjusts   bool    // it changes or redoes its step, so a pin keeps it from running
	AddsExtra bool    // it calls extra, so it does not fire on a repeat
	Redirects bool    // it comes before the action, and may change its target
	Effects   Effects

	Event int
}

// Switches reports whether the rule settles whether a held copy is active.
func (r *Rule) Switches() bool { return r.Kind == ModifyValue && r.Change == Settle && r.OnActive }

// A Point is one moment of one action, which some rule of the ruleset reaches.
type Point struct {
	ID      int // shared by the action's whole family
	Reads   SlotSet
	Effects Effects
}
