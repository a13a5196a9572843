package eval

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Frame is one routine's run.
type Frame struct {
	Locals []value.Value
	// Steps are those of the action under way, in a rule that reads any. Everywhere else they are the Locals.
	Steps []value.Value
	Self  *state.Unit
	This  *state.Held
	Run   *Run
	// At is the call that started it, or its own formula. Hook is set in the frame of a hook or a handler.
	At   *diag.Pos
	Hook *model.Rule
	// isReaction is set in an after hook or an on handler, and in the defines that it calls.
	isReaction bool

	// These are what the expansion that is running stands for.
	rules   []derived.Attachment
	formula Expr

	own Run // the Run, in an action's own frame
}

// PassesOver reports whether an action that is called from here, and is refused, is only undone and passed over.
func (f *Frame) PassesOver(site *model.CallSite) bool { return f.isReaction && !site.SeesRefusals }

// SpareLocals is how far a frame's locals can be lengthened, for the variables of code that has been inlined.
const SpareLocals = 32

// stacks are what grows and shrinks as calls come and go.
type stacks struct {
	frames []*Frame // by depth; each serves again and again
	depth  int
	// lightFrames, up to light, are for expansions that have no action. They have no locals, and count as no call.
	lightFrames []*Frame
	light       int
	// Pending are the modifiers and hooks that are being gone through.
	Pending []derived.Attachment
	running []derived.Attachment // the hooks
	// Gathered are the items of lists that are being made.
	Gathered  []value.Value
	arguments []value.Value // of built-ins, up to top
	top       int
}

type heights struct{ depth, light, pending, running, gathered, top int }

func (s *stacks) heights() heights {
	return heights{s.depth, s.light, len(s.Pending), len(s.running), len(s.Gathered), s.top}
}

func (s *stacks) cutTo(h heights) {
	s.depth, s.light, s.top = h.depth, h.light, h.top
	s.Pending = s.Pending[:h.pending]
	s.running = s.running[:h.running]
	s.Gathered = s.Gathered[:h.gathered]
}

// Depth returns how many calls are under way.
func (s *stacks) Depth() int { return s.depth }

// Frames returns those of the calls under way, the innermost last.
func (s *stacks) Frames() []*Frame { return s.frames[:s.depth] }

// Leave ends the innermost frame. Its values are good until anything else is run.
func (s *stacks) Leave() { s.depth-- }

// Enter starts a frame with no values in it, which counts as a step of work.
func (t *Thread) Enter(locals int, at *diag.Pos) *Frame {
	f := t.push(locals, at)
	clear(f.Locals)
	return f
}

// push starts a frame whose locals are as they were left.
func (t *Thread) push(locals int, at *diag.Pos) *Frame {
	if t.depth == len(t.frames) || cap(t.frames[t.depth].Locals) < locals+SpareLocals {
		t.makeRoom(locals, *at)
	}
	f := t.frames[t.depth]
	t.depth++
	f.Locals = f.Locals[:locals]
	f.Steps = f.Locals
	f.Self, f.This, f.Run = nil, nil, nil
	f.At, f.Hook, f.isReaction = at, nil, false
	if err := t.Meter.Spend(1); err != nil {
		t.Fail(*at, err)
	}
	return f
}

func (t *Thread) makeRoom(locals int, at diag.Pos) {
	if t.depth >= t.Meter.Limits.CallDepth {
		t.Fail(at, limit.Exceeded(t.Meter.Limits.CallDepth, "calls inside one another").
			WithFix("look for something that calls, or depends on, itself without end"))
	}
	const bytesPerFrame, bytesPerLocal = 512, 32
	t.CheckAt(at, t.Meter.Take(bytesPerFrame+bytesPerLocal*locals))
	if t.depth == len(t.frames) {
		t.frames = append(t.frames, &Frame{})
	}
	t.frames[t.depth].Locals = make([]value.Value, 2*locals+SpareLocals)
}

func (s *stacks) enterLight() *Frame {
	if s.light == len(s.lightFrames) {
		s.lightFrames = append(s.lightFrames, &Frame{})
	}
	s.light++
	return s.lightFrames[s.light-1]
}

// reserve returns n places for a built-in's arguments. A stack that is outgrown stays with the calls that use it.
func (s *stacks) reserve(n int) []value.Value {
	if s.top+n > len(s.arguments) {
		const smallest = 64
		s.arguments = make([]value.Value, max(smallest, 2*(s.top+n)))
	}
	s.top += n
	return s.arguments[s.top-n : s.top : s.top]
}
