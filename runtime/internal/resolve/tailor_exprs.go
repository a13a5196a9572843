package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// expr rewrites an expression. It goes through the parts in the order that they run.
func (t *tailor) expr(n *bind.Node) *bind.Node {
	t.cloth--
	switch n.Op {
	case bind.Const:
		return n
	case bind.Local:
		return t.variable(n, t.scope.base+n.Slot)
	case bind.StepValue:
		return t.variable(n, n.Slot)
	case bind.Self:
		return constantAt(n, t.scope.self.OrNone())
	case bind.This:
		return constantAt(n, t.scope.this.OrNone())
	case bind.GameState:
		global, _ := n.Ref.(*bind.Global)
		return t.kept(n, t.keptGlobal(global))
	case bind.And, bind.Or:
		return t.connective(n)
	case bind.Conditional:
		return t.choice(n)
	case bind.Collect:
		return t.comprehension(n)
	case bind.Field, bind.Index:
		return t.member(n)
	case bind.Lua, bind.Subtotal:
		return t.passing(n)
	case bind.Call:
		return t.call(n)
	}
	return t.foldedIfConstant(t.withKidsRewritten(n))
}

func (t *tailor) withKidsRewritten(n *bind.Node) *bind.Node {
	kids := make([]*bind.Node, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = t.expr(kid)
	}
	return withKids(n, kids...)
}

func (t *tailor) foldedIfConstant(n *bind.Node) *bind.Node {
	if slices.ContainsFunc(n.Kids, func(kid *bind.Node) bool { return !isConstant(kid) }) {
		return n
	}
	return t.folded(n)
}

// passing notes that n is left to run, and may do whatever its effects say.
func (t *tailor) passing(n *bind.Node) *bind.Node {
	t.unsure = t.unsure || n.Effects&anyChange != 0
	return n
}

func (t *tailor) variable(n *bind.Node, slot int) *bind.Node {
	read := bind.Node{Op: bind.StepValue, Slot: slot}
	if known := t.known[slot]; known != nil {
		read = *known
	}
	read.Pos, read.Syntax = n.Pos, n.Syntax
	return &read
}

func (t *tailor) connective(n *bind.Node) *bind.Node {
	left := t.expr(n.Kids[0])
	holds, isDecided := decided(left)
	if isDecided && holds == (n.Op == bind.Or) {
		return constantAt(n, value.Bool(holds))
	}
	right := t.expr(n.Kids[1])
	switch last, rightIsDecided := decided(right); {
	case isDecided && isCondition(right):
		return right
	case rightIsDecided && last == (n.Op == bind.And) && isCondition(left):
		return left
	}
	return t.foldedIfConstant(withKids(n, left, right))
}

func (t *tailor) choice(n *bind.Node) *bind.Node {
	cond := t.expr(n.Kids[0])
	switch holds, ok := decided(cond); {
	case !ok:
		return withKids(n, cond, t.expr(n.Kids[1]), t.expr(n.Kids[2]))
	case holds:
		return t.expr(n.Kids[1])
	}
	return t.expr(n.Kids[2])
}

func (t *tailor) comprehension(n *bind.Node) *bind.Node {
	wasUnsure := t.unsure
	rewritten := withKids(n, t.clause(n.Kids[0]))
	if t.unsure != wasUnsure { // then one item may change the outfits for the next
		rewritten = withKids(n, t.clause(n.Kids[0]))
	}
	rewritten.Slot += t.scope.base
	own, isClosed := bind.Reads(rewritten, bind.For, bind.SetLocal), true
	rewritten.Walk(func(inner *bind.Node) {
		isClosed = isClosed && inner.Op != bind.Compiled && !staysAsWritten(inner) && !needsRun(inner) && (inner.Op != bind.StepValue || own.Has(inner.Slot))
	})
	if !isClosed {
		return rewritten
	}
	return t.folded(rewritten)
}

func (t *tailor) clause(n *bind.Node) *bind.Node {
	switch n.Op {
	case bind.For:
		loop := withKids(n, t.course(n.Kids[0]), t.clause(n.Kids[1]))
		loop.Slot += t.scope.base
		return loop
	case bind.If:
		return withKids(n, t.expr(n.Kids[0]), t.clause(n.Kids[1]), n.Kids[2])
	}
	return t.withKidsRewritten(n)
}

// course rewrites what a for goes through. A range stays one, so that no list is made.
func (t *tailor) course(n *bind.Node) *bind.Node {
	if n.Op == bind.Range {
		return t.withKidsRewritten(n)
	}
	return t.expr(n)
}

// member rewrites owner.name and owner[key].
func (t *tailor) member(written *bind.Node) *bind.Node {
	if row := written.Kids[0]; written.Op == bind.Field && isRow(row) {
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
	owner, member := n.Kids[0].Value, memberOf(n)
	if n.Op == bind.Index {
		stat, isStat := value.As[*bind.Stat](n.Kids[1].Value)
		switch u := state.AsUnit(owner); {
		case u != nil && isStat:
			return t.stat(n, u, stat)
		case u != nil || owner.Kind() == value.KindList || n.Kids[0].Op == bind.List:
			return n
		}
		return t.passing(n)
	}
	switch owner := owner.Thing().(type) {
	case *state.Unit:
		if member.Stat != nil {
			return t.stat(n, owner, member.Stat)
		} else if member.Property == "side" {
			return readAt(n, &owner.Slots[state.UnitSide].Value)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && owner.Trait.Specs[index].Kept() && t.dresses(owner.Holder) && isWearing(owner) {
			return t.kept(n, keptValue(owner, index))
		}
	case *bind.Heading:
		if member.State == nil && member.Property == "turn" {
			return readAt(n, &t.Fight.Turn.Value)
		}
	}
	return n
}

func (t *tailor) kept(n *bind.Node, k kept) *bind.Node {
	if k.slot.Value == state.Unset {
		return n
	}
	return readAt(n, &k.slot.Value)
}

// stat rewrites the reading of a stat that is not constant. A short formula is quicker to work out than to look up.
func (t *tailor) stat(n *bind.Node, u *state.Unit, stat *bind.Stat) *bind.Node {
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
		formula := t.inside(entry.formula.Routine, u, nil, func() *bind.Node { return t.expr(entry.formula.Body) })
		hasCalls := false
		formula.Walk(func(inner *bind.Node) { hasCalls = hasCalls || inner.Op == bind.Call || inner.Op == bind.Collect })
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
