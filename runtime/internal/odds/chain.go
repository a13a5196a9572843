package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A chain solves a process, such as a fight, over its distinct states. A state leaves out the counter of laps, so that
// what follows from it is worked out once and serves for every lap, unless the rules read the counter.
type chain struct {
	*Explorer
	counter *state.Slot
	lastLap int64
	step    func() (done bool)

	states *tally // the value of each says whether the process is done
	moves  []*moves
	result Spread
}

// moves are the ways on from one state.
type moves struct {
	to      []move
	leftOut dist.Weight
}

type move struct {
	state   int
	weight  dist.Weight
	nextLap bool
}

// A crowd is how likely each state is, in the order that they were reached.
type crowd struct {
	states  []int
	weights []dist.Weight // by state
}

func (c *crowd) add(state int, weight dist.Weight) {
	if state >= len(c.weights) {
		c.weights = append(c.weights, make([]dist.Weight, state+1-len(c.weights))...)
	}
	if c.weights[state].IsZero() && !weight.IsZero() {
		c.states = append(c.states, state)
	}
	c.weights[state] = c.weights[state].Add(weight)
}

func (c *crowd) total() dist.Weight {
	var total dist.Weight
	for _, state := range c.states {
		total = total.Add(c.weights[state])
	}
	return total
}

// Chain calls step until it is done, as one part. A step may add 1 to counter, and must be done once that is at lastLap.
func (x *Explorer) Chain(counter *state.Slot, lastLap int64, step func() (done bool)) {
	x.choose(func() *Spread {
		c := chain{Explorer: x, counter: counter, lastLap: lastLap, step: step, states: x.newTally()}
		c.states.ignored = counter
		var now crowd
		now.add(c.states.find(value.Bool(false), Locals{}), x.one)
		for lap := counter.Int(); len(now.states) > 0; lap++ {
			if !x.Exact && now.total().Float() < negligible {
				c.result.LeftOut = c.result.LeftOut.Add(now.total())
				break
			}
			now = c.runLap(lap, now)
		}
		return &c.result
	})
}

// runLap carries a crowd to the start of the next lap, and adds those that finish to the result.
func (c *chain) runLap(lap int64, now crowd) (next crowd) {
	var done crowd
	for len(now.states) > 0 {
		var later crowd
		for _, from := range now.states {
			weight, moves := now.weights[from], c.movesFrom(from, lap)
			c.host.Check(c.meter.Spend(len(moves.to) * (1 + weight.Cost())))
			if !moves.leftOut.IsZero() {
				c.result.LeftOut = c.result.LeftOut.Add(weight.Mul(moves.leftOut))
			}
			for _, move := range moves.to {
				into := &later
				if move.nextLap {
					into = &next
				} else if c.states.Outcomes[move.state].Value == value.Bool(true) {
					into = &done
				}
				into.add(move.state, weight.Mul(move.weight))
			}
		}
		now = later
	}
	for _, at := range done.states {
		writes := append(slices.Clip(c.states.Outcomes[at].writes), state.Write{Slot: c.counter, Value: value.Int(lap)})
		c.result.Outcomes = append(c.result.Outcomes, Outcome{Weight: done.weights[at], writes: writes})
	}
	c.states.checkSize(len(c.result.Outcomes))
	return next
}

func (c *chain) movesFrom(from int, lap int64) *moves {
	if from >= len(c.moves) {
		c.moves = append(c.moves, make([]*moves, from+1-len(c.moves))...)
	}
	if c.moves[from] != nil && lap < c.lastLap {
		return c.moves[from]
	}
	c.apply(c.states.Outcomes[from].writes)
	c.world.Set(c.counter, value.Int(lap))
	c.LapRead = false
	found := &moves{}
	found.leftOut = c.each(c.one, func() value.Value { return value.Bool(c.step()) }, func(done value.Value, weight dist.Weight) {
		found.to = append(found.to, move{c.states.find(done, Locals{}), weight, c.counter.Int() != lap})
	})
	c.world.Rollback(c.states.mark)
	if !c.LapRead {
		c.moves[from] = found
	}
	return found
}
