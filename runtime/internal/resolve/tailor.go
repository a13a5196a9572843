package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A tailor rewrites bound code for one actor and one target in the outfits that they have now, and has the result compiled
// like any other. It has no evaluator of its own: it runs the ordinary closures, and takes a value as constant
// if the cache finds that it depends on nothing but those outfits.
type tailor struct {
	*Machine
	basis
	frame *frame
	a     *action
	run   *run // the one that is about to start; nil if no action is being tailored

	// known has, by slot, what a step or variable stands for by now: a constant, or another place to read. Otherwise it is nil.
	known        []*bind.Node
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
	within []*bind.Routine
}

// tailor returns the code of a statement that rewrite gives. It has a budget of its own, since it also works out values that
// the game may never come to. What does not fit that budget is left as it is written.
func (m *Machine) tailor(f *frame, actor, target *state.Unit, rewrite func(*tailor) *bind.Node) *seam {
	t := &tailor{Machine: m, frame: f, clothAtFirst: m.cloth, scope: tailorScope{self: f.self, this: f.this}}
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
	m.code, m.forbidden, m.Explorer = m.plain, anyEffect|bind.Opaque, nil
	statement := rewrite(t)
	m.registers, *m.Meter, m.Explorer, m.touched = saved, meter, explorer, touched
	m.Version++ // nothing that was refused here may count as worked out
	return m.sew(f, t.basis, t.locals, func(s *sewing) { s.statement(statement, nil) })
}

// reserve makes room for more variables, and returns the first one's slot.
func (t *tailor) reserve(count int) int {
	base := len(t.known)
	t.known = append(t.known, make([]*bind.Node, count)...)
	t.locals = max(t.locals, len(t.known))
	return base
}

// dresses reports whether the code may count on a unit's outfit.
func (t *tailor) dresses(u *state.Unit) bool {
	return !t.unsure && u != nil && (u == t.actor || u == t.target)
}

// attempt returns a constant for what work gives, if that is no fault and holds as long as the outfits do. Otherwise it returns n.
func (t *tailor) attempt(n *bind.Node, work func() value.Value) *bind.Node {
	var result state.Cached
	fault := t.Try(func() {
		outer := t.startWatch(nil)
		t.endWatch(outer, &result, work())
	})
	isOther := func(read state.Write) bool {
		return !(t.dresses(t.actor) && read.Slot == &t.actor.Outfit || t.dresses(t.target) && read.Slot == &t.target.Outfit)
	}
	if fault != nil || len(result.Reads) == 0 && result.Until != state.Forever || slices.ContainsFunc(result.Reads, isOther) {
		return n
	}
	return constantAt(n, result.Value)
}

// folded works out an expression that reads none of the frame but its own variables.
func (t *tailor) folded(n *bind.Node) *bind.Node {
	if n.Effects&anyEffect != 0 {
		return n
	}
	return t.attempt(n, func() value.Value {
		var f frame
		if bound, ok := n.Ref.(bounding); ok {
			return bound.apply(n.Kids[0].Value, n.Kids[1].Value)
		} else if n.Op != bind.Collect {
			return t.plain.bare(n)(&f)
		}
		apart := &sewing{seam: &seam{m: t.Machine, f: &f}, free: t.locals}
		return apart.apart(n)(&f)
	})
}

func constantAt(place *bind.Node, v value.Value) *bind.Node {
	return &bind.Node{Op: bind.Const, Value: v, Pos: place.Pos, Syntax: place.Syntax}
}

func compiledAt(place *bind.Node, code expr) *bind.Node {
	return &bind.Node{Op: bind.Compiled, Ref: operand{code: code}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects}
}

func readAt(place *bind.Node, at *value.Value) *bind.Node {
	return &bind.Node{Op: bind.Compiled, Ref: operand{at: at}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects & anyEffect}
}

func doing(run stmt) *bind.Node { return &bind.Node{Op: bind.Compiled, Ref: run} }

// blockOf returns a block of the parts that are not nil.
func blockOf(parts ...*bind.Node) *bind.Node {
	return &bind.Node{Op: bind.Block, Kids: slices.DeleteFunc(parts, func(n *bind.Node) bool { return n == nil })}
}

func ifThen(cond, then, otherwise *bind.Node) *bind.Node {
	return &bind.Node{Op: bind.If, Kids: []*bind.Node{cond, then, otherwise}}
}

func setting(slot int, v *bind.Node) *bind.Node {
	return &bind.Node{Op: bind.SetLocal, Slot: slot, Kids: []*bind.Node{v}}
}

func withKids(n *bind.Node, kids ...*bind.Node) *bind.Node {
	copied := *n
	copied.Kids, copied.Extra = kids, nil
	return &copied
}

func isConstant(n *bind.Node) bool { return n.Op == bind.Const }

// decided returns what a condition comes to, if it is a constant that can stand as one.
func decided(n *bind.Node) (holds, ok bool) {
	holds, ok = n.Value.AsBool()
	return holds, ok && isConstant(n)
}

func sizeOf(n *bind.Node) (size int) {
	n.Walk(func(*bind.Node) { size++ })
	return size
}
