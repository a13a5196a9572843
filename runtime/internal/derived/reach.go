package derived

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Reach says where any unit in one game has ever had a rule. It only grows, so an undo need not touch it,
// and the many powers that nobody holds cost a game nothing.
type Reach struct {
	Roles  []model.Role    // by point
	Reads  []model.SlotSet // by point, the steps that the rules there read
	Events EventSet
	// Hooks are those that may change the game.
	Hooks []*model.Rule

	// ReadsGrown rises whenever Reads does.
	ReadsGrown int
	// Extent rises whenever a unit outside an action may have gained a say in it: through a rule that works from
	// anywhere in the scene, or a hook on an action that it calls. It is a slot so that a cached value can depend on it.
	Extent state.Slot
	// Auras rises for the first of those only.
	Auras int
}

func newReach(rules *model.Rules) Reach {
	reach := Reach{Roles: make([]model.Role, rules.Points), Reads: make([]model.SlotSet, rules.Points)}
	reach.Events.Add(model.SessionStart)
	for event, isHeeded := range rules.Heeds {
		if isHeeded {
			reach.Events.Add(event)
		}
	}
	return reach
}

func (r *Reach) add(p *Profile) {
	r.Events |= p.Events
	for _, a := range p.actionRules {
		if a.Roles&^r.Roles[a.Point]&model.AsBystander != 0 {
			r.Auras++
			r.extend()
		}
		r.Roles[a.Point] |= a.Roles
		if !r.Reads[a.Point].Covers(a.Reads) {
			r.Reads[a.Point].AddAll(a.Reads)
			r.ReadsGrown++
		}
		if a.Effects&model.Changes != 0 && !slices.Contains(r.Hooks, a.Rule) {
			r.Hooks = append(r.Hooks, a.Rule)
			r.extend()
		}
	}
}

func (r *Reach) extend() {
	r.Extent.Value = value.Int(r.Extent.Int() + 1)
	r.Extent.Watchers.Notify()
}
