package lang

import (
	"errors"
	"sync"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// This file connects participle to our own tokens and errors.

// parseForm reads what follows an item's first word as one production.
// On a fault it sets p.fault, with the example as its fix, and returns nil.
func parseForm[Form any](p *parser, line []token, example string) *Form {
	return parseRange[Form](p, line, 1, len(line), example)
}

// parseRange is like parseForm, but reads line[from:to].
func parseRange[Form any](p *parser, line []token, from, to int, example string) *Form {
	p.line = line
	form, err := runProduction[Form](p, from, to)
	if err != nil {
		// participle's own message names Go types, so only its position is used.
		index := to
		if fault, ok := errors.AsType[participle.Error](err); ok {
			index = fault.Position().Offset
		}
		p.blame(line, index, example)
	}
	if p.fault != nil {
		return nil
	}
	return form
}

func runProduction[Form any](p *parser, from, to int) (*Form, error) {
	production, err := participle.ParserForProduction[Form](grammar())
	if err != nil {
		return nil, err
	}
	lex, err := p.loadTokens(p.line[:to])
	if err != nil {
		return nil, err
	}
	for range from {
		lex.Next()
	}
	return production.ParseFromLexer(lex)
}

// readPart reads a part with a function that takes tokens from the front of a slice, and says how many it took.
func readPart[T any](lex *plexer.PeekingLexer, into *T, read func(*parser, []token) (T, int)) error {
	p := parserOf(lex)
	result, taken := read(p, p.line[lex.RawCursor():])
	if taken > 0 {
		*into = result
		lex.FastForward(lex.RawCursor() + plexer.RawCursor(taken-1))
	}
	switch {
	case p.fault != nil:
		return p.fault
	case taken == 0:
		return participle.NextMatch
	}
	return nil
}

// activeParsers holds each parser that is at work, by the address of its participle lexer's tokens.
// participle gives a part nothing but a copy of that lexer, and a part needs the parser's source and limits.
// The other way, ParseTypeWith, needs a grammar for each parser and calls it by reflection, which slows start-up.
var activeParsers sync.Map

func keyOf(lex *plexer.PeekingLexer) *plexer.Token { return &lex.Range(0, 1)[0] }

func parserOf(lex *plexer.PeekingLexer) *parser {
	p, _ := activeParsers.Load(keyOf(lex))
	return p.(*parser)
}

func (p *parser) register() {
	if p.lexer != nil {
		activeParsers.Store(keyOf(p.lexer), p)
	}
}

func (p *parser) unregister() {
	if p.lexer != nil {
		activeParsers.Delete(keyOf(p.lexer))
	}
}

// The grammar's token types are the tokenKinds, and these.
const (
	assignType = plexer.TokenType(badToken) + 1 + iota // an operator that assigns
	reachType                                          // "incoming" or "any", where it is not an action's name
)

// tokenTypes gives participle the names of the token types. It never lexes.
type tokenTypes struct{ plexer.Definition }

func (tokenTypes) Symbols() map[string]plexer.TokenType {
	return map[string]plexer.TokenType{
		"EOF":      plexer.EOF,
		"Word":     plexer.TokenType(wordToken),
		"Reserved": plexer.TokenType(reservedToken),
		"Block":    plexer.TokenType(blockToken),
		"Assign":   assignType,
		"Reach":    reachType,
	}
}

// loadTokens returns a participle lexer over tokens, in which each token's offset is its index.
// It overwrites the last item's tokens, since a new lexer for each item would take much of the memory of a load.
func (p *parser) loadTokens(tokens []token) (*plexer.PeekingLexer, error) {
	if len(tokens) > p.lexerSize {
		size := 2 * len(tokens)
		larger, err := plexer.Upgrade(&blankLexer{left: size})
		if err != nil {
			return nil, err
		}
		p.unregister()
		p.lexer = larger
		p.lexerSize = size
		p.register()
	}
	slots := p.lexer.Range(0, plexer.RawCursor(len(tokens)+1))
	for i := range tokens {
		slots[i].Type, slots[i].Value = grammarToken(&tokens[i])
		slots[i].Pos.Offset = i
	}
	if hasReach(tokens) {
		slots[1].Type = reachType
	}
	slots[len(tokens)] = plexer.EOFToken(plexer.Position{Offset: len(tokens)})
	p.lexer.LoadCheckpoint(plexer.Checkpoint{})
	return p.lexer, nil
}

// grammarToken returns the type of t, and the text that the grammar's literals are compared with.
func grammarToken(t *token) (plexer.TokenType, string) {
	switch {
	case t.operator.info().assigns:
		return assignType, t.text
	case t.kind == punctToken || t.kind == reservedToken:
		return plexer.TokenType(t.kind), t.text
	}
	return plexer.TokenType(t.kind), t.keyword.String()
}

// hasReach tells "after any attack" from a rule about an action that is named "any".
func hasReach(tokens []token) bool {
	return len(tokens) > 2 &&
		tokens[0].keyword.info().takesReach && tokens[1].keyword.info().isReach && tokens[2].kind == wordToken
}

// A blankLexer gives some empty tokens, which is the only way to size a participle lexer.
type blankLexer struct{ left int }

func (l *blankLexer) Next() (plexer.Token, error) {
	if l.left == 0 {
		return plexer.EOFToken(plexer.Position{}), nil
	}
	l.left--
	return plexer.Token{}, nil
}
