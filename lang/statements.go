package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

func (p *parser) statement(line []token, at itemSpan) Item {
	if line[0].kind == rowToken {
		return &Row{at}
	}
	if line[0].kind == blockToken {
		p.fault = diag.New(at.start, diag.Syntax, "this { has no header").WithFix("move it up to the end of the line that it belongs to")
		return nil
	}
	p.tokens = line
	left, read := p.exprPart(line)
	var op string
	var right Expr
	if read < len(line) && line[read].among(assignments) {
		var taken int
		right, taken = p.exprPart(line[read+1:])
		op, read = line[read].text, read+1+taken
	}
	attrs, taken := p.blockPart(line[read:])
	if name := nameOf(left); p.fault == nil && name != nil && read+taken == len(line) && (op == "=" || op == "" && attrs != nil) {
		return &Value{at, "", name, right, itemsOf(attrs)}
	}
	if read < len(line) {
		p.blame(line, read, "")
	}
	if op == "" {
		return &Eval{at, left}
	}
	return &Assign{at, left, op, right}
}

func (p *parser) ifItem(line []token, at itemSpan) Item {
	type branch struct {
		cond Expr // nil for a plain else
		body blockPart
	}
	c := p.afterKeyword(line, "if hit { … } else { … }")
	branches := []branch{{needed(c, p.exprPart), needed(c, p.blockPart)}}
	for c.accept("else") {
		var cond Expr
		if c.accept("if") {
			cond = needed(c, p.exprPart)
		}
		branches = append(branches, branch{cond, needed(c, p.blockPart)})
	}
	if !c.isSound() {
		return nil
	}
	for i, branch := range branches[1:] {
		if i >= p.limits.Nesting {
			p.fault = diag.From(tooDeep(p.limits.Nesting), at.start)
		} else if branch.cond == nil && i < len(branches)-2 {
			p.fault = diag.New(at.start, diag.Syntax, "nothing can follow this if's plain else").WithFix("put the plain else last")
		}
	}
	if p.fault != nil {
		return nil
	}
	first := &If{itemSpan: at, Cond: branches[0].cond, Then: branches[0].body.items()}
	last := first
	for _, branch := range branches[1:] {
		if branch.cond == nil {
			last.Else = branch.body.items()
			break
		}
		next := &If{itemSpan: itemSpan{span{branch.cond.Pos(), at.end}}, Cond: branch.cond, Then: branch.body.items()}
		last.Else, last = []Item{next}, next
	}
	return first
}

func (p *parser) forItem(line []token, at itemSpan) Item {
	c := p.afterKeyword(line, "for foe in foes(actor) { … }")
	variable := needed(c, p.wordPart)
	if !c.accept("in") {
		c.refuse()
	}
	list, body := needed(c, p.exprPart), needed(c, p.blockPart)
	if !c.isSound() {
		return nil
	}
	return &For{at, nameOf(variable), list, body.items()}
}

func (p *parser) check(line []token, at itemSpan) Item {
	keyword := strings.ToLower(line[0].text)
	c := p.afterKeyword(line, keyword+` a == b else "message"`)
	check := &Check{at, keyword, needed(c, p.exprPart), nil}
	if c.accept("else") {
		check.Message = needed(c, p.exprPart)
	}
	if !c.isSound() {
		return nil
	}
	return check
}
