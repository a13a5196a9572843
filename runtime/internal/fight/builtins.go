package fight

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

var resultShape = value.ShapeOf("winner", "rounds")

func (l *Loop) builtins() *resolve.Builtins {
	return &resolve.Builtins{
		model.FnFight:   l.fight,
		model.FnBegin:   l.begin,
		model.FnAdvance: l.advance,
		model.FnHold:    l.hold,
		model.FnResume:  l.resume,
	}
}

// outsideRules refuses to run a fight from inside one of its own turns, whose end would then come twice.
func (l *Loop) outsideRules(c resolve.Call) {
	if l.Fighting() && l.Busy() {
		l.Fail(c.Pos, diag.New(c.Pos, diag.Misplaced, "a fight cannot be played on from inside its own rules"))
	}
}

func (l *Loop) fight(_ *resolve.Machine, c resolve.Call) value.Value {
	if l.outsideRules(c); len(c.Args) > 0 {
		l.muster(c.Args, c.Pos)
		l.Open()
	} else if l.Fight.Winner.Value.IsNone() && !l.Fighting() {
		l.Fail(c.Pos, diag.New(c.Pos, diag.Arguments, "no fight is under way").WithFix("name a scene: fight(Scene)"))
	}
	l.Finish()
	return value.Record(resultShape, []value.Value{l.Fight.Winner.Value, l.Fight.Round.Value})
}

func (l *Loop) begin(_ *resolve.Machine, c resolve.Call) value.Value {
	if l.muster(c.Args, c.Pos); !l.IsTrial || c.Pos.Offset > 0 || l.Depth() > 1 {
		l.Open()
	}
	return value.Value{}
}

func (l *Loop) advance(_ *resolve.Machine, c resolve.Call) value.Value {
	l.outsideRules(c)
	for l.Fighting() {
		if u := l.Step(); u != nil {
			return u.Value
		}
	}
	return value.Value{}
}

func (l *Loop) hold(_ *resolve.Machine, c resolve.Call) value.Value {
	l.Set(&l.AsUnit(c.Args[0], c.Pos).Slots[state.UnitHolding], value.Bool(true))
	l.Changed()
	return value.Value{}
}

// resume plays a held turn. Its turn_start and turn_end came when it was first offered.
func (l *Loop) resume(_ *resolve.Machine, c resolve.Call) value.Value {
	u := l.AsUnit(c.Args[0], c.Pos)
	if !u.Slots[state.UnitHolding].True() {
		l.Fail(c.Pos, diag.New(c.Pos, diag.Refused, "%s is not holding a turn", u.Name()))
	}
	interrupted := l.Fight.Turn.Value
	l.Set(&u.Slots[state.UnitHolding], value.Value{})
	l.Set(&l.Fight.Turn, u.Value)
	l.Changed()
	l.PlayTurn(u)
	l.Set(&l.Fight.Turn, interrupted)
	l.Changed()
	return value.Value{}
}
