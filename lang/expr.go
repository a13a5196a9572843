package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// linksPerLevel times the nesting limit is the most operators in a chain such as a + b + c.
// A chain needs a limit because each operator deepens the tree, and every later stage recurses on the tree.
const linksPerLevel = 25

// An exprParser reads one expression by precedence climbing. After its first fault it only sees the end of the input.
type exprParser struct {
	source *diag.Source
	limits *limit.Limits
	tokens []token
	at     int
	end    token // what it sees when the tokens run out
	depth  int
	links  int // the operators, calls and clauses in the chains being read
	fault  *diag.Diagnostic

	brackets int // how many are open
}

// newExprParser returns a parser that blames the offset end for anything missing after the tokens.
func newExprParser(source *diag.Source, limits *limit.Limits, tokens []token, end int) exprParser {
	return exprParser{source: source, limits: limits, tokens: tokens, end: token{kind: endToken, start: end, end: end}}
}

func (p *exprParser) peekAt(ahead int) *token {
	if p.fault != nil || p.at+ahead >= len(p.tokens) {
		return &p.end
	}
	return &p.tokens[p.at+ahead]
}

func (p *exprParser) peek() *token { return p.peekAt(0) }

func (p *exprParser) next() *token {
	t := p.peek()
	if t.kind != endToken {
		p.at++
	}
	return t
}

// expect takes the next token, which must be the given punctuation or reserved word.
func (p *exprParser) expect(text string) {
	t := p.peek()
	if t.text != text || t.kind != punctToken && t.kind != reservedToken {
		p.fail(t, unexpected(t, text))
	}
	p.next()
}

// fail records the fault, if it is the first, and returns a placeholder for the expression.
func (p *exprParser) fail(at *token, fault *diag.Diagnostic) Expr {
	if p.fault == nil {
		p.fault = diag.From(fault, p.source.At(at.start))
		suggestRespelling(p.fault, at)
	}
	return &Literal{exprSpan: p.from(at.start)}
}

// from returns the span from start to the last token read.
func (p *exprParser) from(start int) exprSpan {
	end := start
	if p.at > 0 {
		end = max(start, p.tokens[p.at-1].end)
	}
	return exprSpan{span{p.source.At(start), end}}
}

// countLink counts one more operator, call or clause in a chain, against the limit.
func (p *exprParser) countLink(t *token) {
	p.links++
	if most := p.limits.Nesting * linksPerLevel; p.links > most {
		p.fail(t, limit.Exceeded(most, "operators in a row"))
	}
}

// expr reads an expression, up to the first operator that binds no tighter than floor.
func (p *exprParser) expr(floor precedence) Expr {
	if p.depth >= p.limits.Nesting {
		return p.fail(p.peek(), tooDeep(p.limits.Nesting))
	}
	linksBefore := p.links
	p.depth++
	e := p.binary(floor)
	p.depth--
	p.links = linksBefore
	return e
}

func (p *exprParser) binary(floor precedence) Expr {
	start := p.peek().start
	left := p.prefixed()
	previous := loosest
	for {
		t := p.peek()
		binds := t.operator.info().infix
		if binds <= floor || t.operator == notOperator && p.peekAt(1).operator != inOperator {
			return left
		}
		if binds == previous && !binds.chains() {
			return p.fail(t, syntaxError("%s cannot follow another of its kind", t.text).
				WithFix("join two comparisons with and, or add brackets"))
		}
		op := p.next().text
		if t.operator == notOperator {
			op += " " + p.next().text
		}
		p.countLink(t)
		right := p.expr(binds)
		left = &Binary{p.from(start), op, p.source.At(t.start), left, right}
		previous = binds
	}
}

func (p *exprParser) prefixed() Expr {
	t := p.peek()
	if t.isExactly(ifKeyword) {
		return p.conditional()
	}
	if binds := t.operator.info().prefix; binds != loosest {
		p.next()
		operand := p.expr(binds)
		return &Unary{p.from(t.start), t.text, operand}
	}
	return p.suffixed(t.start, p.primary())
}

func (p *exprParser) conditional() Expr {
	start := p.next().start
	cond := p.expr(loosest)
	p.expect(thenKeyword.String())
	then := p.expr(loosest)
	p.expect(elseKeyword.String())
	otherwise := p.expr(loosest)
	return &Conditional{p.from(start), cond, then, otherwise}
}

// suffixed reads the fields, indexes and calls that follow e.
func (p *exprParser) suffixed(start int, e Expr) Expr {
	for {
		t := p.peek()
		switch {
		case t.is("."):
			p.next()
			name := p.name()
			e = &Field{p.from(start), e, name}
		case t.is("["):
			p.next()
			key := p.bracketed()
			p.expect("]")
			e = &Index{p.from(start), e, key}
		case t.is("("):
			p.next()
			e = p.call(start, e)
		default:
			return e
		}
		p.countLink(t)
	}
}

// name reads a word, or a plain text that stands for one.
func (p *exprParser) name() *Name {
	t := p.next()
	if text, plain := t.plainText(); plain {
		return &Name{p.from(t.start), text}
	}
	if t.kind != wordToken {
		p.fail(t, unexpected(t, "a name"))
	}
	return p.nameFrom(t)
}

// commaList calls item for each of the items up to closer, and takes the closer.
// With "" for the closer, the items must use up the tokens.
func (p *exprParser) commaList(closer string, item func()) {
	isClosed := func() bool { return p.peek().is(closer) || closer == "" && p.peek().kind == endToken }
	p.brackets++
	for p.fault == nil && !isClosed() {
		item()
		if !p.peek().is(",") {
			break
		}
		p.next()
	}
	p.brackets--
	if !isClosed() {
		p.fail(p.peek(), unexpected(p.peek(), closer))
	}
	p.next()
}

func (p *exprParser) call(start int, callee Expr) Expr {
	call := &Call{Callee: callee}
	p.commaList(")", func() {
		switch {
		case p.peekAt(1+p.moreWordsAfter(p.at)).operator == assignOperator:
			name := p.name()
			p.next()
			call.Named = append(call.Named, Named{Name: name, Value: p.expr(loosest)})
		case len(call.Named) > 0:
			p.fail(p.peek(), syntaxError("an argument with no name cannot follow a named one").
				WithFix("move it before them"))
		default:
			call.Args = append(call.Args, p.expr(loosest))
		}
	})
	call.exprSpan = p.from(start)
	return call
}

func (p *exprParser) primary() Expr {
	t := p.next()
	switch t.kind {
	case wordToken:
		return p.nameFrom(t)
	case numberToken:
		if len(t.text) > p.limits.Digits {
			return p.fail(t, limit.Exceeded(p.limits.Digits, "digits in a number"))
		}
		number, _ := value.ParseNumber(t.text)
		return &Literal{p.from(t.start), number}
	case diceToken:
		return p.dice(t.start, t.text, nil)
	case textToken:
		return p.text(t)
	case luaToken:
		return &Lua{p.from(t.start), t.text, p.source.At(t.end - 1 - len(t.text))}
	}
	switch {
	case t.isLiteral():
		return &Literal{p.from(t.start), t.keyword.info().literal}
	case t.is("["):
		return p.list(t.start, "]")
	case t.is("("):
		inner := p.bracketed()
		p.expect(")")
		if p.touches() && p.peek().kind == diceToken {
			return p.dice(t.start, "()", []Expr{inner})
		}
		return inner
	}
	return p.fail(t, unexpected(t, "a value"))
}

// touches reports whether the next token follows the last with no space between.
func (p *exprParser) touches() bool { return p.peek().start == p.tokens[p.at-1].end }

// dice reads the rest of a dice term, which goes on for as long as its pieces and brackets touch.
func (p *exprParser) dice(start int, notation string, args []Expr) Expr {
	for p.touches() {
		t := p.peek()
		if t.kind == diceToken {
			notation += p.next().text
		} else if !strings.HasSuffix(notation, ")") && t.is("(") {
			p.next()
			notation += "()"
			args = append(args, p.bracketed())
			p.expect(")")
		} else {
			break
		}
		p.countLink(t)
	}
	return &Dice{p.from(start), notation, args}
}

// list reads a list or a comprehension up to closer, which is "" if it has no brackets.
func (p *exprParser) list(start int, closer string) Expr {
	var items []Expr
	var clauses []Clause
	p.commaList(closer, func() {
		if clauses != nil {
			p.fail(p.peek(), unexpected(p.peek(), closer))
		}
		if len(items) == p.limits.Items {
			p.fail(p.peek(), limit.Exceeded(p.limits.Items, "items in a list"))
		}
		items = append(items, p.expr(loosest))
		if len(items) == 1 && p.peek().isExactly(forKeyword) {
			clauses = p.clauses()
		}
	})
	if clauses != nil {
		return &Comprehension{p.from(start), items[0], clauses}
	}
	return &List{p.from(start), items}
}

func (p *exprParser) clauses() []Clause {
	var clauses []Clause
	for p.peek().isExactly(forKeyword) || p.peek().isExactly(ifKeyword) {
		t := p.next()
		var clause Clause
		if t.keyword == forKeyword {
			clause.Var = p.name()
			p.expect(inOperator.String())
		}
		clause.Expr = p.expr(loosest)
		clauses = append(clauses, clause)
		p.countLink(t)
	}
	return clauses
}

func (p *exprParser) text(t *token) Expr {
	whole := exprSpan{span{p.source.At(t.start), t.end}}
	if text, plain := t.plainText(); plain {
		return &Literal{whole, value.Text(text)}
	}
	template := &Template{exprSpan: whole}
	for i := range t.inner {
		piece := &t.inner[i]
		if piece.kind == textToken {
			template.Parts = append(template.Parts, &Literal{whole, value.Text(piece.text)})
			continue
		}
		inner := newExprParser(p.source, p.limits, piece.inner, piece.end-1)
		inner.depth = p.depth
		inner.links = p.links
		template.Parts = append(template.Parts, inner.whole())
		if inner.fault != nil {
			return p.fail(piece, inner.fault)
		}
	}
	return template
}

// whole reads the expression in the braces of a text, which must use up the tokens.
func (p *exprParser) whole() Expr {
	e := p.bracketed()
	if t := p.peek(); t.kind != endToken {
		p.fail(t, unexpected(t, ""))
	}
	return e
}
