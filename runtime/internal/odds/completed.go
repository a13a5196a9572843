package odds

import (
	"math/big"

	"github.com/cowl-lang/cowl/lang/value"
)

// coincidence bounds the chance that a simple fraction lies in the range of an answer only by accident.
var coincidence = big.NewRat(1, 100_000)

// Completed corrects a chance or a mean of s, which must be exact, for the probability that was left out.
// If a simple enough fraction lies in the range that the true answer must be in, it returns that fraction:
// the chance that d6! passes 6 is 1/6, and not slightly less.
// isExact is false if the answer may still be off by what was left out.
func (s Spread) Completed(answer value.Value) (completed value.Value, isExact bool) {
	if s.LeftOut.IsZero() {
		return answer, true
	}
	known, _ := answer.AsRat()
	below := new(big.Rat)
	above := s.LeftOut.Rat()
	if far := s.farthest(); far.Sign() > 0 {
		below = above.Mul(above, far)
	}
	plain := simplestBetween(new(big.Rat).Sub(known, below), new(big.Rat).Add(known, above))
	luck := new(big.Rat).SetInt(new(big.Int).Mul(plain.Denom(), plain.Denom()))
	luck.Mul(luck, above)
	if luck.Cmp(coincidence) > 0 || plain.Sign() == 0 && known.Sign() != 0 {
		return answer, false
	}
	return value.Rat(plain), s.hasBothSidesOf(plain)
}

// hasBothSidesOf reports whether some outcome is below an average and some above, counting false as 0 and true as 1.
// If not, as for a chance of 0 or 1, only the outcomes that were left out could change the answer, and they are unknown.
func (s Spread) hasBothSidesOf(average *big.Rat) bool {
	var below, above bool
	for _, outcome := range s.Outcomes {
		n, isNumber := outcome.Value.AsRat()
		if !isNumber {
			n = new(big.Rat)
		}
		if outcome.Value == value.Bool(true) {
			n = big.NewRat(1, 1)
		}
		below = below || n.Cmp(average) < 0
		above = above || n.Cmp(average) > 0
	}
	return below && above
}

// Chances returns the chance of each outcome of s, which must be exact. It returns them as Completed corrects them,
// if every one can be corrected and they then add up to 1. Otherwise it returns them uncorrected, and isExact is false.
func (s Spread) Chances() (chances []value.Value, isExact bool) {
	for _, outcome := range s.Outcomes {
		chances = append(chances, value.Rat(outcome.Weight.Rat()))
	}
	if s.LeftOut.IsZero() {
		return chances, true
	}
	yesOrNo := Spread{Outcomes: []Outcome{{Value: value.Bool(false)}, {Value: value.Bool(true)}}, LeftOut: s.LeftOut}
	completed := make([]value.Value, len(chances))
	total := new(big.Rat)
	for i, chance := range chances {
		completed[i], isExact = yesOrNo.Completed(chance)
		if !isExact {
			return chances, false
		}
		share, _ := completed[i].AsRat()
		total.Add(total, share)
	}
	if total.Cmp(big.NewRat(1, 1)) != 0 {
		return chances, false
	}
	return completed, true
}

// farthest estimates the average size of the numbers that were left out, as twice the largest outcome.
// It is 0 if the outcomes are true and false.
func (s Spread) farthest() *big.Rat {
	most := new(big.Rat)
	for _, outcome := range s.Outcomes {
		if n, ok := outcome.Value.AsRat(); ok {
			size := new(big.Rat).Add(n, n)
			size.Abs(size)
			if size.Cmp(most) > 0 {
				most = size
			}
		}
	}
	return most
}

// simplestBetween returns the fraction with the smallest denominator from low to high, by their continued fractions.
// It overwrites its arguments.
func simplestBetween(low, high *big.Rat) *big.Rat {
	if low.IsInt() {
		return low
	}
	whole := new(big.Rat).SetInt(new(big.Int).Div(low.Num(), low.Denom()))
	if next := new(big.Rat).Add(whole, big.NewRat(1, 1)); next.Cmp(high) <= 0 {
		return next
	}
	rest := simplestBetween(high.Inv(high.Sub(high, whole)), low.Inv(low.Sub(low, whole)))
	return whole.Add(whole, rest.Inv(rest))
}
