// Package specialize rewrites a lowered action for one actor and one target, in the profiles that they have now.
//
// A simulation has the same units take the same actions over and over, and most of an action follows from their profiles
// alone: their stats, which rules apply, and the branches that those decide. So the pass expands the rules at each point,
// inlines small routines, folds constants and drops dead branches. After anything that may change a profile it puts a guard,
// which falls back to the code as it was lowered.
//
// It goes from nodes to nodes, and says nothing of what they mean: constants come from running the ordinary code.
package specialize

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Game answers questions about the run that is about to start.
type Game interface {
	// Constant runs an expression that reads no part of the frame but its own variables. It reports false unless that gives
	// a value which depends on nothing but the two profiles or, without useProfiles, on nothing at all.
	Constant(n *model.Node, useProfiles bool) (value.Value, bool)
	// PlaceOf returns where the value of a member or a call, whose parts are constants, is while the two profiles last, or nil.
	PlaceOf(n *model.Node) *lower.Place
	// RulesAt returns the actor's and the target's rules at a point. It reports false if another unit may have one too.
	RulesAt(point *model.Point) ([]derived.Attachment, bool)
	// IsCached reports whether a define is quicker to call than to inline.
	IsCached(define *model.Define) bool
}

// A Case is what an action is specialised for.
type Case struct {
	Action *model.Action
	*lower.Assumption
	// Known has, by slot, the parameters that always have one value. Those that are left out are state.Unset.
	Known map[int]value.Value
	// Self and This are those of the action's frame.
	Self *state.Unit
	This *state.Held
	// SpareLocals is how many variables inlining may add to the frame.
	SpareLocals int
	// CellsMayChange is set if looking in some table may change the game.
	CellsMayChange bool
	// KeepsQuestions leaves each ask to be asked. Otherwise its default takes its place.
	KeepsQuestions bool
}

// A pass specialises one action.
type pass struct {
	Game
	Case
	// known has, by slot, what a step or variable stands for by now: a constant, or another place to read. Otherwise it is nil.
	known []*model.Node
	scope scope
	// isUnsure is set from the time that something may have changed a profile, until the next guard.
	isUnsure bool
	locals   int // the most that the frame has needed
	work     int // how many nodes have been visited
}

// A scope is the routine being read. All that are inlined share the action's frame.
type scope struct {
	self   *state.Unit
	this   *state.Held
	base   int // the slot of its first variable
	within []*model.Routine
}

// Action returns the specialised form of a lowered action, and how many locals its frame needs.
// It is good only when nobody is tracing it.
func Action(game Game, c Case, lowered *model.Node) (specialised *model.Node, locals int) {
	p := &pass{Game: game, Case: c, scope: scope{self: c.Self, this: c.This}}
	p.reserve(c.Action.Body.Locals)
	for slot, step := range c.Action.Steps {
		if !step.IsParam {
			p.known[slot] = &model.Node{Op: model.Const} // none, until it is set
		}
	}
	for slot, v := range c.Known {
		p.known[slot] = &model.Node{Op: model.Const, Value: v}
	}
	return p.block([]*model.Node{lowered}), p.locals
}

// reserve makes room for more variables, and returns the first one's slot.
func (p *pass) reserve(count int) int {
	base := len(p.known)
	p.known = append(p.known, make([]*model.Node, count)...)
	p.locals = max(p.locals, len(p.known))
	return base
}

// leave notes that n is left to run, and may do whatever its effects say.
func (p *pass) leave(n *model.Node) *model.Node {
	p.isUnsure = p.isUnsure || n.Effects&model.MayChange != 0
	return n
}

func isConstant(n *model.Node) bool { return n.Op == model.Const }

func constantAt(place *model.Node, v value.Value) *model.Node {
	return &model.Node{Op: model.Const, Value: v, Pos: place.Pos, Syntax: place.Syntax}
}

// decided returns what a condition comes to, if it is a constant that can stand as one.
func decided(n *model.Node) (holds, ok bool) {
	holds, ok = n.Value.AsBool()
	return holds, ok && isConstant(n)
}

// Size returns how many nodes specialised code has of its own. What it falls back to is shared.
func Size(n *model.Node) int {
	kids := n.Kids
	if n.Op == model.Guard {
		kids = kids[:1]
	}
	size := 1
	for _, kid := range kids {
		size += Size(kid)
	}
	return size
}
