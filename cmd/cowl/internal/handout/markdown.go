package handout

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/runtime"
)

// Markdown returns a sheet as a page of Markdown with tables. game is the title of its rules.
func Markdown(sheet runtime.Sheet, game string) string {
	p, out := pageOf(sheet, game), new(markdown)
	out.linef("# %s\n\n*%s*", escaped(p.Name), escaped(p.Kind))
	if p.About != "" {
		out.linef("\n%s", listMark().ReplaceAllString(escaped(p.About), `$1\$2`))
	}
	if fields := slices.Concat(p.Figures, p.Details); len(fields) > 0 {
		out.linef("\n| Stat | Value | Cost |\n|---|---|--:|")
		for _, f := range fields {
			out.row(f.Name+aside("", f.Hint), f.Value+aside("base ", f.Base), f.Cost)
		}
	}
	out.tracks(p.Tracks)
	for _, g := range p.Groups {
		out.linef("\n| %s | Notes | Cost |\n|---|---|--:|", escaped(g.Noun))
		out.entries(g.Entries, "")
	}
	if p.Spent != "" {
		out.linef("\n**Spent: %s**", escaped(p.Spent))
	}
	if p.Note != "" {
		out.linef("\nNote: %s", escaped(p.Note))
	}
	if len(p.Problems) > 0 {
		out.linef("\n## Problems\n")
	}
	for _, problem := range p.Problems {
		out.linef("- %s", listMark().ReplaceAllString(escaped(problem), `$1\$2`))
	}
	return out.String()
}

type markdown struct{ strings.Builder }

func (m *markdown) linef(format string, args ...any) { fmt.Fprintf(m, format+"\n", args...) }

func (m *markdown) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = escaped(cell)
	}
	m.linef("| %s |", strings.Join(cells, " | "))
}

func (m *markdown) tracks(tracks []track) {
	if len(tracks) > 0 {
		m.linef("\n| Track | Left | Boxes |\n|---|--:|---|")
	}
	for _, t := range tracks {
		var boxes strings.Builder
		for _, run := range t.Runs {
			for _, crossed := range run {
				boxes.WriteString(map[bool]string{false: "☐", true: "☒"}[crossed])
			}
			boxes.WriteString(" ")
		}
		if t.PerBox > 1 {
			fmt.Fprintf(&boxes, "(each box is %d)", t.PerBox)
		}
		m.row(t.Name+aside("cost ", t.Cost), fmt.Sprintf("%d / %d", t.Left, t.Full), boxes.String())
	}
}

// entries puts in brackets the costs that are already part of the one above.
func (m *markdown) entries(entries []entry, depth string) {
	for _, e := range entries {
		if depth != "" {
			e.Price = aside("", e.Price)
		}
		m.row(depth+e.Name, e.About+aside("", e.Notes), e.Price)
		m.entries(e.Inside, depth+"↳ ")
	}
}

func aside(label, text string) string {
	if text == "" {
		return ""
	}
	return " (" + label + text + ")"
}

var (
	markup   = lazy.Regexp("[\\\\`*_\\[\\]<>|&#~$@]")
	bareLink = lazy.Regexp(`(?i)(\bwww)(\.)|(\w)(://)`)
	listMark = lazy.Regexp(`^(\d*)([-+.)])`)
)

// escaped keeps a text on one line, and from being read as markup.
func escaped(text string) string {
	text = markup().ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
	return bareLink().ReplaceAllString(text, `$1$3\$2$4`)
}
