package dist

import (
	"math"
	"math/big"
	"math/bits"
)

// sum returns the chances of the total of n independent dice, by whichever method is the least work.
func (j *job[T]) sum(die poly[T], n int) poly[T] {
	switch {
	case n == 0:
		return j.unit
	case n == 1 || die.empty():
		return die
	}
	count := float64(n)
	faces := float64(len(die.row))
	width := j.sumWidth(die, count)
	size := count * bitsOf(die.den)
	j.checkOutcomes(width)
	j.checkBytes(j.bytes(width, size))
	if j.err != nil {
		return poly[T]{}
	}
	method, steps := j.sumBySquaring, width*width/3*j.Cost(0, 0)
	if j.exact() {
		method, steps = j.sumByRecurrence, width*(j.support(die)+3)*1.5*j.Cost(size, bitsOf(die.den))
	}
	if sliding := count * width * 6 * math.Log2(faces+1) * j.Cost(size/2, 0); sliding < steps && j.flat(die) {
		method, steps = j.sumOfFlat, sliding
	}
	j.checkSteps(steps)
	if j.err != nil {
		return poly[T]{}
	}
	return method(die, n)
}

// sumWidth estimates how many values a sum spans. Floats underflow some 38 standard deviations from the mean.
func (j *job[T]) sumWidth(die poly[T], n float64) float64 {
	span := float64(len(die.row) - 1)
	if j.exact() {
		return n*span + 1
	}
	var mean, square float64
	for value, chance := range j.chances(die) {
		offset := float64(value - die.low)
		p := j.Weight(chance, nil).Float()
		mean += p * offset
		square += p * offset * offset
	}
	return min(n*span, 76*math.Sqrt(n*max(square-mean*mean, 0))+span) + 1
}

func (j *job[T]) flat(die poly[T]) bool {
	first := j.Weight(&die.row[0], die.den)
	for i := range die.row {
		if w := j.Weight(&die.row[i], die.den); w != first {
			return false
		}
	}
	return true
}

func (j *job[T]) sumBySquaring(die poly[T], n int) poly[T] {
	total := die
	for bit := bits.Len(uint(n)) - 2; bit >= 0; bit-- {
		total = j.plus(total, total)
		if n>>bit&1 == 1 {
			total = j.plus(total, die)
		}
	}
	return total
}

// sumOfFlat adds dice whose faces are equally likely. It widens each die by doubling, so the work grows with the
// logarithm of the sides, and unlike a sliding total it never subtracts, which would ruin a float's small chances.
func (j *job[T]) sumOfFlat(die poly[T], n int) poly[T] {
	moved := func(p poly[T], by int) poly[T] { return poly[T]{p.low + int64(by), p.row, p.den} }
	sides := len(die.row)
	total := die
	for i := 1; i < n && j.err == nil; i++ {
		oneFace := j.plus(total, poly[T]{die.low, die.row[:1], die.den})
		total = oneFace
		for bit := bits.Len(uint(sides)) - 2; bit >= 0; bit-- {
			covered := sides >> (bit + 1)
			total = j.either(total, moved(total, covered))
			if sides>>bit&1 == 1 {
				total = j.either(total, moved(oneFace, 2*covered))
			}
		}
	}
	return total
}

// sumByRecurrence raises the die's counts a to the power p = aⁿ by J. C. P. Miller's rule,
// k·a[0]·p[k] = Σ ((n+1)·i − k)·a[i]·p[k−i]. Its terms cancel, so it suits only exact counts.
func (j *job[T]) sumByRecurrence(die poly[T], n int) poly[T] {
	total := j.blank(die.low*int64(n), die.high()*int64(n), raise(die.den, n))
	if total.empty() {
		return total
	}
	a, p := any(die.row).([]big.Int), any(total.row).([]big.Int)
	p[0].Set(raise(&a[0], n))
	var possible []int
	for value := range j.chances(die) {
		possible = append(possible, int(value-die.low))
	}
	steps := float64(len(possible)+2) * 1.5 * j.Cost(bitsOf(total.den), bitsOf(die.den))
	var small, factor, term, sum big.Int
	for k := 1; k < len(p) && j.err == nil; k++ {
		sum.SetInt64(0)
		for _, i := range possible[1:] {
			if i > k {
				break
			}
			factor.Mul(&a[i], small.SetInt64(int64(n+1)*int64(i)-int64(k)))
			sum.Add(&sum, term.Mul(&p[k-i], &factor))
		}
		p[k].Quo(&sum, factor.Mul(&a[0], small.SetInt64(int64(k))))
		j.spend(steps)
	}
	return total
}
