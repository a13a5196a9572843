package lang

import (
	"errors"
	"strings"

	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"
)

// The grammar of one declaration or rule. Any other item is a statement, which is little but expressions.
// Blocks have been folded into single tokens by then, so no production is recursive
// and a fault in one item never hides the next. The parser's own functions read the parts below.
type (
	wordPart  Expr // one word
	titlePart Expr // a name as a book prints it, or in quotes
	blockPart interface{ items() []Item }
)

type useForm struct {
	Target titlePart `parser:"'use' @@"`
}

// A declForm is what follows a declaration's noun, name and level. Most have only a block there, or nothing, and do without it.
type declForm struct {
	HasParams bool         `parser:"( @'('"`
	Params    []*paramForm `parser:"  ( @@ ','? )* ')' )?"`
	Extends   titlePart    `parser:"( 'extends' @@ )?"`
	From      titlePart    `parser:"( 'from' @@ )?"`
	Value     Expr         `parser:"( '=' @@ )?"`
	Body      blockPart    `parser:"@@?"`
}

type paramForm struct {
	Name    wordPart `parser:"@@"`
	Default Expr     `parser:"( '=' @@ )? (?= ',' | ')')"`
}

type valueForm struct {
	Keyword string     `parser:"@Word"`
	Names   []wordPart `parser:"@@ ( ',' @@ )*"`
	Value   Expr       `parser:"( '=' @@ )?"`
	Attrs   blockPart  `parser:"@@?"`
}

type modifyForm struct {
	Reach  string   `parser:"'modify' @Reach?"`
	Target Expr     `parser:"@@"`
	Op     []string `parser:"( @( '=' | '+=' | '-=' | '*=' ) | @'at' @( 'least' | 'most' ) )"`
	Value  Expr     `parser:"@@"`
	When   Expr     `parser:"( 'when' @@ )?"`
}

type hookForm struct {
	Keyword string    `parser:"@Word"`
	Reach   string    `parser:"@Reach?"`
	Target  wordPart  `parser:"@@"`
	Step    wordPart  `parser:"( '.' @@ )?"`
	When    Expr      `parser:"( 'when' @@ )?"`
	Body    blockPart `parser:"@@"`
}

// allForms is the root that participle builds the grammar from. Parsing starts at one of its productions.
type allForms struct {
	Use    *useForm    `parser:"  @@"`
	Decl   *declForm   `parser:"| @@"`
	Value  *valueForm  `parser:"| @@"`
	Modify *modifyForm `parser:"| @@"`
	Hook   *hookForm   `parser:"| @@"`
}

func (p *parser) buildGrammar() {
	p.grammar = participle.MustBuild[allForms](
		participle.Lexer(tokenTypes{}),
		participle.UseLookahead(0),
		participle.CaseInsensitive("Word"),
		participle.ParseTypeWith(part(p, p.exprPart)),
		participle.ParseTypeWith(part(p, p.wordPart)),
		participle.ParseTypeWith(part(p, p.titlePart)),
		participle.ParseTypeWith(part(p, p.blockPart)),
	)
}

// part adapts a function that reads from the front of some tokens, and says how many it took, to participle.
func part[T any](p *parser, read func([]token) (T, int)) func(*plexer.PeekingLexer) (T, error) {
	return func(lex *plexer.PeekingLexer) (T, error) {
		result, taken := read(p.fed[lex.RawCursor():])
		for range taken {
			lex.Next()
		}
		switch {
		case p.fault != nil:
			return result, p.fault
		case taken == 0:
			return result, participle.NextMatch
		}
		return result, nil
	}
}

// parseForm reads the rest of an item as one production. On a fault it sets p.fault and returns nil.
func parseForm[Form any](c *clauses) *Form {
	p := c.parser
	p.fed = c.rest
	production, err := participle.ParserForProduction[Form](p.grammar)
	var lex *plexer.PeekingLexer
	if err == nil {
		lex, err = p.feed.load(c.rest)
	}
	var form *Form
	if err == nil {
		form, err = production.ParseFromLexer(lex)
	}
	if err == nil {
		return form
	}
	// participle's own message names Go types, so only its position is used.
	blamed := len(c.rest)
	if fault, ok := errors.AsType[participle.Error](err); ok {
		blamed = fault.Position().Offset
	}
	c.rest = c.rest[blamed:]
	c.refuse()
	return nil
}

// reachType marks "incoming" or "any" where it is a keyword, and not an action's name.
const reachType = plexer.TokenType(badToken + 1)

type tokenTypes struct{ plexer.Definition }

func (tokenTypes) Symbols() map[string]plexer.TokenType {
	return map[string]plexer.TokenType{"EOF": plexer.EOF, "Word": plexer.TokenType(wordToken), "Reach": reachType}
}

// A feed hands an item's tokens to participle, each with its index as its offset. It writes each item's over the last's,
// since a lexer for each would take a tenth of the memory of a load.
type feed struct {
	lexer *plexer.PeekingLexer
	room  int // for tokens
	made  int
}

// Next gives the blanks that make room in a new lexer.
func (f *feed) Next() (plexer.Token, error) {
	if f.made++; f.made > f.room {
		return plexer.EOFToken(plexer.Position{}), nil
	}
	return plexer.Token{}, nil
}

func (f *feed) load(tokens []token) (_ *plexer.PeekingLexer, err error) {
	if len(tokens) > f.room {
		f.room, f.made = 2*len(tokens), 0
		if f.lexer, err = plexer.Upgrade(f); err != nil {
			return nil, err
		}
	}
	fed := f.lexer.Range(0, plexer.RawCursor(len(tokens)+1))
	for i := range tokens {
		fed[i] = plexer.Token{Type: plexer.TokenType(tokens[i].kind), Pos: plexer.Position{Offset: i}}
		if kind := tokens[i].kind; kind == wordToken || kind == reservedToken || kind == punctToken {
			fed[i].Value = tokens[i].text
		}
	}
	if len(tokens) > 2 && tokens[2].kind == wordToken && tokens[1].isKeyword("incoming", "any") && tokens[0].isKeyword("modify", "before", "after") {
		fed[1].Type, fed[1].Value = reachType, strings.ToLower(tokens[1].text)
	}
	fed[len(tokens)] = plexer.EOFToken(plexer.Position{Offset: len(tokens)})
	f.lexer.LoadCheckpoint(plexer.Checkpoint{})
	return f.lexer, nil
}
