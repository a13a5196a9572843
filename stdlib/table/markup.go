package table

import (
	"html"
	"strings"
)

var (
	// link matches [text](address), [[page]] and [[page|text]]. Of its groups, only the one with the text is filled.
	link      = lazyRegexp(`!?\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]|!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)`)
	lineBreak = lazyRegexp(`(?i) *<br ?/?> *`)
	styleTag  = lazyRegexp(`(?i)</?(?:a|b|i|p|u|em|code|font|mark|strong|span|center|small)(?: [^<>]*)?>`)
	entity    = lazyRegexp(`&#?\w+;`)
	// emphasis matches the marks around some words, but not those in 2*3*4 or snake_case_name.
	emphasis = lazyRegexp(`(^|[^\pL\pN\\*_])(?:\*{1,3}([^\s*](?:[^*]*[^\s*\\])?)\*{1,3}|_{1,3}([^\s_](?:[^_]*[^\s_\\])?)_{1,3})($|[^\pL\pN])`)
	code     = lazyRegexp("`([^`]+)`")
	escape   = lazyRegexp(`\\([-*_+.#()\[\]<>!~])`)
)

// withoutEmphasis returns text without the marks for bold, italics and code.
func withoutEmphasis(text string) string {
	if !strings.ContainsAny(text, "*_`") {
		return text
	}
	const passes = 3 // for marks inside others, and neighbours that share a space
	for range passes {
		text = emphasis().ReplaceAllString(text, "$1$2$3$4")
	}
	return code().ReplaceAllString(text, "$1")
}

// unstyled returns a key or a heading without the emphasis that it is printed in.
func unstyled(cell Cell) Cell {
	text := withoutEmphasis(cell.Text)
	if text == cell.Text {
		return cell
	}
	return newCell(text, cell.Pos)
}

// asDisplayed returns a cell of a Markdown page as a reader sees it. One with an expression in it stays as written.
func asDisplayed(cell Cell) Cell {
	if !strings.ContainsAny(cell.Text, "*_`[<&\\") || strings.Contains(cell.Text, "{") {
		return cell
	}
	text := link().ReplaceAllString(cell.Text, "$1$2")
	text = lineBreak().ReplaceAllString(text, "\n")
	text = styleTag().ReplaceAllString(text, "")
	text = escape().ReplaceAllString(withoutEmphasis(text), "$1")
	text = entity().ReplaceAllStringFunc(text, html.UnescapeString)
	if strings.Contains(text, "{") {
		return cell // an entity must not become an expression
	}
	return newCell(text, cell.Pos)
}
