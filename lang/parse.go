package lang

import (
	"strings"
	"sync"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// mostFaults is how many errors stop the parser. A file with that many is probably not Cowl.
const mostFaults = 100

// Parse returns the items of source and all of its syntax errors. An item with an error is a [Bad].
func Parse(source *diag.Source, limits limit.Limits) ([]Item, diag.List) {
	limits = limits.OrDefaults()
	p := acquireParser()
	defer p.release()
	tokens, fault := group(source, limits, &p.scratch)
	if fault != nil {
		return nil, diag.List{fault}
	}
	p.source = source
	p.limits = limits
	items := p.items(tokens)
	return items, p.faults
}

// ParseText reads bare text with {expressions} to fill in, such as a table's cell, as if it stood at pos.
func ParseText(text string, pos diag.Pos, limits limit.Limits) (Expr, *diag.Diagnostic) {
	limits = limits.OrDefaults()
	source := pos.Source
	start := pos.Offset
	if !strings.HasPrefix(source.Text[start:], text) {
		// The file spells the text differently, with CSV quotes for example, so errors get the right line but not column.
		padding := strings.Repeat("\n", pos.Line()-1)
		source = &diag.Source{Name: source.Name, Text: padding + text}
		start = len(padding)
	}
	t := newLexer(source, start, start+len(text), limits.Nesting).scanPieces(start, "")
	if t.kind == badToken {
		return nil, t.fault
	}
	p := exprParser{source: source, limits: &limits}
	expr := p.text(t)
	return expr, p.fault
}

type parser struct {
	// These buffers are kept from one file to the next.
	scratch   scratch
	lexer     *plexer.PeekingLexer
	lexerSize int // in tokens

	source *diag.Source
	limits limit.Limits
	faults diag.List
	line   []token          // the item that participle is reading
	fault  *diag.Diagnostic // the first in that item
}

var idleParsers = sync.Pool{New: func() any { return new(parser) }}

func acquireParser() *parser {
	p := idleParsers.Get().(*parser)
	p.register()
	return p
}

// release forgets the file, and keeps the buffers for another unless they have grown large.
func (p *parser) release() {
	p.unregister()
	if max(cap(p.scratch.out), cap(p.scratch.folded), p.lexerSize) > mostKeptTokens {
		return
	}
	p.scratch.clear()
	*p = parser{scratch: p.scratch, lexer: p.lexer, lexerSize: p.lexerSize}
	idleParsers.Put(p)
}

// items parses the tokens of a file or a block.
func (p *parser) items(tokens []token) []Item {
	var items []Item
	for len(tokens) > 0 && len(p.faults) < mostFaults {
		var line []token
		line, tokens = cutItem(tokens)
		if len(line) == 0 {
			continue
		}
		before := len(items)
		p.fault = lexicalFault(line)
		if p.fault == nil {
			items = p.appendItem(items, line)
		}
		if p.fault != nil {
			items = append(items[:before], p.badItem(line))
		}
	}
	return items
}

// lexicalFault returns the first fault that lexing or grouping found in an item, or nil.
func lexicalFault(line []token) *diag.Diagnostic {
	for i := range line {
		if line[i].kind == badToken {
			return line[i].fault
		}
	}
	return nil
}

// badItem records the item's fault, and looks for more in its blocks.
func (p *parser) badItem(line []token) Item {
	p.faults = append(p.faults, p.fault)
	p.fault = nil
	p.blocks(line)
	return &Bad{p.itemSpanOf(line), guessNames(line)}
}

// blocks parses each of an item's blocks.
func (p *parser) blocks(line []token) (bodies [][]Item) {
	for i := range line {
		if line[i].kind == blockToken {
			bodies = append(bodies, p.items(line[i].inner))
		}
	}
	return bodies
}

// body parses the block that ends an item, if it has one.
func (p *parser) body(line []token) []Item {
	if !endsWithBlock(line) {
		return nil
	}
	return p.items(line[len(line)-1].inner)
}

// bodyIndex returns the index of the block that ends an item, or the item's length if it has none.
func bodyIndex(line []token) int {
	if endsWithBlock(line) {
		return len(line) - 1
	}
	return len(line)
}

func endsWithBlock(line []token) bool { return line[len(line)-1].kind == blockToken }

// appendItem appends what a line declares, which may be several things.
func (p *parser) appendItem(items []Item, line []token) []Item {
	var item Item
	switch kindOf(line) {
	case valueItem:
		return p.appendValues(items, line)
	case patchItem:
		return p.appendPatches(items, line)
	case declItem:
		item = p.decl(line)
	case bindingItem:
		item = p.binding(line)
	case statementItem:
		item = p.statement(line)
	case ifItem:
		item = p.ifStatement(line)
	case forItem:
		item = p.forStatement(line)
	case checkItem:
		item = p.check(line)
	case useItem:
		item = p.use(line)
	case dropItem:
		item = p.drop(line)
	case grantItem:
		item = p.grant(line)
	case modifyItem:
		item = p.modify(line)
	case hookItem:
		item = p.hook(line)
	}
	return append(items, item)
}

// kindOf chooses the form that reads an item. Choosing first, and not by trial, gives each error the right example.
func kindOf(line []token) itemKind {
	first := &line[0]
	switch {
	case first.isExactly(forKeyword):
		return forItem
	case first.isExactly(ifKeyword) && endsWithBlock(line): // otherwise it is if … then … else …
		return ifItem
	case first.kind != wordToken || len(line) == 1:
		return statementItem
	case line[1].operator == assignOperator:
		return bindingItem
	case startsHeader(first, &line[1]):
		return first.keyword.info().starts
	}
	return statementItem
}

// startsHeader reports whether an item's first word is a keyword or a noun, given the token after it.
// If not, the word is an ordinary name, as in "track = 3" or "use(item)".
func startsHeader(first, second *token) bool {
	switch second.kind {
	case wordToken, textToken, numberToken, diceToken:
		return true
	case blockToken:
		return first.keyword == testKeyword || first.keyword == rulesetKeyword
	case rowToken:
		return false
	}
	switch first.keyword.info().starts {
	case checkItem:
		return !second.is(".") && !second.operator.info().assigns
	case dropItem:
		return second.isExactly(ifKeyword) || second.isExactly(forKeyword)
	case useItem:
		return second.is(".") && second.start > first.end // a path without its quotes
	}
	return false
}

func exampleFor(line []token) string { return line[0].keyword.info().example }
