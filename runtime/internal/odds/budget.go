package odds

import (
	"github.com/cowl-lang/cowl/lang/limit"
)

// Limits returns those of the question.
func (x *Explorer) Limits() *limit.Limits { return &x.meter.Limits }

// Check abandons the question if err is not nil.
func (x *Explorer) Check(err error) {
	if err != nil {
		x.host.Check(err)
	}
}

// Spend counts steps of work.
func (x *Explorer) Spend(steps int) {
	x.spent += steps
	x.Check(x.meter.Spend(steps))
	if x.spent > x.nextCheck {
		x.checkProspects()
	}
}

// Keep counts memory that is held until the question ends.
func (x *Explorer) Keep(bytes int) {
	x.kept += bytes
	x.CheckSize(0, 0)
}

// CheckSize abandons the question if some outcomes are too many, or take too much memory.
func (x *Explorer) CheckSize(outcomes, bytes int) {
	limits := &x.meter.Limits
	if outcomes >= limits.OddsOutcomes {
		x.Check(limit.Exceeded(limits.OddsOutcomes, "different outcomes"))
	}
	if x.kept+bytes > limits.OddsBytes {
		x.Check(limit.Exceeded(limits.OddsBytes, "bytes of outcomes"))
	}
}
