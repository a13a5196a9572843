package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// expr rewrites an expression. It goes through the parts in the order that they run.
func (t *tailor) expr(n *model.Node) *model.Node {
	t.cloth--
	switch n.Op {
	case model.Const:
		return n
	case model.Local:
		return t.variable(n, t.scope.base+n.Slot)
	case model.StepValue:
		return t.variable(n, n.Slot)
	case model.Self:
		return constantAt(n, t.scope.self.OrNone())
	case model.This:
		return constantAt(n, t.scope.this.OrNone())
	case model.GameState:
		global := n.Global()
		return t.kept(n, t.keptGlobal(global))
	case model.And, model.Or:
		return t.connective(n)
	case model.Conditional:
		return t.choice(n)
	case model.Collect:
		return t.comprehension(n)
	case model.Field, model.Index:
		return t.member(n)
	case model.Lua, model.Subtotal:
		return t.passing(n)
	case model.Call:
		return t.call(n)
	}
	return t.foldedIfConstant(t.withKidsRewritten(n))
}

func (t *tailor) withKidsRewritten(n *model.Node) *model.Node {
	kids := make([]*model.Node, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = t.expr(kid)
	}
	return withKids(n, kids...)
}

func (t *tailor) foldedIfConstant(n *model.Node) *model.Node {
	if slices.ContainsFunc(n.Kids, func(kid *model.Node) bool { return !isConstant(kid) }) {
		return n
	}
	return t.folded(n)
}

// passing notes that n is left to run, and may do whatever its effects say.
func (t *tailor) passing(n *model.Node) *model.Node {
	t.unsure = t.unsure || n.Effects&anyChange != 0
	return n
}

func (t *tailor) variable(n *model.Node, slot int) *model.Node {
	read := model.Node{Op: model.StepValue, Slot: slot}
	if known := t.known[slot]; known != nil {
		read = *known
	}
	read.Pos, read.Syntax = n.Pos, n.Syntax
	return &read
}

func (t *tailor) connective(n *model.Node) *model.Node {
	left := t.expr(n.Kids[0])
	holds, isDecided := decided(left)
	if isDecided && holds == (n.Op == model.Or) {
		return constantAt(n, value.Bool(holds))
	}
	right := t.expr(n.Kids[1])
	switch last, rightIsDecided := decided(right); {
	case isDecided && isCondition(right):
		return right
	case rightIsDecided && last == (n.Op == model.And) && isCondition(left):
		return left
	}
	return t.foldedIfConstant(withKids(n, left, right))
}

func (t *tailor) choice(n *model.Node) *model.Node {
	cond := t.expr(n.Kids[0])
	switch holds, ok := decided(cond); {
	case !ok:
		return withKids(n, cond, t.expr(n.Kids[1]), t.expr(n.Kids[2]))
	case holds:
		return t.expr(n.Kids[1])
	}
	return t.expr(n.Kids[2])
}

func (t *tailor) comprehension(n *model.Node) *model.Node {
	wasUnsure := t.unsure
	rewritten := withKids(n, t.clause(n.Kids[0]))
	if t.unsure != wasUnsure { // then one item may change the outfits for the next
		rewritten = withKids(n, t.clause(n.Kids[0]))
	}
	rewritten.Slot += t.scope.base
	own, isClosed := model.Reads(rewritten, model.For, model.SetLocal), true
	rewritten.Walk(func(inner *model.Node) {
		isClosed = isClosed && inner.Op != model.Compiled && !staysAsWritten(inner) && !needsRun(inner) && (inner.Op != model.StepValue || own.Has(inner.Slot))
	})
	if !isClosed {
		return rewritten
	}
	return t.folded(rewritten)
}

func (t *tailor) clause(n *model.Node) *model.Node {
	switch n.Op {
	case model.For:
		loop := withKids(n, t.course(n.Kids[0]), t.clause(n.Kids[1]))
		loop.Slot += t.scope.base
		return loop
	case model.If:
		return withKids(n, t.expr(n.Kids[0]), t.clause(n.Kids[1]), n.Kids[2])
	}
	return t.withKidsRewritten(n)
}

// course rewrites what a for goes through. A range stays one, so that no list is made.
func (t *tailor) course(n *model.Node) *model.Node {
	if n.Op == model.Range {
		return t.withKidsRewritten(n)
	}
	return t.expr(n)
}

// member rewrites owner.name and owner[key].
func (t *tailor) member(written *model.Node) *model.Node {
	if row := written.Kids[0]; written.Op == model.Field && isRow(row) {
		n := withKids(written, t.passing(t.withKidsRewritten(row)))
		if isConstant(n.Kids[0].Kids[1]) {
			return t.folded(n)
		}
		return n
	}
	n := t.foldedIfConstant(t.withKidsRewritten(written))
	if isConstant(n) {
		return n
	}
	if readsThrough(n) && !readsThrough(written) {
		n.Kids[0] = blockOf(n.Kids[0]) // those short cuts are for what the binder has checked
	}
	owner, member := n.Kids[0].Value, n.Member()
	if n.Op == model.Index {
		stat, isStat := value.As[*model.Stat](n.Kids[1].Value)
		switch u := state.AsUnit(owner); {
		case u != nil && isStat:
			return t.stat(n, u, stat)
		case u != nil || owner.Kind() == value.KindList || n.Kids[0].Op == model.List:
			return n
		}
		return t.passing(n)
	}
	switch owner := owner.Thing().(type) {
	case *state.Unit:
		if member.Stat != nil {
			return t.stat(n, owner, member.Stat)
		} else if member.Property == model.PropSide {
			return readAt(n, &owner.Slots[state.UnitSide].Value)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && owner.Trait.Specs[index].Kept() && t.dresses(owner.Holder) && isWearing(owner) {
			return t.kept(n, keptValue(owner, index))
		}
	case *model.Heading:
		if member.State == nil && member.Property == model.PropTurn {
			return readAt(n, &t.Fight.Turn.Value)
		}
	}
	return n
}

func (t *tailor) kept(n *model.Node, k kept) *model.Node {
	if k.slot.Value == state.Unset {
		return n
	}
	return readAt(n, &k.slot.Value)
}

// stat rewrites the reading of a stat that is not constant. A short formula is quicker to work out than to look up.
func (t *tailor) stat(n *model.Node, u *state.Unit, stat *model.Stat) *model.Node {
	const mostNodes = 9
	o := outfitOf(u)
	if !t.dresses(u) || o.specs[stat.ID] == nil {
		return n
	}
	if o.specs[stat.ID].Kept() {
		return t.kept(n, keptStat(u, stat))
	}
	m, entry := t.Machine, &o.stats[stat.ID]
	if entry.formula != nil && t.canInline(entry.formula.Routine) {
		formula := t.inside(entry.formula.Routine, u, nil, func() *model.Node { return t.expr(entry.formula.Body) })
		hasCalls := false
		formula.Walk(func(inner *model.Node) { hasCalls = hasCalls || inner.Op == model.Call || inner.Op == model.Collect })
		if !hasCalls && sizeOf(formula) <= mostNodes {
			return formula
		}
	}
	return compiledAt(n, func(*frame) value.Value {
		if entry.Holds(m.Version) {
			return entry.Value
		}
		return m.workOut(u, stat, n.Pos)
	})
}
