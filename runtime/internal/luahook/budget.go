package luahook

import (
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

const (
	stepsPerMeterStep = 4
	stepsBetweenPolls = 1024 // of the meter, the clock and the context
	bytesPerStep      = 32   // of text that is compared, searched or copied

	// Estimates of memory, with room for the growth of slices and maps.
	bytesPerText    = 16
	bytesPerItem    = 32
	bytesPerEntry   = 112
	bytesPerTable   = 144
	bytesPerClosure = 80
	bytesPerCapture = 64
)

// A budget is what one outermost Run has used.
type budget struct {
	steps  int // instructions, and the library's work in the same unit
	paid   int // the steps that the meter has been charged for
	polled int // the steps at the last poll
	bytes  int
}

// A stepCounter is a Sandbox as a context.Context. gopher-lua calls Done before each instruction, which is how they are counted.
type stepCounter Sandbox

func (c *stepCounter) Done() <-chan struct{} {
	(*Sandbox)(c).spend(1)
	return nil
}

func (*stepCounter) Deadline() (time.Time, bool) { return time.Time{}, false }
func (*stepCounter) Err() error                  { return nil }
func (*stepCounter) Value(any) any               { return nil }

func (s *Sandbox) spend(steps int) {
	s.steps += steps
	if s.steps > min(s.polled+stepsBetweenPolls, s.meter.Limits.LuaSteps) {
		s.poll()
	}
}

// poll ends the Run if it has passed a limit or been interrupted.
func (s *Sandbox) poll() {
	s.check(s.pay())
	s.check(s.meter.Interrupted())
	s.polled = s.steps
}

// pay charges the meter for the steps so far, rounded up, and reports any limit that has been passed.
func (s *Sandbox) pay() error {
	owed := (s.steps - s.paid + stepsPerMeterStep - 1) / stepsPerMeterStep
	s.paid += owed * stepsPerMeterStep
	err := s.meter.Spend(owed)
	switch limits := &s.meter.Limits; {
	case s.steps > limits.LuaSteps:
		return limit.Exceeded(limits.LuaSteps, "steps in one Lua call").WithFix("look for a loop that never ends")
	case s.bytes > limits.LuaBytes:
		return limit.Exceeded(limits.LuaBytes, "bytes of memory in one Lua call")
	}
	return err
}

// scan counts the work of going through a text.
func (s *Sandbox) scan(bytes int) { s.spend(bytes / bytesPerStep) }

// allocate counts memory that is about to be used.
func (s *Sandbox) allocate(bytes int) {
	s.bytes += bytes
	if s.bytes > s.meter.Limits.LuaBytes {
		s.poll()
	}
	s.check(s.meter.Take(bytes))
}

// allocateText counts a text that is about to be made.
func (s *Sandbox) allocateText(bytes int) {
	if bytes > s.meter.Limits.Items {
		s.fail(limit.Exceeded(s.meter.Limits.Items, "bytes in a text"))
	}
	s.scan(bytes)
	s.allocate(bytesPerText + bytes)
}

func tooManyCalls(bound int) *diag.Diagnostic {
	return limit.Exceeded(bound, "calls inside one another").WithFix("look for a function that calls itself without end")
}
