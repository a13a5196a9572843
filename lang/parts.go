package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// The functions here read the parts of the grammar from the front of some tokens, and say how many they took.

func (p *parser) spanOf(tokens []token) span {
	return span{p.source.At(tokens[0].start), max(tokens[0].start, tokens[len(tokens)-1].end)}
}

func (p *parser) exprPart(tokens []token) (Expr, int) {
	e := exprParser{source: p.source, limits: &p.limits, tokens: tokens, end: p.tokens[len(p.tokens)-1].end}
	expr := e.expr(loosest)
	if p.fault == nil {
		p.fault = e.fault
	}
	return expr, e.at
}

func (p *parser) wordPart(tokens []token) (wordPart, int) {
	if len(tokens) == 0 || tokens[0].kind != wordToken {
		return nil, 0
	}
	return &Name{exprSpan{p.spanOf(tokens[:1])}, tokens[0].text}, 1
}

var titleSigns = setOf("-", "'", "/", ".", "&", "*", "!", "?", "+")

func (p *parser) titlePart(tokens []token) (titlePart, int) {
	if len(tokens) == 0 {
		return nil, 0
	}
	if text, plain := tokens[0].plainText(); plain {
		return &Name{exprSpan{p.spanOf(tokens[:1])}, text}, 1
	}
	taken := 0
	for taken < len(tokens) && inTitle(tokens[taken:], taken == 0) {
		taken++
	}
	for _, size := range []int{2, 1} {
		if cut := taken - size; cut > 0 && tokens[cut].start > tokens[cut-1].end && levelSize(tokens[cut:taken]) == size {
			taken = cut
			break
		}
	}
	if taken == 0 {
		return nil, 0
	}
	return &Name{exprSpan{p.spanOf(tokens[:taken])}, p.spell(tokens[:taken])}, taken
}

func inTitle(tokens []token, first bool) bool {
	switch t := tokens[0]; t.kind {
	case wordToken:
		fileFollows := len(tokens) > 1 && tokens[1].kind == textToken
		return first || t.text != "extends" && (t.text != "from" || !fileFollows)
	case reservedToken, numberToken, diceToken:
		return true
	default:
		return t.among(titleSigns)
	}
}

// spell joins tokens as they were written, with one space wherever there was any.
func (p *parser) spell(tokens []token) string {
	var words strings.Builder
	for i, t := range tokens {
		if i > 0 && t.start > tokens[i-1].end {
			words.WriteByte(' ')
		}
		if t.is("-") || t.is("'") {
			words.WriteString(t.text)
		} else {
			words.WriteString(p.source.Text[t.start:t.end])
		}
	}
	return words.String()
}

// levelSize returns how many tokens at the front are a number with or without a sign.
func levelSize(tokens []token) int {
	switch {
	case len(tokens) > 0 && tokens[0].kind == numberToken:
		return 1
	case len(tokens) > 1 && (tokens[0].is("+") || tokens[0].is("-")) && tokens[1].kind == numberToken:
		return 2
	}
	return 0
}

func (p *parser) levelPart(tokens []token) (Expr, int) {
	size := levelSize(tokens)
	if size == 0 {
		return nil, 0
	}
	return p.exprPart(tokens[:size])
}

// A block is parsed only once its header is known to be sound, since the grammar reads one item at a time.
type block struct {
	parser *parser
	tokens []token
}

func (b block) items() []Item { return b.parser.items(b.tokens) }

func (p *parser) blockPart(tokens []token) (blockPart, int) {
	if len(tokens) == 0 || tokens[0].kind != blockToken {
		return nil, 0
	}
	return block{p, tokens[0].inner}, 1
}

func itemsOf(b blockPart) []Item {
	if b == nil {
		return nil
	}
	return b.items()
}

func nameOf(part Expr) *Name {
	name, _ := part.(*Name)
	return name
}

// guessNames returns what an unreadable item may have been declaring: its leading words, singly and joined.
func guessNames(tokens []token) []string {
	const mostWords = 12
	var names []string
	joined := ""
	for i, t := range tokens[:min(len(tokens), mostWords)] {
		text, plain := t.plainText()
		if t.kind == wordToken || t.kind == numberToken {
			text = t.text
		} else if !plain && !t.among(titleSigns) && !t.is(",") {
			break
		}
		names = append(names, value.Fold(text))
		if i > 0 {
			joined += value.Fold(text)
			names = append(names, joined)
		}
	}
	return names
}
