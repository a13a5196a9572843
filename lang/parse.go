package lang

import (
	"runtime"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// mostFaults is where a file stops being read: past it, the file is not rules at all.
const mostFaults = 100

// Parse returns the items of source and all of its syntax errors. An item with an error is a [Bad].
func Parse(source *diag.Source, limits limit.Limits) ([]Item, diag.List) {
	limits = limits.OrDefaults()
	p := &parser{}
	select {
	case p = <-idleParsers:
	default:
		p.buildGrammar()
	}
	defer p.rest()
	tokens, fault := group(source, limits, &p.scratch)
	if fault != nil {
		return nil, diag.List{fault}
	}
	p.source, p.limits = source, limits
	items := p.items(tokens)
	return items, p.faults
}

// rest forgets the file, and keeps the parser for another unless that has made it large.
func (p *parser) rest() {
	if cap(p.scratch.out) > mostKeptTokens || cap(p.scratch.folded) > mostKeptTokens || p.feed.room > mostKeptTokens {
		return
	}
	p.scratch.clear()
	*p = parser{grammar: p.grammar, scratch: p.scratch, feed: p.feed}
	select {
	case idleParsers <- p:
	default:
	}
}

// ParseText reads bare text with {expressions} to fill in, such as a table's cell, as if it stood at pos.
func ParseText(text string, pos diag.Pos, limits limit.Limits) (Expr, *diag.Diagnostic) {
	limits = limits.OrDefaults()
	source, start := pos.Source, pos.Offset
	if !strings.HasPrefix(source.Text[start:], text) {
		// Quoting in the file has changed the text, so only its line can be kept.
		padding := strings.Repeat("\n", pos.Line()-1)
		source, start = &diag.Source{Name: source.Name, Text: padding + text}, len(padding)
	}
	t := newLexer(source, start, start+len(text), limits.Nesting).scanPieces(start, "")
	if t.kind == badToken {
		return nil, t.fault
	}
	p := exprParser{source: source, limits: &limits}
	return p.text(t), p.fault
}

// idleParsers saves building the grammar for each file. A grammar calls back into its own parser, so they are kept together.
var idleParsers = make(chan *parser, runtime.NumCPU())

type parser struct {
	grammar *participle.Parser[allForms]
	scratch scratch
	feed    feed

	source *diag.Source
	limits limit.Limits
	faults diag.List
	tokens []token          // of the item being read
	fed    []token          // those of them that participle is reading
	fault  *diag.Diagnostic // the first in that item
}

func (p *parser) items(tokens []token) []Item {
	var items []Item
	for len(tokens) > 0 && len(p.faults) < mostFaults {
		var line []token
		if line, tokens = cutItem(tokens); len(line) == 0 {
			continue
		}
		if bad := slices.IndexFunc(line, func(t token) bool { return t.kind == badToken }); bad >= 0 {
			p.fault = line[bad].fault
		} else if more := p.item(items, line, itemSpan{p.spanOf(line)}); p.fault == nil {
			items = more
			continue
		}
		items = append(items, p.giveUp(line))
	}
	return items
}

// giveUp records the item's fault, and looks for more in its blocks.
func (p *parser) giveUp(line []token) Item {
	p.faults, p.fault = append(p.faults, p.fault), nil
	for _, t := range line {
		if t.kind == blockToken {
			p.items(t.inner)
		}
	}
	return &Bad{itemSpan{p.spanOf(line)}, guessNames(line)}
}

// keywordOf returns the first word in lower case if it introduces the item, and "" if it is the start of a statement.
func keywordOf(line []token) string {
	if line[0].is("for") || line[0].is("if") && line[len(line)-1].kind == blockToken {
		return line[0].text
	}
	if line[0].kind != wordToken || len(line) == 1 {
		return ""
	}
	first, second := strings.ToLower(line[0].text), line[1]
	switch second.kind {
	case wordToken, textToken, numberToken, diceToken:
		return first
	case reservedToken, punctToken, luaToken:
		isCheck := first == "require" || first == "expect"
		if isCheck && !second.is(".") && !second.among(assignments) || first == "drop" && (second.is("if") || second.is("for")) ||
			first == "use" && second.is(".") && second.start > line[0].end {
			return first
		}
	case blockToken:
		if first == "test" || first == "ruleset" {
			return first
		}
	}
	return ""
}

var assignments = setOf("=", "+=", "-=", "*=")

// item appends what a line declares, which may be several things.
func (p *parser) item(items []Item, line []token, at itemSpan) []Item {
	switch keyword := keywordOf(line); keyword {
	case "setting", "stat", "track", "state", "option", "side":
		return append(items, p.values(line, at)...)
	case "patch":
		return append(items, p.patch(line, at)...)
	default:
		return append(items, p.singleItem(keyword, line, at))
	}
}

func (p *parser) singleItem(keyword string, line []token, at itemSpan) Item {
	switch keyword {
	case "":
		return p.statement(line, at)
	case "use":
		return p.use(line, at)
	case "drop":
		for _, t := range line {
			if t.kind == blockToken {
				p.items(t.inner) // only to find its faults
			}
		}
		return &Drop{at, &Name{exprSpan{p.spanOf(line[1:])}, p.spell(line[1:])}}
	case "grant":
		return &Grant{at, p.decl(line[1:], itemSpan{p.spanOf(line[1:])})}
	case "if":
		return p.ifItem(line, at)
	case "for":
		return p.forItem(line, at)
	case "require", "expect":
		return p.check(line, at)
	case "modify":
		return p.modify(line, at)
	case "before", "after", "on":
		return p.hook(line, at)
	}
	return p.decl(line, at)
}

func (p *parser) patch(line []token, at itemSpan) []Item {
	if line[1].isKeyword("patch") {
		p.blame(line, 1, "patch noun Name { cost = 6 }")
		return nil
	}
	changes := p.item(nil, line[1:], itemSpan{p.spanOf(line[1:])})
	for i, change := range changes {
		changes[i] = &Patch{at, change}
	}
	return changes
}

func (p *parser) use(line []token, at itemSpan) Item {
	form := parseForm[useForm](p.begin(line, `use "./house"`))
	if form == nil {
		return nil
	}
	return &Use{at, nameOf(form.Target), line[1].kind == textToken}
}

var (
	keywordNouns = setOf("ruleset", "define", "unit", "trait", "facet", "action", "table", "deck", "scene", "test")
	declExamples = map[string]string{
		"define": "define half(n) = floor(n / 2)",
		"action": "action attack(actor, target) { … }",
		"table":  `table loot { … } or table loot from "loot.csv"`,
		"test":   `test "what it shows" { … }`,
	}
)

func (p *parser) decl(line []token, at itemSpan) *Decl {
	noun := strings.ToLower(line[0].text)
	c := p.begin(line, declExamples[noun])
	decl := &Decl{itemSpan: at, Noun: nameOf(needed(c, p.wordPart)), Name: nameOf(needed(c, p.titlePart)), Level: optional(c, p.levelPart)}
	form := &declForm{}
	if len(c.rest) == 0 || len(c.rest) == 1 && c.rest[0].kind == blockToken {
		form.Body = optional(c, p.blockPart)
	} else if p.fault == nil {
		form = parseForm[declForm](c)
	}
	if p.fault != nil {
		return nil
	}
	decl.HasParams, decl.Extends, decl.From, decl.Value = form.HasParams, nameOf(form.Extends), nameOf(form.From), form.Value
	if keywordNouns[noun] {
		decl.Noun.Text = noun
	}
	for _, param := range form.Params {
		decl.Params = append(decl.Params, Named{nameOf(param.Name), param.Default})
	}
	if p.fault = decl.strayPart(form.Body != nil); p.fault == nil {
		decl.Body = itemsOf(form.Body)
	}
	return decl
}

// strayPart reports a part that the grammar allows any declaration, but this noun has no use for.
func (d *Decl) strayPart(hasBody bool) *diag.Diagnostic {
	switch noun := d.Noun.Text; {
	case noun == "define" && (d.Value == nil || hasBody):
		return diag.New(d.Name.Pos(), diag.Syntax, "a define is one expression after =").WithFix("write it like this: %s", declExamples[noun])
	case noun != "define" && d.Value != nil:
		return diag.New(d.Noun.Pos(), diag.Syntax, "what stands before = must be one word").
			WithFix("join the words, as in %s_%s, or put a comma between two items", noun, strings.ReplaceAll(d.Name.Text, " ", "_"))
	case d.HasParams && noun != "define" && noun != "action":
		return diag.New(d.Name.Pos(), diag.Syntax, "only an action or a define has brackets after its name").
			WithFix("put a name that has brackets in quotes, and its details in { }")
	case d.From != nil && noun != "table":
		return diag.New(d.From.Pos(), diag.Syntax, "only a table comes from a file")
	}
	return nil
}

func (p *parser) values(line []token, at itemSpan) []Item {
	keyword := strings.ToLower(line[0].text)
	example := keyword + " name = 1, with a name of one word"
	if keyword == "side" {
		example = "side left = [A, B], with a name of one word"
	}
	form := parseForm[valueForm](p.begin(line, example))
	if form == nil {
		return nil
	}
	attrs := itemsOf(form.Attrs)
	items := make([]Item, len(form.Names))
	for i, name := range form.Names {
		items[i] = &Value{at, keyword, nameOf(name), form.Value, attrs}
	}
	return items
}

func (p *parser) modify(line []token, at itemSpan) Item {
	form := parseForm[modifyForm](p.begin(line, "modify attack.damage += 1 when hit, with =, +=, -=, *=, at least or at most"))
	if form == nil {
		return nil
	}
	return &Modify{at, form.Reach, form.Target, strings.ToLower(strings.Join(form.Op, " ")), form.Value, form.When}
}

func (p *parser) hook(line []token, at itemSpan) Item {
	keyword := strings.ToLower(line[0].text)
	example := keyword + " attack when … { … }"
	if keyword == "on" {
		example = "on round_start { … }"
	}
	form := parseForm[hookForm](p.begin(line, example))
	if form == nil {
		return nil
	}
	return &Hook{at, keyword, form.Reach, nameOf(form.Target), nameOf(form.Step), form.When, form.Body.items()}
}
