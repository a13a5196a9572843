// Package dist works out the exact distributions of dice. Nothing here samples.
package dist

import (
	"math"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// An exploding term leaves out less than mostLeftOut of its probability: up to unfollowed in long chains of
// explosions, and the rest in its highest totals.
const (
	mostLeftOut = 0.99e-14
	unfollowed  = 0.4e-14
)

// An Outcome is one result and its chance.
type Outcome struct {
	Value  int64
	Weight Weight
}

// A Dist is the chances of a dice term.
type Dist struct {
	Outcomes []Outcome // rising, none of zero chance
	LeftOut  Weight    // the chance of explosions that were not followed
}

// Of returns the distribution of t, which must have no holes, in exact fractions or in floats.
func Of(t dice.Term, exact bool, meter *limit.Meter) (Dist, error) {
	if exact {
		return newJob(&counts{}, t, meter).run()
	}
	return newJob(floats{}, t, meter).run()
}

// A job is the working out of one term.
type job[T any] struct {
	arithmetic[T]
	budget

	count int
	faces []int64
	parts []dice.Part

	unit    poly[T] // certainly 0
	fresh   poly[T] // a newly rolled die
	chained poly[T] // the result of chain, once it is needed
	lost    float64 // chance left out other than by chain
	scratch []T
}

func newJob[T any](a arithmetic[T], t dice.Term, meter *limit.Meter) *job[T] {
	j := &job[T]{arithmetic: a, budget: budget{meter: meter}, parts: slices.Collect(t.Parts())}
	j.unit = j.chance(0, bigOne, bigOne)
	if t.Holes() > 0 {
		_, err := t.Fill(nil)
		j.fail(err)
	}
	j.checkDice(float64(t.Count()))
	if j.err != nil || t.Count() == 0 {
		return j
	}
	j.count = int(t.Count())
	for face := range t.Faces() {
		j.faces = append(j.faces, face)
		j.checkOutcomes(float64(len(j.faces)))
		if j.err != nil {
			return j
		}
	}
	j.fresh = j.freshDie(func(int64) bool { return true })
	return j
}

func (j *job[T]) exact() bool { return j.unit.den != nil }

func (j *job[T]) run() (Dist, error) {
	if j.err != nil {
		return Dist{}, j.err
	}
	return j.finish(j.solve(j.parts))
}

func isExplode(p dice.Part) bool { return p.Op == dice.Explode }

// solve picks the quickest method that fits the order of the parts.
func (j *job[T]) solve(parts []dice.Part) []Outcome {
	if j.count == 0 {
		return j.outcomes(j.unit)
	}
	first := slices.IndexFunc(parts, isKeep)
	if first < 0 {
		return j.outcomes(j.sum(j.score(j.fresh, parts), j.count))
	}
	// Clamps leave dice in order, so they can wait until after the keeps.
	outside := func(p dice.Part) bool { return !isKeep(p) && !isClamp(p) }
	from, to := first, first
	for from > 0 && !outside(parts[from-1]) && slices.ContainsFunc(parts[:from], isExplode) {
		from--
	}
	for to < len(parts) && !outside(parts[to]) {
		to++
	}
	before, keeps := parts[:from], parts[from:to]
	scoring := slices.DeleteFunc(slices.Clone(parts[from:]), isKeep)
	switch {
	case slices.ContainsFunc(parts[to:], isKeep):
	case !slices.ContainsFunc(before, isExplode):
		return j.outcomes(j.keep(j.score(j.fresh, before), windowOf(j.count, keeps...), scoring))
	case len(before) == 1 && j.explodesHighest(before[0]):
		return j.outcomes(j.keepExploded(before[0], keeps, scoring))
	}
	return j.general(parts)
}

func (j *job[T]) finish(outcomes []Outcome) (Dist, error) {
	d := Dist{Outcomes: outcomes}
	at := slices.IndexFunc(j.parts, func(p dice.Part) bool { return isExplode(p) || p.Op == dice.Compound })
	switch {
	case j.err != nil:
	case !j.exact():
		if !j.chained.empty() {
			j.lost += j.lostByChains(at)
		}
		d.LeftOut = floatWeight(j.lost)
		d.undoRounding()
	case at >= 0:
		all := total(outcomes).fraction()
		d.LeftOut = exactWeight(new(big.Int).Sub(all.den, all.num), all.den)
	}
	j.flush()
	if j.err != nil {
		return Dist{}, j.err
	}
	if at >= 0 {
		d.trimTail()
	}
	return d, nil
}

// lostByChains returns the chance that chain left out, which is too small to find by subtracting floats.
// It is the chance that one chain runs too long, times the mean number of dice that start one.
func (j *job[T]) lostByChains(explosion int) float64 {
	starters := slices.Clone(j.parts[:explosion+1])
	starters[explosion].Op = dice.CountHits
	var mean float64
	for _, o := range j.solve(starters) {
		mean += float64(o.Value) * o.Weight.Float()
	}
	p := j.parts[explosion]
	return mean * math.Pow(j.hitChance(p), j.depth(p))
}

func total(outcomes []Outcome) (sum Weight) {
	for _, o := range outcomes {
		sum = sum.Add(o.Weight)
	}
	return sum
}

// undoRounding rescales float chances to their known total: a rounded 1/6 is off by the same factor in every die.
func (d *Dist) undoRounding() {
	var sum, carry float64
	for _, o := range d.Outcomes { // Kahan's summation
		term := o.Weight.Float() - carry
		next := sum + term
		sum, carry = next, next-sum-term
	}
	const harmless = 1e-15
	if want := 1 - d.LeftOut.Float(); math.Abs(sum-want) > harmless || sum > 1 {
		for i, o := range d.Outcomes {
			d.Outcomes[i].Weight = floatWeight(o.Weight.Float() / sum * want)
		}
	}
}

// trimTail moves the highest totals into LeftOut, up to mostLeftOut. Most outcomes of an exploding term are in that tail.
func (d *Dist) trimTail() {
	left := d.LeftOut.Float()
	keep := len(d.Outcomes)
	for ; keep > 0; keep-- {
		left += d.Outcomes[keep-1].Weight.Float()
		if left >= mostLeftOut {
			break
		}
	}
	d.LeftOut = d.LeftOut.Add(total(d.Outcomes[keep:]))
	d.Outcomes = d.Outcomes[:keep]
}
