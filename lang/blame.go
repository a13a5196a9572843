package lang

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
)

// signFixes says what to write in place of a sign that people bring from books or from other languages.
var signFixes = map[string]string{
	"'":  `put a text in double quotes, like "this"`,
	"&":  "write and",
	"|":  "write or; a table's row starts its line with |",
	"!":  "write not, or != for \"is not\"",
	"=":  "write == to compare two values",
	"=>": `write >= for "at least"`,
	"=<": `write <= for "at most"`,
	"<>": `write != for "is not"`,
	"@":  "put a value after its owner's name and a dot",
	"^":  "write pow(a, b)",
	"?":  "write if … then … else …",
	"/":  "start a comment with #",
	"/=": "write it out, with its rounding: x = floor(x / 2)",
	"…":  "write a range with two dots, like 1..3",
	"½":  "write 1/2",
}

// respellings are the signs that have just one likely meaning, longest first.
var respellings = []struct{ typed, meant string }{
	{"&&", "and"}, {"||", "or"}, {"//", "#"}, {"=>", ">="}, {"=<", "<="}, {"<>", "!="},
	{"&", "and"}, {"!", "not"}, {"=", "=="}, {"…", ".."}, {"½", "1/2"},
}

// suggestRespelling adds an edit to the fault at a sign that is out of place.
func suggestRespelling(fault *diag.Diagnostic, t *token) {
	if t.kind != punctToken {
		return
	}
	source := fault.Pos.Source
	start := t.start
	if strings.HasSuffix(source.Text[:t.end], "<>") {
		start-- // the < was taken for a comparison
	}
	line, _, _ := strings.Cut(source.Text[start:], "\n")
	if quoted, _, isClosed := strings.Cut(line[1:], "'"); t.is("'") && isClosed && !strings.Contains(quoted, `"`) {
		fault.WithEdit(fault.Pos, "'"+quoted+"'", `"`+quoted+`"`)
		return
	}
	for _, sign := range respellings {
		if !strings.HasPrefix(line, sign.typed) || len(sign.typed) < len(t.text) {
			continue
		}
		fault.WithEdit(source.At(start), sign.typed, spaced(sign.meant, source.Text[:start], line[len(sign.typed):]))
		if sign.typed != t.text {
			fault.Fix = cmp.Or(signFixes[sign.typed], fault.Fix)
		}
		return
	}
}

// spaced keeps a word from running into the texts on either side. A sign needs no space.
func spaced(word, before, after string) string {
	if !unicode.IsLetter(rune(word[0])) {
		return word
	}
	if !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "(") {
		word = " " + word
	}
	if !strings.HasPrefix(after, " ") {
		word += " "
	}
	return word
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
	suggestRespelling(p.fault, t)
	switch {
	case t.is(":") && index > 0:
		rest := strings.TrimSpace(p.source.Text[t.end:end])
		p.fault.Message = "a value is set with =, not with a colon"
		p.fault.Fix = fmt.Sprintf("write %s = %s", spell(p.source, line[:index]), rest)
		p.fault.WithEdit(p.fault.Pos, ":", " =")
	case t.isExactly(ifKeyword) && strings.Contains(example, " when "):
		p.fault.WithFix("write when in place of if").WithEdit(p.fault.Pos, "if", "when")
	case p.fault.Fix != "":
	case example != "":
		p.fault.Fix = "write it like this: " + example
	case t.kind == wordToken:
		p.fault.Fix = "put a comma or a new line between two items"
	}
}
