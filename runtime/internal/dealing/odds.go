package dealing

import (
	"math/bits"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// Where a question reads only some properties of a deck's cards, such as their suits, the odds draw the first card of each
// class that is alike in those. Decks that differ only in other ways are then the same state.

// Seen is what the rules read of a card.
type Seen uint

// The things to read.
const (
	seenAtAll Seen = 1 << iota
	seenRank
	seenSuit
	seenColor
	seenJoker
	SeenWhole = ^Seen(0)
)

// SeenBy returns what reading some members of a card sees of it.
func SeenBy(members []*model.Member) Seen {
	seen := seenAtAll
	for _, member := range members {
		switch member.Property {
		case model.PropRank:
			seen |= seenRank
		case model.PropSuit:
			seen |= seenSuit
		case model.PropColor:
			seen |= seenColor
		case model.PropJoker:
			seen |= seenJoker
		default:
			return SeenWhole
		}
	}
	return seen
}

// firstAlike returns, for each card, the first that looks the same, or nil if no two do.
func firstAlike(seen Seen) []int {
	if seen == SeenWhole {
		return nil
	}
	return alikeBy()[seen]
}

var alikeBy = sync.OnceValue(func() (all [2 * seenJoker][]int) {
	for seen := range all {
		all[seen] = findAlike(Seen(seen))
	}
	return all
})

func findAlike(seen Seen) []int {
	alike, firsts := make([]int, card.Suited+card.MaxJokers), map[string]int{}
	for i := range alike {
		c := card.Card(i)
		var look strings.Builder
		for j, property := range []value.Value{c.Rank(), c.Suit(), c.Color(), value.Bool(c.Joker())} {
			if seen&(seenRank<<j) != 0 {
				look.WriteString(property.Quoted() + " ")
			}
		}
		if _, isKnown := firsts[look.String()]; !isKnown {
			firsts[look.String()] = i
		}
		alike[i] = firsts[look.String()]
	}
	return alike
}

// See notes that the question under way, if there is one, reads something of the cards of a deck.
// It returns all that it reads of them.
func See(t *eval.Thread, deck *state.Slot, seen Seen) Seen {
	if t.Plan == nil {
		return SeenWhole
	}
	all, err := t.Plan.See(deck, uint(seen))
	t.Check(err)
	return Seen(all)
}

// chooseCard has the odds choose among the cards that are left, or among those that stand for their classes.
func chooseCard(t *eval.Thread, left uint64, seen Seen) card.Card {
	count := int64(bits.OnesCount64(left))
	if seen == SeenWhole {
		return chance.NthCard(left, t.Explorer.Index(count))
	}
	alike := firstAlike(seen)
	weights, standing := make([]int64, len(alike)), map[int]int{}
	for i, first := range alike {
		if left&(1<<i) == 0 {
			continue
		}
		if _, isKnown := standing[first]; !isKnown {
			standing[first] = i
		}
		weights[standing[first]]++
	}
	return card.Card(t.Explorer.Weighted(weights, count))
}

// A Dealer is in the slot of a deck or a table while the odds have dealt from it without saying which cards.
type Dealer interface {
	// Draw returns the kind of the next card: a card or a row. With alike, it may be the first that is alike.
	Draw(alike []int) int
	// Left returns how many cards there are.
	Left() int64
	// GiveUp starts the question again, with the cards dealt in the ordinary way.
	GiveUp()
}

// DealerIn returns the dealer in the slot of a deck or a table, or nil.
func DealerIn(t *eval.Thread, slot *state.Slot) Dealer {
	dealer, _ := t.Cache.Read(slot).Thing().(Dealer)
	return dealer
}

// requireKnown makes sure that a slot says which cards have been drawn.
func requireKnown(t *eval.Thread, slot *state.Slot) {
	if dealer := DealerIn(t, slot); dealer != nil {
		dealer.GiveUp()
	}
}
