package model

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Every action has these slots, and then its parameters and steps.
const (
	ViaSlot = iota
	StoppedSlot
	ActorSlot
	TargetSlot
)

// An Action is named steps and their effects. It keeps its parent's slots, so one rule serves a whole family.
type Action struct {
	Heading
	Lineage     []*Action // from the first ancestor down to this
	Holder      *Trait    // what the actor must hold, if anything
	ActorNoun   *Noun     // what the actor must be, if anything
	Params      []Param
	Defaults    []Param      // those that have one, in the order to work them out
	Choices     []Choice     // in the order of Defaults
	ChoiceShape *value.Shape // their names
	Steps       []Step       // by slot
	Body        *Routine

	Before, After *Point
	IsReached     bool  // by any rule of the ruleset, as a whole or at a step
	Move, Targets *Node // nil unless declared; they are read only when moves are listed

	Shape *value.Shape // of its record
	Shown []int        // the slot of each field
}

// Is reports whether a is other or extends it.
func (a *Action) Is(other *Action) bool {
	depth := len(other.Lineage) - 1
	return depth < len(a.Lineage) && a.Lineage[depth] == other
}

// IsGiven reports whether a slot is one of those that every action has, or a parameter.
func (a *Action) IsGiven(slot int) bool {
	return slot <= TargetSlot || slot < len(a.Steps) && a.Steps[slot].IsParam
}

// ParamsRead returns the slots that some nodes read, themselves or through the defaults of parameters.
func (a *Action) ParamsRead(nodes ...*Node) SlotSet {
	reads := Reads(&Node{Extra: nodes}, StepValue)
	for _, param := range slices.Backward(a.Defaults) {
		if reads.Has(param.Slot) {
			reads.AddAll(Reads(param.Default, StepValue))
		}
	}
	return reads
}

// Slot returns the slot of a parameter or step, or -1.
func (a *Action) Slot(name string) int {
	for _, slot := range a.Shown {
		if a.Steps[slot].Name == name {
			return slot
		}
	}
	if i := indexOf(*a.Shape, name); i >= 0 {
		return a.Shown[i]
	}
	if plain, _ := link.CutBuiltIn(name); plain == "via" {
		return ViaSlot
	}
	return -1
}

// A Param is a parameter of an action, a define or a built-in.
type Param struct {
	Name     string
	Slot     int
	Optional bool
	Default  *Node
	Takes    ArgKind // of a built-in's
	IsUsers  bool    // a user has added it to a built-in declaration
}

// A Choice is a parameter with a list of values. A move is offered once for each.
type Choice struct {
	Slot int
	List *Node
	// Check refuses a value that is neither in the list nor the default.
	Check *Node
}

// A Step is one slot of an action.
type Step struct {
	Name                  string
	IsParam               bool
	Min, Max              *Node
	Rounding              Rounding
	Before, Modify, After *Point // nil where no rule of the ruleset reaches
}

// IsReached reports whether any rule of the ruleset reaches the step.
func (s *Step) IsReached() bool { return s.Before != nil || s.Modify != nil || s.After != nil }
