package odds

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds/dist"
)

// Join runs an operator as a part. Neither operand may change anything, so each is explored once,
// and not once for every outcome of the other.
func (x *Explorer) Join(left, right func() value.Value, operate func(a, b value.Value) value.Value) value.Value {
	return x.choose(func() *Spread {
		const pairsPerStep = 2
		lefts, rights := x.Explore(left), x.Explore(right)
		x.host.Check(x.meter.Spend(len(lefts.Outcomes) * len(rights.Outcomes) / pairsPerStep))
		j := joiner{tally: x.newTally(), numbers: map[int64]int{}}
		j.LeftOut = lefts.LeftOut
		for _, a := range lefts.Outcomes {
			j.addRow(a, rights.Outcomes, operate)
			if !rights.LeftOut.IsZero() {
				j.LeftOut = j.LeftOut.Add(a.Weight.Mul(rights.LeftOut))
			}
		}
		return &j.Spread
	}).Value
}

type joiner struct {
	*tally
	numbers map[int64]int // the places of whole numbers, which need no key
}

// addRow adds up each run of equal results before it weighs them. For a comparison that is quicker, and rounds far less.
func (j *joiner) addRow(a Outcome, rights []Outcome, operate func(a, b value.Value) value.Value) {
	var result value.Value
	var run dist.Weight
	steps := 0
	for _, b := range rights {
		if next := operate(a.Value, b.Value); next != result {
			steps += j.addRun(result, a.Weight.Mul(run))
			result, run = next, dist.Weight{}
		}
		run = run.Add(b.Weight)
		steps += run.Cost()
	}
	j.x.host.Check(j.x.meter.Spend(1 + steps + j.addRun(result, a.Weight.Mul(run))))
}

func (j *joiner) addRun(v value.Value, weight dist.Weight) (steps int) {
	if weight.IsZero() {
		return 0
	}
	n, _ := v.AsInt()
	place, known := j.numbers[n]
	if isWhole := v == value.Int(n); !known || !isWhole {
		if place, steps = j.find(v, Locals{}), stepsPerPath; isWhole {
			j.numbers[n] = place
		}
	}
	j.Outcomes[place].Weight = j.Outcomes[place].Weight.Add(weight)
	return steps + weight.Cost()
}
