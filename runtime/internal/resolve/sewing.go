package resolve

import (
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
	// A guarding runs its one part if the run has not strayed from its basis, and otherwise this.
	guarding stmt
	// A wrapping makes code from that of its one part.
	wrapping func(expr) expr
	// An effecting makes a statement that uses the value of its one part.
	effecting func(*value.Value) stmt
)

// stopping is the statement that ends a seam as stopped.
var stopping = &bind.Node{Op: bind.Compiled, Ref: stitchStop}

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

func (s *sewing) add(next stitch, n *bind.Node) int {
	next.node = n
	s.stitches = append(s.stitches, next)
	return len(s.stitches) - 1
}

func (s *sewing) put(kind stitchKind, n *bind.Node, to, a, b *value.Value) int {
	return s.add(stitch{kind: kind, to: to, a: a, b: b}, n)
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
func (s *sewing) placeOf(n *bind.Node) *value.Value {
	switch n.Op {
	case bind.StepValue:
		return s.f.slot(n.Slot)
	case bind.Const:
		return s.m.placeFor(n.Value)
	}
	ready, _ := n.Ref.(operand)
	return ready.at
}

// valueOf works out an expression, and returns where it is. It will not be read until the later ones are worked out too.
func (s *sewing) valueOf(n *bind.Node, later ...*bind.Node) *value.Value {
	if place := s.placeOf(n); place != nil && (!isSlot(n) || !slices.ContainsFunc(later, mayChange)) {
		return place
	}
	place := s.spare()
	s.into(place, n)
	return place
}

func mayChange(n *bind.Node) (may bool) {
	n.Walk(func(inner *bind.Node) { may = may || inner.Effects&(bind.Changes|bind.Opaque) != 0 })
	return may
}

// into works out an expression. The place is not touched before the end, since the expression may read it.
func (s *sewing) into(to *value.Value, n *bind.Node) {
	defer s.release(s.free)
	switch kind, place := stitchFor(n), s.placeOf(n); {
	case place != nil:
		s.put(stitchCopy, n, to, place, nil)
	case n.Op == bind.Block:
		s.into(to, s.upToLast(n))
	case isCondition(n) && n.Op != bind.Contains:
		s.choose(to, n, constantAt(n, value.Bool(true)), constantAt(n, value.Bool(false)))
	case n.Op == bind.Conditional:
		s.choose(to, n.Kids[0], n.Kids[1], n.Kids[2])
	case n.Op == bind.List || n.Op == bind.Collect:
		s.list(to, n)
	case summaryOf(n) != "":
		s.summary(to, n)
	case kind == stitchExpr:
		s.call(to, n, s.code(n))
	case kind == stitchStat:
		s.add(stitch{kind: kind, to: to, a: s.valueOf(n.Kids[0]), index: int32(memberOf(n).Stat.ID)}, n)
	case len(n.Kids) == 1:
		s.put(kind, n, to, s.valueOf(n.Kids[0]), nil)
	default:
		s.put(kind, n, to, s.valueOf(n.Kids[0], n.Kids[1]), s.valueOf(n.Kids[1]))
	}
}

// stitchFor returns the kind of stitch that does what n does with its parts, or stitchExpr.
func stitchFor(n *bind.Node) stitchKind {
	bound, isBounding := n.Ref.(bounding)
	switch hasTwo := len(n.Kids) == 2; {
	case n.Op == bind.Arithmetic && n.Sign == "+":
		return stitchAdd
	case n.Op == bind.Arithmetic && n.Sign == "-":
		return stitchSubtract
	case n.Op == bind.Arithmetic && n.Sign == "*":
		return stitchMultiply
	case isBounding && bound.isLeast || hasTwo && isBuiltIn(n, "max") && !hasNames(n):
		return stitchGreater
	case isBounding || hasTwo && isBuiltIn(n, "min") && !hasNames(n):
		return stitchLesser
	case isBuiltIn(n, "abs"):
		return stitchAbsolute
	case isBuiltIn(n, "count") && len(n.Kids) == 1:
		return stitchCount
	case n.Op == bind.Index && n.Ref == nil:
		return stitchItem
	case n.Op == bind.Field && memberOf(n).Stat != nil && memberOf(n).Stat.Name() == memberOf(n).Name.String() && !readsThrough(n):
		return stitchStat
	}
	return stitchExpr
}

func (s *sewing) call(to *value.Value, n *bind.Node, code expr) {
	s.add(stitch{kind: stitchExpr, to: to, index: int32(len(s.exprs))}, n)
	s.exprs = append(s.exprs, code)
}

func (s *sewing) do(run stmt) {
	s.add(stitch{kind: stitchStmt, index: int32(len(s.stmts))}, nil)
	s.stmts = append(s.stmts, run)
}

// code works out the parts of an expression, and returns ordinary code for the rest of it.
func (s *sewing) code(n *bind.Node) expr {
	if wrap, ok := n.Ref.(wrapping); ok {
		return wrap(s.apart(n.Kids[0]))
	}
	return s.m.cutter.expr(s.withPartsReady(n))
}

// apart returns code for an expression that is run when something else decides.
func (s *sewing) apart(n *bind.Node) expr {
	to := s.spare()
	inner := s.m.sew(s.f, s.basis, s.free, func(s *sewing) { s.into(to, n) })
	return func(*frame) value.Value {
		inner.run()
		return *to
	}
}

// withPartsReady works out the parts of n, and returns it with each replaced by where it is.
func (s *sewing) withPartsReady(n *bind.Node) *bind.Node {
	if staysAsWritten(n) {
		return n
	}
	kids := slices.Clone(n.Kids)
	for i, kid := range kids {
		switch {
		case isConstant(kid):
		case isBuiltIn(n, "fails"):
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
func readsThrough(n *bind.Node) bool {
	if n.Op != bind.Field {
		return isBuiltIn(n, "floor", "ceil") && n.Kids[0].Op == bind.Arithmetic && n.Kids[0].Sign == "/"
	}
	owner := n.Kids[0]
	return isRow(owner) || calledAction(owner) != nil || isView(memberOf(owner))
}

func isRow(n *bind.Node) bool {
	_, isTable := n.Ref.(*bind.Table)
	return isTable && n.Op == bind.Index
}

func (s *sewing) upToLast(block *bind.Node) (last *bind.Node) {
	for _, n := range block.Kids[:len(block.Kids)-1] {
		s.statement(n, nil)
	}
	return block.Kids[len(block.Kids)-1]
}

func (s *sewing) choose(to *value.Value, cond, then, otherwise *bind.Node) {
	s.either(cond, func() { s.into(to, then) }, func() { s.into(to, otherwise) })
}

func (s *sewing) either(cond *bind.Node, then, otherwise func()) {
	unless := s.jumpIf(cond, false)
	then()
	past := s.jump()
	s.land(unless...)
	otherwise()
	s.land(past)
}

// jumpIf tests a condition, and returns the jumps that are taken if it is as wanted.
func (s *sewing) jumpIf(n *bind.Node, wanted bool) (jumps []int) {
	defer s.release(s.free)
	if holds, ok := decided(n); ok && holds == wanted {
		return []int{s.jump()}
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
	test.jumpsIf = test.jumpsIf == wanted
	return []int{s.add(test, n)}
}

// test works out what a condition needs, and returns the stitch that jumps if it holds.
func (s *sewing) test(n *bind.Node) stitch {
	if n.Op != bind.Comparison {
		return stitch{kind: stitchTruth, jumpsIf: true, a: s.valueOf(n)}
	}
	right := n.Kids[1]
	test := stitch{kind: stitchIsSame, jumpsIf: n.Sign == "==", a: s.valueOf(n.Kids[0], right), b: s.valueOf(right)}
	switch {
	case n.Sign != "==" && n.Sign != "!=":
		if test.kind, test.jumpsIf = stitchIsBelow, len(n.Sign) == 1; isTurned(n) {
			test.a, test.b = test.b, test.a
		}
	case isConstant(right) && right.Value.IsNone():
		test.kind = stitchIsNone
	}
	return test
}

func (s *sewing) list(to *value.Value, n *bind.Node) {
	start := s.spare()
	s.put(stitchStartList, n, start, nil, nil)
	yield := func(item *bind.Node) {
		defer s.release(s.free)
		s.put(stitchYield, n, nil, s.valueOf(item), nil)
	}
	for _, kid := range n.Kids {
		if n.Op == bind.List {
			yield(kid)
		} else {
			s.statement(kid, yield)
		}
	}
	s.put(stitchEndList, n, to, start, &value.Value{})
}

func (s *sewing) summary(to *value.Value, n *bind.Node) {
	start, with := s.m.summary(summaryOf(n), &n.Kids[0].Pos)
	soFar := s.spare()
	s.into(soFar, constantAt(n, start))
	s.statement(n.Kids[0].Kids[0], func(item *bind.Node) {
		next := s.valueOf(item)
		s.call(soFar, n, func(*frame) value.Value { return with(*soFar, *next) })
	})
	s.put(stitchCopy, n, to, soFar, nil)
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
		s.into(s.f.slot(n.Slot), n.Kids[0])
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
		s.do(s.m.cutter.demand(withKids(n, append([]*bind.Node{constantAt(n, value.Bool(false))}, n.Kids[1:]...)...)))
		s.land(met...)
	case bind.Assign:
		place := withKids(n, append(slices.Clone(n.Kids[0].Kids), n.Kids[1])...)
		parts := s.withPartsReady(place).Kids
		last := len(parts) - 1
		s.do(s.m.cutter.assign(withKids(n, withKids(n.Kids[0], parts[:last]...), parts[last])))
	default:
		s.deed(n)
	}
}

// deed sews a statement that ordinary code carries out, or an expression whose value is not wanted.
func (s *sewing) deed(n *bind.Node) {
	switch ref := n.Ref.(type) {
	case stitchKind:
		s.add(stitch{kind: ref}, n)
	case stmt:
		s.do(ref)
	case effecting:
		s.do(ref(s.valueOf(n.Kids[0])))
	case guarding:
		strays := s.add(stitch{kind: stitchStrayed}, n)
		s.statement(n.Kids[0], nil)
		past := stitch{kind: stitchJump, index: int32(len(s.stitches))}
		s.aside = append(s.aside, func() {
			s.land(strays)
			s.do(stmt(ref))
			s.add(past, n)
		})
	default:
		if n.Op == bind.Adjust || n.Op == bind.Lua || isBuiltIn(n, "stop") {
			s.do(s.m.cutter.statement(s.withPartsReady(n), &liveness{}))
		} else if n.Op == bind.Call && summaryOf(n) == "" {
			s.call(s.spare(), n, s.m.cutter.call(s.withPartsReady(n), false))
		} else {
			s.valueOf(n)
		}
	}
}

func (s *sewing) loop(n *bind.Node, yield func(item *bind.Node)) {
	over, next := n.Kids[0], stitch{kind: stitchNextItem, to: s.f.slot(n.Slot), a: s.spare(), b: s.spare()}
	if over.Op == bind.Range {
		bounds, number := s.m.cutter.bounds(s.withPartsReady(over)), next.a
		next.kind = stitchNextNumber
		s.call(next.b, n, func(f *frame) value.Value {
			first, count := bounds(f)
			*number = value.Int(first)
			return value.Int(count)
		})
	} else {
		s.into(next.a, over)
		s.into(next.b, constantAt(n, value.Int(0)))
	}
	toTest := s.jump()
	s.statement(n.Kids[1], yield)
	s.land(toTest)
	next.index = int32(toTest + 1)
	s.add(next, n)
}
