package lang

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// The parts of a form that participle leaves to us. Each holds nil if it was left out.
type (
	exprPart  struct{ expr Expr }  // an expression, which the precedence parser reads
	wordPart  struct{ name *Name } // one word
	titlePart struct{ name *Name } // a name as a book prints it, or in quotes
	restPart  struct{ name *Name } // all the remaining tokens, as one name
)

// A headingPart is a title and the level after it, if there is one.
type headingPart struct {
	name  *Name
	level Expr
}

func (e *exprPart) Parse(lex *plexer.PeekingLexer) error {
	return readPart(lex, &e.expr, (*parser).readExpr)
}

func (h *headingPart) Parse(lex *plexer.PeekingLexer) error {
	return readPart(lex, h, (*parser).readHeading)
}

func (w *wordPart) Parse(lex *plexer.PeekingLexer) error {
	return readPart(lex, &w.name, (*parser).readWord)
}

func (t *titlePart) Parse(lex *plexer.PeekingLexer) error {
	return readPart(lex, &t.name, (*parser).readTitle)
}

func (r *restPart) Parse(lex *plexer.PeekingLexer) error {
	return readPart(lex, &r.name, (*parser).readRest)
}

func (p *parser) spanOf(tokens []token) span {
	return span{p.source.At(tokens[0].start), max(tokens[0].start, tokens[len(tokens)-1].end)}
}

func (p *parser) itemSpanOf(tokens []token) itemSpan { return itemSpan{p.spanOf(tokens)} }

// nameOver returns a name that spans tokens.
func (p *parser) nameOver(tokens []token, text string) *Name {
	return &Name{exprSpan{p.spanOf(tokens)}, text}
}

func (p *parser) wordAt(tokens []token, index int) *Name {
	return p.nameOver(tokens[index:index+1], tokens[index].text)
}

func (p *parser) readExpr(tokens []token) (Expr, int) {
	e := newExprParser(p.source, &p.limits, tokens, p.line[len(p.line)-1].end)
	expr := e.expr(loosest)
	if p.fault == nil {
		p.fault = e.fault
	}
	return expr, e.at
}

func (p *parser) readWord(tokens []token) (*Name, int) {
	if len(tokens) == 0 || tokens[0].kind != wordToken {
		return nil, 0
	}
	return p.wordAt(tokens, 0), 1
}

func (p *parser) readRest(tokens []token) (*Name, int) {
	if len(tokens) == 0 {
		return nil, 0
	}
	return p.nameOver(tokens, spell(p.source, tokens)), len(tokens)
}

// isTitleSign reports whether t is punctuation that a name may hold, as "Force-Field" does.
func (t *token) isTitleSign() bool {
	return t.kind == punctToken && len(t.text) == 1 && strings.Contains("-'/.&*!?+", t.text)
}

func (p *parser) readTitle(tokens []token) (*Name, int) {
	if len(tokens) == 0 {
		return nil, 0
	}
	if text, plain := tokens[0].plainText(); plain {
		return p.nameOver(tokens[:1], text), 1
	}
	taken := 0
	for taken < len(tokens) && inTitle(tokens[taken:], taken == 0) {
		taken++
	}
	taken -= trailingLevelSize(tokens[:taken])
	if taken == 0 {
		return nil, 0
	}
	return p.nameOver(tokens[:taken], spell(p.source, tokens[:taken])), taken
}

// trailingLevelSize returns how many tokens at the end of a title are its level: a number that a space sets off.
func trailingLevelSize(title []token) int {
	for _, size := range []int{2, 1} {
		cut := len(title) - size
		if cut > 0 && title[cut].start > title[cut-1].end && levelSize(title[cut:]) == size {
			return size
		}
	}
	return 0
}

// inTitle reports whether the first of tokens belongs to the title being read.
func inTitle(tokens []token, first bool) bool {
	t := &tokens[0]
	switch t.kind {
	case wordToken:
		fileFollows := len(tokens) > 1 && tokens[1].kind == textToken
		return first || !t.isExactly(extendsKeyword) && (!t.isExactly(fromKeyword) || !fileFollows)
	case reservedToken, numberToken, diceToken:
		return true
	default:
		return t.isTitleSign()
	}
}

// spell joins tokens as they were written, with one space wherever there was any.
func spell(source *diag.Source, tokens []token) string {
	if len(tokens) == 1 && tokens[0].kind == wordToken {
		return tokens[0].text
	}
	var words strings.Builder
	for i, t := range tokens {
		if i > 0 && t.start > tokens[i-1].end {
			words.WriteByte(' ')
		}
		if t.is("-") || t.is("'") {
			words.WriteString(t.text)
		} else {
			words.WriteString(source.Text[t.start:t.end])
		}
	}
	return words.String()
}

// levelSize returns how many tokens at the front are a number with or without a sign.
func levelSize(tokens []token) int {
	switch {
	case len(tokens) > 0 && tokens[0].kind == numberToken:
		return 1
	case len(tokens) > 1 && tokens[0].isSign() && tokens[1].kind == numberToken:
		return 2
	}
	return 0
}

func (p *parser) readHeading(tokens []token) (headingPart, int) {
	name, taken := p.readTitle(tokens)
	size := levelSize(tokens[taken:])
	if taken == 0 || size == 0 {
		return headingPart{name: name}, taken
	}
	level, _ := p.readExpr(tokens[taken : taken+size])
	return headingPart{name, level}, taken + size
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
		} else if !plain && !t.isTitleSign() && !t.is(",") {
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
