package limit

import (
	"context"
	"math"
	"runtime"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// stepsBetweenLooks is how often a Meter looks at the clock and the context, which cost more than counting.
const stepsBetweenLooks = 4096

// stepsPerLoan is what a loan counts against the evaluation that made it.
const stepsPerLoan = 1000

// A Meter counts one evaluation's work against its Limits. It belongs to one goroutine.
// Once it has failed it keeps failing, so nothing can swallow a limit.
type Meter struct {
	Limits Limits
	// Held, if it is set, says how many bytes the evaluation holds besides those given to Take. It is asked now and then.
	Held func() int

	ctx      context.Context
	deadline time.Time // set at the first look, so short evaluations never read the clock
	ready    int       // steps that may be taken before the next look
	reserve  int       // steps beyond those
	bytes    int

	total   *total // the context's, if it has one
	settled int    // what ready was when the total was last charged
}

// NewMeter returns a started Meter.
func NewMeter(ctx context.Context, limits Limits) *Meter {
	m := &Meter{Limits: limits.OrDefaults()}
	m.Start(ctx)
	return m
}

// Start begins a new evaluation with a full budget.
func (m *Meter) Start(ctx context.Context) {
	letTimersFire(ctx) // a run of short evaluations never comes to a look
	_ = m.settle()     // the last evaluation is over, so only later ones can fail for its steps
	m.ctx, m.deadline, m.bytes = ctx, time.Time{}, m.Limits.Bytes
	m.total, _ = ctx.Value(totalKey{}).(*total)
	m.ready = min(stepsBetweenLooks, m.Limits.Steps)
	if m.total.spend(stepsPerEvaluation) != nil {
		m.ready = 0 // the first step reports it
	}
	m.reserve, m.settled = m.Limits.Steps-m.ready, m.ready
}

// settle charges the total for the steps that it does not know of yet.
func (m *Meter) settle() error {
	steps := m.settled - m.ready
	m.settled = m.ready
	return m.total.spend(steps)
}

// RestartClock forgets the time that has passed, after waiting for something outside the rules.
func (m *Meter) RestartClock() { m.deadline = time.Time{} }

// Lend gives the meter a budget of steps of its own and no bound on memory, for work that keeps account of that itself.
func (m *Meter) Lend(steps int) {
	m.Limits.Steps, m.ready, m.reserve, m.bytes = steps, 0, steps, math.MaxInt
	m.settled = 0
}

// Repay ends a loan, given a copy of the meter from before it. The clock runs on.
func (m *Meter) Repay(before Meter) {
	_ = m.settle() // the next look reports it
	before.deadline, before.ready = m.deadline, before.ready-stepsPerLoan
	*m = before
}

// Spend counts steps of work. A step is about the cost of a call in the language: some tens of nanoseconds.
func (m *Meter) Spend(steps int) error {
	if m.ready -= steps; m.ready < 0 {
		return m.look()
	}
	return nil
}

func (m *Meter) look() error {
	pastTotal := m.settle()
	m.reserve, m.ready, m.settled = max(m.reserve+m.ready, -1), 0, 0
	if m.reserve < 0 {
		return Exceeded(m.Limits.Steps, "steps of work")
	}
	if pastTotal != nil {
		return pastTotal
	}
	if m.Held != nil && m.Held() > m.bytes {
		return m.Take(m.Held())
	}
	if err := m.Interrupted(); err != nil {
		return err
	}
	m.ready = min(stepsBetweenLooks, m.reserve)
	m.reserve -= m.ready
	m.settled = m.ready
	return nil
}

// Interrupted returns an error if the caller has canceled the work or its time is up.
func (m *Meter) Interrupted() error {
	letTimersFire(m.ctx)
	if err := m.ctx.Err(); err != nil {
		fault := diag.From(err, diag.Pos{})
		fault.Code, fault.Message = diag.Canceled, "stopped before it finished"
		return fault
	}
	now := time.Now()
	if m.deadline.IsZero() {
		m.deadline = now.Add(m.Limits.Time)
	}
	if now.After(m.deadline) {
		return Exceeded(m.Limits.Time, "of running time")
	}
	return nil
}

// letTimersFire gives whatever would cancel ctx its turn. WebAssembly has one thread and never interrupts a goroutine,
// so a context's deadline would pass unnoticed for as long as the rules ran.
func letTimersFire(ctx context.Context) {
	if runtime.GOARCH == "wasm" && ctx.Done() != nil {
		runtime.Gosched()
	}
}

// Take counts bytes of memory.
func (m *Meter) Take(bytes int) error {
	if m.bytes = max(m.bytes-bytes, -1); m.bytes < 0 {
		return Exceeded(m.Limits.Bytes, "bytes of memory")
	}
	return nil
}

// MakeList counts a list of n items that is about to be made.
func (m *Meter) MakeList(n int) error {
	const bytesPerItem, bytesPerList = 16, 48
	return m.makeItems(n, "items in a list", n, n*bytesPerItem+bytesPerList)
}

// MakeText counts a text of n bytes that is about to be made.
func (m *Meter) MakeText(n int) error {
	const bytesPerStep = 16
	return m.makeItems(n, "bytes in a text", 1+n/bytesPerStep, n)
}

func (m *Meter) makeItems(n int, what string, steps, bytes int) error {
	if n > m.Limits.Items {
		return Exceeded(m.Limits.Items, what)
	}
	if err := m.Spend(steps); err != nil {
		return err
	}
	return m.Take(bytes)
}

// Number counts a number that has just been worked out. Arithmetic on fractions takes time in the square of their size.
func (m *Meter) Number(v value.Value) error {
	size := v.Bytes()
	if size == 0 {
		return nil
	}
	const digitsPer100Bytes, bytesSquaredPerStep = 241, 4096
	if size*digitsPer100Bytes/100 > m.Limits.Digits {
		return Exceeded(m.Limits.Digits, "digits in a number")
	}
	if err := m.Spend(8 + size*size/bytesSquaredPerStep); err != nil {
		return err
	}
	return m.Take(size)
}

// Context returns the context that the evaluation runs under.
func (m *Meter) Context() context.Context { return m.ctx }
