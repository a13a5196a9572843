package fight

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

var resultShape = value.ShapeOf("winner", "rounds")

func (l *Loop) provideBuiltins() {
	l.Builtins[model.FnFight] = l.fight
	l.Builtins[model.FnBegin] = l.begin
	l.Builtins[model.FnAdvance] = l.advance
	l.Builtins[model.FnHold] = l.hold
	l.Builtins[model.FnResume] = l.resume
}

// requireOutsideRules refuses to run a fight from inside one of its own turns, whose end would then come twice.
func (l *Loop) requireOutsideRules(c eval.Call) {
	if l.Fighting() && l.IsBusy() {
		l.Failf(*c.At, diag.Misplaced, "a fight cannot be played on from inside its own rules")
	}
}

func (l *Loop) fight(c eval.Call) value.Value {
	l.requireOutsideRules(c)
	if len(c.Args) > 0 {
		l.begin(c)
	} else if l.Fight.Winner.Value.IsNone() && !l.Fighting() {
		l.Fail(*c.At, diag.New(*c.At, diag.Arguments, "no fight is under way").WithFix("name a scene: fight(Scene)"))
	}
	l.Finish()
	return value.Record(resultShape, []value.Value{l.Fight.Winner.Value, l.Fight.Round.Value})
}

func (l *Loop) begin(c eval.Call) value.Value {
	l.Muster(c.Args, *c.At)
	l.Open()
	return value.Value{}
}

func (l *Loop) advance(c eval.Call) value.Value {
	l.requireOutsideRules(c)
	for l.Fighting() {
		played := l.Step()
		if played != nil {
			return played.Value
		}
	}
	return value.Value{}
}

func (l *Loop) hold(c eval.Call) value.Value {
	u := l.Units.AsUnit(c.Args[0], *c.At)
	l.Set(&u.Slots[state.UnitHolding], value.Bool(true))
	l.Units.Changed()
	return value.Value{}
}

// resume plays a held turn. Its turn_start and turn_end came when it was first offered.
func (l *Loop) resume(c eval.Call) value.Value {
	u := l.Units.AsUnit(c.Args[0], *c.At)
	if !u.Slots[state.UnitHolding].True() {
		l.Failf(*c.At, diag.Refused, "%s is not holding a turn", u.Name())
	}
	interrupted := l.Fight.Turn.Value
	l.Set(&u.Slots[state.UnitHolding], value.Value{})
	l.Set(&l.Fight.Turn, u.Value)
	l.Units.Changed()
	l.PlayTurn(u)
	l.Set(&l.Fight.Turn, interrupted)
	l.Units.Changed()
	return value.Value{}
}
