package chance

import (
	"math/bits"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Handful is a few plain dice that one number from the generator is enough for.
type Handful struct {
	count int64
	sides uint64
	ways  uint64
}

// HandfulOf reports whether a term is a handful.
func HandfulOf(term dice.Term) (h Handful, ok bool) {
	const mostWays = 1 << 48 // leaves a throw one chance in 65,536 of being made again
	count, sides, isPlain := term.Plain()
	if !isPlain || sides < 2 || sides > mostWays {
		return h, false
	}
	h = Handful{count, uint64(sides), 1}
	for range count {
		overflow, ways := bits.Mul64(h.ways, h.sides)
		if overflow != 0 || ways > mostWays {
			return h, false
		}
		h.ways = ways
	}
	return h, true
}

// Count returns how many dice there are.
func (h *Handful) Count() int64 { return h.count }

// Thrown is a fraction whose first digits, in the base of the dice, are their faces.
type Thrown struct{ rest uint64 }

// Throw rolls a handful straight from the generator, with no bias.
func (c *Source) Throw(h *Handful) Thrown {
	for {
		n := c.generator.Uint64()
		if low := n * h.ways; low >= h.ways || low >= -h.ways%h.ways {
			return Thrown{n}
		}
	}
}

// Face gives the faces one by one, so that a roll which is traced is the same as one that is only summed.
func (t *Thrown) Face(low, high int64) (int64, error) {
	var digit uint64
	digit, t.rest = bits.Mul64(t.rest, uint64(high-low+1))
	return low + int64(digit), nil
}

// Sum throws a handful, and adds up its faces.
func (c *Source) Sum(h *Handful) int64 {
	thrown := c.Throw(h)
	var total int64
	for range h.count {
		face, _ := thrown.Face(1, int64(h.sides)) // it never fails
		total += face
	}
	return total
}
