package dist

import (
	"math"

	"github.com/cowl-lang/cowl/lang/limit"
)

// A budget charges work to a meter and remembers the first failure. Work after a failure returns at once with
// empty results, so only loops need to look at err.
type budget struct {
	meter *limit.Meter
	owed  float64 // steps not yet charged: most pieces of work are a fraction of one
	err   error
}

func (b *budget) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *budget) spend(steps float64) {
	const batch = 256
	b.owed += steps
	if b.owed >= batch {
		b.flush()
	}
}

func (b *budget) flush() {
	b.fail(b.meter.Spend(int(min(b.owed, math.MaxInt/4))))
	b.owed = 0
}

// checkSteps fails, before it starts, on work of more steps than a whole question may take.
func (b *budget) checkSteps(steps float64) {
	if b.err != nil {
		return
	}
	if limits := &b.meter.Limits; steps > float64(max(limits.Steps, limits.OddsSteps)) {
		b.spend(steps)
		b.flush()
	}
}

// checkOutcomes fails if so many outcomes may not be held at once.
func (b *budget) checkOutcomes(outcomes float64) {
	if most := b.meter.Limits.OddsOutcomes; outcomes > float64(most) {
		b.fail(limit.Exceeded(most, "different outcomes").WithFix("use fewer or smaller dice, or estimate the odds with sim"))
	}
}

// checkBytes fails if so much working memory may not be held at once.
func (b *budget) checkBytes(bytes float64) {
	if most := b.meter.Limits.Bytes; bytes > float64(most) {
		b.fail(limit.Exceeded(most, "bytes of memory"))
	}
}

// checkDice fails if one term may not have so many dice.
func (b *budget) checkDice(dice float64) {
	if most := b.meter.Limits.Dice; dice > float64(most) {
		b.fail(limit.Exceeded(most, "dice in one term"))
	}
}

// multisets returns how many unordered rolls there are of n dice with so many faces, or +Inf if that is huge.
func multisets(n, faces float64) float64 {
	count := 1.0
	for i := 1.0; i <= min(n, faces-1) && !math.IsInf(count, 1); i++ {
		count = count * (n + faces - i) / i
	}
	return count
}
