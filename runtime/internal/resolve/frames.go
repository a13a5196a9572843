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
}

// frames are one routine's, by the depth that it is called at. Each is made once, so a call sets only what differs,
// and a fault has nothing to put back but the depth.
type frames struct {
	byDepth []*frame
	locals  int
	given   int // how many of the first locals every call sets, so that they need no clearing
}

// enter starts a frame, which counts as a step of work. The caller sets its self, this and run.
func (m *Machine) enter(of *frames, at *diag.Pos) *frame {
	depth := m.depth
	if depth >= len(of.byDepth) || of.byDepth[depth] == nil {
		m.addFrame(of, at)
	}
	if err := m.Meter.Spend(1); err != nil {
		m.Fail(*at, err)
	}
	f := of.byDepth[depth]
	m.calls[depth], m.depth = f, depth+1
	const fewLocals = 8
	if locals := f.locals[:of.locals]; len(locals)-of.given > fewLocals {
		clear(locals)
	} else {
		for i := of.given; i < len(locals); i++ {
			locals[i] = value.Value{}
		}
	}
	return f
}

// widen gives a frame whose steps are its locals room for more.
func (f *frame) widen(locals int) {
	f.locals = append(f.locals, make([]value.Value, locals-len(f.locals))...)
	f.steps = f.locals
}

// nest starts a frame with nothing in it, for work that can lead back to itself and so must count as a call.
func (m *Machine) nest(at *diag.Pos) *frame { return m.enter(&m.emptyFrames, at) }

func (m *Machine) leave() { m.depth-- }

func (m *Machine) addFrame(of *frames, at *diag.Pos) {
	if m.depth >= m.Meter.Limits.CallDepth {
		m.Fail(*at, limit.Exceeded(m.Meter.Limits.CallDepth, "calls inside one another").
			WithFix("look for something that calls, or depends on, itself without end"))
	}
	const bytesPerFrame, bytesPerLocal = 256, 32
	m.checkAt(*at, m.Meter.Take(bytesPerFrame+bytesPerLocal*of.locals))
	if m.depth == len(m.calls) {
		m.calls = append(m.calls, nil)
	}
	if missing := m.depth + 1 - len(of.byDepth); missing > 0 {
		of.byDepth = append(of.byDepth, make([]*frame, missing)...)
	}
	locals := make([]value.Value, of.locals)
	of.byDepth[m.depth] = &frame{locals: locals, steps: locals}
}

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
