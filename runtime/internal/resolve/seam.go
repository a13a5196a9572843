package resolve

import (
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A seam is tailored code. An action has many fittings, and as closures they would not fit the processor's cache,
// so their everyday work is a row of small instructions. Anything else, and every fault, is left to the ordinary code.
type seam struct {
	stitches []stitch
	m        *Machine
	exprs    []expr
	stmts    []stmt
	lists    []value.Value // the last that each place made
	nodes    []*bind.Node  // of each stitch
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

// A stitch is one instruction. Unless its kind says otherwise, it works on the slots a and b, and sets the slot to.
type stitch struct {
	kind     stitchKind
	when     uint8 // a jump is taken for these results, as bits
	to, a, b uint16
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
	stitchCopy
	stitchLoad // a and b are an index into the machine's places
	stitchAdd
	stitchAddSmall // b is the number itself
	stitchSubtract
	stitchMultiply
	stitchLesser
	stitchGreater
	stitchAbsolute
	stitchItem
	stitchStat // b is its ID
	stitchExpr // a is an index into exprs
	stitchStmt // a is an index into stmts

	// These jump to the stitch to.
	stitchJump
	stitchTruth
	stitchIsNone
	stitchCompare
	stitchCompareSmall // b is the number itself
	stitchFits
	stitchNextItem   // sets b from the list in a, with the count so far after it
	stitchNextNumber // sets b from a, with how many are left after it

	stitchStartList // notes how much has been gathered
	stitchYield
	stitchEndList // b is an index into lists
)

func (s *stitch) small() int64 { return int64(int16(s.b)) }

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

// run reports whether the action has been stopped.
func (p *seam) run(f *frame) (stopped bool) {
	for at := 0; ; at++ {
		// All that calls anything is done apart from the inner loop, which can then keep to registers.
		at = p.runPlain(f.steps, at)
		switch s := &p.stitches[at]; s.kind {
		case stitchEnd:
			return false
		case stitchExpr:
			f.steps[s.to] = p.exprs[s.a](f)
		case stitchStmt:
			if p.stmts[s.a](f) {
				return true
			}
		default:
			if p.runOther(f, s, at) {
				at = int(s.to) - 1
			}
		}
	}
}

// runPlain runs stitches from one on, and returns the first that needs more than it can do.
func (p *seam) runPlain(slots []value.Value, at int) int {
	for stitches := p.stitches; ; {
		s, jumps := &stitches[at], false
		switch s.kind {
		case stitchCopy:
			slots[s.to] = slots[s.a]
		case stitchLoad:
			slots[s.to] = *p.m.places[int(s.a)|int(s.b)<<16]
		case stitchAdd, stitchSubtract, stitchMultiply:
			x, aFits := slots[s.a].AsInt()
			y, bFits := slots[s.b].AsInt()
			switch {
			case !aFits || !bFits || !fits(x, y):
				return at
			case s.kind == stitchAdd:
				x += y
			case s.kind == stitchSubtract:
				x -= y
			default:
				x *= y
			}
			slots[s.to] = value.Int(x)
		case stitchAddSmall:
			x, ok := slots[s.a].AsInt()
			if !ok || !fits(x, 0) {
				return at
			}
			slots[s.to] = value.Int(x + s.small())
		case stitchLesser, stitchGreater:
			x, aFits := wholeIn(slots[s.a])
			y, bFits := wholeIn(slots[s.b])
			if !aFits || !bFits {
				return at
			}
			if slots[s.to] = value.Int(min(x, y)); s.kind == stitchGreater {
				slots[s.to] = value.Int(max(x, y))
			}
		case stitchAbsolute:
			x, ok := wholeIn(slots[s.a])
			if !ok || !fits(x, 0) {
				return at
			}
			slots[s.to] = value.Int(max(x, -x))
		case stitchItem:
			items, _ := slots[s.a].AsList()
			i, ok := wholeIn(slots[s.b])
			if !ok || uint64(i-1) >= uint64(len(items)) {
				return at
			}
			slots[s.to] = items[i-1]
		case stitchJump:
			jumps = true
		case stitchTruth:
			holds, ok := slots[s.a].AsBool()
			if !ok {
				return at
			}
			jumps = s.takenIf(holds)
		case stitchIsNone:
			v := slots[s.a]
			n, isWhole := v.AsInt()
			if !isWhole && v.Kind() != value.KindThing {
				return at
			}
			jumps = s.takenIf(isWhole && n == 0)
		case stitchCompare:
			x, aFits := slots[s.a].AsInt()
			y, bFits := slots[s.b].AsInt()
			if !aFits || !bFits {
				return at
			}
			jumps = s.takenFor(x, y)
		case stitchCompareSmall:
			x, ok := slots[s.a].AsInt()
			if !ok {
				return at
			}
			jumps = s.takenFor(x, s.small())
		default:
			return at
		}
		if at++; jumps {
			at = int(s.to)
		}
	}
}

// runOther runs a stitch that runPlain could not, and reports whether it jumps.
func (p *seam) runOther(f *frame, s *stitch, at int) (jumps bool) {
	m, slots := p.m, f.steps
	switch s.kind {
	case stitchFits:
		r := f.run
		r.strayed = r.strayed || r.actor != p.actor || r.target != p.target || !p.holds(m)
		return s.takenIf(!r.strayed)
	case stitchStat:
		slots[s.to] = p.stat(slots[s.a], m.Rules.Stats[s.b], at)
	case stitchNextItem:
		return p.nextItem(slots, s, at)
	case stitchNextNumber:
		number, _ := slots[s.a].AsInt()
		left, _ := slots[s.a+1].AsInt()
		if jumps = left > 0; jumps {
			p.spend(at)
			slots[s.b], slots[s.a], slots[s.a+1] = slots[s.a], value.Int(number+1), value.Int(left-1)
		}
	case stitchStartList:
		slots[s.to] = value.Int(int64(len(m.gathered)))
	case stitchYield:
		if m.gathered = append(m.gathered, slots[s.a]); len(m.gathered) > 2*m.Meter.Limits.Items {
			m.Fail(p.nodes[at].Pos, limit.Exceeded(m.Meter.Limits.Items, "items in a list"))
		}
	case stitchEndList:
		start, _ := slots[s.a].AsInt()
		slots[s.to] = m.takeList(int(start), &p.lists[s.b], &p.nodes[at].Pos)
	case stitchTruth:
		return s.takenIf(m.Truth(slots[s.a], p.nodes[at].Pos))
	case stitchIsNone:
		return s.takenIf(value.Equal(slots[s.a], value.Value{}))
	case stitchCompare:
		return p.compare(s, slots[s.a], slots[s.b], at)
	case stitchCompareSmall:
		return p.compare(s, slots[s.a], value.Int(s.small()), at)
	default:
		slots[s.to] = p.workOut(slots, s, p.nodes[at])
	}
	return jumps
}

func (p *seam) spend(at int) {
	if err := p.m.Meter.Spend(1); err != nil {
		p.m.Fail(p.nodes[at].Pos, err)
	}
}

func (p *seam) nextItem(slots []value.Value, s *stitch, at int) (more bool) {
	items, isList := slots[s.a].AsList()
	if !isList {
		p.m.items(slots[s.a], p.nodes[at].Kids[0].Pos)
	}
	done, _ := slots[s.a+1].AsInt()
	if more = int(done) < len(items); more {
		p.spend(at)
		slots[s.b], slots[s.a+1] = items[done], value.Int(done+1)
	}
	return more
}

func (p *seam) stat(owner value.Value, stat *bind.Stat, at int) value.Value {
	if u := state.AsUnit(owner); u != nil && !p.m.caching {
		if v, ok := p.m.ready(u, stat); ok {
			return v
		}
	}
	n := p.nodes[at]
	return p.m.Get(owner, memberOf(n), n.Pos)
}

func (p *seam) compare(s *stitch, a, b value.Value, at int) (jumps bool) {
	if isEquality := s.when == ifSame || s.when == ifLower|ifHigher; isEquality {
		return s.takenIf(a == b || p.m.equal(p.nodes[at], a, b))
	}
	return p.m.compare(p.nodes[at], a, b, &[3]bool{s.when&ifLower != 0, s.when&ifSame != 0, s.when&ifHigher != 0})
}

// workOut is the long way of the stitches that have a short one for small whole numbers.
func (p *seam) workOut(slots []value.Value, s *stitch, n *bind.Node) value.Value {
	m, a := p.m, slots[s.a]
	switch s.kind {
	case stitchAddSmall:
		return m.operate(n.Sign, a, n.Kids[1].Value, &n.Pos)
	case stitchAbsolute:
		return m.callPlain(builtInOf(n), slots[s.a:s.a+1], &n.Pos)
	case stitchItem:
		return m.at(a, slots[s.b], &n.Pos)
	case stitchLesser, stitchGreater:
		if bound, ok := n.Ref.(bounding); ok {
			return bound.apply(a, slots[s.b])
		}
		return m.callPlain(builtInOf(n), []value.Value{a, slots[s.b]}, &n.Pos)
	}
	return m.operate(n.Sign, a, slots[s.b], &n.Pos)
}
