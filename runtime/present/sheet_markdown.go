package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// SheetMarkdown returns a sheet as a page of Markdown with tables. game is the title of its rules,
// such as [runtime.Ruleset.Title] gives. Nothing in the sheet's texts is read as markup.
func SheetMarkdown(sheet runtime.Sheet, game string) string {
	p := pageOf(sheet, game)
	out := new(markdown)
	out.linef("# %s\n\n*%s*", escapeMarkdown(p.Name), escapeMarkdown(p.Kind))
	if p.About != "" {
		out.linef("\n%s", escapeMarkdownBlock(p.About))
	}
	if fields := slices.Concat(p.Figures, p.Details); len(fields) > 0 {
		out.linef("\n| Stat | Value | Cost |\n|---|---|--:|")
		for _, f := range fields {
			out.row(f.Name+aside("", f.Hint), f.Value+aside("base ", f.Base), f.Cost)
		}
	}
	out.tracks(p.Tracks)
	for _, t := range p.Tables {
		out.table(t)
	}
	for _, g := range p.Groups {
		out.linef("\n| %s | Notes | Cost |\n|---|---|--:|", escapeMarkdown(g.Noun))
		out.entries(g.Entries, "")
	}
	if p.Spent != "" {
		out.linef("\n**Spent: %s**", escapeMarkdown(p.Spent))
	}
	if p.Note != "" {
		out.linef("\nNote: %s", escapeMarkdown(p.Note))
	}
	if len(p.Problems) > 0 {
		out.linef("\n## Problems\n")
	}
	for _, problem := range p.Problems {
		out.linef("- %s", escapeMarkdownBlock(problem))
	}
	return out.String()
}

type markdown struct{ strings.Builder }

func (m *markdown) linef(format string, args ...any) { fmt.Fprintf(m, format+"\n", args...) }

func (m *markdown) row(cells ...string) {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escapeMarkdown(cell)
	}
	m.linef("| %s |", strings.Join(escaped, " | "))
}

func (m *markdown) table(t table) {
	m.linef("")
	m.row(t.Headings...)
	m.linef("|%s", strings.Repeat("---|", len(t.Headings)))
	for _, row := range t.Rows {
		m.row(row...)
	}
}

func (m *markdown) tracks(tracks []track) {
	if len(tracks) > 0 {
		m.linef("\n| Track | Left | Boxes |\n|---|--:|---|")
	}
	for _, t := range tracks {
		var boxes strings.Builder
		for _, run := range t.Runs {
			for _, crossed := range run {
				if crossed {
					boxes.WriteString("☒")
				} else {
					boxes.WriteString("☐")
				}
			}
			boxes.WriteString(" ")
		}
		if t.PerBox > 1 {
			fmt.Fprintf(&boxes, "(each box is %d)", t.PerBox)
		}
		m.row(t.Name+aside("cost ", t.Cost), fmt.Sprintf("%d / %d", t.Left, t.Full), boxes.String())
	}
}

// entries writes a row for each entry and for those inside it, whose costs are in brackets because its own includes them.
func (m *markdown) entries(entries []entry, arrows string) {
	for _, e := range entries {
		if arrows != "" {
			e.Price = aside("", e.Price)
		}
		m.row(arrows+e.Name, e.About+aside("", e.Notes), e.Price)
		m.entries(e.Inside, arrows+"↳ ")
	}
}

func aside(label, text string) string {
	if text == "" {
		return ""
	}
	return " (" + label + text + ")"
}
