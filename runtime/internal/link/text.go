package link

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
)

// Text returns an item as it stands after patches, which its source text may no longer show. Its lines start at the margin.
func Text(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Value:
		text := strings.TrimSpace(item.Keyword + " " + item.Name.Text)
		if item.Value != nil {
			text += " = " + unindented(item.Value)
		}
		if len(item.Attrs) == 0 {
			return text
		}
		attrs := make([]string, len(item.Attrs))
		for i, attr := range item.Attrs {
			attrs[i] = Text(attr)
		}
		return text + " { " + strings.Join(attrs, ", ") + " }"
	case *lang.If:
		text := "if " + unindented(item.Cond) + " " + blockText(item.Then)
		if len(item.Else) > 0 {
			text += " else " + blockText(item.Else)
		}
		return text
	case *lang.For:
		return "for " + item.Var.Text + " in " + unindented(item.List) + " " + blockText(item.Body)
	case *lang.Decl:
		if noun := item.Noun.Text; (noun == "facet" || noun == "action") && len(item.Body) > 0 {
			header, _, _ := strings.Cut(item.Source(), "{")
			return header + blockText(item.Body)
		}
	}
	return unindented(item)
}

func blockText(items []lang.Item) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString("\n  " + strings.ReplaceAll(Text(item), "\n", "\n  "))
	}
	return "{" + text.String() + "\n}"
}

// unindented takes the indentation of a node's first line off the others.
func unindented(node lang.Node) string {
	pos := node.Pos()
	if !pos.Known() || !strings.Contains(node.Source(), "\n") {
		return node.Source()
	}
	first := pos.Source.AtLine(pos.Line())
	margin := pos.Source.Text[first.Offset-first.Column()+1 : first.Offset]
	return strings.ReplaceAll(node.Source(), "\n"+margin, "\n")
}
