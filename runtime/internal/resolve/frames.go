package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A frame is one routine's run.
type frame struct {
	locals []value.Value
	steps  []value.Value // of the action under way; the same as locals in an action's own frame, and in a define's
	self   *state.Unit
	this   *state.Held
	run    *run
	depth  int            // at which it was last entered
	spares []*value.Value // for tailored code
}

// frames are one routine's. Each is made once, so a call sets only what differs, and a fault has nothing to put back but the depth.
type frames struct {
	first   *frame
	byDepth []*frame // for when the first is in use
	locals  int
	given   int // how many of the first locals every call sets, so that they need no clearing
}

// slot returns the place of a local or, past those, of a spare value.
func (f *frame) slot(slot int) *value.Value {
	if slot < len(f.locals) {
		return &f.locals[slot]
	}
	for slot -= len(f.locals); slot >= len(f.spares); {
		const together = 16
		more := make([]value.Value, together)
		for i := range more {
			f.spares = append(f.spares, &more[i])
		}
	}
	return f.spares[slot]
}

// enter starts a frame with no values in it. The caller sets its self, this and run.
func (m *Machine) enter(of *frames, at *diag.Pos) *frame {
	f := m.push(of, at)
	const fewLocals = 4
	if locals := f.locals; len(locals)-of.given > fewLocals {
		clear(locals)
	} else {
		for i := of.given; i < len(locals); i++ {
			locals[i] = value.Value{}
		}
	}
	return f
}

// push starts a frame as it was left, which counts as a step of work.
func (m *Machine) push(of *frames, at *diag.Pos) *frame {
	f := of.first
	if f == nil || !m.isFree(f) {
		f = m.freeFrame(of, at)
	}
	m.pushFree(f, at)
	return f
}

// isFree reports whether a frame is not in use, and there is room for one more.
func (m *Machine) isFree(f *frame) bool {
	return m.depth < len(m.calls) && (f.depth >= m.depth || m.calls[f.depth] != f)
}

func (m *Machine) pushFree(f *frame, at *diag.Pos) {
	m.calls[m.depth], f.depth, m.depth = f, m.depth, m.depth+1
	if err := m.Meter.Spend(1); err != nil {
		m.Fail(*at, err)
	}
}

func (m *Machine) freeFrame(of *frames, at *diag.Pos) *frame {
	if m.depth == len(m.calls) {
		if m.depth >= m.Meter.Limits.CallDepth {
			m.Fail(*at, limit.Exceeded(m.Meter.Limits.CallDepth, "calls inside one another").
				WithFix("look for something that calls, or depends on, itself without end"))
		}
		m.calls = append(m.calls, nil)
	}
	place := &of.first
	if f := of.first; f != nil && !m.isFree(f) {
		if missing := m.depth + 1 - len(of.byDepth); missing > 0 {
			of.byDepth = append(of.byDepth, make([]*frame, missing)...)
		}
		place = &of.byDepth[m.depth]
	}
	if *place == nil {
		const bytesPerFrame, bytesPerLocal = 256, 32
		m.checkAt(*at, m.Meter.Take(bytesPerFrame+bytesPerLocal*of.locals))
		*place = newFrame(of.locals)
	}
	return *place
}

func newFrame(locals int) *frame {
	values := make([]value.Value, locals)
	return &frame{locals: values, steps: values}
}

// nest starts a frame with nothing in it, for work that can lead back to itself and so must count as a call.
func (m *Machine) nest(at *diag.Pos) *frame { return m.enter(&m.emptyFrames, at) }

func (m *Machine) leave() { m.depth-- }

func (m *Machine) spend(steps int, at *diag.Pos) {
	if err := m.Meter.Spend(steps); err != nil {
		m.Fail(*at, err)
	}
}

// reserve returns n places on the stack for a built-in's arguments. A stack that is outgrown stays with the calls that use it.
func (m *Machine) reserve(n int) []value.Value {
	if m.top+n > len(m.stack) {
		const smallest = 64
		m.stack = make([]value.Value, max(smallest, 2*(m.top+n)))
	}
	m.top += n
	return m.stack[m.top-n : m.top : m.top]
}
