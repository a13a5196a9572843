package bags

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// fromNotation answers a question about dice that nothing is known of, if a dice term says the same.
// Package dist works those out for far more dice. It returns nil for any other question.
func (s *Solver) fromNotation(o *observer) *odds.Spread {
	w, isWindow := o.reader.(window)
	if !isWindow || len(o.inputs[0]) != 1 || !o.inputs[0][0].die.isFair {
		return nil
	}
	t, f := o.inputs[0][0], o.fold
	if t.count > s.Limits().Dice || slices.ContainsFunc(t.levels, func(levels []int) bool { return len(levels) > 1 }) {
		return nil
	}
	amounts := make([]int64, len(t.levels)) // by face
	for face, levels := range t.levels {
		if len(levels) == 1 {
			amounts[face] = f.amounts[levels[0]]
		}
	}
	rolled := fmt.Sprintf("%dd(%d)", t.count, len(amounts))
	slices.Sort(amounts)
	hits := len(amounts) - slices.IndexFunc(append(amounts, 1), func(amount int64) bool { return amount != 0 })
	isCount := hits > 0 && amounts[len(amounts)-hits] == 1 && amounts[len(amounts)-1] == 1
	switch {
	case f.kind == totalFold && w == whole && isCount:
		return s.totals(f, fmt.Sprintf("%scs<=%d", rolled, hits))
	case !countsUp(amounts):
		return nil
	case f.kind == bestFold && w == whole:
		return s.totals(f, rolled+"kh1")
	case f.kind == totalFold && w == whole:
		return s.totals(f, rolled)
	case f.kind == totalFold && o.levels == len(amounts) && countsUp(backwards(f.amounts)) && w.from < min(w.to, t.count):
		return s.totals(f, fmt.Sprintf("%skh%dkl%d", rolled, w.to, min(w.to, t.count)-w.from))
	}
	return nil
}

// countsUp reports whether some numbers are 1, 2, 3 and so on.
func countsUp(numbers []int64) bool {
	for i, n := range numbers {
		if n != int64(i+1) {
			return false
		}
	}
	return true
}

// totals returns the results of a fold whose total is that of a dice term, or nil if that is no term.
func (s *Solver) totals(f *fold, notation string) *odds.Spread {
	term, err := dice.Parse(notation)
	if err != nil {
		return nil
	}
	outcomes := slices.Clone(s.Totals(term).Outcomes)
	s.Spend(len(outcomes))
	for i := range outcomes {
		total, _ := outcomes[i].Value.AsInt()
		outcomes[i].Value = f.result(progress{total: total})
	}
	return &odds.Spread{Outcomes: outcomes}
}
