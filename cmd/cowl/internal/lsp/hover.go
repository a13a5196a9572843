package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// patience is how long an answer waits for sheets to be priced, since no other message is read meanwhile.
const patience = 2 * time.Second

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, m := s.meaningAt(params.TextDocumentPositionParams)
	if len(m.found) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var paragraphs []string
	for _, declared := range m.found {
		paragraphs = append(paragraphs, describe(declared, m.member)...)
		if m.isUnitNoun(declared.Noun) {
			paragraphs = append(paragraphs, m.total(ctx, declared.Name))
		}
	}
	paragraphs = slices.DeleteFunc(append(paragraphs, m.prices(ctx)...), func(p string) bool { return p == "" })
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: strings.Join(paragraphs, "\n\n")},
		Range:    new(d.span(m.start, m.end)),
	}, nil
}

// describe returns paragraphs of Markdown about a declaration, or one of its members.
func describe(d runtime.Declaration, member string) []string {
	code := []string{d.Noun + " " + cmp.Or(d.Signature, d.Name)}
	shown := []string{"levels", "cost"}
	switch {
	case member != "":
		shown, d.About = []string{member}, ""
	case (d.Noun == "setting" || d.Noun == "function") && len(d.Items) > 0:
		code[0] += " = " + d.Items[0]
	case d.Example != "":
		code = append(code, strings.Replace(d.Example, " → ", "  # → ", 1))
	}
	body, _ := lang.Parse(&diag.Source{Text: strings.Join(d.Items, "\n")}, limit.Limits{})
	for _, name := range shown {
		if set := firstSetting(body, name); set != nil {
			code = append(code, "  "+set.Source())
		}
	}
	return []string{"```cowl\n" + strings.Join(code, "\n") + "\n```", literal(d.About)}
}

var markdownSigns = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`)

// literal keeps an author's words from being read as Markdown.
func literal(text string) string { return markdownSigns.Replace(text) }

// sheet returns a unit's sheet, unless parts of the rules are missing and its numbers might mislead.
func (v view) sheet(ctx context.Context, name string) (sheet runtime.Sheet, ok bool) {
	if v.freshness == salvaged {
		return sheet, false
	}
	sheet, err := v.rules.NewGame(runtime.Options{}).Sheet(ctx, name)
	return sheet, err == nil
}

// dated marks a number that may be out of date.
func (v view) dated(text string) string {
	if v.freshness != current {
		return text + " (before the errors)"
	}
	return text
}

func points(amount value.Value) string {
	if value.Equal(amount, value.Int(1)) {
		return "1 point"
	}
	return amount.String() + " points"
}

// total returns a line on what a sheet has spent, or "".
func (v view) total(ctx context.Context, name string) string {
	sheet, ok := v.sheet(ctx, name)
	if !ok {
		return ""
	}
	text := points(sheet.Spent) + " spent"
	if sheet.Spent.IsNone() {
		text = "no total yet"
	}
	if len(sheet.Problems) > 0 {
		text += ", " + report.Count(len(sheet.Problems), "problem")
	}
	return v.dated(text)
}

// prices returns what an entry costs on the sheet that it is in: a line for each copy, if the sheet has several.
func (m meaning) prices(ctx context.Context) (lines []string) {
	if m.header == nil || len(m.headers) == 0 || declIn(m.headers[0]) == nil || !m.isUnitNoun(declIn(m.headers[0]).Noun.Text) {
		return nil
	}
	sheet, _ := m.sheet(ctx, declIn(m.headers[0]).Name.Text)
	entries := []runtime.Entry{{Inside: sheet.Entries}}
	for _, header := range slices.Concat(m.headers[1:], []lang.Item{m.header}) {
		entries = entriesInside(entries, declIn(header))
	}
	for _, entry := range entries {
		name := entry.Name
		if entry.HasLevels {
			name += " " + entry.Level.String()
		}
		if entry.Label != "" {
			name += " (" + entry.Label + ")"
		}
		lines = append(lines, literal(m.dated(fmt.Sprintf("%s on %s: %s", name, sheet.Name, points(entry.Price)))))
	}
	return lines
}

// entriesInside returns the priced entries that a header names, among those inside others.
func entriesInside(outer []runtime.Entry, header *lang.Decl) (found []runtime.Entry) {
	for _, holder := range outer {
		for _, entry := range holder.Inside {
			if header != nil && !entry.Price.IsNone() && strings.EqualFold(entry.Noun, header.Noun.Text) &&
				value.Fold(entry.Name) == value.Fold(header.Name.Text) {
				found = append(found, entry)
			}
		}
	}
	return found
}

// CodeLens puts each sheet's running total above it.
func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, _ error) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	top := newScope(cursor{}, v)
	items, _ := lang.Parse(&diag.Source{Text: d.plain}, limit.Limits{})
	for _, item := range items {
		if decl := declIn(item); decl != nil && top.isUnitNoun(decl.Noun.Text) {
			if title := v.total(ctx, decl.Name.Text); title != "" {
				lenses = append(lenses, protocol.CodeLens{Range: d.wordSpan(item.Pos().Offset), Command: protocol.Command{Title: title}})
			}
		}
	}
	return lenses, nil
}
