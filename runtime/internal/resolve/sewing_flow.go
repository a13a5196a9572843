package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (s *sewing) choose(to *value.Value, cond, then, otherwise *model.Node) {
	s.either(cond, func() { s.into(to, then) }, func() { s.into(to, otherwise) })
}

func (s *sewing) either(cond *model.Node, then, otherwise func()) {
	unless := s.jumpIf(cond, false)
	then()
	past := s.jump()
	s.land(unless...)
	otherwise()
	s.land(past)
}

// jumpIf tests a condition, and returns the jumps that are taken if it is as wanted.
func (s *sewing) jumpIf(n *model.Node, wanted bool) (jumps []int) {
	defer s.release(s.free)
	if holds, ok := decided(n); ok && holds == wanted {
		return []int{s.jump()}
	} else if ok {
		return nil
	}
	switch n.Op {
	case model.Not:
		return s.jumpIf(n.Kids[0], !wanted)
	case model.And, model.Or:
		decisive := n.Op == model.Or
		early := s.jumpIf(n.Kids[0], decisive)
		if jumps = s.jumpIf(n.Kids[1], wanted); wanted == decisive {
			return append(early, jumps...)
		}
		s.land(early...)
		return jumps
	case model.Block:
		return s.jumpIf(s.upToLast(n), wanted)
	case model.Conditional:
		arm := func(i int) func() { return func() { jumps = append(jumps, s.jumpIf(n.Kids[i], wanted)...) } }
		s.either(n.Kids[0], arm(1), arm(2))
		return jumps
	}
	test := s.test(n)
	test.jumpsIf = test.jumpsIf == wanted
	return []int{s.add(test, n)}
}

// test works out what a condition needs, and returns the stitch that jumps if it holds.
func (s *sewing) test(n *model.Node) stitch {
	if n.Op != model.Comparison {
		return stitch{kind: stitchTruth, jumpsIf: true, a: s.valueOf(n)}
	}
	right := n.Kids[1]
	test := stitch{kind: stitchIsSame, jumpsIf: n.Operator == model.Equal, a: s.valueOf(n.Kids[0], right), b: s.valueOf(right)}
	switch {
	case n.Operator != model.Equal && n.Operator != model.NotEqual:
		if test.kind, test.jumpsIf = stitchIsBelow, !n.Operator.Holds()[1]; isTurned(n) {
			test.a, test.b = test.b, test.a
		}
	case isConstant(right) && right.Value.IsNone():
		test.kind = stitchIsNone
	}
	return test
}

func (s *sewing) list(to *value.Value, n *model.Node) {
	start := s.spare()
	s.put(stitchStartList, n, start, nil, nil)
	yield := func(item *model.Node) {
		defer s.release(s.free)
		s.put(stitchYield, n, nil, s.valueOf(item), nil)
	}
	for _, kid := range n.Kids {
		if n.Op == model.List {
			yield(kid)
		} else {
			s.statement(kid, yield)
		}
	}
	s.put(stitchEndList, n, to, start, &value.Value{})
}

func (s *sewing) summary(to *value.Value, n *model.Node) {
	start, with := s.m.summary(n.BuiltIn().ID, &n.Kids[0].Pos)
	soFar := s.spare()
	s.into(soFar, constantAt(n, start))
	s.statement(n.Kids[0].Kids[0], func(item *model.Node) {
		next := s.valueOf(item)
		s.call(soFar, n, func(*frame) value.Value { return with(*soFar, *next) })
	})
	s.put(stitchCopy, n, to, soFar, nil)
}

// statement sews n. yield sews the taking of an item, if this is part of a comprehension.
func (s *sewing) statement(n *model.Node, yield func(item *model.Node)) {
	defer s.release(s.free)
	switch n.Op {
	case model.Block:
		for _, kid := range n.Kids {
			s.statement(kid, yield)
		}
	case model.SetLocal:
		s.into(s.f.slot(n.Slot), n.Kids[0])
	case model.Yield:
		yield(n.Kids[0])
	case model.If:
		if rest := n.Kids[2]; rest.Op != model.Block || len(rest.Kids) > 0 {
			s.either(n.Kids[0], func() { s.statement(n.Kids[1], yield) }, func() { s.statement(rest, yield) })
			return
		}
		unless := s.jumpIf(n.Kids[0], false)
		s.statement(n.Kids[1], yield)
		s.land(unless...)
	case model.For:
		s.loop(n, yield)
	case model.Demand:
		met := s.jumpIf(n.Kids[0], true)
		s.do(s.m.cutter.demand(withKids(n, append([]*model.Node{constantAt(n, value.Bool(false))}, n.Kids[1:]...)...)))
		s.land(met...)
	case model.Assign:
		place := withKids(n, append(slices.Clone(n.Kids[0].Kids), n.Kids[1])...)
		parts := s.withPartsReady(place).Kids
		last := len(parts) - 1
		s.do(s.m.cutter.assign(withKids(n, withKids(n.Kids[0], parts[:last]...), parts[last])))
	default:
		s.deed(n)
	}
}

// deed sews a statement that ordinary code carries out, or an expression whose value is not wanted.
func (s *sewing) deed(n *model.Node) {
	switch ref := n.Ref.(type) {
	case tailored[stitchKind]:
		s.add(stitch{kind: ref.code}, n)
	case tailored[stmt]:
		s.do(ref.code)
	case *effect:
		e := *ref
		e.value = s.valueOf(n.Kids[0])
		s.add(stitch{kind: stitchEffect, index: int32(len(s.effects))}, n)
		s.effects = append(s.effects, e)
	case tailored[guarding]:
		strays := s.add(stitch{kind: stitchStrayed}, n)
		s.statement(n.Kids[0], nil)
		past := stitch{kind: stitchJump, index: int32(len(s.stitches))}
		s.aside = append(s.aside, func() {
			s.land(strays)
			s.do(stmt(ref.code))
			s.add(past, n)
		})
	default:
		if n.Op == model.Adjust || n.Op == model.Lua || n.Calls(model.FnStop) {
			s.do(s.m.cutter.statement(s.withPartsReady(n), &liveness{}))
		} else if n.Op == model.Call && !isSummary(n) {
			s.call(s.spare(), n, s.m.cutter.call(s.withPartsReady(n), false))
		} else {
			s.valueOf(n)
		}
	}
}

func (s *sewing) loop(n *model.Node, yield func(item *model.Node)) {
	over, next := n.Kids[0], stitch{kind: stitchNextItem, to: s.f.slot(n.Slot), a: s.spare(), b: s.spare()}
	if over.Op == model.Range {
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
