package minmax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A build is a syntax tree while it is searched, and a text when it is reported.

func word(text string) *lang.Name { return &lang.Name{Text: text} }

func setting(name string, to lang.Expr) lang.Item { return &lang.Value{Name: word(name), Value: to} }

// tree declares a build as a sheet.
func (s *search) tree(name string, b build) lang.Item {
	sheet := &lang.Decl{Noun: word(s.Noun), Name: word(name)}
	if s.From != "" {
		sheet.Extends = word(s.From)
	}
	if s.BudgetStat != "" {
		sheet.Body = append(sheet.Body, setting(s.BudgetStat, &lang.Literal{Value: value.Int(int64(s.Budget))}))
	}
	for _, l := range b {
		sheet.Body = append(sheet.Body, l.tree())
	}
	return sheet
}

func (l line) tree() lang.Item {
	w := l.ware
	if w.isStat() {
		return setting(w.name, w.steps[l.step].expr)
	}
	entry := &lang.Decl{Noun: word(w.noun), Name: word(w.name), Level: w.steps[l.step].expr}
	if w.label != "" {
		entry.Body = append(entry.Body, setting("label", &lang.Literal{Value: value.Text(w.label)}))
	}
	for i, chosen := range l.options {
		if chosen != unset {
			entry.Body = append(entry.Body, setting(w.options[i].name, w.options[i].choices[chosen].expr))
		}
	}
	for _, facet := range l.facets {
		entry.Body = append(entry.Body, facet.tree())
	}
	if w.isHeld {
		return &lang.Patch{Change: entry}
	}
	return entry
}

// text writes a build as a sheet.
func (s *search) text(name string, b build) string {
	header := s.Noun + " " + declaredName(name)
	if s.From != "" {
		header += " extends " + declaredName(s.From)
	}
	var stats, lines []string
	if s.BudgetStat != "" {
		lines = append(lines, fmt.Sprintf("%s = %d", s.BudgetStat, s.Budget))
	}
	for _, l := range b {
		if l.ware.isStat() {
			stats = append(stats, l.text())
		}
	}
	const statsPerLine = 5
	for some := range slices.Chunk(stats, statsPerLine) {
		lines = append(lines, strings.Join(some, ", "))
	}
	for _, l := range b {
		if !l.ware.isStat() {
			lines = append(lines, l.text())
		}
	}
	if len(lines) == 0 {
		return header + " { }"
	}
	return header + " {\n  " + strings.Join(lines, "\n  ") + "\n}"
}

func (l line) text() string {
	w := l.ware
	step := w.steps[l.step].text
	if w.isStat() {
		return w.name + " = " + step
	}
	text := w.noun + " " + declaredName(w.name)
	if w.isHeld {
		text = "patch " + text
	}
	var inside []string
	switch {
	case step == "1" && len(w.steps) == 1:
	case strings.Trim(step, "0123456789") == "":
		text += " " + step
	default:
		inside = append(inside, "level = "+step)
	}
	if w.label != "" {
		inside = append(inside, "label = "+value.Text(w.label).Quoted())
	}
	for i, chosen := range l.options {
		if chosen != unset {
			inside = append(inside, w.options[i].name+" = "+w.options[i].choices[chosen].text)
		}
	}
	for _, facet := range l.facets {
		inside = append(inside, facet.text())
	}
	if len(inside) > 0 {
		text += " { " + strings.Join(inside, ", ") + " }"
	}
	return text
}

// declaredName quotes a name unless a header reads it as it stands.
func declaredName(name string) string {
	items, faults := lang.Parse(&diag.Source{Text: "thing " + name + " 1"}, limit.Limits{})
	if !faults.Failed() && len(items) == 1 {
		if decl, ok := items[0].(*lang.Decl); ok && decl.Name.Text == name {
			return name
		}
	}
	return value.Text(name).Quoted()
}

// written returns code that gives a value. A thing has its noun in front if something else shares its name.
func (s *search) written(v value.Value) string {
	if v.Kind() == value.KindList {
		list, _ := v.AsList()
		var items []string
		for _, item := range list {
			items = append(items, s.written(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if v.Kind() != value.KindThing {
		return v.Quoted()
	}
	if thing, ok := v.Thing().(model.Declared); ok && s.namesakes[value.Fold(v.String())] > 1 {
		return thing.Header().Noun + "." + model.Word(v.String())
	}
	return model.Word(v.String())
}

// choicesOf leaves out any value that a sheet cannot write.
func (s *search) choicesOf(values []value.Value) []choice {
	var choices []choice
	for _, v := range values {
		text := s.written(v)
		parsed, err := engine.ParseList(s.Rules, text)
		if list, ok := parsed.(*lang.List); err == nil && ok && len(list.Items) == 1 {
			choices = append(choices, choice{text, list.Items[0]})
		}
	}
	return choices
}

// placeOf returns the place of a value among some choices, or -1.
func (s *search) placeOf(v value.Value, choices []choice) int {
	text := s.written(v)
	return slices.IndexFunc(choices, func(c choice) bool { return c.text == text })
}

// unusedName returns a name like "Minmax A" that neither the rules nor an earlier call have.
func (s *search) unusedName(stem string) string {
	for n := 0; ; n++ {
		name := stem + " " + strings.Repeat(string(rune('A'+n%26)), 1+n/26)
		if s.namesakes[value.Fold(name)] == 0 {
			s.namesakes[value.Fold(name)]++
			return name
		}
	}
}
