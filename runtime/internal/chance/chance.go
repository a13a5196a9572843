// Package chance is the one source of randomness in play.
package chance

import (
	"encoding/json"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// A Source gives scripted faces and cards first, and then those of the host's dice or of a generator.
type Source struct {
	// Strict makes it a fault to roll or draw after a script has run out.
	Strict bool
	// Dice, if it is set, rolls in place of the generator.
	Dice func(low, high int64) (int64, error)
	// Real, if it is set, asks people for a whole roll or a card. It gives what they typed, or "" to leave it to chance.
	Real func(Request) (string, error)
	State
}

// A State is all that decides the rolls to come. A copy of it takes a game back to them.
type State struct {
	generator, seeded    rand.PCG
	faces                []int64
	cards                []card.Card
	fixedDice, fixedCard bool // something has been scripted
}

// SameAs reports whether nothing has been rolled, drawn or scripted since before.
func (c *Source) SameAs(before State) bool {
	return c.generator == before.generator && len(c.faces) == len(before.faces) && len(c.cards) == len(before.cards)
}

// Seed restarts the generator. Seeds that are close together give unrelated rolls.
func (c *Source) Seed(seed uint64) {
	c.generator.Seed(mix(seed), mix(^seed))
	c.seeded = c.generator
}

// Rolled reports whether the generator has been used since it was seeded.
func (c *Source) Rolled() bool { return c.generator != c.seeded }

// Scripted reports whether any dice or cards have been scripted.
func (c *Source) Scripted() bool { return c.fixedDice || c.fixedCard }

// ClearScript forgets what is scripted.
func (c *Source) ClearScript() { c.State = State{generator: c.generator, seeded: c.seeded} }

// Detach leaves the source with only a generator at seed 0, for trying something out.
func (c *Source) Detach() {
	*c = Source{}
	c.Seed(0)
}

// mix is the finishing step of SplitMix64.
func mix(n uint64) uint64 {
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

// FixDice scripts the next faces, after any that are waiting.
func (c *Source) FixDice(faces ...int64) {
	c.faces = slices.Concat(c.faces, faces)
	c.fixedDice = true
}

// FixCards scripts the next cards, after any that are waiting.
func (c *Source) FixCards(cards ...card.Card) {
	c.cards = slices.Concat(c.cards, cards)
	c.fixedCard = true
}

// Waiting returns the scripted faces and cards that have not been used.
func (c *Source) Waiting() ([]int64, []card.Card) { return c.faces, c.cards }

// IsUnscripted reports whether the next die comes straight from the generator.
func (c *Source) IsUnscripted() bool {
	return (!c.fixedDice || len(c.faces) == 0 && !c.Strict) && c.Dice == nil && c.Real == nil
}

// below returns a number from 0 to n-1, with no bias, by Lemire's method.
func (c *Source) below(n uint64) uint64 {
	high, low := bits.Mul64(c.generator.Uint64(), n)
	if low < n {
		for reject := -n % n; low < reject; {
			high, low = bits.Mul64(c.generator.Uint64(), n)
		}
	}
	return high
}

// Face rolls one die.
func (c *Source) Face(low, high int64) (face int64, err error) {
	switch {
	case len(c.faces) > 0:
		face, c.faces = c.faces[0], c.faces[1:]
	case c.fixedDice && c.Strict:
		return 0, diag.New(diag.Pos{}, diag.Scripted, "the scripted dice have run out").WithFix("give fix_dice more faces")
	case c.Dice != nil:
		face, err = c.Dice(low, high)
	default:
		return low + int64(c.below(uint64(high-low+1))), nil
	}
	if err != nil {
		return face, err
	}
	return face, checkFace(face, low, high)
}

func checkFace(face, low, high int64) error {
	if face < low || face > high {
		return impossible("a face of %d is impossible on a die that shows %d to %d", face, low, high)
	}
	return nil
}

// Card draws one of the cards whose bits are set in left.
func (c *Source) Card(left uint64) (card.Card, error) {
	if len(c.cards) == 0 {
		if c.fixedCard && c.Strict {
			return 0, diag.New(diag.Pos{}, diag.Scripted, "the scripted cards have run out").WithFix("give fix_cards more cards")
		}
		return NthCard(left, int64(c.below(uint64(bits.OnesCount64(left))))), nil
	}
	next, isLeft := among(left, c.cards[0])
	c.cards = c.cards[1:]
	if !isLeft {
		return 0, impossible("it is impossible to draw %s, which is not in the deck now", next.Name())
	}
	return next, nil
}

// among finds a card among those whose bits are set in left. Any joker will do for another.
func among(left uint64, wanted card.Card) (found card.Card, isLeft bool) {
	if jokers := left >> card.Suited << card.Suited; wanted.Joker() && jokers != 0 {
		return NthCard(jokers, 0), true
	}
	return wanted, left&(1<<wanted) != 0
}

// NthCard returns one of the cards whose bits are set in left, counting from 0.
func NthCard(left uint64, n int64) card.Card {
	for range n {
		left &= left - 1
	}
	return card.Card(bits.TrailingZeros64(left))
}

type savedSource struct {
	Generator []byte   `json:"generator"`
	Faces     []int64  `json:"faces,omitempty"`
	Cards     []string `json:"cards,omitempty"`
}

// MarshalJSON writes the generator's state and what is scripted.
func (c *Source) MarshalJSON() ([]byte, error) {
	generator, err := c.generator.MarshalBinary()
	if err != nil {
		return nil, err
	}
	saved := savedSource{Generator: generator, Faces: c.faces}
	for _, scripted := range c.cards {
		saved.Cards = append(saved.Cards, scripted.Code())
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (c *Source) UnmarshalJSON(data []byte) error {
	var saved savedSource
	if err := json.Unmarshal(data, &saved); err != nil {
		return err
	}
	c.State = State{faces: saved.Faces, fixedDice: len(saved.Faces) > 0}
	for _, code := range saved.Cards {
		scripted, err := card.Parse(code)
		if err != nil {
			return err
		}
		c.FixCards(scripted)
	}
	return c.generator.UnmarshalBinary(saved.Generator)
}
