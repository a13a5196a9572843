// Package card holds the playing cards that a deck deals.
package card

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Card is one card of a deck. The first [Suited] run from 2 to ace in clubs, diamonds, hearts and spades,
// and the jokers follow.
type Card uint8

const (
	// Suited is the number of cards that are not jokers, and so also the first joker.
	Suited = 52
	// MaxJokers is the most jokers in a deck, so that its drawn cards fit one uint64.
	MaxJokers = 12
)

const (
	lowestRank   = 2
	ranksPerSuit = 13
)

// The first spelling of a rank is the one shown.
var ranks = [ranksPerSuit][]string{
	{"2", "two", "deuce"}, {"3", "three"}, {"4", "four"}, {"5", "five"}, {"6", "six"}, {"7", "seven"}, {"8", "eight"},
	{"9", "nine"}, {"10", "t", "ten"}, {"j", "jack"}, {"q", "queen"}, {"k", "king"}, {"a", "ace"},
}

var suits = [...]struct{ name, symbol, outline, color string }{
	{"clubs", "♣", "♧", "black"},
	{"diamonds", "♦", "♢", "red"},
	{"hearts", "♥", "♡", "red"},
	{"spades", "♠", "♤", "black"},
}

// A face is all that can be asked of a card, worked out once.
type face struct {
	name, code              string
	self, rank, suit, color value.Value
}

var faces = makeFaces()

func makeFaces() (all [Suited + MaxJokers]face) {
	for i := range all {
		all[i] = face{name: "Joker", code: "joker", self: value.Of(Card(i))}
	}
	for i := range Suited {
		f := &all[i]
		suit := suits[i/ranksPerSuit]
		rank := strings.ToUpper(ranks[i%ranksPerSuit][0])
		f.name = rank + suit.symbol
		f.code = rank + strings.ToUpper(suit.name[:1])
		f.rank = value.Int(int64(lowestRank + i%ranksPerSuit))
		f.suit = value.Text(suit.name)
		f.color = value.Text(suit.color)
	}
	return all
}

func (c Card) face() *face { return &faces[min(int(c), len(faces)-1)] }

// spelling splits a lower-case card into its rank and suit. Chat programs put U+FE0F after a suit's symbol.
var spelling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:the )?([a-z]+?|\d+)(?: of | |-)?` +
		`([cdhs♣♦♥♠♧♢♡♤]|(?:club|diamond|heart|spade)s?)[\x{fe0e}\x{fe0f}]?$`)
})

// Parse reads a card such as "QH", "10s", "TS", "Q♥" or "queen of hearts". "joker" gives the first joker.
func Parse(text string) (Card, error) {
	if c, ok := parse(text); ok {
		return c, nil
	}
	return 0, diag.New(diag.Pos{}, diag.Scripted, "%s is not a card", value.Text(text).Describe()).
		WithFix("write a rank (2 to 10, J, Q, K or A) and a suit (C, D, H or S), such as QH or 10S, or write joker")
}

func parse(text string) (Card, bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if text == "joker" {
		return Suited, true
	}
	parts := spelling().FindStringSubmatch(text)
	if parts == nil || len(parts[1]) > 2 && text == parts[1]+"s" { // "queens" is no queen of spades
		return 0, false
	}
	rank := slices.IndexFunc(ranks[:], func(names []string) bool { return slices.Contains(names, parts[1]) })
	for i, suit := range suits {
		if rank >= 0 && (strings.HasPrefix(suit.name, parts[2]) || parts[2] == suit.symbol || parts[2] == suit.outline) {
			return Card(i*ranksPerSuit + rank), true
		}
	}
	return 0, false
}

// Value returns c as a value of the language.
func (c Card) Value() value.Value { return c.face().self }

// Rank returns 2 to 14, with the ace high, or none for a joker.
func (c Card) Rank() value.Value { return c.face().rank }

// Suit returns "clubs", "diamonds", "hearts" or "spades", or none for a joker.
func (c Card) Suit() value.Value { return c.face().suit }

// Color returns "red" or "black", or none for a joker.
func (c Card) Color() value.Value { return c.face().color }

// Joker reports whether c is a joker.
func (c Card) Joker() bool { return c >= Suited }

// Code returns c in plain letters, such as "QH", "10S" or "joker".
func (c Card) Code() string { return c.face().code }

// Name returns c as it is shown, such as "Q♥", "10♠" or "Joker".
func (c Card) Name() string { return c.face().name }

// Sort returns "a card".
func (Card) Sort() string { return "a card" }

// Matches reports whether other is this card or a text that spells it. All jokers match one another.
func (c Card) Matches(other value.Value) bool {
	that, ok := value.As[Card](other)
	if text, isText := other.AsText(); isText {
		that, ok = parse(text)
	}
	return ok && min(c, Suited) == min(that, Suited)
}

// MarshalJSON writes c's code.
func (c Card) MarshalJSON() ([]byte, error) { return strconv.AppendQuote(nil, c.Code()), nil }
