package dist

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// Kept returns every set of faces that a term can keep, and the chance of the explosions that were not followed.
func Kept(t dice.Term, exact bool, meter *limit.Meter) (pools []PoolOutcome, leftOut Weight, err error) {
	if exact {
		return newJob(&counts{}, t, meter).kept()
	}
	return newJob(floats{}, t, meter).kept()
}

func (j *job[T]) kept() ([]PoolOutcome, Weight, error) {
	if j.err != nil {
		return nil, Weight{}, j.err
	}
	if j.count == 0 {
		return []PoolOutcome{{Weight: Ratio(1, 1, j.exact())}}, Weight{}, nil
	}
	rolls := j.keptDice()

	// finish trims the outcomes that come last, so the rarest go there. Each stands for its roll by an index.
	outcomes := make([]Outcome, len(rolls.rolls))
	for i, weight := range rolls.weights {
		outcomes[i] = Outcome{Value: int64(i), Weight: weight}
	}
	slices.SortStableFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(b.Weight.Float(), a.Weight.Float()) })
	finished, err := j.finish(outcomes)

	pools := make([]PoolOutcome, len(finished.Outcomes))
	for i, outcome := range finished.Outcomes {
		pools[i] = PoolOutcome{Faces: rolls.rolls[outcome.Value].waiting.highestFirst(), Weight: outcome.Weight}
	}
	return pools, finished.LeftOut, err
}

// keptDice follows the dice through every stage, and leaves them waiting rather than adding them up.
func (j *job[T]) keptDice() tally {
	parts := slices.DeleteFunc(slices.Clone(j.parts), func(p dice.Part) bool { return p.Op == dice.CountHits })
	if len(parts) == 0 || !isKeep(parts[len(parts)-1]) {
		dropNone := dice.Part{Op: dice.DropLowest}
		parts = append(parts, dropNone)
	}
	var current tally
	j.add(&current, partialRoll{unrolled: j.count}, Ratio(1, 1, j.exact()))
	for len(parts) > 0 {
		at := slices.IndexFunc(parts, isKeep)
		current = j.runStage(&stage{parts: parts[:at], keep: parts[at], results: map[int64]dieResult{}}, current)
		parts = parts[at+1:]
	}
	return current
}

func (b bag) highestFirst() []int64 {
	faces := make([]int64, b.size())
	for i := range faces {
		faces[len(faces)-1-i] = b[i*dieBytes:].lowest()
	}
	return faces
}
