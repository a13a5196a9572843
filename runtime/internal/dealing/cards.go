package dealing

import (
	"math/bits"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// Undrawn returns the cards that are still in a deck, as bits.
func Undrawn(t *eval.Thread, deck *model.Deck, pos diag.Pos) uint64 {
	jokers := t.Whole(t.Steady(deck.Jokers, nil, nil), pos)
	if jokers < 0 || jokers > card.MaxJokers {
		t.Failf(deck.Pos, diag.Range, "a deck has from 0 to %d jokers, not %d", card.MaxJokers, jokers)
	}
	requireKnown(t, &t.Decks[deck.ID])
	drawn, _ := t.Cache.Read(&t.Decks[deck.ID]).AsInt()
	return (1<<(card.Suited+jokers) - 1) &^ uint64(drawn)
}

// CardsLeft returns how many cards are still in a deck.
func CardsLeft(t *eval.Thread, deck *model.Deck, pos diag.Pos) int64 {
	if dealer := DealerIn(t, &t.Decks[deck.ID]); dealer != nil {
		return dealer.Left()
	}
	return int64(bits.OnesCount64(Undrawn(t, deck, pos)))
}

func draw(t *eval.Thread, c eval.Call) value.Value { return Draw(t, c, SeenWhole) }

// Draw carries out a call of draw. For the odds, a card may stand for all that look the same in what is seen of it.
func Draw(t *eval.Thread, c eval.Call, seen Seen) value.Value {
	pos := *c.At
	if table := dealtTable(t, c.Args[0]); table != nil {
		return drawRow(t, table, pos)
	}
	deck := eval.As[*model.Deck](t, c.Args[0], "deck or table", pos)
	drawn, isReal := takeCard(t, deck, seen, pos)
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "draw from " + deck.Name(), Value: drawn.Value(), Pos: pos, Hidden: isReal})
	}
	t.Host.Changed()
	return drawn.Value()
}

// takeCard takes a card out of a deck. A real one needs no telling, since people have just drawn it.
func takeCard(t *eval.Thread, deck *model.Deck, seen Seen, pos diag.Pos) (drawn card.Card, isReal bool) {
	slot := &t.Decks[deck.ID]
	if dealer := DealerIn(t, slot); dealer != nil {
		return card.Card(dealer.Draw(firstAlike(seen))), false
	}
	left := Undrawn(t, deck, pos)
	if left == 0 {
		t.Fail(pos, diag.New(pos, diag.Range, "%s has no cards left", deck.Name()).WithFix("shuffle it when its .left is 0"))
	}
	seen = See(t, slot, seen)
	if t.Explorer != nil {
		drawn = chooseCard(t, left, seen)
	} else {
		drawn, isReal = nextCard(t, deck, left, pos)
	}
	t.Set(slot, value.Int(slot.Int()|1<<drawn))
	return drawn, isReal
}

func nextCard(t *eval.Thread, deck *model.Deck, left uint64, pos diag.Pos) (drawn card.Card, isReal bool) {
	drawn, isReal, err := t.Chance.DrawReal(chance.Request{Deck: deck.Name(), Left: left, IsWhole: t.Decks[deck.ID].Int() == 0})
	if err == nil && !isReal {
		drawn, err = t.Chance.Card(left)
	}
	t.CheckAt(pos, err)
	return drawn, isReal
}

func shuffle(t *eval.Thread, c eval.Call) value.Value {
	if table := dealtTable(t, c.Args[0]); table != nil {
		shuffleRows(t, table, t.Items(c.Arg(1), *c.At), *c.At)
		return value.Value{}
	}
	deck := eval.As[*model.Deck](t, c.Args[0], "deck or table", *c.At)
	var inUse int64
	for _, v := range t.Items(c.Arg(1), *c.At) {
		if !v.IsNone() {
			inUse |= 1 << asCard(t, v, *c.At)
		}
	}
	slot := &t.Decks[deck.ID]
	if inUse != 0 {
		requireKnown(t, slot)
		See(t, slot, SeenWhole)
	}
	if drawn := slot.Int() & inUse; drawn != 0 {
		t.Set(slot, value.Int(drawn))
	} else {
		t.Set(slot, value.Value{})
	}
	t.Note("shuffle", deck.Name())
	t.Host.Changed()
	return value.Value{}
}

func asCard(t *eval.Thread, v value.Value, pos diag.Pos) card.Card {
	if c, ok := v.Thing().(card.Card); ok {
		return c
	}
	c, err := card.Parse(v.Filled())
	t.CheckAt(pos, err)
	return c
}

func cardNamed(t *eval.Thread, c eval.Call) value.Value { return asCard(t, c.Args[0], *c.At).Value() }

func fixCards(t *eval.Thread, c eval.Call) value.Value {
	var cards []card.Card
	for _, v := range eval.Scripted(t, c) {
		cards = append(cards, asCard(t, v, *c.At))
	}
	_, waiting := t.Chance.Waiting()
	t.CheckAt(*c.At, t.Meter.MakeList(len(waiting)+len(cards)))
	t.Chance.FixCards(cards...)
	return value.Value{}
}
