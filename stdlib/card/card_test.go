package card_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/card"
)

func TestParse(t *testing.T) {
	for want, spellings := range map[string][]string{
		`Q♥ "QH" 12 hearts red`:        {"QH", "qh", "Q♥", "Q♥\ufe0f", "Q♡", " Queen  of Hearts ", "q h"},
		`10♠ "10S" 10 spades black`:    {"10S", "TS", "ten of spades", "10 of spades"},
		`A♣ "AC" 14 clubs black`:       {"AC", "the ace of clubs"},
		`2♦ "2D" 2 diamonds red`:       {"2d", "deuce of diamonds"},
		`Joker "joker" none none none`: {"joker", "JOKER"},
	} {
		for _, text := range spellings {
			c, err := card.Parse(text)
			saved, _ := json.Marshal(c.Value())
			if got := fmt.Sprint(c.Name(), " ", string(saved), " ", c.Rank(), c.Suit(), c.Color()); err != nil || got != want {
				t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
			}
		}
	}
	for _, text := range []string{"", "Q", "H", "1S", "11H", "QX", "queens", "aces", "QH KS"} {
		if c, err := card.Parse(text); err == nil || diag.All(err)[0].Code != diag.Scripted {
			t.Errorf("%q: got %s, %v; want an error about scripted cards", text, c.Name(), err)
		}
	}
}

func TestEachCardMatchesOnlyItself(t *testing.T) {
	for a := range card.Card(card.Suited + card.MaxJokers) {
		for b := range card.Card(card.Suited + card.MaxJokers) {
			want := a == b || a.Joker() && b.Joker()
			if value.Equal(a.Value(), b.Value()) != want || a.Matches(value.Text(b.Code())) != want || a.Matches(value.Text(b.Name())) != want {
				t.Errorf("%s against %s: want %v", a.Name(), b.Name(), want)
			}
		}
	}
	if two := card.Card(0); two.Matches(value.Value{}) || two.Matches(two.Rank()) {
		t.Error("a card matches none or its rank")
	}
}

func TestFacesDoNotAllocate(t *testing.T) {
	var values [4]value.Value
	c := card.Card(30)
	if n := testing.AllocsPerRun(10, func() { values = [4]value.Value{c.Value(), c.Rank(), c.Suit(), c.Color()} }); n > 0 {
		t.Errorf("%v took %v allocations", values, n)
	}
}
