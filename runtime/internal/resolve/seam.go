package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A seam is tailored code, for one frame. An action has many fittings, and as closures they would not fit the processor's cache,
// so their everyday work is a row of small instructions. Anything else, and every fault, is left to the ordinary code.
type seam struct {
	first    *stitch
	stitches []stitch
	m        *Machine
	f        *frame
	exprs    []expr
	stmts    []stmt
	effects  []effect
	basis
}

// A basis is what tailored code counts on.
type basis struct {
	actor, target             *state.Unit
	actorOutfit, targetOutfit value.Value
	auras                     int
}

func (b *basis) holds(m *Machine) bool {
	return (b.actor == nil || b.actor.Outfit.Value == b.actorOutfit) && (b.target == nil || b.target.Outfit.Value == b.targetOutfit) && m.auras == b.auras
}

func (b *basis) outfits() (signs []sign) {
	if b.actor != nil {
		signs = append(signs, sign{&b.actor.Outfit.Value, b.actorOutfit})
	}
	if b.target != nil {
		signs = append(signs, sign{&b.target.Outfit.Value, b.targetOutfit})
	}
	return signs
}

// A stitch is one instruction. It reads a and b, and sets to: steps, spare values, constants or the slots of the game.
type stitch struct {
	to, a, b *value.Value
	next     *stitch
	node     *model.Node
	kind     stitchKind
	jumpsIf  bool  // the result of a test that makes it jump
	index    int32 // of the stitch to jump to, unless its kind says otherwise
}

type stitchKind uint8

const (
	stitchEnd stitchKind = iota
	stitchStop
	stitchCopy
	stitchAdd
	stitchSubtract
	stitchMultiply
	stitchLesser
	stitchGreater
	stitchAbsolute
	stitchItem
	stitchCount
	stitchStat      // index is its ID
	stitchExpr      // index is into exprs
	stitchStmt      // index is into stmts
	stitchEffect    // index is into effects
	stitchStartList // notes how much has been gathered
	stitchYield
	stitchEndList // b is the last list that it made

	// These may jump.
	stitchJump // is never run: the stitches before it go straight to where it leads
	stitchTruth
	stitchIsNone
	stitchIsSame
	stitchIsBelow
	stitchStrayed
	stitchNextItem   // a is the list, and b how many are done
	stitchNextNumber // a is the next one, and b how many are left
)

func (s *stitch) wholes() (x, y int64, ok bool) {
	x, _ = s.a.AsInt()
	y, _ = s.b.AsInt()
	return x, y, *s.a == value.Int(x) && *s.b == value.Int(y)
}

// run reports whether the action has been stopped. Each case is the short way for the everyday values.
func (p *seam) run() (stopped bool) {
	for s := p.first; ; s = s.next {
	again:
		switch s.kind {
		case stitchEnd:
			return false
		case stitchStop:
			return true
		case stitchCopy:
			*s.to = *s.a
			continue
		case stitchAdd:
			if x, y, ok := s.wholes(); ok && fits(x, y) {
				*s.to = value.Int(x + y)
				continue
			}
		case stitchSubtract:
			if x, y, ok := s.wholes(); ok && fits(x, y) {
				*s.to = value.Int(x - y)
				continue
			}
		case stitchMultiply:
			if x, y, ok := s.wholes(); ok && fits(x, y) {
				*s.to = value.Int(x * y)
				continue
			}
		case stitchLesser:
			if x, y, ok := s.wholes(); ok {
				*s.to = value.Int(min(x, y))
				continue
			}
		case stitchGreater:
			if x, y, ok := s.wholes(); ok {
				*s.to = value.Int(max(x, y))
				continue
			}
		case stitchAbsolute:
			if x, ok := wholeIn(*s.a); ok && fits(x, 0) {
				*s.to = value.Int(max(x, -x))
				continue
			}
		case stitchItem:
			items, _ := s.a.AsList()
			if i, ok := wholeIn(*s.b); ok && uint64(i-1) < uint64(len(items)) {
				*s.to = items[i-1]
				continue
			}
		case stitchCount:
			if items, ok := s.a.AsList(); ok {
				*s.to = value.Int(int64(len(items)))
				continue
			}
		case stitchExpr:
			*s.to = p.exprs[s.index](p.f)
			continue
		case stitchStmt:
			if p.stmts[s.index](p.f) {
				return true
			}
			continue
		case stitchEffect:
			p.effects[s.index].run()
			continue
		case stitchStartList:
			*s.to = value.Int(int64(len(p.m.gathered)))
			continue
		case stitchYield:
			if gathered := p.m.gathered; len(gathered) < cap(gathered) {
				p.m.gathered = append(gathered, *s.a)
				continue
			}
		case stitchTruth:
			if *s.a == value.Bool(s.jumpsIf) {
				goto jump
			} else if *s.a == value.Bool(!s.jumpsIf) {
				continue
			}
		case stitchIsNone:
			if kind := s.a.Kind(); kind == value.KindNone || kind == value.KindThing {
				if s.jumpsIf == (kind == value.KindNone) {
					goto jump
				}
				continue
			}
		case stitchIsSame:
			if *s.a == *s.b {
				if s.jumpsIf {
					goto jump
				}
				continue
			} else if _, _, ok := s.wholes(); ok {
				if !s.jumpsIf {
					goto jump
				}
				continue
			}
		case stitchIsBelow:
			if x, y, ok := s.wholes(); ok {
				if (x < y) == s.jumpsIf {
					goto jump
				}
				continue
			}
		case stitchStrayed:
			if p.f.run.checked == p.m.changes {
				continue
			}
		case stitchNextItem:
			items, isList := s.a.AsList()
			if done, _ := s.b.AsInt(); uint64(done) < uint64(len(items)) {
				*s.to, *s.b = items[done], value.Int(done+1)
				p.m.spend(1, &s.node.Pos)
				goto jump
			} else if isList {
				continue
			}
		}
		if !p.runInFull(s) {
			continue
		}
	jump:
		s = &p.stitches[s.index]
		goto again
	}
}

// runInFull runs a stitch that has no short way for these values, and reports whether it jumps.
func (p *seam) runInFull(s *stitch) (jumps bool) {
	switch m, n := p.m, s.node; s.kind {
	case stitchIsSame:
		return s.jumpsIf == m.equal(n, *s.a, *s.b)
	case stitchIsBelow:
		if isTurned(n) {
			return s.jumpsIf == m.compare(n, *s.b, *s.a, &[3]bool{false, false, true})
		}
		return s.jumpsIf == m.compare(n, *s.a, *s.b, &[3]bool{true, false, false})
	case stitchTruth:
		return s.jumpsIf == (!s.a.IsNone() && m.Truth(*s.a, n.Pos))
	case stitchIsNone:
		return s.jumpsIf == isBlank(*s.a)
	case stitchStrayed:
		r := p.f.run
		if jumps = r.checked == strayed || r.actor != p.actor || r.target != p.target || !p.holds(m); jumps {
			r.checked = strayed
		} else {
			r.checked = m.changes
		}
	case stitchNextItem:
		m.items(*s.a, n.Kids[0].Pos) // fails, since it is no list
	case stitchNextNumber:
		number, left, _ := s.wholes()
		if jumps = left > 0; jumps {
			*s.to, *s.a, *s.b = *s.a, value.Int(number+1), value.Int(left-1)
			m.spend(1, &n.Pos)
		}
	case stitchYield:
		m.yield(*s.a, &n.Pos)
	case stitchEndList:
		start, _ := s.a.AsInt()
		*s.to = m.takeList(int(start), s.b, &n.Pos)
	case stitchStat:
		*s.to = m.statOf(*s.a, m.Rules.Stats[s.index], &n.Pos)
	default:
		*s.to = m.workOutStitch(s, n)
	}
	return jumps
}

// isTurned reports whether a comparison asks if its right side is below its left.
func isTurned(n *model.Node) bool {
	return n.Operator == model.Greater || n.Operator == model.LessOrEqual
}

func (m *Machine) statOf(owner value.Value, stat *model.Stat, pos *diag.Pos) value.Value {
	if u := state.AsUnit(owner); u != nil && !m.caching {
		if v, ok := m.ready(u, stat); ok {
			return v
		}
	}
	return m.Get(owner, stat.Member, *pos)
}

func (m *Machine) workOutStitch(s *stitch, n *model.Node) value.Value {
	switch s.kind {
	case stitchAbsolute, stitchCount:
		return m.callPlain(n.BuiltIn(), []value.Value{*s.a}, &n.Pos)
	case stitchItem:
		return m.at(*s.a, *s.b, &n.Pos)
	case stitchLesser, stitchGreater:
		if bound, ok := n.Ref.(bounding); ok {
			return bound.apply(*s.a, *s.b)
		}
		return m.callPlain(n.BuiltIn(), []value.Value{*s.a, *s.b}, &n.Pos)
	}
	return m.operate(n.Operator, *s.a, *s.b, &n.Pos)
}
