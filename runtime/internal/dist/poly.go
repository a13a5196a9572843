package dist

import (
	"iter"
	"math/big"
)

// A poly is a generating polynomial: it gives a chance to each number from low upward. The chances may total less than 1.
// Polys share their rows, so only the code that made a row may write to it.
type poly[T any] struct {
	low int64
	row []T
	den *big.Int // what exact counts are out of; nil for floats
}

func (p poly[T]) empty() bool { return len(p.row) == 0 }
func (p poly[T]) high() int64 { return p.low + int64(len(p.row)) - 1 }

// chance returns the poly that gives value the chance num/den.
func (j *job[T]) chance(value int64, num, den *big.Int) poly[T] {
	c, den := j.Ratio(num, den)
	return poly[T]{value, []T{c}, den}
}

func (j *job[T]) certain(value int64) poly[T] { return poly[T]{value, j.unit.row, j.unit.den} }

func (j *job[T]) one() *T { return &j.unit.row[0] }

// blank returns a poly of zeros from low to high, or an empty one if that is past a limit.
func (j *job[T]) blank(low, high int64, den *big.Int) poly[T] {
	width := float64(high) - float64(low) + 1
	j.checkOutcomes(width)
	j.checkBytes(j.bytes(width, bitsOf(den)))
	if j.err != nil {
		return poly[T]{}
	}
	j.spend(1 + width*j.Cost(0, 0))
	return poly[T]{low, make([]T, high-low+1), den}
}

// bytes estimates the memory of so many chances, each out of a denominator with so many bits.
func (j *job[T]) bytes(chances, bits float64) float64 {
	if j.exact() {
		return chances * (72 + bits/8)
	}
	return chances * 8
}

// chances yields the values that p can take, rising, with their chances.
func (j *job[T]) chances(p poly[T]) iter.Seq2[int64, *T] {
	return func(yield func(int64, *T) bool) {
		for i := range p.row {
			if !j.Negligible(&p.row[i]) && !yield(p.low+int64(i), &p.row[i]) {
				return
			}
		}
	}
}

// support counts the values that p can take.
func (j *job[T]) support(p poly[T]) (values float64) {
	for range j.chances(p) {
		values++
	}
	return values
}

func (j *job[T]) outcomes(p poly[T]) []Outcome {
	outcomes := make([]Outcome, 0, len(p.row))
	for value, chance := range j.chances(p) {
		outcomes = append(outcomes, Outcome{value, j.Weight(chance, p.den)})
	}
	j.spend(float64(len(outcomes)))
	return outcomes
}

func (j *job[T]) trim(p poly[T]) poly[T] {
	for !p.empty() && j.Negligible(&p.row[0]) {
		p.low++
		p.row = p.row[1:]
	}
	for !p.empty() && j.Negligible(&p.row[len(p.row)-1]) {
		p.row = p.row[:len(p.row)-1]
	}
	return p
}

// accumulate adds src × by to dst's own row, widening it as needed. The caller must keep the denominators right.
func (j *job[T]) accumulate(dst *poly[T], src poly[T], by *T) {
	if src.empty() || j.Negligible(by) || j.err != nil {
		return
	}
	if dst.empty() {
		*dst = j.blank(src.low, src.high(), dst.den)
	} else if old := *dst; src.low < old.low || src.high() > old.high() {
		*dst = j.blank(min(src.low, old.low), max(src.high(), old.high()), old.den)
		if !dst.empty() {
			copy(dst.row[old.low-dst.low:], old.row)
		}
	}
	if !dst.empty() {
		j.spend(j.AddScaled(dst.row[src.low-dst.low:], src.row, by))
	}
}

// scale multiplies p's own row in place.
func (j *job[T]) scale(p poly[T], by *T) {
	if !j.IsOne(by) {
		p = j.trim(p)
		j.scratch = append(j.scratch[:0], p.row...)
		clear(p.row)
		j.spend(j.AddScaled(p.row, j.scratch, by))
	}
}

// align puts polys over one denominator, and returns it.
func (j *job[T]) align(polys []poly[T]) *big.Int {
	if !j.exact() {
		return nil
	}
	common := bigOne
	for _, p := range polys {
		if !p.empty() && p.den.Cmp(common) != 0 {
			extra := new(big.Int).GCD(nil, nil, common, p.den)
			common = times(common, extra.Quo(p.den, extra))
		}
	}
	for i, p := range polys {
		if !p.empty() && p.den.Cmp(common) != 0 {
			factor, _ := j.Ratio(new(big.Int).Quo(common, p.den), bigOne)
			polys[i] = poly[T]{den: common}
			j.accumulate(&polys[i], p, &factor)
		}
	}
	return common
}

// either returns the chances of a result that comes about in any one of these exclusive ways.
func (j *job[T]) either(ways ...poly[T]) poly[T] {
	all := poly[T]{den: j.align(ways)}
	for _, way := range ways {
		j.accumulate(&all, way, j.one())
	}
	return all
}

// plus returns the chances of the sum of two independent results.
func (j *job[T]) plus(a, b poly[T]) poly[T] {
	if a.empty() || b.empty() {
		return poly[T]{}
	}
	den := a.den
	if den != nil && b.den != bigOne {
		den = times(a.den, b.den)
	}
	if len(b.row) == 1 && j.IsOne(&b.row[0]) {
		return poly[T]{a.low + b.low, a.row, den}
	}
	if j.support(a)*float64(len(b.row)) < j.support(b)*float64(len(a.row)) {
		a, b = b, a
	}
	j.checkSteps(j.support(b) * float64(len(a.row)) * j.Cost(bitsOf(a.den), bitsOf(b.den)))
	sum := j.blank(a.low+b.low, a.high()+b.high(), den)
	for value, chance := range j.chances(b) {
		j.accumulate(&sum, poly[T]{low: a.low + value, row: a.row}, chance)
	}
	return j.trim(sum)
}

// only returns the part of p whose values pass the test.
func (j *job[T]) only(p poly[T], test func(int64) bool) poly[T] {
	if p.empty() {
		return p
	}
	part := j.blank(p.low, p.high(), p.den)
	for i := range part.row {
		if test(p.low + int64(i)) {
			part.row[i] = p.row[i]
		}
	}
	j.spend(float64(len(part.row)) / 4)
	return j.trim(part)
}

// gather moves all of p's chance to one value.
func (j *job[T]) gather(p poly[T], value int64) poly[T] {
	all := poly[T]{den: p.den}
	for i := range p.row {
		j.accumulate(&all, poly[T]{low: value, row: p.row[i : i+1]}, j.one())
	}
	return all
}
