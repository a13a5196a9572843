package odds

import (
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A diceKey identifies a roll. Its outcomes do not depend on the state, so they are cached.
type diceKey struct {
	term         string // "" for plain dice
	count, sides int64
	isPool       bool
}

func (x *Explorer) cached(key diceKey, find func() *Spread) *Spread {
	spread := x.dice[key]
	if spread == nil {
		spread = find()
		x.dice[key] = spread
	}
	return spread
}

// Roll chooses among the totals of a term.
func (x *Explorer) Roll(term dice.Term) value.Value {
	return x.choose(func() *Spread { return x.Totals(term) }).Value
}

// Totals returns the outcomes of a term.
func (x *Explorer) Totals(term dice.Term) *Spread {
	var key diceKey
	var plain bool
	key.count, key.sides, plain = term.Plain()
	if !plain {
		key.term = term.String()
	}
	return x.cached(key, func() *Spread {
		totals, err := dist.Of(term, x.Exact, x.meter)
		x.Check(err)
		spread := &Spread{Outcomes: make([]Outcome, len(totals.Outcomes)), LeftOut: totals.LeftOut}
		for i, total := range totals.Outcomes {
			spread.Outcomes[i] = Outcome{Value: value.Int(total.Value), Weight: total.Weight}
		}
		return spread
	})
}

// Index chooses evenly among 0 to n-1.
func (x *Explorer) Index(n int64) int64 {
	if n > int64(x.meter.Limits.OddsOutcomes) {
		x.Check(limit.Exceeded(x.meter.Limits.OddsOutcomes, "different outcomes"))
	}
	die, err := dice.Sum(1, n)
	x.Check(err)
	face, _ := x.Roll(die).AsInt()
	return face - 1
}

// Pool chooses among the sorted faces of some dice.
func (x *Explorer) Pool(count, sides int64) value.Value {
	return x.choose(func() *Spread {
		return x.cached(diceKey{count: count, sides: sides, isPool: true}, func() *Spread {
			pools, err := dist.Pool(count, sides, x.Exact, x.meter)
			x.Check(err)
			return x.spreadOfPools(pools)
		})
	}).Value
}

// Kept chooses among the sorted faces that any term keeps.
func (x *Explorer) Kept(term dice.Term) value.Value {
	return x.choose(func() *Spread { return x.Faces(term) }).Value
}

func (x *Explorer) spreadOfPools(pools []dist.PoolOutcome) *Spread {
	const bytesPerFace = 16
	bytes := 0
	for _, pool := range pools {
		bytes += len(pool.Faces) * bytesPerFace
	}
	if bytes > x.meter.Limits.OddsBytes {
		x.Check(limit.Exceeded(x.meter.Limits.OddsBytes, "bytes of outcomes"))
	}
	spread := &Spread{Outcomes: make([]Outcome, len(pools))}
	for i, pool := range pools {
		faces := make([]value.Value, len(pool.Faces))
		for j, face := range pool.Faces {
			faces[j] = value.Int(face)
		}
		spread.Outcomes[i] = Outcome{Value: value.List(faces...), Weight: pool.Weight}
	}
	return spread
}

// Weighted chooses an index of weights, which add up to total.
func (x *Explorer) Weighted(weights []int64, total int64) int {
	index, _ := x.choose(func() *Spread {
		spread := &Spread{}
		for i, weight := range weights {
			if weight > 0 {
				spread.Outcomes = append(spread.Outcomes, Outcome{Value: value.Int(int64(i)), Weight: dist.Ratio(weight, total, x.Exact)})
			}
		}
		return spread
	}).Value.AsInt()
	return int(index)
}

// Faces returns the outcomes of Kept.
func (x *Explorer) Faces(term dice.Term) *Spread {
	return x.cached(diceKey{term: term.String(), isPool: true}, func() *Spread {
		pools, leftOut, err := dist.Kept(term, x.Exact, x.meter)
		x.Check(err)
		spread := x.spreadOfPools(pools)
		spread.LeftOut = leftOut
		return spread
	})
}
