package resolve

import (
	"math"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An effect is an assignment to a track or state that is known beforehand, and so are its bounds.
type effect struct {
	model.RefMarker
	kept
	m           *Machine
	sign        model.Operator
	direction   int64 // 1 if it adds, and -1 if it takes away
	value       *value.Value
	pos         *diag.Pos
	isFree      bool // it may hold anything
	least, most int64
}

// newEffect takes the bounds as boundsOf gives them.
func (m *Machine) newEffect(k kept, least, most value.Value, sign model.Operator, pos *diag.Pos) *effect {
	e := &effect{kept: k, m: m, sign: sign, pos: pos, least: math.MinInt64, most: math.MaxInt64}
	e.direction = map[model.Operator]int64{model.Plus: 1, model.Minus: -1}[sign]
	e.isFree = k.spec.Kind != model.Track && least.IsNone() && most.IsNone()
	low, lowFits := least.AsInt()
	high, highFits := most.AsInt()
	if !least.IsNone() {
		e.least = low
	}
	if !most.IsNone() {
		e.most = high
	}
	if !lowFits || !highFits {
		e.least, e.most = 1, 0 // so that nothing is within them
	}
	return e
}

func (e *effect) run() {
	m, v := e.m, *e.value
	x, hadWhole := wholeIn(e.slot.Value)
	if y, isWhole := wholeIn(v); e.direction != 0 && hadWhole && isWhole && fits(x, y) {
		v = value.Int(x + e.direction*y)
	} else if e.sign != model.Becomes {
		v = m.operate(e.sign, e.slot.Value, v, e.pos)
	}
	if !e.isFree {
		n, fits := wholeIn(v)
		if !fits || e.least > e.most {
			m.write(e.kept, v, e.pos)
			return
		}
		if v = value.Int(max(e.least, min(n, e.most))); e.stat != nil && e.spec.Kind == model.Track {
			m.noteLoss(e.unit, e.stat, v)
		}
	}
	m.Set(e.slot, v)
	m.Changed()
}
