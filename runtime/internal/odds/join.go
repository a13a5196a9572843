package odds

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
)

// Join runs an operator as a part. Neither operand may change anything, so each is explored once,
// and not once for every outcome of the other.
func (x *Explorer) Join(left, right func() value.Value, operate func(a, b value.Value) value.Value) value.Value {
	if x.calls.equations != nil { // then an operand does change something: which outcome of a call it assumes
		return x.Merge(func() value.Value { return operate(left(), right()) })
	}
	return x.choose(func() *Spread {
		const pairsPerStep = 2
		lefts, rights := x.Explore(left), x.Explore(right)
		x.Spend(len(lefts.Outcomes) * len(rights.Outcomes) / pairsPerStep)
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

// addRow pairs one left outcome with every right one. It sums the weights of each run of equal results before it multiplies
// by the left weight. A comparison has long runs, so that is quicker and has much less rounding error.
func (j *joiner) addRow(a Outcome, rights []Outcome, operate func(a, b value.Value) value.Value) {
	var result value.Value
	var run dist.Weight
	steps := 0
	for _, b := range rights {
		next := operate(a.Value, b.Value)
		if next != result {
			steps += j.addRun(result, a.Weight.Mul(run))
			result = next
			run = dist.Weight{}
		}
		run = run.Add(b.Weight)
		steps += run.Cost()
	}
	steps += j.addRun(result, a.Weight.Mul(run))
	j.x.Spend(1 + steps)
}

func (j *joiner) addRun(v value.Value, weight dist.Weight) (steps int) {
	if weight.IsZero() {
		return 0
	}
	n, _ := v.AsInt()
	place, known := j.numbers[n]
	if isWhole := v == value.Int(n); !known || !isWhole {
		place = j.find(v, Locals{})
		steps = stepsPerPath
		if isWhole {
			j.numbers[n] = place
		}
	}
	j.Outcomes[place].Weight = j.Outcomes[place].Weight.Add(weight)
	return steps + weight.Cost()
}
