package odds

import (
	"math/big"

	"github.com/cowl-lang/cowl/lang/value"
)

// coincidence is about how often a fraction that Completed finds plain enough would lie so near by luck.
var coincidence = big.NewRat(1, 100_000)

// Completed returns a chance or a mean of s, which must be exact, with what was left out made good if that gives a plain fraction.
// So the chance that d6! passes 6 is 1/6, and not a hair less.
func (s Spread) Completed(answer value.Value) value.Value {
	if s.LeftOut.IsZero() {
		return answer
	}
	known, _ := answer.AsRat()
	below, above := new(big.Rat), s.LeftOut.Rat()
	if far := s.farthest(); far.Sign() > 0 {
		below = above.Mul(above, far)
	}
	plain := simplestBetween(new(big.Rat).Sub(known, below), new(big.Rat).Add(known, above))
	luck := new(big.Rat).SetInt(new(big.Int).Mul(plain.Denom(), plain.Denom()))
	if luck.Mul(luck, above).Cmp(coincidence) > 0 || plain.Sign() == 0 {
		return answer
	}
	return value.Rat(plain)
}

// farthest bounds the average size of the numbers that were left out, at twice the largest that was met. It is 0 for truths.
func (s Spread) farthest() *big.Rat {
	most := new(big.Rat)
	for _, outcome := range s.Outcomes {
		if n, ok := outcome.Value.AsRat(); ok {
			if size := new(big.Rat).Add(n, n); size.Abs(size).Cmp(most) > 0 {
				most = size
			}
		}
	}
	return most
}

// simplestBetween follows the continued fractions of its bounds until they part. It uses them up.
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
