package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/dealing"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// mayDraw reports whether n draws a card, itself or through defines.
func mayDraw(n *model.Node) bool {
	var visited []*model.Define
	var draws func(n *model.Node) bool
	draws = func(n *model.Node) bool {
		found := false
		n.Walk(func(inner *model.Node) {
			found = found || inner.Calls(model.FnDraw)
			if define := inner.Define(); define != nil && !slices.Contains(visited, define) {
				visited = append(visited, define)
				found = found || draws(define.Body.Body)
			}
		})
		return found
	}
	return n.Effects&model.Changes != 0 && draws(n)
}

// partialDraw rewrites a draw of which only some fields are read.
func (p *pass) partialDraw(n *model.Node, fields []*model.Member) *model.Node {
	seen := dealing.SeenBy(fields)
	return p.withArguments(n, func(c eval.Call) value.Value { return dealing.Draw(p.Thread, c, seen) })
}

// A dealt is in the slot of a deck or a table from which hands have been dealt, but not looked at.
type dealt struct {
	*game
	bags.Deck
	explorer *odds.Explorer
	slot     *state.Slot
	site     any // that dealt the first hand
}

func (dealt) Name() string { return "hands" }
func (dealt) Sort() string { return "some hands of cards" }

func (d *dealt) Parts() []value.Value {
	return []value.Value{d.Note.Value, value.Int(int64(d.Dealt)), numbers(d.Copies)}
}

func numbers(counts []int64) value.Value {
	values := make([]value.Value, len(counts))
	for i, count := range counts {
		values[i] = value.Int(count)
	}
	return value.List(values...)
}

func (d *dealt) GiveUp() { d.startAgain(d.site) }

func (d *dealt) Left() int64 {
	left := -int64(d.Dealt)
	for _, copies := range d.Copies {
		left += copies
	}
	return left
}

// addHand deals some cards, each kind of which gives some items.
func (d *dealt) addHand(maker *bags.Maker, items [][]value.Value, count int) {
	// A refusal that is caught would undo what had been observed of the hand, and so what that says of the others.
	if d.Explorer != d.explorer || d.Explorer.Catchers > 0 || int64(count) > d.Left() {
		d.GiveUp()
	}
	after := *d
	maker.AddHand(&after.Deck, items, count)
	d.Set(d.slot, value.Of(&after))
}

// Draw deals a hand of one card, and looks at it.
func (d *dealt) Draw(alike []int) int {
	if d.Explorer != d.explorer {
		d.GiveUp()
	}
	items := make([][]value.Value, len(d.Copies))
	for kind := range items {
		items[kind] = []value.Value{value.Int(int64(kind))}
		if alike != nil {
			items[kind][0] = value.Int(int64(alike[kind]))
		}
	}
	maker := d.question().NewMaker(d.site)
	d.addHand(maker, items, 1)
	drawn, _ := maker.Bag().Unordered().AsList()
	kind, _ := drawn[0].AsInt()
	return int(kind)
}

// A trial is in the slot of a deck or a table while a roll is tried with each kind of card in turn.
type trial struct {
	*dealt
	kind int // that has been drawn, or -1
}

func (t trial) Parts() []value.Value {
	return []value.Value{value.Text("trial"), value.Int(int64(t.kind)), numbers(t.Copies)}
}

// Left gives up, since each card of a hand would find another number.
func (t trial) Left() int64 {
	t.GiveUp()
	return 0
}

func (t trial) Draw([]int) int {
	if t.kind >= 0 || t.Explorer != t.explorer {
		t.GiveUp()
	}
	t.kind = t.Explorer.Weighted(t.Copies, t.dealt.Left()+int64(t.Dealt))
	t.Set(t.slot, value.Of(t))
	return t.kind
}

// deal adds rolls that change the game, as a hand. The condition is that each draws just one card from one deck,
// does nothing else, and gives items that follow from that card alone. spread has the outcomes of one roll.
func (g *gathering) deal(spread *odds.Spread, roll func() value.Value, count int) {
	deck := g.deckChangedIn(spread)
	if deck == nil {
		g.startAgain(g.site)
		return
	}
	items := g.itemsByKind(deck, roll)
	if deck.Note == nil {
		deck.Note = g.Explorer.NewNote()
	}
	deck.addHand(g.Maker, items, count)
}

// itemsByKind tries a roll with each kind of card in turn.
func (g *gathering) itemsByKind(deck *dealt, roll func() value.Value) [][]value.Value {
	tried, before := *deck, deck.slot.Value
	tried.site = g.site
	byKind, isAlone := g.Explorer.Probe(func() value.Value {
		g.Set(deck.slot, value.Of(trial{&tried, -1}))
		items := roll()
		after, isTrial := deck.slot.Value.Thing().(trial)
		g.Set(deck.slot, before)
		if !isTrial || after.kind < 0 {
			g.startAgain(g.site)
		}
		return value.List(value.Int(int64(after.kind)), items)
	})
	if !isAlone || !byKind.LeftOut.IsZero() {
		g.startAgain(g.site)
	}
	items := make([][]value.Value, len(deck.Copies))
	var kinds model.SlotSet
	for _, outcome := range byKind.Outcomes {
		parts, _ := outcome.Value.AsList()
		kind, _ := parts[0].AsInt()
		if kinds.Has(int(kind)) { // then it rolls something else too
			g.startAgain(g.site)
		}
		kinds.Add(int(kind))
		items[kind], _ = parts[1].AsList()
	}
	return items
}

// deckChangedIn returns a deck or a table that the first of some outcomes draws from, or nil.
func (g *gathering) deckChangedIn(spread *odds.Spread) *dealt {
	if len(spread.Outcomes) == 0 {
		return nil
	}
	var deck *dealt
	consider := func(slot *state.Slot, copies func() []int64) {
		if !spread.Outcomes[0].Changes(slot) {
			return
		}
		switch old := slot.Value.Thing().(type) {
		case *dealt:
			deck = old
		case nil:
			deck = &dealt{game: g.game, Deck: bags.Deck{Copies: copies()}, explorer: g.Explorer, slot: slot, site: g.site}
		}
	}
	for _, cards := range g.Rules.Decks {
		consider(&g.Decks[cards.ID], func() []int64 {
			dealing.See(g.Thread, &g.Decks[cards.ID], dealing.SeenWhole)
			copies, left := make([]int64, card.Suited+card.MaxJokers), dealing.Undrawn(g.Thread, cards, diag.Pos{})
			for kind := range copies {
				copies[kind] = int64(left >> kind & 1)
			}
			return copies
		})
	}
	for _, table := range g.Rules.Tables {
		consider(&g.Tables[table.ID], func() []int64 { return dealing.UndrawnRows(g.Thread, table, diag.Pos{}) })
	}
	return deck
}
