package dist

import (
	"math"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A PoolOutcome is one set of faces and its chance.
type PoolOutcome struct {
	Faces  []int64 // highest first
	Weight Weight
}

// Pool returns every set of faces that count dice can show, in rising order.
func Pool(count, sides int64, exact bool, meter *limit.Meter) ([]PoolOutcome, error) {
	if _, err := dice.Sum(count, sides); err != nil {
		return nil, err
	}
	p := pool{budget: budget{meter: meter}, exact: exact}
	n := float64(count)
	p.checkDice(n)
	if p.err != nil {
		return nil, p.err
	}
	outcomes := multisets(n, float64(sides))
	size := n * math.Log2(float64(sides))
	p.stepsEach = 10 + n/16 + size/64
	bytes := outcomes * (48 + 8*n)
	if exact {
		bytes += outcomes * (64 + size/8)
	}
	p.checkOutcomes(outcomes)
	p.checkSteps(outcomes * p.stepsEach)
	p.checkBytes(bytes)
	if p.err != nil {
		return nil, p.err
	}
	p.fail(meter.Take(int(bytes)))
	p.outcomes = make([]PoolOutcome, 0, int(outcomes))
	p.den = raise(big.NewInt(sides), int(count))
	p.extend(make([]int64, 0, count), sides, bigOne)
	p.flush()
	if p.err != nil {
		return nil, p.err
	}
	return p.outcomes, nil
}

type pool struct {
	budget
	exact     bool
	stepsEach float64
	den       *big.Int
	outcomes  []PoolOutcome
}

// extend fills faces to its capacity in every way that uses no face above highest.
// ways is how many ways the faces so far can be placed among all the dice.
func (p *pool) extend(faces []int64, highest int64, ways *big.Int) {
	left := cap(faces) - len(faces)
	p.record(append(faces, slices.Repeat([]int64{1}, left)...), ways)
	for face := int64(2); face <= highest && left > 0; face++ {
		run := faces
		runWays := ways
		for n := 1; n <= left && p.err == nil; n++ {
			run = append(run, face)
			runWays = times(runWays, big.NewInt(int64(left-n+1)))
			runWays.Quo(runWays, big.NewInt(int64(n)))
			p.extend(run, face-1, runWays)
		}
	}
}

func (p *pool) record(faces []int64, ways *big.Int) {
	p.spend(p.stepsEach)
	w := exactWeight(ways, p.den)
	if !p.exact {
		w = floatWeight(w.Float())
	}
	if !w.IsZero() {
		p.outcomes = append(p.outcomes, PoolOutcome{slices.Clone(faces), w})
	}
}
