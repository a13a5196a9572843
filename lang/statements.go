package lang

import "github.com/cowl-lang/cowl/lang/diag"

func (p *parser) statement(line []token) Item {
	at := p.itemSpanOf(line)
	switch line[0].kind {
	case rowToken:
		return &Row{at} // package table reads its cells
	case blockToken:
		p.fault = diag.New(at.start, diag.Syntax, "this { has no header").
			WithFix("move it up to the end of the line that it belongs to")
		return nil
	}
	form := parseRange[statementForm](p, line, 0, bodyIndex(line), "")
	if form == nil {
		return nil
	}
	name, _ := form.Left.expr.(*Name)
	hasAttrs := endsWithBlock(line)
	switch {
	case name != nil && (form.Op == assignOperator.String() || form.Op == "" && hasAttrs):
		return &Value{at, "", name, form.Right.expr, p.body(line)}
	case hasAttrs:
		p.blame(line, bodyIndex(line), "")
		return nil
	case form.Op == "":
		return &Eval{at, form.Left.expr}
	}
	return &Assign{at, form.Left.expr, form.Op, form.Right.expr}
}

// ifStatement returns an If, with each "else if" as another If inside the Else of the one before.
func (p *parser) ifStatement(line []token) Item {
	form := parseForm[ifForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	at := p.itemSpanOf(line)
	p.fault = p.checkElses(form.Elses, at.start)
	if p.fault != nil {
		return nil
	}
	bodies := p.blocks(line) // one for the if, and one for each else
	first := &If{itemSpan: at, Cond: form.Cond.expr, Then: bodies[0]}
	last := first
	for i, branch := range form.Elses {
		body := bodies[i+1]
		if branch.Cond.expr == nil {
			last.Else = body
			break
		}
		next := &If{itemSpan: itemSpan{span{branch.Cond.expr.Pos(), at.end}}, Cond: branch.Cond.expr, Then: body}
		last.Else = []Item{next}
		last = next
	}
	return first
}

func (p *parser) checkElses(elses []*elseForm, at diag.Pos) *diag.Diagnostic {
	if len(elses) > p.limits.Nesting {
		return diag.From(tooDeep(p.limits.Nesting), at)
	}
	for i, branch := range elses {
		if branch.Cond.expr == nil && i < len(elses)-1 {
			return diag.New(at, diag.Syntax, "nothing can follow this if's plain else").WithFix("put the plain else last")
		}
	}
	return nil
}

func (p *parser) forStatement(line []token) Item {
	form := parseForm[forForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	return &For{p.itemSpanOf(line), form.Var.name, form.List.expr, p.body(line)}
}

func (p *parser) check(line []token) Item {
	form := parseForm[checkForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	return &Check{p.itemSpanOf(line), line[0].keyword.String(), form.Cond.expr, form.Message.expr}
}
