package resolve

import (
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A seam is tailored code, for one frame. An action has many fittings, and as closures they would not fit the processor's cache,
// so their everyday work is a row of small instructions. Anything else, and every fault, is left to the ordinary code.
type seam struct {
	stitches []stitch
	m        *Machine
	f        *frame
	exprs    []expr
	stmts    []stmt
	nodes    []*bind.Node // of each stitch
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

// A stitch is one instruction. It reads a and b, and sets to: steps, spare values, constants or the slots of the game.
type stitch struct {
	to, a, b *value.Value
	kind     stitchKind
	when     uint8 // a jump is taken for these results, as bits
	index    int32 // of the stitch to jump to, unless its kind says otherwise
}

// The results of a test. True counts as the same, and false as lower.
const (
	ifLower uint8 = 1 << iota
	ifSame
	ifHigher
	ifEver = ifLower | ifSame | ifHigher
)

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
	stitchStat      // index is its ID
	stitchExpr      // index is into exprs
	stitchStmt      // index is into stmts
	stitchStartList // notes how much has been gathered
	stitchYield
	stitchEndList // b is the last list that it made

	// These may jump.
	stitchJump
	stitchTruth
	stitchIsNone
	stitchCompare
	stitchStrayed
	stitchNextItem   // a is the list, and b how many are done
	stitchNextNumber // a is the next one, and b how many are left
)

func (s *stitch) takenIf(holds bool) bool {
	if holds {
		return s.when&ifSame != 0
	}
	return s.when&ifLower != 0
}

func (s *stitch) takenFor(x, y int64) bool {
	result := ifSame
	if x < y {
		result = ifLower
	}
	if x > y {
		result = ifHigher
	}
	return s.when&result != 0
}

func (s *stitch) wholes() (x, y int64, ok bool) {
	x, _ = s.a.AsInt()
	y, _ = s.b.AsInt()
	return x, y, *s.a == value.Int(x) && *s.b == value.Int(y)
}

// run reports whether the action has been stopped.
func (p *seam) run() (stopped bool) {
	for at := 0; ; {
		s := &p.stitches[at]
		at++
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
		case stitchExpr:
			*s.to = p.exprs[s.index](p.f)
			continue
		case stitchStmt:
			if p.stmts[s.index](p.f) {
				return true
			}
			continue
		case stitchJump:
			at = int(s.index)
			continue
		case stitchTruth:
			if holds, _ := s.a.AsBool(); *s.a == value.Bool(holds) {
				if s.takenIf(holds) {
					at = int(s.index)
				}
				continue
			}
		case stitchCompare:
			if x, y, ok := s.wholes(); ok {
				if s.takenFor(x, y) {
					at = int(s.index)
				}
				continue
			}
		case stitchStrayed:
			if p.f.run.checked == p.m.changes {
				continue
			}
		}
		if p.runInFull(s, at-1) {
			at = int(s.index)
		}
	}
}

// runInFull runs a stitch that has no short way for these values, and reports whether it jumps.
func (p *seam) runInFull(s *stitch, at int) (jumps bool) {
	switch m := p.m; s.kind {
	case stitchCompare:
		if isEquality := s.when == ifSame || s.when == ifLower|ifHigher; isEquality {
			return s.takenIf(*s.a == *s.b || m.equal(p.nodes[at], *s.a, *s.b))
		}
		return m.compare(p.nodes[at], *s.a, *s.b, &[3]bool{s.when&ifLower != 0, s.when&ifSame != 0, s.when&ifHigher != 0})
	case stitchTruth:
		return s.takenIf(!s.a.IsNone() && m.Truth(*s.a, p.nodes[at].Pos))
	case stitchIsNone:
		return s.takenIf(isBlank(*s.a))
	case stitchStrayed:
		r := p.f.run
		if jumps = r.checked == strayed || r.actor != p.actor || r.target != p.target || !p.holds(m); jumps {
			r.checked = strayed
		} else {
			r.checked = m.changes
		}
	case stitchNextItem:
		items, isList := s.a.AsList()
		if !isList {
			m.items(*s.a, p.nodes[at].Kids[0].Pos)
		}
		done, _ := s.b.AsInt()
		if jumps = int(done) < len(items); jumps {
			*s.to, *s.b = items[done], value.Int(done+1)
			p.spend(at)
		}
	case stitchNextNumber:
		number, left, _ := s.wholes()
		if jumps = left > 0; jumps {
			*s.to, *s.a, *s.b = *s.a, value.Int(number+1), value.Int(left-1)
			p.spend(at)
		}
	case stitchStartList:
		*s.to = value.Int(int64(len(m.gathered)))
	case stitchYield:
		if m.gathered = append(m.gathered, *s.a); len(m.gathered) > 2*m.Meter.Limits.Items {
			m.Fail(p.nodes[at].Pos, limit.Exceeded(m.Meter.Limits.Items, "items in a list"))
		}
	case stitchEndList:
		start, _ := s.a.AsInt()
		*s.to = m.takeList(int(start), s.b, &p.nodes[at].Pos)
	case stitchStat:
		if u := state.AsUnit(*s.a); u != nil && !m.caching {
			if v, ok := m.ready(u, m.Rules.Stats[s.index]); ok {
				*s.to = v
				return false
			}
		}
		*s.to = m.Get(*s.a, m.Rules.Stats[s.index].Member, p.nodes[at].Pos)
	default:
		*s.to = m.workOutStitch(s, p.nodes[at])
	}
	return jumps
}

func (p *seam) spend(at int) {
	if err := p.m.Meter.Spend(1); err != nil {
		p.m.Fail(p.nodes[at].Pos, err)
	}
}

func (m *Machine) workOutStitch(s *stitch, n *bind.Node) value.Value {
	switch s.kind {
	case stitchAbsolute:
		return m.callPlain(builtInOf(n), []value.Value{*s.a}, &n.Pos)
	case stitchItem:
		return m.at(*s.a, *s.b, &n.Pos)
	case stitchLesser, stitchGreater:
		if bound, ok := n.Ref.(bounding); ok {
			return bound.apply(*s.a, *s.b)
		}
		return m.callPlain(builtInOf(n), []value.Value{*s.a, *s.b}, &n.Pos)
	}
	return m.operate(n.Sign, *s.a, *s.b, &n.Pos)
}
