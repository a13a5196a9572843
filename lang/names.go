package lang

import "strings"

// nameFrom returns the name that starts with the word just taken.
func (p *exprParser) nameFrom(first *token) *Name {
	more := p.moreWordsAfter(p.at - 1)
	if more == 0 {
		return &Name{p.from(first.start), first.text}
	}
	p.at += more
	return &Name{p.from(first.start), spell(p.source, p.tokens[p.at-more-1:p.at])}
}

// moreWordsAfter returns how many tokens carry on the name that starts at index, as in melee(Doctor Dusk, Agent 9).
// They do so only inside brackets, where nothing else can follow a word with no sign between. They stay on its line, so that
// a comma left out of a list that has an item on each line is still seen as that.
func (p *exprParser) moreWordsAfter(index int) int {
	if p.brackets == 0 || p.fault != nil || index >= len(p.tokens) || p.tokens[index].kind != wordToken {
		return 0
	}
	end := index + 1
	for end < len(p.tokens) {
		last, t := &p.tokens[end-1], &p.tokens[end]
		isApostrophe := t.is("'") && t.start == last.end
		if !isApostrophe && t.kind != wordToken && t.kind != numberToken || strings.Contains(p.source.Text[last.end:t.start], "\n") {
			break
		}
		end++
	}
	return end - index - 1
}

// bracketed reads an expression that stands inside brackets.
func (p *exprParser) bracketed() Expr {
	p.brackets++
	e := p.expr(loosest)
	p.brackets--
	return e
}
