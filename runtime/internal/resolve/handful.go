package resolve

import (
	"math/bits"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A handful is a few plain dice that one number from the generator is enough for.
type handful struct {
	count int64
	sides uint64
	ways  uint64
}

// handfulOf reports whether a term is a handful.
func handfulOf(term dice.Term) (h handful, ok bool) {
	const mostWays = 1 << 48 // leaves a throw one chance in 65,536 of being made again
	count, sides, plain := term.Plain()
	h = handful{count, uint64(sides), 1}
	if !plain || sides < 2 || sides > mostWays {
		return h, false
	}
	for range count {
		high, ways := bits.Mul64(h.ways, h.sides)
		if h.ways = ways; high != 0 || ways > mostWays {
			return h, false
		}
	}
	return h, true
}

// throw returns a number whose first digits, as a fraction in the base of the dice, are their faces with no bias.
func (c *Chance) throw(h *handful) uint64 {
	for {
		if n := c.generator.Uint64(); h.accepts(n) {
			return n
		}
	}
}

func (h *handful) accepts(n uint64) bool { return n*h.ways >= h.ways || n*h.ways >= -h.ways%h.ways }

// summed is a handful that is rolled straight from the generator, unless its faces are scripted or told.
type summed struct {
	handful
	m      *Machine
	inFull expr
}

//go:noinline
func (s *summed) code() expr {
	return func(f *frame) value.Value {
		chance := s.m.Chance
		if s.m.Trace != nil || s.m.forbidden != 0 || !chance.unscripted() {
			return s.inFull(f)
		}
		rest := chance.generator.Uint64()
		if !s.accepts(rest) {
			rest = chance.throw(&s.handful)
		}
		total := s.count
		for left, sides := s.count, s.sides; left > 0; left-- {
			var digit uint64
			digit, rest = bits.Mul64(rest, sides)
			total += int64(digit)
		}
		return value.Int(total)
	}
}

// thrown gives the faces of a handful one by one, so that a roll which is told is the same as one that is only summed.
type thrown struct{ rest uint64 }

func (t *thrown) Face(low, high int64) (int64, error) {
	var digit uint64
	digit, t.rest = bits.Mul64(t.rest, uint64(high-low+1))
	return low + int64(digit), nil
}
