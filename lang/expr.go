package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// Binding strengths, loosest first.
const (
	loosest = iota
	orLevel
	andLevel
	notLevel
	compareLevel
	rangeLevel
	sumLevel
	productLevel
	signLevel
)

var levels = map[string]int{
	"or": orLevel, "and": andLevel,
	"==": compareLevel, "!=": compareLevel, "<": compareLevel, "<=": compareLevel, ">": compareLevel, ">=": compareLevel,
	"in": compareLevel, "not": compareLevel,
	"..": rangeLevel, "+": sumLevel, "-": sumLevel, "*": productLevel, "/": productLevel, "%": productLevel,
}

// linksPerLevel lets a chain such as a + b + c be this many times longer than brackets may be deep.
// Each link deepens the tree, and every later stage recurses on it.
const linksPerLevel = 25

// An exprParser reads one expression by precedence climbing. After its first fault it only sees the end of the input.
type exprParser struct {
	source *diag.Source
	limits *limit.Limits
	tokens []token
	at     int
	end    int // the offset to blame when the tokens run out
	depth  int
	links  int
	fault  *diag.Diagnostic
}

func (p *exprParser) peekAt(ahead int) token {
	if p.fault != nil || p.at+ahead >= len(p.tokens) {
		return token{kind: endToken, start: p.end, end: p.end}
	}
	return p.tokens[p.at+ahead]
}

func (p *exprParser) peek() token { return p.peekAt(0) }

func (p *exprParser) next() token {
	t := p.peek()
	if t.kind != endToken {
		p.at++
	}
	return t
}

func (p *exprParser) sees(sign string) bool {
	return p.fault == nil && p.at < len(p.tokens) && p.tokens[p.at].is(sign)
}

func (p *exprParser) accept(sign string) bool {
	found := p.sees(sign)
	if found {
		p.at++
	}
	return found
}

func (p *exprParser) expect(sign string) {
	if !p.accept(sign) {
		p.fail(p.peek(), unexpected(p.peek(), sign))
	}
}

func (p *exprParser) fail(at token, fault *diag.Diagnostic) Expr {
	if p.fault == nil {
		p.fault = diag.From(fault, p.source.At(at.start))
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

func (p *exprParser) link(t token) {
	if p.links++; p.links > p.limits.Nesting*linksPerLevel {
		p.fail(t, limit.Exceeded(p.limits.Nesting*linksPerLevel, "operators in a row"))
	}
}

func (p *exprParser) expr(tighterThan int) Expr {
	if p.depth++; p.depth > p.limits.Nesting {
		return p.fail(p.peek(), tooDeep(p.limits.Nesting))
	}
	linksBefore := p.links
	defer func() { p.depth, p.links = p.depth-1, linksBefore }()
	start := p.peek().start
	left := p.prefixed()
	for previous := loosest; ; {
		t := p.peek()
		if t.kind != punctToken && t.kind != reservedToken {
			return left
		}
		level := levels[t.text]
		if after := p.peekAt(1); level <= tighterThan || t.is("not") && !after.is("in") {
			return left
		}
		if level == previous && (level == compareLevel || level == rangeLevel) {
			return p.fail(t, syntaxError("%s cannot follow another of its kind", t.text).WithFix("join two comparisons with and, or add brackets"))
		}
		op := p.next().text
		if op == "not" && p.accept("in") {
			op = "not in"
		}
		p.link(t)
		right := p.expr(level)
		left, previous = &Binary{p.from(start), op, p.source.At(t.start), left, right}, level
	}
}

func (p *exprParser) prefixed() Expr {
	t := p.peek()
	switch {
	case t.kind == wordToken:
	case p.accept("if"):
		cond := p.expr(loosest)
		p.expect("then")
		then := p.expr(loosest)
		p.expect("else")
		otherwise := p.expr(loosest)
		return &Conditional{p.from(t.start), cond, then, otherwise}
	case p.accept("not"):
		operand := p.expr(notLevel)
		return &Unary{p.from(t.start), t.text, operand}
	case p.accept("-") || p.accept("+"):
		operand := p.expr(signLevel)
		return &Unary{p.from(t.start), t.text, operand}
	}
	return p.suffixed(t.start, p.primary())
}

func (p *exprParser) suffixed(start int, e Expr) Expr {
	for {
		t := p.peek()
		switch {
		case p.accept("."):
			name := p.word("a name")
			e = &Field{p.from(start), e, name}
		case p.accept("["):
			key := p.expr(loosest)
			p.expect("]")
			e = &Index{p.from(start), e, key}
		case p.accept("("):
			e = p.call(start, e)
		default:
			return e
		}
		p.link(t)
	}
}

func (p *exprParser) word(wanted string) *Name {
	t := p.next()
	if text, plain := t.plainText(); plain {
		t.text = text
	} else if t.kind != wordToken {
		p.fail(t, unexpected(t, wanted))
	}
	return &Name{p.from(t.start), t.text}
}

// commaList calls item for each of the items up to closer.
func (p *exprParser) commaList(closer string, item func()) {
	for p.fault == nil && !p.accept(closer) {
		item()
		if !p.accept(",") {
			p.expect(closer)
			return
		}
	}
}

func (p *exprParser) call(start int, callee Expr) Expr {
	call := &Call{Callee: callee}
	p.commaList(")", func() {
		switch after := p.peekAt(1); {
		case after.is("="):
			name := p.word("a name")
			p.next()
			call.Named = append(call.Named, Named{name, p.expr(loosest)})
		case len(call.Named) > 0:
			p.fail(p.peek(), syntaxError("an argument with no name cannot follow a named one").WithFix("move it before them"))
		default:
			call.Args = append(call.Args, p.expr(loosest))
		}
	})
	call.exprSpan = p.from(start)
	return call
}

var wordValues = map[string]value.Value{"true": value.Bool(true), "false": value.Bool(false), "none": {}}

func (p *exprParser) primary() Expr {
	t := p.next()
	switch t.kind {
	case wordToken:
		return &Name{p.from(t.start), t.text}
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
	if v, ok := wordValues[t.text]; ok {
		return &Literal{p.from(t.start), v}
	}
	switch {
	case t.is("["):
		return p.list(t.start)
	case t.is("("):
		inner := p.expr(loosest)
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

func (p *exprParser) dice(start int, notation string, args []Expr) Expr {
	for p.touches() {
		t := p.peek()
		if t.kind == diceToken {
			notation += p.next().text
		} else if !strings.HasSuffix(notation, ")") && p.accept("(") {
			notation, args = notation+"()", append(args, p.expr(loosest))
			p.expect(")")
		} else {
			break
		}
		p.link(t)
	}
	return &Dice{p.from(start), notation, args}
}

func (p *exprParser) list(start int) Expr {
	var items []Expr
	var clauses []Clause
	p.commaList("]", func() {
		if clauses != nil {
			p.fail(p.peek(), unexpected(p.peek(), "]"))
		}
		if len(items) == p.limits.Items {
			p.fail(p.peek(), limit.Exceeded(p.limits.Items, "items in a list"))
		}
		items = append(items, p.expr(loosest))
		if len(items) == 1 && p.sees("for") {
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
	for t := p.peek(); p.accept("for") || p.accept("if"); t = p.peek() {
		var clause Clause
		if t.is("for") {
			clause.Var = p.word("a name")
			p.expect("in")
		}
		clause.Expr = p.expr(loosest)
		clauses = append(clauses, clause)
		p.link(t)
	}
	return clauses
}

// plainText returns the content of a text that has nothing to fill in.
func (t token) plainText() (text string, ok bool) {
	switch {
	case t.kind != textToken:
		return "", false
	case len(t.inner) == 0:
		return "", true
	}
	return t.inner[0].text, len(t.inner) == 1 && t.inner[0].kind == textToken
}

func (p *exprParser) text(t token) Expr {
	whole := exprSpan{span{p.source.At(t.start), t.end}}
	if text, plain := t.plainText(); plain {
		return &Literal{whole, value.Text(text)}
	}
	template := &Template{exprSpan: whole}
	for _, piece := range t.inner {
		if piece.kind == textToken {
			template.Parts = append(template.Parts, &Literal{whole, value.Text(piece.text)})
			continue
		}
		inner := exprParser{source: p.source, limits: p.limits, tokens: piece.inner, end: piece.end - 1, depth: p.depth, links: p.links}
		template.Parts = append(template.Parts, inner.whole())
		if inner.fault != nil {
			return p.fail(piece, inner.fault)
		}
	}
	return template
}

// whole reads an expression that must use up the tokens.
func (p *exprParser) whole() Expr {
	e := p.expr(loosest)
	if t := p.peek(); t.kind != endToken {
		p.fail(t, unexpected(t, ""))
	}
	return e
}
