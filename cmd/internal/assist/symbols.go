package assist

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Span is a stretch of a text.
type Span struct{ Start, End int }

func spanOf(node lang.Node) Span { return Span{node.Pos().Offset, endOf(node)} }

// A Symbol is a line of a text's outline.
type Symbol struct {
	Noun, Name    string
	Whole, AtName Span
	Inside        []Symbol
}

// Symbols returns what a text declares or patches, and what those hold.
func Symbols(text string) []Symbol { return symbolsIn(parse(text)) }

func symbolsIn(items []lang.Item) (symbols []Symbol) {
	for _, item := range items {
		decl := declIn(item)
		declared, isValue := item.(*lang.Value)
		switch {
		case decl != nil && decl.Name.Text != "":
			symbols = append(symbols, Symbol{decl.Noun.Text, decl.Name.Text, spanOf(item), spanOf(decl.Name), symbolsIn(decl.Body)})
		case isValue && declared.Keyword != "":
			symbols = append(symbols, Symbol{declared.Keyword, declared.Name.Text, spanOf(item), spanOf(declared.Name), nil})
		}
	}
	return symbols
}

// References returns the names in other that mean what the name at an offset in text means. Both texts are under the
// view's rules, and may be the same. It leaves out those that it has not reached when ctx ends.
func (v View) References(ctx context.Context, text string, offset int, other string) (found []Span) {
	wanted := v.Definitions(text, offset)
	if len(wanted) == 0 {
		return nil
	}
	m := v.meaningAt(text, offset)
	spelling := value.Fold(text[m.start:m.end])
	isWanted := func(pos diag.Pos) bool { return slices.Contains(wanted, pos) }
	eachName(parse(other), func(name *lang.Name, _ bool) {
		if ctx.Err() != nil || value.Fold(name.Text) != spelling {
			return
		}
		if slices.ContainsFunc(v.Definitions(other, name.Pos().Offset), isWanted) {
			found = append(found, spanOf(name))
		}
	})
	slices.SortFunc(found, func(a, b Span) int { return a.Start - b.Start })
	return slices.Compact(found)
}
