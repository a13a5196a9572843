package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A stitch is one tailored statement. With no run, it only sets a slot of the frame.
type stitch struct {
	run   stmt
	value operand
	slot  int
}

func runStitches(stitches []stitch, f *frame) (stopped bool) {
	for i := range stitches {
		if s := &stitches[i]; s.run == nil {
			f.steps[s.slot] = s.value.in(f)
		} else if s.run(f) {
			return true
		}
	}
	return false
}

//go:noinline
func joined(stitches []stitch) stmt {
	if len(stitches) == 1 && stitches[0].run != nil {
		return stitches[0].run
	}
	return func(f *frame) bool { return runStitches(stitches, f) }
}

// A piece is a part of an action in two forms, so that a run can change to the written one half way.
type piece struct {
	asWritten stmt
	tailor    func() []stitch
}

// sew tailors pieces in order. After one that may have changed an outfit, the rest run as tailored only if none has.
func (t *tailor) sew(pieces []piece) (stitches []stitch) {
	for i, p := range pieces {
		if t.unsure {
			t.unsure = false
			rest := t.sew(pieces[i:])
			t.unsure = true // if the run strays here, the blocks around this one must follow
			return append(stitches, stitch{run: t.guarded(rest, pieces[i:])})
		}
		stitches = append(stitches, p.tailor()...)
	}
	return stitches
}

type guard struct {
	m             *Machine
	actor, target *state.Unit
	worn          []state.Write
	auras         int
	tailored      []stitch
	asWritten     []stitch
}

func (t *tailor) guarded(tailored []stitch, pieces []piece) stmt {
	g := &guard{m: t.Machine, actor: t.actor, target: t.target, auras: t.auras, tailored: tailored}
	for _, u := range []*state.Unit{t.actor, t.target} {
		if u != nil {
			g.worn = append(g.worn, state.Write{Slot: &u.Outfit, Value: u.Outfit.Value})
		}
	}
	for _, p := range pieces {
		g.asWritten = append(g.asWritten, stitch{run: p.asWritten})
	}
	return g.run
}

func (g *guard) run(f *frame) bool {
	r, first, last := f.run, &g.worn[0], &g.worn[len(g.worn)-1]
	if r.strayed || first.Slot.Value != first.Value || last.Slot.Value != last.Value || r.actor != g.actor || r.target != g.target || g.m.auras != g.auras {
		r.strayed = true
		return runStitches(g.asWritten, f)
	}
	return runStitches(g.tailored, f)
}

// asWritten returns the ordinary code for one of an action's statements. Most are never needed, so it is compiled late.
func (m *Machine) asWritten(a *action, n *bind.Node) stmt {
	var run stmt
	return func(f *frame) bool {
		if run == nil {
			if a.asWritten[n] == nil {
				a.asWritten[n] = m.cutter.statement(n, &liveness{action: a.Action})
			}
			run = a.asWritten[n]
		}
		return run(f)
	}
}

func (t *tailor) pieces(statements []*bind.Node) []piece {
	pieces := make([]piece, len(statements))
	for i, n := range statements {
		pieces[i] = piece{t.asWritten(t.a, n), func() []stitch { return t.statement(n) }}
	}
	return pieces
}

func (t *tailor) statement(n *bind.Node) []stitch {
	t.cloth--
	switch n.Op {
	case bind.Block:
		return t.sew(t.pieces(n.Kids))
	case bind.SetStep:
		return t.step(n)
	case bind.Assign:
		return t.assign(n)
	case bind.If:
		return t.branches(n)
	case bind.For:
		return t.loop(n)
	case bind.Demand:
		cond := t.cond(n.Kids[0])
		if holds, ok := decided(cond); ok && holds {
			return nil
		}
		return t.compiled(withKids(n, append([]*bind.Node{cond}, n.Kids[1:]...)...))
	case bind.Adjust, bind.SetLocal:
		n = t.withKidsRewritten(n)
	default:
		if n = t.expr(n); isLeaf(n) || isSlot(n) {
			return nil
		}
	}
	t.forget(n)
	return t.compiled(n)
}

func (t *tailor) compiled(n *bind.Node) []stitch {
	return []stitch{{run: t.cutter.statement(n, &liveness{action: t.a.Action})}}
}

// forget drops what is known of the steps that a statement may set.
func (t *tailor) forget(n *bind.Node) {
	for slot := range bind.Reads(n, bind.SetStep, bind.Adjust).All() {
		t.known[slot] = nil
	}
}

// store sets a step.
func (t *tailor) store(slot int, v *bind.Node) []stitch {
	if isSameConstant(t.known[slot], v) || v.Op == bind.StepValue && v.Slot == slot {
		return nil
	}
	if t.known[slot] = nil; isConstant(v) {
		t.known[slot] = v
	}
	return []stitch{{slot: slot, value: t.cutter.operand(v)}}
}

func isSameConstant(a, b *bind.Node) bool {
	return a != nil && b != nil && isConstant(a) && isConstant(b) && a.Value == b.Value
}

func blockOf(stitches []stitch) *bind.Node {
	if len(stitches) == 0 {
		return &bind.Node{Op: bind.Block}
	}
	return &bind.Node{Op: bind.Compiled, Ref: joined(stitches)}
}

func (t *tailor) branches(n *bind.Node) []stitch {
	cond := t.cond(n.Kids[0])
	if holds, ok := decided(cond); ok && holds {
		return t.statement(n.Kids[1])
	} else if ok {
		return t.statement(n.Kids[2])
	}
	known, unsure := slices.Clone(t.known), t.unsure
	then := t.statement(n.Kids[1])
	known, t.known, unsure, t.unsure = t.known, known, t.unsure, unsure
	otherwise := t.statement(n.Kids[2])
	for slot := range known {
		if !isSameConstant(known[slot], t.known[slot]) {
			t.known[slot] = nil
		}
	}
	t.unsure = t.unsure || unsure
	return t.compiled(withKids(n, cond, blockOf(then), blockOf(otherwise)))
}

func (t *tailor) loop(n *bind.Node) []stitch {
	over := t.course(n.Kids[0])
	t.forget(n)
	t.unsure = true // by the turn before
	body := t.statement(n.Kids[1])
	t.forget(n)
	return t.compiled(withKids(n, over, blockOf(body)))
}

func (t *tailor) assign(written *bind.Node) []stitch {
	place := t.withKidsRewritten(written.Kids[0])
	n := withKids(written, place, t.expr(written.Kids[1]))
	k := t.keptAt(place)
	if k.slot == nil || k.slot.Value == state.Unset {
		return t.compiled(n)
	}
	bounds := t.attempt(n, func() value.Value {
		least, most := t.boundsOf(k)
		return value.List(least, most)
	})
	limits, _ := bounds.Value.AsList()
	if !isConstant(bounds) {
		return t.compiled(n)
	}
	return []stitch{{run: t.newEffect(k, limits[0], limits[1], n.Sign, t.cutter.operand(n.Kids[1]), &n.Pos).run}}
}

// keptAt returns the track or state that an assignment is to, if that is the game's or one of the two units'.
func (t *tailor) keptAt(place *bind.Node) kept {
	var stat *bind.Stat
	switch ref := place.Ref.(type) {
	case *bind.Global:
		return t.keptGlobal(ref)
	case *bind.Member:
		stat = ref.Stat
	default:
		stat, _ = value.As[*bind.Stat](place.Kids[1].Value)
	}
	u := state.AsUnit(place.Kids[0].Value)
	if stat == nil || !t.dresses(u) || outfitOf(u).specs[stat.ID] == nil || !outfitOf(u).specs[stat.ID].Kept() {
		return kept{}
	}
	return keptStat(u, stat)
}
