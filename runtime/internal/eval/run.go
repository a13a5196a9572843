package eval

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A Run is one taking of an action.
type Run struct {
	*model.Action
	Frame         *Frame // its locals are the steps
	Outer         *Run
	At            *diag.Pos // the call
	Actor, Target *state.Unit

	Pins []Pin
	// Arguments are the steps as they were before any rule reached a parameter. They are empty if none can.
	Arguments []value.Value
	// Wanted are, for odds, the steps that the caller reads. It is nil for all.
	Wanted *model.SlotSet
	// Use is how code that has been rewritten for the odds is taking it, or nil.
	Use *model.Use
	// Known is nil unless this is only a look-ahead, which can know just these steps.
	Known *model.SlotSet
	// IsRepeat is set if again or extra made this run.
	IsRepeat bool
	// IsOpened is set in a look-ahead at an action whose before hooks have had their turn.
	IsOpened bool

	redo Expr
	told []*trace.Node // by slot, while tracing
	// isUnguarded is set once what its specialised code assumed has failed, even if that later holds again.
	isUnguarded bool
}

// A Pin is a step that the caller has given.
type Pin struct {
	Slot  int
	Value value.Value
}

// NoSteps is what a caller wants that reads nothing from the action.
var NoSteps = &model.SlotSet{}

// Begin starts a frame for an action, with its steps as in blank. The caller gives it its arguments, runs it,
// and leaves the frame once it has read the steps.
func (t *Thread) Begin(action *model.Action, blank []value.Value, at *diag.Pos) *Run {
	f := t.push(len(blank), at)
	copy(f.Locals, blank)
	r := &f.own
	f.Run = r
	r.Action, r.Frame, r.At = action, f, at
	r.Actor, r.Wanted, r.Use, r.Known = nil, nil, nil, nil
	r.Pins, r.Arguments, r.told = r.Pins[:0], r.Arguments[:0], r.told[:0]
	r.isUnguarded, r.IsRepeat, r.IsOpened = false, false, false
	return r
}

// IsStopped reports whether stop has been called.
func (r *Run) IsStopped() bool { return !r.Frame.Locals[model.StoppedSlot].IsNone() }

func (r *Run) wants(slot int) bool { return r.Wanted == nil || r.Wanted.Has(slot) }

// Give sets a parameter, or pins a step. The copy that an action is taken through is both.
func (r *Run) Give(slot int, v value.Value) {
	isParam := r.Steps[slot].IsParam
	if isParam || slot == model.ViaSlot {
		r.Frame.Locals[slot] = v
	}
	if isParam && slot != model.ViaSlot {
		return
	}
	if pin := r.pinAt(slot); pin != nil {
		pin.Value = v
	} else {
		r.Pins = append(r.Pins, Pin{slot, v})
	}
}

func (r *Run) pinAt(slot int) *Pin {
	for i := range r.Pins {
		if r.Pins[i].Slot == slot {
			return &r.Pins[i]
		}
	}
	return nil
}

// Pinned returns the steps that the caller has given.
func (r *Run) Pinned() model.SlotSet {
	var pinned model.SlotSet
	for _, pin := range r.Pins {
		pinned.Add(pin.Slot)
	}
	return pinned
}

func (r *Run) describe() string {
	args := make([]string, len(r.Params))
	for i, param := range r.Params {
		args[i] = r.Frame.Locals[param.Slot].Quoted()
	}
	return r.Name() + "(" + strings.Join(args, ", ") + ")"
}

// Record returns the parameters and steps of a run that has ended.
func (t *Thread) Record(r *Run, at diag.Pos) value.Value {
	t.CheckAt(at, t.Meter.MakeList(len(r.Shown)))
	values := make([]value.Value, len(r.Shown))
	for i, slot := range r.Shown {
		values[i] = r.Frame.Locals[slot]
	}
	return t.Sized(value.Record(r.Shape, values), at)
}

// IsBusy reports whether an action, a hook or an event handler is running.
func (t *Thread) IsBusy() bool { return t.Run != nil || len(t.running) > 0 }
