package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A stretch is the items of a bag that are at one level. A stream is all of a bag's stretches, which are taken in turn.
// Its note holds how many dice of each group have been taken.
type stretch struct {
	bag   *Bag
	level int
	note  *odds.Note
}

func (stretch) Name() string { return "stretch" }
func (stretch) Sort() string { return "some of a list of rolls" }

func (s stretch) Parts() []value.Value {
	return []value.Value{value.Of(s.bag), value.Int(int64(s.level)), s.note.Value}
}

// MayBeStreamed reports whether the list is in order, and is of dice that give one level each and that nothing else reads.
func (b *Bag) MayBeStreamed() bool {
	isUnfit := func(t term) bool {
		return t.note != nil || slices.ContainsFunc(t.levels, func(levels []int) bool { return len(levels) != 1 })
	}
	return b.isWhole() && b.HasOrder() && !slices.ContainsFunc(b.inputs[0], isUnfit)
}

// Stream returns the stretches of the list, in order.
func (b *Bag) Stream() []value.Value {
	b.solver.Used[odds.MethodStream]++
	note, stretches := b.solver.NewNote(), make([]value.Value, b.levels)
	if b.order == reversed {
		b = b.flipped()
		for level, items := range b.items {
			b.items[level] = backwards(items)
		}
	}
	for level := range stretches {
		stretches[level] = value.Of(stretch{b, level, note})
	}
	return stretches
}

// Take returns the items of a stretch, once those before it have been taken. It returns any other value as it is.
func Take(v value.Value) value.Value {
	s, isStretch := v.Thing().(stretch)
	if !isStretch {
		return v
	}
	solver, terms := s.bag.solver, s.bag.inputs[0]
	taken := slices.Clone(s.note.Slot().Items())
	if taken == nil {
		taken = slices.Repeat([]value.Value{value.Int(0)}, len(terms))
	}
	total := 0
	for i, t := range terms {
		before, _ := taken[i].AsInt()
		shown, _ := solver.Choose(func() *odds.Spread { return solver.showing(t, s.level, t.count-int(before)) })
		count, _ := shown.AsInt()
		taken[i] = value.Int(before + count)
		total += int(count)
	}
	solver.Write(s.note, value.List(taken...))
	return value.List(slices.Repeat(s.bag.items[s.level], total)...)
}

// showing returns how many of some dice are at a level, given that none of them is at an earlier one.
func (s *Solver) showing(t term, level, dice int) *odds.Spread {
	var here, later dist.Weight
	for face, levels := range t.levels {
		if levels[0] == level {
			here = here.Add(t.die.weights[face])
		} else if levels[0] > level {
			later = later.Add(t.die.weights[face])
		}
	}
	spread, herePowers, laterPowers := &odds.Spread{}, []dist.Weight{s.One()}, []dist.Weight{s.One()}
	if dice > 0 {
		either := here.Add(later)
		here, later = here.Div(either), later.Div(either)
	}
	for count := range dice + 1 {
		weight := s.waysToChoose(dice, count).Mul(power(&herePowers, here, count)).Mul(power(&laterPowers, later, dice-count))
		if !weight.IsZero() {
			spread.Outcomes = append(spread.Outcomes, odds.Outcome{Value: value.Int(int64(count)), Weight: weight})
		}
		s.Spend(2 + weight.Cost())
	}
	return spread
}
