package limit

import (
	"context"
	"math"
	"runtime"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// stepsBetweenChecks is how often a Meter looks at the clock and the context, which cost more than counting.
const stepsBetweenChecks = 4096

// stepsPerLoan is what each call of Lend costs the evaluation that made it.
const stepsPerLoan = 1000

// A Meter counts one evaluation's work against its Limits. It belongs to one goroutine.
// Once it has failed it keeps failing, so nothing can swallow a limit.
type Meter struct {
	Limits Limits
	// Held, if it is set, says how many bytes the evaluation holds besides those given to Take. It is asked now and then.
	Held func() int

	ctx      context.Context
	deadline time.Time // set at the first check, so short evaluations never read the clock
	ready    int       // steps that may be taken before the next check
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
	letTimersFire(ctx) // short evaluations end before their first check, which would do this
	_ = m.settle()     // the last evaluation is over, so it is too late for it to fail
	m.ctx = ctx
	m.deadline = time.Time{}
	m.bytes = m.Limits.Bytes
	m.total, _ = ctx.Value(totalKey{}).(*total)
	m.ready = min(stepsBetweenChecks, m.Limits.Steps)
	if err := m.total.spend(stepsPerEvaluation); err != nil {
		m.ready = 0 // so that the first step makes a check, which reports the error
	}
	m.reserve = m.Limits.Steps - m.ready
	m.settled = m.ready
}

// settle charges the total for the steps that it does not know of yet.
func (m *Meter) settle() error {
	steps := m.settled - m.ready
	m.settled = m.ready
	return m.total.spend(steps)
}

// RestartClock forgets the time that has passed, after waiting for something outside the rules.
func (m *Meter) RestartClock() { m.deadline = time.Time{} }

// Lend replaces the budget with a separate number of steps and no bound on memory, until [Meter.Repay].
// It is for work that counts its own memory, such as working out odds.
func (m *Meter) Lend(steps int) {
	m.Limits.Steps = steps
	m.ready = 0
	m.reserve = steps
	m.bytes = math.MaxInt
	m.settled = 0
}

// Repay restores the budget, given a copy of the meter from before [Meter.Lend]. The deadline stays as it is.
func (m *Meter) Repay(before Meter) {
	_ = m.settle() // an error comes up again at the next check
	before.deadline = m.deadline
	before.ready -= stepsPerLoan
	*m = before
}

// Spend counts steps of work. A step is about the cost of a call in the language: some tens of nanoseconds.
func (m *Meter) Spend(steps int) error {
	m.ready -= steps
	if m.ready < 0 {
		return m.check()
	}
	return nil
}

// check tests every limit when the ready steps have run out, and makes more ready if all is well.
func (m *Meter) check() error {
	pastTotal := m.settle()
	m.reserve = max(m.reserve+m.ready, -1)
	m.ready = 0
	m.settled = 0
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
	m.ready = min(stepsBetweenChecks, m.reserve)
	m.reserve -= m.ready
	m.settled = m.ready
	return nil
}

// Interrupted returns an error if the caller has canceled the work or its time is up.
func (m *Meter) Interrupted() error {
	letTimersFire(m.ctx)
	if err := m.ctx.Err(); err != nil {
		fault := diag.From(err, diag.Pos{})
		fault.Code = diag.Canceled
		fault.Message = "stopped before it finished"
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
	m.bytes = max(m.bytes-bytes, -1)
	if m.bytes < 0 {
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
