package resolve

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
)

// A tailor's nodes are those of bound code, but for these. A Block may be an expression, whose value is its last part's.
// A SetLocal is a plain store into any slot. And a Compiled has as its Ref an operand, a stmt, or one of the following.
type (
	// A bounding keeps its first part no lower, or no higher, than its second.
	bounding struct {
		isLeast bool
		apply   func(v, bound value.Value) value.Value
	}
	// stillFits is the condition that a run has not strayed from its basis.
	stillFits struct{}
	// A wrapping makes code or a statement from its one part.
	wrapping  func(expr) expr
	effecting func(operand) stmt
)

// A sewing makes one seam.
type sewing struct {
	*seam
	t    *tailor
	free int // the first slot that nothing is using
}

// sewn returns the seam that sew makes, or nil if it is too large to be one.
func (t *tailor) sewn(free int, sew func(*sewing)) *seam {
	s := &sewing{&seam{m: t.Machine, basis: t.basis}, t, free}
	sew(s)
	s.add(stitch{kind: stitchEnd}, nil)
	if t.tooLarge = t.tooLarge || max(len(s.stitches), t.locals) > math.MaxUint16; t.tooLarge {
		return nil
	}
	return s.seam
}

func (s *sewing) add(next stitch, n *bind.Node) int {
	s.stitches, s.nodes = append(s.stitches, next), append(s.nodes, n)
	return len(s.stitches) - 1
}

func (s *sewing) put(kind stitchKind, n *bind.Node, to, a, b int) int {
	return s.add(stitch{kind: kind, to: uint16(to), a: uint16(a), b: uint16(b)}, n)
}

// land has some jumps go to the next stitch.
func (s *sewing) land(jumps ...int) {
	for _, jump := range jumps {
		s.stitches[jump].to = uint16(len(s.stitches))
	}
}

func (s *sewing) spare() int {
	s.free++
	s.t.locals = max(s.t.locals, s.free)
	return s.free - 1
}

// release gives back the slots that have been taken since free was the first one.
func (s *sewing) release(free int) { s.free = free }

// slotOf works out an expression, and returns where it is.
func (s *sewing) slotOf(n *bind.Node) int {
	if n.Op == bind.StepValue {
		return n.Slot
	}
	slot := s.spare()
	s.into(slot, n)
	return slot
}

// into works out an expression. The slot is not touched before the end, since the expression may read it.
func (s *sewing) into(to int, n *bind.Node) {
	defer s.release(s.free)
	switch kind := stitchFor(n); {
	case n.Op == bind.StepValue:
		s.put(stitchCopy, n, to, n.Slot, 0)
	case isConstant(n) || isSlot(n):
		place := s.m.placeOf(n)
		s.put(stitchLoad, n, to, place&math.MaxUint16, place>>16)
	case n.Op == bind.Block:
		s.into(to, s.upToLast(n))
	case isCondition(n):
		s.choose(to, n, constantAt(n, value.Bool(true)), constantAt(n, value.Bool(false)))
	case n.Op == bind.Conditional:
		s.choose(to, n.Kids[0], n.Kids[1], n.Kids[2])
	case n.Op == bind.List || n.Op == bind.Collect:
		s.list(to, n)
	case kind == stitchAddSmall:
		number, _ := tinyConstant(n.Kids[1])
		if n.Sign == "-" {
			number = -number
		}
		s.put(kind, n, to, s.slotOf(n.Kids[0]), number)
	case kind == stitchStat:
		s.put(kind, n, to, s.slotOf(n.Kids[0]), memberOf(n).Stat.ID)
	case kind != stitchExpr:
		a := s.slotOf(n.Kids[0])
		if len(n.Kids) == 1 {
			s.put(kind, n, to, a, 0)
		} else {
			s.put(kind, n, to, a, s.slotOf(n.Kids[1]))
		}
	case summaryOf(n) != "":
		s.summary(to, n)
	default:
		s.call(to, n, s.code(n))
	}
}

// stitchFor returns the kind of stitch that does what n does with its parts, or stitchExpr.
func stitchFor(n *bind.Node) stitchKind {
	bound, isBounding := n.Ref.(bounding)
	switch hasTwo := len(n.Kids) == 2; {
	case isSum(n):
		if _, isTiny := tinyConstant(n.Kids[1]); isTiny {
			return stitchAddSmall
		} else if n.Sign == "+" {
			return stitchAdd
		}
		return stitchSubtract
	case n.Op == bind.Arithmetic && n.Sign == "*":
		return stitchMultiply
	case isBounding && bound.isLeast || hasTwo && isBuiltIn(n, "max") && !hasNames(n):
		return stitchGreater
	case isBounding || hasTwo && isBuiltIn(n, "min") && !hasNames(n):
		return stitchLesser
	case isBuiltIn(n, "abs"):
		return stitchAbsolute
	case n.Op == bind.Index && n.Ref == nil:
		return stitchItem
	case n.Op == bind.Field && memberOf(n).Stat != nil && memberOf(n).Stat.ID <= math.MaxUint16 && !readsThrough(n):
		return stitchStat
	}
	return stitchExpr
}

func tinyConstant(n *bind.Node) (number int, ok bool) {
	whole, ok := smallConstant(n)
	return int(whole), ok && -math.MaxInt16 <= whole && whole <= math.MaxInt16
}

func (s *sewing) call(to int, n *bind.Node, code expr) {
	s.exprs = append(s.exprs, code)
	s.put(stitchExpr, n, to, len(s.exprs)-1, 0)
}

func (s *sewing) do(n *bind.Node, run stmt) {
	s.stmts = append(s.stmts, run)
	s.put(stitchStmt, n, 0, len(s.stmts)-1, 0)
}

// code returns ordinary code for an expression whose parts have been worked out.
func (s *sewing) code(n *bind.Node) expr {
	if wrap, ok := n.Ref.(wrapping); ok {
		return wrap(s.apart(n.Kids[0]))
	}
	return s.t.cutter.expr(s.withPartsReady(n))
}

// apart returns code for an expression that is run when something else decides.
func (s *sewing) apart(n *bind.Node) expr {
	to := s.spare()
	inner := s.t.sewn(s.free, func(s *sewing) { s.into(to, n) })
	return func(f *frame) value.Value {
		inner.run(f)
		return f.steps[to]
	}
}

// withPartsReady works out the parts of n, and returns it with each replaced by where it is.
func (s *sewing) withPartsReady(n *bind.Node) *bind.Node {
	if staysAsWritten(n) {
		return n
	}
	kids := slices.Clone(n.Kids)
	for i, kid := range kids {
		isLast := !slices.ContainsFunc(kids[i+1:], func(later *bind.Node) bool { return !isLeaf(later) && !isSlot(later) })
		switch {
		case isLeaf(kid) || isSlot(kid) && isLast:
		case isBuiltIn(n, "fails"):
			kids[i] = compiledAt(kid, s.apart(kid))
		case i == 0 && readsThrough(n):
			kids[i] = s.withPartsReady(kid)
		default:
			kids[i] = &bind.Node{Op: bind.StepValue, Slot: s.slotOf(kid), Pos: kid.Pos, Syntax: kid.Syntax, Effects: kid.Effects}
		}
	}
	return withKids(n, kids...)
}

// readsThrough reports whether the ordinary code for n has a short cut that never makes the value of its first part.
func readsThrough(n *bind.Node) bool {
	if n.Op != bind.Field {
		return isBuiltIn(n, "floor", "ceil") && n.Kids[0].Op == bind.Arithmetic && n.Kids[0].Sign == "/"
	}
	owner := n.Kids[0]
	_, isRow := owner.Ref.(*bind.Table)
	return isRow && owner.Op == bind.Index || calledAction(owner) != nil || isView(memberOf(owner))
}

func (s *sewing) upToLast(block *bind.Node) (last *bind.Node) {
	for _, n := range block.Kids[:len(block.Kids)-1] {
		s.statement(n, nil)
	}
	return block.Kids[len(block.Kids)-1]
}

func (s *sewing) choose(to int, cond, then, otherwise *bind.Node) {
	s.either(cond, func() { s.into(to, then) }, func() { s.into(to, otherwise) })
}

func (s *sewing) either(cond *bind.Node, then, otherwise func()) {
	unless := s.jumpIf(cond, false)
	then()
	past := s.put(stitchJump, cond, 0, 0, 0)
	s.land(unless...)
	otherwise()
	s.land(past)
}

// jumpIf tests a condition, and returns the jumps that are taken if it is as wanted.
func (s *sewing) jumpIf(n *bind.Node, wanted bool) (jumps []int) {
	defer s.release(s.free)
	if holds, ok := decided(n); ok && holds == wanted {
		return []int{s.put(stitchJump, n, 0, 0, 0)}
	} else if ok {
		return nil
	}
	switch n.Op {
	case bind.Not:
		return s.jumpIf(n.Kids[0], !wanted)
	case bind.And, bind.Or:
		decisive := n.Op == bind.Or
		early := s.jumpIf(n.Kids[0], decisive)
		if jumps = s.jumpIf(n.Kids[1], wanted); wanted == decisive {
			return append(early, jumps...)
		}
		s.land(early...)
		return jumps
	case bind.Block:
		return s.jumpIf(s.upToLast(n), wanted)
	case bind.Conditional:
		arm := func(i int) func() { return func() { jumps = append(jumps, s.jumpIf(n.Kids[i], wanted)...) } }
		s.either(n.Kids[0], arm(1), arm(2))
		return jumps
	}
	test := s.test(n)
	if !wanted {
		test.when ^= ifEver
	}
	return []int{s.add(test, n)}
}

// test works out what a condition needs, and returns the stitch that jumps if it holds.
func (s *sewing) test(n *bind.Node) stitch {
	if _, ok := n.Ref.(stillFits); ok {
		return stitch{kind: stitchFits, when: ifSame}
	}
	if n.Op == bind.Contains {
		slot := s.spare()
		s.call(slot, n, s.code(n))
		return stitch{kind: stitchTruth, when: ifSame, a: uint16(slot)}
	}
	if n.Op != bind.Comparison {
		return stitch{kind: stitchTruth, when: ifSame, a: uint16(s.slotOf(n))}
	}
	test, right := stitch{kind: stitchCompare, a: uint16(s.slotOf(n.Kids[0]))}, n.Kids[1]
	for i, holds := range orders[n.Sign] {
		if holds {
			test.when |= ifLower << i
		}
	}
	if number, ok := tinyConstant(right); ok {
		test.kind, test.b = stitchCompareSmall, uint16(number)
	} else if isConstant(right) && right.Value.IsNone() && (n.Sign == "==" || n.Sign == "!=") {
		test.kind = stitchIsNone
	} else {
		test.b = uint16(s.slotOf(right))
	}
	return test
}

func (s *sewing) list(to int, n *bind.Node) {
	start := s.spare()
	s.put(stitchStartList, n, start, 0, 0)
	yield := func(item *bind.Node) {
		defer s.release(s.free)
		s.put(stitchYield, n, 0, s.slotOf(item), 0)
	}
	for _, kid := range n.Kids {
		if n.Op == bind.List {
			yield(kid)
		} else {
			s.statement(kid, yield)
		}
	}
	s.lists = append(s.lists, value.Value{})
	s.put(stitchEndList, n, to, start, len(s.lists)-1)
}

func (s *sewing) summary(to int, n *bind.Node) {
	start, with := s.m.summary(summaryOf(n), &n.Kids[0].Pos)
	soFar := s.slotOf(constantAt(n, start))
	s.statement(n.Kids[0].Kids[0], func(item *bind.Node) {
		slot := s.slotOf(item)
		s.call(soFar, n, func(f *frame) value.Value { return with(f.steps[soFar], f.steps[slot]) })
	})
	s.put(stitchCopy, n, to, soFar, 0)
}

// statement sews n. yield sews the taking of an item, if this is part of a comprehension.
func (s *sewing) statement(n *bind.Node, yield func(item *bind.Node)) {
	defer s.release(s.free)
	switch n.Op {
	case bind.Block:
		for _, kid := range n.Kids {
			s.statement(kid, yield)
		}
	case bind.SetLocal:
		s.into(n.Slot, n.Kids[0])
	case bind.Yield:
		yield(n.Kids[0])
	case bind.If:
		if rest := n.Kids[2]; rest.Op != bind.Block || len(rest.Kids) > 0 {
			s.either(n.Kids[0], func() { s.statement(n.Kids[1], yield) }, func() { s.statement(rest, yield) })
			return
		}
		unless := s.jumpIf(n.Kids[0], false)
		s.statement(n.Kids[1], yield)
		s.land(unless...)
	case bind.For:
		s.loop(n, yield)
	case bind.Demand:
		met := s.jumpIf(n.Kids[0], true)
		s.do(n, s.t.cutter.demand(withKids(n, append([]*bind.Node{constantAt(n, value.Bool(false))}, n.Kids[1:]...)...)))
		s.land(met...)
	case bind.Assign:
		place := withKids(n, append(slices.Clone(n.Kids[0].Kids), n.Kids[1])...)
		parts := s.withPartsReady(place).Kids
		last := len(parts) - 1
		s.do(n, s.t.cutter.assign(withKids(n, withKids(n.Kids[0], parts[:last]...), parts[last])))
	default:
		s.deed(n)
	}
}

// deed sews a statement that ordinary code carries out, or an expression whose value is not wanted.
func (s *sewing) deed(n *bind.Node) {
	switch ref := n.Ref.(type) {
	case stmt:
		s.do(n, ref)
	case effecting:
		s.do(n, ref(s.t.cutter.operand(s.withPartsReady(n).Kids[0])))
	default:
		if n.Op == bind.Adjust || n.Op == bind.Lua || n.Op == bind.Call && summaryOf(n) == "" {
			s.do(n, s.t.cutter.statement(s.withPartsReady(n), &liveness{}))
		} else {
			s.slotOf(n)
		}
	}
}

func (s *sewing) loop(n *bind.Node, yield func(item *bind.Node)) {
	over, kind, course, count := n.Kids[0], stitchNextItem, s.spare(), s.spare()
	if over.Op == bind.Range {
		bounds := s.t.cutter.bounds(s.withPartsReady(over))
		kind = stitchNextNumber
		s.call(count, n, func(f *frame) value.Value {
			first, count := bounds(f)
			f.steps[course] = value.Int(first)
			return value.Int(count)
		})
	} else {
		s.into(course, over)
		s.into(count, constantAt(n, value.Int(0)))
	}
	toTest := s.put(stitchJump, n, 0, 0, 0)
	s.statement(n.Kids[1], yield)
	s.land(toTest)
	s.put(kind, n, toTest+1, course, n.Slot)
}
