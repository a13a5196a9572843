package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A tailor rewrites bound code for one actor and one target in the outfits that they have now, to be sewn into a seam.
// It has no evaluator of its own: it runs the ordinary closures, and takes a value as constant
// if the cache finds that it depends on nothing but those outfits.
type tailor struct {
	*Machine
	basis
	run *run // the one that is about to start; nil if no action is being tailored

	// known has, by slot, what a step or variable stands for by now: a constant, or another place to read. Otherwise it is nil.
	known        []*model.Node
	locals       int // the most that the frame has needed
	clothAtFirst int
	scope        tailorScope
	// unsure is set from the time that something may have changed an outfit, until the next statement has checked.
	unsure bool
}

// A tailorScope is the routine being read. All share the action's frame.
type tailorScope struct {
	self   *state.Unit
	this   *state.Held
	base   int // the slot of its first variable
	within []*model.Routine
}

// tailor returns the code of a statement that rewrite gives. It has a budget of its own, since it also works out values that
// the game may never come to. What does not fit that budget is left as it is written.
func (m *Machine) tailor(f *frame, actor, target *state.Unit, rewrite func(*tailor) *model.Node) *seam {
	t := &tailor{Machine: m, clothAtFirst: m.cloth, scope: tailorScope{self: f.self, this: f.this}}
	if t.basis = (basis{actor: actor, target: target, auras: m.auras}); actor != nil {
		t.actorOutfit = actor.Outfit.Value
	}
	if target != nil {
		t.targetOutfit = target.Outfit.Value
	}
	t.reserve(len(f.locals))
	const steps = 100_000
	saved, meter, explorer, touched := m.registers, *m.Meter, m.Explorer, m.touched
	m.Meter.Lend(steps)
	m.code, m.forbidden, m.Explorer = m.plain, anyEffect|model.Opaque, nil
	statement := rewrite(t)
	m.registers, *m.Meter, m.Explorer, m.touched = saved, meter, explorer, touched
	m.Version++ // nothing that was refused here may count as worked out
	return m.sew(f, t.basis, t.locals, func(s *sewing) { s.statement(statement, nil) })
}

// reserve makes room for more variables, and returns the first one's slot.
func (t *tailor) reserve(count int) int {
	base := len(t.known)
	t.known = append(t.known, make([]*model.Node, count)...)
	t.locals = max(t.locals, len(t.known))
	return base
}

// dresses reports whether the code may count on a unit's outfit.
func (t *tailor) dresses(u *state.Unit) bool {
	return !t.unsure && u != nil && (u == t.actor || u == t.target)
}

// attempt returns a constant for what work gives, if that is no fault and holds as long as the outfits do. Otherwise it returns n.
func (t *tailor) attempt(n *model.Node, work func() value.Value) *model.Node {
	var result state.Cached
	fault := t.Try(func() {
		outer := t.startWatch(nil)
		t.endWatch(outer, &result, work())
	})
	isOther := func(read state.Write) bool {
		return !slices.ContainsFunc([]*state.Unit{t.actor, t.target}, func(u *state.Unit) bool { return t.dresses(u) && read.Slot == &u.Outfit })
	}
	if fault != nil || len(result.Reads) == 0 && result.Until != state.Forever || slices.ContainsFunc(result.Reads, isOther) {
		return n
	}
	return constantAt(n, result.Value)
}

// folded works out an expression that reads none of the frame but its own variables.
func (t *tailor) folded(n *model.Node) *model.Node {
	if n.Effects&anyEffect != 0 {
		return n
	}
	return t.attempt(n, func() value.Value {
		if bound, ok := n.Ref.(bounding); ok {
			return bound.apply(n.Kids[0].Value, n.Kids[1].Value)
		}
		f := &frame{}
		if n.Op != model.Collect {
			return t.plain.bare(n)(f)
		}
		var result value.Value
		t.sew(f, basis{}, t.locals, func(s *sewing) { s.into(&result, n) }).run()
		return result
	})
}
