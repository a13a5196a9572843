package lang

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// signFixes says what to write in place of a sign that people bring from books or from other languages.
var signFixes = map[string]string{
	"'":  `put a text in double quotes, like "this"`,
	"&":  "write and",
	"|":  "write or; a table's row starts its line with |",
	"!":  "write not, or != for \"is not\"",
	"=":  "write == to compare two values",
	"@":  "put a value after its owner's name and a dot",
	"^":  "write pow(a, b)",
	"?":  "write if … then … else …",
	"/":  "start a comment with #",
	"/=": "write it out, with its rounding: x = floor(x / 2)",
	"…":  "write a range with two dots, like 1..3",
	"½":  "write 1/2",
}

// unexpected returns the error for finding t where wanted, which may be "", should be.
func unexpected(t *token, wanted string) *diag.Diagnostic {
	if t.kind == badToken {
		return t.fault
	}
	var fault *diag.Diagnostic
	switch {
	case t.kind == endToken && wanted == "":
		fault = syntaxError("this line stops too early")
	case t.kind == endToken:
		fault = syntaxError("%s is missing here", wanted)
	case wanted == "":
		fault = syntaxError("%s does not belong here", t.describe())
	default:
		fault = syntaxError("%s should come here, not %s", wanted, t.describe())
	}
	switch {
	case t.kind == punctToken:
		fault.Fix = signFixes[t.text]
	case t.kind == reservedToken && wanted == "a name":
		fault.Fix = t.text + " is one of the language's own words; choose another"
	case t.kind == diceToken && wanted == "":
		fault.Fix = "write dice with no spaces, like 3d6, and a computed count in brackets, like (n)d6"
	}
	return fault
}

func (t *token) describe() string {
	const longest = 30
	switch t.kind {
	case textToken:
		return "a text"
	case blockToken:
		return "a { block }"
	case luaToken:
		return "a lua block"
	case rowToken:
		return "a table's row"
	}
	if len(t.text) > longest {
		return "this"
	}
	return fmt.Sprintf("%q", t.text)
}

// blame reports the token at index as out of place, unless the item has a fault already.
func (p *parser) blame(line []token, index int, example string) {
	if p.fault != nil {
		return
	}
	end := line[len(line)-1].end
	t := &token{kind: endToken, start: end, end: end}
	if index < len(line) {
		t = &line[index]
	}
	p.fault = diag.From(unexpected(t, ""), p.source.At(t.start))
	switch {
	case t.is(":") && index > 0:
		rest := strings.TrimSpace(p.source.Text[t.end:end])
		p.fault.Message = "a value is set with =, not with a colon"
		p.fault.Fix = fmt.Sprintf("write %s = %s", spell(p.source, line[:index]), rest)
	case p.fault.Fix != "":
	case example != "":
		p.fault.Fix = "write it like this: " + example
	case t.kind == wordToken:
		p.fault.Fix = "put a comma or a new line between two items"
	}
}
