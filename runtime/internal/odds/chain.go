package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A chain solves a process, such as a fight, as a Markov chain over its distinct states. A lap is one round of it.
// A state leaves out the lap counter, so its transitions are worked out once for all laps, unless the rules read the counter.
type chain struct {
	*Explorer
	counter *state.Slot
	lastLap int64
	step    func() (done bool)

	states         *tally // the value of each says whether the process is done, or is a refusal
	transitions    []*transitions
	result         Spread
	task, explored int
}

// transitions are the transitions from one state.
type transitions struct {
	to      []transition
	leftOut dist.Weight
}

type transition struct {
	state   int
	weight  dist.Weight
	nextLap bool
}

// stateWeights are how likely each state is. They keep the states in the order that they were reached.
type stateWeights struct {
	states  []int
	weights []dist.Weight // by state
}

func (c *stateWeights) add(state int, weight dist.Weight) {
	if state >= len(c.weights) {
		c.weights = append(c.weights, make([]dist.Weight, state+1-len(c.weights))...)
	}
	if c.weights[state].IsZero() && !weight.IsZero() {
		c.states = append(c.states, state)
	}
	c.weights[state] = c.weights[state].Add(weight)
}

func (c *stateWeights) total() dist.Weight {
	var total dist.Weight
	for _, state := range c.states {
		total = total.Add(c.weights[state])
	}
	return total
}

// Chain calls step until it is done, as one part. A step may add 1 to counter, and must be done once that is at lastLap.
func (x *Explorer) Chain(counter *state.Slot, lastLap int64, step func() (done bool)) {
	x.choose(func() *Spread {
		x.calls.refuseEquations()
		c := chain{Explorer: x, counter: counter, lastLap: lastLap, step: step, states: x.newTally()}
		c.states.ignored = counter
		c.task = x.startTask(nil)
		var now stateWeights
		now.add(c.states.find(value.Bool(false), Locals{}), x.one)
		for lap := counter.Int(); len(now.states) > 0; lap++ {
			if !x.Exact && now.total().Float() < negligible {
				c.result.LeftOut = c.result.LeftOut.Add(now.total())
				break
			}
			now = c.runLap(lap, now)
		}
		x.endTask(c.task)
		return &c.result
	})
}

// runLap advances the states to the start of the next lap, and adds those that finish to the result.
func (c *chain) runLap(lap int64, now stateWeights) (next stateWeights) {
	var done stateWeights
	for len(now.states) > 0 {
		var later stateWeights
		for _, from := range now.states {
			weight := now.weights[from]
			transitions := c.transitionsFrom(from, lap)
			c.Spend(len(transitions.to) * (1 + weight.Cost()))
			if !transitions.leftOut.IsZero() {
				c.result.LeftOut = c.result.LeftOut.Add(weight.Mul(transitions.leftOut))
			}
			for _, transition := range transitions.to {
				into := &later
				if transition.nextLap {
					into = &next
				} else if c.states.Outcomes[transition.state].Value != value.Bool(false) {
					into = &done
				}
				into.add(transition.state, weight.Mul(transition.weight))
			}
		}
		now = later
	}
	for _, at := range done.states {
		writes := append(slices.Clip(c.states.Outcomes[at].writes), state.Write{Slot: c.counter, Value: value.Int(lap)})
		c.result.Outcomes = append(c.result.Outcomes, Outcome{Value: c.states.Outcomes[at].Value, Weight: done.weights[at], writes: writes})
	}
	c.CheckSize(len(c.result.Outcomes), c.states.bytes)
	return next
}

func (c *chain) transitionsFrom(from int, lap int64) *transitions {
	if from >= len(c.transitions) {
		c.transitions = append(c.transitions, make([]*transitions, from+1-len(c.transitions))...)
	}
	if c.transitions[from] != nil && lap < c.lastLap {
		return c.transitions[from]
	}
	c.apply(c.states.Outcomes[from].writes)
	c.world.Set(c.counter, value.Int(lap))
	c.RoundRead = false
	c.explored++
	c.tasks[c.task].started, c.tasks[c.task].pieces = c.explored, len(c.states.Outcomes)
	found := &transitions{}
	step := func() value.Value { return value.Bool(c.step()) }
	found.leftOut = c.each(c.one, step, func(done value.Value, weight dist.Weight) {
		to := c.states.find(done, Locals{})
		found.to = append(found.to, transition{state: to, weight: weight, nextLap: c.counter.Int() != lap})
	})
	c.world.Rollback(c.states.mark)
	if !c.RoundRead {
		c.transitions[from] = found
	}
	return found
}
