package lang

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// The functions here and in statements.go parse an item's form and build its node. On a fault they set p.fault.

func (p *parser) use(line []token) Item {
	form := parseForm[useForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	return &Use{p.itemSpanOf(line), form.Target.name, line[1].kind == textToken}
}

func (p *parser) drop(line []token) Item {
	form := parseForm[dropForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	p.blocks(line) // only to find their faults
	return &Drop{p.itemSpanOf(line), form.Words.name}
}

// appendPatches reads "patch" and then any other item.
func (p *parser) appendPatches(items []Item, line []token) []Item {
	if line[1].keyword == patchKeyword {
		p.blame(line, 1, exampleFor(line))
		return items
	}
	for _, change := range p.appendItem(nil, line[1:]) {
		items = append(items, &Patch{p.itemSpanOf(line), change})
	}
	return items
}

// grant reads "grant" and then a declaration.
func (p *parser) grant(line []token) Item {
	if line[1].kind != wordToken {
		p.blame(line, 1, "")
		return nil
	}
	return &Grant{p.itemSpanOf(line), p.decl(line[1:])}
}

func (p *parser) decl(line []token) *Decl {
	noun := line[0].keyword
	example := ""
	if noun.info().isNoun {
		example = noun.info().example
	}
	form := parseForm[declForm](p, line, example)
	if form == nil {
		return nil
	}
	decl := &Decl{
		itemSpan:  p.itemSpanOf(line),
		Noun:      p.wordAt(line, 0),
		Name:      form.Heading.name,
		Level:     form.Heading.level,
		HasParams: form.HasParams,
		Extends:   form.Extends.name,
		From:      form.From.name,
		Value:     form.Value.expr,
	}
	if noun.info().isNoun {
		decl.Noun.Text = noun.String()
	}
	for _, param := range form.Params {
		decl.Params = append(decl.Params, Named{Name: param.Name.name, Value: param.Default.expr, Choices: param.Choices.expr})
	}
	p.fault = decl.strayPart(noun, endsWithBlock(line))
	if p.fault == nil {
		decl.Body = p.body(line)
	}
	return decl
}

// strayPart reports a part that the grammar allows any declaration, but this noun has no use for.
func (d *Decl) strayPart(noun keyword, hasBody bool) *diag.Diagnostic {
	switch {
	case noun == defineKeyword && (d.Value == nil || hasBody):
		return diag.New(d.Name.Pos(), diag.Syntax, "a define is one expression after =").
			WithFix("write it like this: %s", noun.info().example)
	case noun != defineKeyword && d.Value != nil:
		joined := d.Noun.Text + "_" + strings.ReplaceAll(d.Name.Text, " ", "_")
		return diag.New(d.Noun.Pos(), diag.Syntax, "what stands before = must be one word").
			WithFix("join the words, as in %s, or put a comma between two items", joined)
	case d.HasParams && noun != defineKeyword && noun != actionKeyword:
		return diag.New(d.Name.Pos(), diag.Syntax, "only an action or a define has brackets after its name").
			WithFix("put a name that has brackets in quotes, and its details in { }")
	case noun == defineKeyword && slices.ContainsFunc(d.Params, func(p Named) bool { return p.Choices != nil }):
		return diag.New(d.Name.Pos(), diag.Syntax, "only an action's parameter has a list to choose from").
			WithFix("leave out the in and its list")
	case d.From != nil && noun != tableKeyword:
		return diag.New(d.From.Pos(), diag.Syntax, "only a table comes from a file")
	}
	return nil
}

// appendValues appends one Value for each name, as in "stat A, B = 0".
func (p *parser) appendValues(items []Item, line []token) []Item {
	form := parseForm[valueForm](p, line, exampleFor(line))
	if form == nil {
		return items
	}
	first := &Value{p.itemSpanOf(line), line[0].keyword.String(), p.wordAt(line, 1), form.Value.expr, p.body(line)}
	items = append(items, first)
	for _, name := range form.MoreNames {
		another := *first
		another.Name = name.name
		items = append(items, &another)
	}
	return items
}

func (p *parser) binding(line []token) Item {
	form := parseRange[bindingForm](p, line, 1, bodyIndex(line), "")
	if form == nil {
		return nil
	}
	return &Value{p.itemSpanOf(line), "", p.wordAt(line, 0), form.Value.expr, p.body(line)}
}

func (p *parser) modify(line []token) Item {
	form := parseForm[modifyForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	return &Modify{
		itemSpan: p.itemSpanOf(line),
		Reach:    form.Reach,
		Target:   form.Target.expr,
		Op:       strings.Join(form.Op, " "),
		Value:    form.Value.expr,
		When:     form.When.expr,
		Attrs:    slices.Concat(p.blocks(line)...),
	}
}

func (p *parser) hook(line []token) Item {
	form := parseForm[hookForm](p, line, exampleFor(line))
	if form == nil {
		return nil
	}
	return &Hook{
		itemSpan: p.itemSpanOf(line),
		Keyword:  line[0].keyword.String(),
		Reach:    form.Reach,
		Target:   form.Target.name,
		Step:     form.Step.name,
		When:     form.When.expr,
		Body:     p.body(line),
	}
}
