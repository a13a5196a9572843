package lang

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// ParseList reads a [List] or a [Comprehension] that is written without its brackets, such as "1, 2, 4".
func ParseList(source *diag.Source, limits limit.Limits) (Expr, *diag.Diagnostic) {
	limits = limits.OrDefaults()
	tokens, fault := group(source, limits, new(scratch))
	if fault == nil {
		fault = lexicalFault(tokens)
	}
	if fault != nil {
		return nil, fault
	}
	tokens = slices.DeleteFunc(tokens, func(t token) bool { return t.kind == newlineToken })
	p := newExprParser(source, &limits, tokens, len(source.Text))
	list := p.list(0, "")
	if p.fault != nil {
		return nil, p.fault
	}
	return list, nil
}

// WithoutSpacing returns a key by which to compare pieces of code that may be laid out differently. They need not parse.
// The spaces in a text are kept, and in Lua each run of them counts as one.
func WithoutSpacing(code string) string {
	const anyNesting = 1 << 10
	var key strings.Builder
	lex := newLexer(&diag.Source{Text: code}, 0, len(code), anyNesting)
	for t := lex.next(); t.kind != endToken; t = lex.next() {
		written := code[t.start:t.end]
		switch t.kind {
		case textToken:
			key.WriteString(written)
		case luaToken:
			key.WriteString("lua{" + strings.Join(strings.Fields(t.text), " ") + "}")
		case badToken: // it may not cover all that the lexer passed over
			key.WriteString(strings.Join(strings.Fields(code[t.start:max(t.end, lex.at)]), ""))
		default:
			key.WriteString(strings.Join(strings.Fields(written), ""))
		}
	}
	return key.String()
}
