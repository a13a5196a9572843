package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A sewing makes one seam.
type sewing struct {
	*seam
	free int // the first slot that nothing is using
	// aside are the stitches for when a run strays, which go after all the others.
	aside []func()
}

// sew returns the seam that some sewing makes for a frame, in which the slots from free on are spare.
func (m *Machine) sew(f *frame, on basis, free int, do func(*sewing)) *seam {
	s := &sewing{seam: &seam{m: m, f: f, basis: on}, free: free}
	do(s)
	s.add(stitch{kind: stitchEnd}, nil)
	for _, sew := range s.aside {
		sew()
	}
	s.link()
	return s.seam
}

// link has each stitch lead to the next that does anything.
func (s *sewing) link() {
	s.stitches = slices.Clone(s.stitches)
	from := func(index int32) int32 {
		for s.stitches[index].kind == stitchJump {
			index = s.stitches[index].index
		}
		return index
	}
	for i := range s.stitches {
		this := &s.stitches[i]
		if this.kind > stitchStop && this.kind != stitchJump {
			this.next = &s.stitches[from(int32(i+1))]
		}
		if this.kind > stitchJump {
			this.index = from(this.index)
		}
	}
	s.first = &s.stitches[from(0)]
}

func (s *sewing) add(next stitch, n *model.Node) int {
	next.node = n
	s.stitches = append(s.stitches, next)
	return len(s.stitches) - 1
}

func (s *sewing) put(kind stitchKind, n *model.Node, to, a, b *value.Value) {
	s.add(stitch{kind: kind, to: to, a: a, b: b}, n)
}

func (s *sewing) jump() int { return s.add(stitch{kind: stitchJump}, nil) }

// land has some jumps go to the next stitch.
func (s *sewing) land(jumps ...int) {
	for _, jump := range jumps {
		s.stitches[jump].index = int32(len(s.stitches))
	}
}

func (s *sewing) spare() *value.Value {
	s.free++
	return s.f.slot(s.free - 1)
}

// release gives back the slots that have been taken since free was the first one.
func (s *sewing) release(free int) { s.free = free }

// placeOf returns where the value of n is, if nothing need be done to have it.
func (s *sewing) placeOf(n *model.Node) *value.Value {
	switch n.Op {
	case model.StepValue:
		return s.f.slot(n.Slot)
	case model.Const:
		return s.m.placeFor(n.Value)
	}
	ready, _ := n.Ref.(operand)
	return ready.at
}

// valueOf works out an expression, and returns where it is. It will not be read until the later ones are worked out too.
func (s *sewing) valueOf(n *model.Node, later ...*model.Node) *value.Value {
	if place := s.placeOf(n); place != nil && (!isSlot(n) || !slices.ContainsFunc(later, mayChange)) {
		return place
	}
	place := s.spare()
	s.into(place, n)
	return place
}

func mayChange(n *model.Node) (may bool) {
	n.Walk(func(inner *model.Node) { may = may || inner.Effects&anyChange != 0 })
	return may
}

// into works out an expression. The place is not touched before the end, since the expression may read it.
func (s *sewing) into(to *value.Value, n *model.Node) {
	defer s.release(s.free)
	switch kind, place := stitchFor(n), s.placeOf(n); {
	case place != nil:
		s.put(stitchCopy, n, to, place, nil)
	case n.Op == model.Block:
		s.into(to, s.upToLast(n))
	case isSum(n) && isConstant(n.Kids[1]) && n.Kids[1].Value == value.Int(0) && isNumber(n.Kids[0]):
		s.into(to, n.Kids[0])
	case isCondition(n) && n.Op != model.Contains:
		s.choose(to, n, constantAt(n, value.Bool(true)), constantAt(n, value.Bool(false)))
	case n.Op == model.Conditional:
		s.choose(to, n.Kids[0], n.Kids[1], n.Kids[2])
	case n.Op == model.List || n.Op == model.Collect:
		s.list(to, n)
	case isSummary(n):
		s.summary(to, n)
	case kind == stitchExpr:
		s.call(to, n, s.code(n))
	case kind == stitchStat:
		s.add(stitch{kind: kind, to: to, a: s.valueOf(n.Kids[0]), index: int32(n.Member().Stat.ID)}, n)
	case len(n.Kids) == 1:
		s.put(kind, n, to, s.valueOf(n.Kids[0]), nil)
	default:
		s.put(kind, n, to, s.valueOf(n.Kids[0], n.Kids[1]), s.valueOf(n.Kids[1]))
	}
}

// isNumber reports whether n is arithmetic that gives a number, if it gives anything.
func isNumber(n *model.Node) bool {
	isTerm := func(kid *model.Node) bool { return kid.Value.Kind() == value.KindNumber || isNumber(kid) }
	return n.Op == model.Arithmetic && (n.Operator != model.Plus || slices.ContainsFunc(n.Kids, isTerm))
}

// stitchFor returns the kind of stitch that does what n does with its parts, or stitchExpr.
func stitchFor(n *model.Node) stitchKind {
	bound, isBounding := n.Ref.(bounding)
	switch hasTwo := len(n.Kids) == 2; {
	case n.Op == model.Arithmetic && n.Operator == model.Plus:
		return stitchAdd
	case n.Op == model.Arithmetic && n.Operator == model.Minus:
		return stitchSubtract
	case n.Op == model.Arithmetic && n.Operator == model.Times:
		return stitchMultiply
	case isBounding && bound.isLeast || hasTwo && n.Calls(model.FnMax) && !hasNames(n):
		return stitchGreater
	case isBounding || hasTwo && n.Calls(model.FnMin) && !hasNames(n):
		return stitchLesser
	case n.Calls(model.FnAbs):
		return stitchAbsolute
	case n.Calls(model.FnCount) && len(n.Kids) == 1:
		return stitchCount
	case n.Op == model.Index && n.Ref == nil:
		return stitchItem
	case n.Op == model.Field && n.Member().Stat != nil && n.Member().Stat.Name() == n.Member().Name.String() && !readsThrough(n):
		return stitchStat
	}
	return stitchExpr
}

func (s *sewing) call(to *value.Value, n *model.Node, code expr) {
	s.add(stitch{kind: stitchExpr, to: to, index: int32(len(s.exprs))}, n)
	s.exprs = append(s.exprs, code)
}

func (s *sewing) do(run stmt) {
	s.add(stitch{kind: stitchStmt, index: int32(len(s.stmts))}, nil)
	s.stmts = append(s.stmts, run)
}

// code works out the parts of an expression, and returns ordinary code for the rest of it.
func (s *sewing) code(n *model.Node) expr {
	if wrap, ok := n.Ref.(tailored[wrapping]); ok {
		return wrap.code(s.apart(n.Kids[0]))
	}
	return s.m.cutter.expr(s.withPartsReady(n))
}

// apart returns code for an expression that is run when something else decides.
func (s *sewing) apart(n *model.Node) expr {
	to := s.spare()
	inner := s.m.sew(s.f, s.basis, s.free, func(s *sewing) { s.into(to, n) })
	return func(*frame) value.Value {
		inner.run()
		return *to
	}
}

// withPartsReady works out the parts of n, and returns it with each replaced by where it is.
func (s *sewing) withPartsReady(n *model.Node) *model.Node {
	if staysAsWritten(n) {
		return n
	}
	kids := slices.Clone(n.Kids)
	for i, kid := range kids {
		switch {
		case isConstant(kid):
		case n.Calls(model.FnFails):
			kids[i] = compiledAt(kid, s.apart(kid))
		case i == 0 && readsThrough(n):
			kids[i] = s.withPartsReady(kid)
		default:
			kids[i] = readAt(kid, s.valueOf(kid, kids[i+1:]...))
		}
	}
	return withKids(n, kids...)
}

// readsThrough reports whether the ordinary code for n has a short cut that never makes the value of its first part.
func readsThrough(n *model.Node) bool {
	if n.Op != model.Field {
		return n.Calls(model.FnFloor, model.FnCeil) && n.Kids[0].Op == model.Arithmetic && n.Kids[0].Operator == model.DividedBy
	}
	owner := n.Kids[0]
	return isRow(owner) || owner.Action() != nil || owner.Member().IsView()
}

func (s *sewing) upToLast(block *model.Node) (last *model.Node) {
	for _, n := range block.Kids[:len(block.Kids)-1] {
		s.statement(n, nil)
	}
	return block.Kids[len(block.Kids)-1]
}
