package assist

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// A Hover explains one name in a text. Only its Code is code; all else is plain text.
type Hover struct {
	Start, End int // of the name
	Subjects   []Subject
	// Prices say what the name costs, if it is an entry on a sheet: a line for each copy that the sheet has.
	Prices []string
}

// A Subject is one thing that a name may mean.
type Subject struct {
	Code  string // its header, and the lines of its body that say most about it
	About string
	Total string // what it has spent, if it is a sheet
}

// Hover explains the name at an offset. ok is false if there is none that the rules know.
// It leaves out the prices that it has not worked out when ctx ends.
func (v View) Hover(ctx context.Context, text string, offset int) (hover Hover, ok bool) {
	m := v.meaningAt(text, offset)
	if len(m.found) == 0 {
		return Hover{}, false
	}
	hover = Hover{Start: m.start, End: m.end, Prices: m.prices(ctx)}
	for _, declared := range m.found {
		subject := Subject{Code: excerpt(declared, m.member)}
		if m.member == "" {
			subject.About = declared.About
		}
		if m.isUnitNoun(declared.Noun) {
			subject.Total = v.total(ctx, declared.Name)
		}
		hover.Subjects = append(hover.Subjects, subject)
	}
	return hover, true
}

// excerpt returns a declaration's header, with the line that sets a member or, given none, its levels and cost.
func excerpt(d runtime.Declaration, member string) string {
	lines := []string{d.Noun + " " + cmp.Or(d.Signature, d.Name)}
	shown := []string{"levels", "cost"}
	switch {
	case member != "":
		shown = []string{member}
	case (d.Noun == "setting" || d.Noun == "function") && len(d.Items) > 0:
		lines[0] += " = " + d.Items[0]
	case d.Example != "":
		lines = append(lines, strings.Replace(d.Example, " → ", "  # → ", 1))
	}
	body := parse(strings.Join(d.Items, "\n"))
	for _, name := range shown {
		if set := assignments(body, name); len(set) > 0 {
			lines = append(lines, "  "+set[0].Source())
		}
	}
	return strings.Join(lines, "\n")
}

// Markdown returns the hover as paragraphs, in which an author's words are not read as markup.
func (h Hover) Markdown() string {
	var paragraphs []string
	for _, subject := range h.Subjects {
		code := "```cowl\n" + subject.Code + "\n```"
		paragraphs = append(paragraphs, code, markdownEscaper.Replace(subject.About), subject.Total)
	}
	for _, price := range h.Prices {
		paragraphs = append(paragraphs, markdownEscaper.Replace(price))
	}
	paragraphs = slices.DeleteFunc(paragraphs, func(paragraph string) bool { return paragraph == "" })
	return strings.Join(paragraphs, "\n\n")
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`)
