package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// findKept returns the track or state that a member of a unit, a copy or the game names, if it names one.
func (r *Resolver) findKept(owner value.Value, member *model.Member) (*derived.Kept, bool) {
	var kept *derived.Kept
	switch owner := owner.Thing().(type) {
	case *state.Unit:
		if member.Stat != nil {
			kept = derived.Of(owner).KeptStat(member.Stat)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && owner.Trait.Specs[index].Kept() {
			kept = derived.KeptOf(owner, index)
		}
	case *model.Heading:
		if member.State != nil {
			kept = r.Stats.KeptByGame(member.State)
		}
	}
	return kept, kept != nil
}

// keptAt is findKept for an effect, which fails if there is none.
func (r *Resolver) keptAt(owner value.Value, member *model.Member, pos *diag.Pos) *derived.Kept {
	if kept, ok := r.findKept(owner, member); ok {
		return kept
	}
	kept, ok := r.findKept(r.thingNamed(owner, *pos), member)
	if !ok {
		r.member(owner, member, pos) // its fault is the better one, if the owner has no such member at all
		r.Fail(*pos, diag.New(*pos, diag.Misplaced, "%s of %s cannot be changed, since it is neither a track nor a state", member.Name, owner).
			WithFix("declare it with track or state, or apply a trait that modifies it"))
	}
	return kept
}

// assign carries out owner.member = v, owner.member += v and their like.
func (r *Resolver) assign(owner value.Value, member *model.Member, op model.Operator, v value.Value, pos *diag.Pos) {
	if member.Property == model.PropSide && member.Stat == nil && op == model.Becomes && state.AsUnit(owner) != nil {
		r.Units.ChangeSide(state.AsUnit(owner), v, *pos)
		return
	}
	r.Units.Update(r.keptAt(owner, member, pos), op, v, pos)
}

func (r *Resolver) compileAssign(c *eval.Compiler, n *model.Node) eval.Stmt {
	place, v := n.Kids[0], c.Operand(n.Kids[1])
	op, pos := n.Operator, &n.Pos
	var kept *derived.Kept
	switch place.Op {
	case model.Load:
		kept = lower.PlaceOf(place).Kept
	case model.GameState:
		kept = r.Stats.KeptByGame(place.Global())
	}
	if kept != nil {
		return func(f *eval.Frame) bool {
			r.Units.Update(kept, op, v.In(f), pos)
			return false
		}
	}
	owner := c.Operand(place.Kids[0])
	if member := place.Member(); member != nil {
		return func(f *eval.Frame) bool {
			r.assign(owner.In(f), member, op, v.In(f), pos)
			return false
		}
	}
	key := c.Operand(place.Kids[1])
	return func(f *eval.Frame) bool {
		r.assign(owner.In(f), r.memberFor(key.In(f), place.Pos), op, v.In(f), pos)
		return false
	}
}

func spend(r *Resolver, c eval.Call) value.Value {
	pos := *c.At
	kept, amount := r.keptAt(c.Args[0], r.memberFor(c.Args[1], pos), c.At), int64(1)
	if len(c.Args) > 2 {
		amount = r.Whole(c.Args[2], pos)
	}
	if amount < 0 {
		r.Failf(pos, diag.Range, "%d is less than nothing, and cannot be spent", amount)
	}
	left := r.Whole(r.Stats.Held(kept), pos)
	if left < amount {
		r.Failf(pos, diag.Refused, "%s has %d %s, and cannot spend %d", c.Args[0], left, kept.Spec.Name, amount)
	}
	r.Units.Update(kept, model.Becomes, value.Int(left-amount), c.At)
	return value.Value{}
}
