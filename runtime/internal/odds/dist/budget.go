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
	if b.owed += steps; b.owed >= batch {
		b.settle()
	}
}

func (b *budget) settle() {
	b.fail(b.meter.Spend(int(min(b.owed, math.MaxInt/4))))
	b.owed = 0
}

// expect refuses, before it starts, work of more steps than a whole question may take.
func (b *budget) expect(steps float64) bool {
	if limits := &b.meter.Limits; steps > float64(max(limits.Steps, limits.OddsSteps)) {
		b.spend(steps)
		b.settle()
	}
	return b.err == nil
}

// hold reports whether so many outcomes may be held at once.
func (b *budget) hold(outcomes float64) bool {
	if most := b.meter.Limits.OddsOutcomes; outcomes > float64(most) {
		b.fail(limit.Exceeded(most, "different outcomes").WithFix("use fewer or smaller dice, or estimate the odds with sim"))
	}
	return b.err == nil
}

// store reports whether so much working memory may be held at once.
func (b *budget) store(bytes float64) bool {
	if most := b.meter.Limits.Bytes; bytes > float64(most) {
		b.fail(limit.Exceeded(most, "bytes of memory"))
	}
	return b.err == nil
}

// roll reports whether one term may have so many dice.
func (b *budget) roll(dice float64) bool {
	if most := b.meter.Limits.Dice; dice > float64(most) {
		b.fail(limit.Exceeded(most, "dice in one term"))
	}
	return b.err == nil
}

// multisets returns how many unordered rolls there are of n dice with so many faces, or +Inf if that is huge.
func multisets(n, faces float64) float64 {
	count := 1.0
	for i := 1.0; i <= min(n, faces-1) && !math.IsInf(count, 1); i++ {
		count = count * (n + faces - i) / i
	}
	return count
}
