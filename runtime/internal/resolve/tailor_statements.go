package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A piece is a part of an action in two forms, so that a run can change to the written one half way.
type piece struct {
	asWritten stmt
	tailor    func() *model.Node // nil if nothing is left of it
}

// block tailors pieces in order. After one that may have changed an outfit, the rest run as tailored only if none has.
func (t *tailor) block(pieces []piece) *model.Node {
	asWritten := make([]stmt, len(pieces))
	block := blockOf()
	into, isGuarded := block, false
	for i, p := range pieces {
		if asWritten[i] = p.asWritten; t.unsure && t.run != nil {
			rest := blockOf()
			into.Kids = append(into.Kids, guarded(rest, asWritten[i:]))
			into, isGuarded, t.unsure = rest, true, false
		}
		if n := p.tailor(); n != nil {
			into.Kids = append(into.Kids, n)
		}
	}
	t.unsure = t.unsure || isGuarded // if the run strays here, the blocks around this one must follow
	return block
}

func guarded(tailored *model.Node, asWritten []stmt) *model.Node {
	return &model.Node{Op: model.Compiled, Kids: []*model.Node{tailored}, Ref: refTo[guarding](func(f *frame) bool {
		return slices.ContainsFunc(asWritten, func(run stmt) bool { return run(f) })
	})}
}

// asWritten returns the ordinary code for one of the action's statements. Most are never needed, so it is compiled late.
func (t *tailor) asWritten(n *model.Node) stmt {
	if t.run == nil {
		return nil
	}
	a, compiler := t.run.action, t.cutter
	return func(f *frame) bool {
		if a.asWritten[n] == nil {
			a.asWritten[n] = compiler.statement(n, &liveness{action: a.Action})
		}
		return a.asWritten[n](f)
	}
}

func (t *tailor) pieces(statements []*model.Node) []piece {
	pieces := make([]piece, len(statements))
	for i, n := range statements {
		pieces[i] = piece{t.asWritten(n), func() *model.Node { return t.statement(n) }}
	}
	return pieces
}

func (t *tailor) statement(n *model.Node) *model.Node {
	t.cloth--
	switch n.Op {
	case model.Block:
		return t.block(t.pieces(n.Kids))
	case model.SetStep:
		return t.step(n)
	case model.Assign:
		return t.assign(n)
	case model.If:
		return t.branches(n)
	case model.For:
		return t.loop(n)
	case model.Demand:
		cond := t.expr(n.Kids[0])
		if holds, ok := decided(cond); ok && holds {
			return nil
		}
		return withKids(n, append([]*model.Node{cond}, n.Kids[1:]...)...)
	case model.Adjust, model.SetLocal:
		n = t.withKidsRewritten(n)
	default:
		if n = t.expr(n); isLeaf(n) || isSlot(n) {
			return nil
		}
	}
	t.forget(n)
	return n
}

// forget drops what is known of the steps that a statement may set.
func (t *tailor) forget(n *model.Node) {
	for slot := range model.Reads(n, model.SetStep, model.Adjust).All() {
		t.known[slot] = nil
	}
}

// store sets a step.
func (t *tailor) store(slot int, v *model.Node) *model.Node {
	if isSameConstant(t.known[slot], v) || v.Op == model.StepValue && v.Slot == slot {
		return nil
	}
	if t.known[slot] = nil; isConstant(v) {
		t.known[slot] = v
	}
	return setting(slot, v)
}

func isSameConstant(a, b *model.Node) bool {
	return a != nil && b != nil && isConstant(a) && isConstant(b) && a.Value == b.Value
}

func (t *tailor) branches(n *model.Node) *model.Node {
	cond := t.expr(n.Kids[0])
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
	return withKids(n, cond, then, otherwise)
}

func (t *tailor) loop(n *model.Node) *model.Node {
	over := t.course(n.Kids[0])
	t.forget(n)
	t.unsure = true // by the turn before
	body := t.statement(n.Kids[1])
	t.forget(n)
	return withKids(n, over, body)
}

func (t *tailor) assign(written *model.Node) *model.Node {
	place := t.withKidsRewritten(written.Kids[0])
	n := withKids(written, place, t.expr(written.Kids[1]))
	k := t.keptAt(place)
	if k.slot == nil || k.slot.Value == state.Unset {
		return n
	}
	bounds := t.attempt(n, func() value.Value {
		least, most := t.boundsOf(k)
		return value.List(least, most)
	})
	limits, _ := bounds.Value.AsList()
	if !isConstant(bounds) {
		return n
	}
	return &model.Node{Op: model.Compiled, Kids: n.Kids[1:], Ref: t.newEffect(k, limits[0], limits[1], n.Operator, &written.Pos)}
}

// keptAt returns the track or state that an assignment is to, if that is the game's or one of the two units'.
func (t *tailor) keptAt(place *model.Node) kept {
	var stat *model.Stat
	switch ref := place.Ref.(type) {
	case *model.Global:
		return t.keptGlobal(ref)
	case *model.Member:
		stat = ref.Stat
	default:
		stat, _ = value.As[*model.Stat](place.Kids[1].Value)
	}
	u := state.AsUnit(place.Kids[0].Value)
	if stat == nil || !t.dresses(u) || outfitOf(u).specs[stat.ID] == nil || !outfitOf(u).specs[stat.ID].Kept() {
		return kept{}
	}
	return keptStat(u, stat)
}
