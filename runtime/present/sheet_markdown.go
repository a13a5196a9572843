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
	out := new(markdown)
	out.page(pageOf(sheet, game), "#")
	return out.String()
}

type markdown struct{ strings.Builder }

func (m *markdown) heading(marks, name, kind, about string) {
	m.linef("%s %s\n\n*%s*", marks, escapeMarkdown(name), escapeMarkdown(kind))
	if about != "" {
		m.linef("\n%s", escapeMarkdownBlock(about))
	}
}

// page writes a sheet under a heading of the level that marks give.
func (m *markdown) page(p page, marks string) {
	m.heading(marks, p.Name, p.Kind, p.About)
	if fields := slices.Concat(p.Figures, p.Details); len(fields) > 0 {
		m.linef("\n| Stat | Value | Cost |\n|---|---|--:|")
		for _, f := range fields {
			m.row(f.Name+aside("", f.Hint), f.Value+aside("base ", f.Base), f.Cost)
		}
	}
	m.tracks(p.Tracks)
	for _, t := range p.Tables {
		m.table(t)
	}
	for _, g := range p.Groups {
		m.linef("\n| %s | Notes | Cost |\n|---|---|--:|", escapeMarkdown(g.Noun))
		m.entries(g.Entries, "")
	}
	if p.Spent != "" {
		m.linef("\n**Spent: %s**", escapeMarkdown(p.Spent))
	}
	if p.Note != "" {
		m.linef("\nNote: %s", escapeMarkdown(p.Note))
	}
	if len(p.Problems) > 0 {
		m.linef("\n%s# Problems\n", marks)
	}
	for _, problem := range p.Problems {
		m.linef("- %s", escapeMarkdownBlock(problem))
	}
}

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
		m.row(t.Name+aside("cost ", t.Cost), fmt.Sprintf("%d / %d", t.Left, t.Full), boxesOf(t))
	}
}

func boxesOf(t track) string {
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
	return boxes.String()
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
