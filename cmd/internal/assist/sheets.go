package assist

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// Written is a sheet, or an entry on one, as its text has it.
type Written struct {
	// Path is its place among the text's declarations, then among those inside that one, and so on.
	// So of all the edits, only taking an entry out changes the path of another.
	Path       []int
	Offset     int
	Noun, Name string
	Values     []WrittenValue
	Inside     []Written
}

// A WrittenValue is a line like "Strength = +2".
type WrittenValue struct {
	Name, Formula string
	Text          *string // what the formula says, if it is just a text
}

func writtenValue(set *lang.Value) WrittenValue {
	written := WrittenValue{Name: set.Name.Text, Formula: set.Value.Source()}
	if literal, isLiteral := set.Value.(*lang.Literal); isLiteral && literal.Value.Kind() == value.KindText {
		written.Text = new(literal.Value.Filled())
	}
	return written
}

// Sheets returns the sheets that a text declares.
func (v View) Sheets(text string) (sheets []Written) {
	top := newScope(cursor{}, v)
	for i, decl := range declsIn(parse(text)) {
		if top.isUnitNoun(decl.Noun.Text) {
			sheets = append(sheets, writtenAt([]int{i}, decl))
		}
	}
	return sheets
}

func writtenAt(path []int, decl *lang.Decl) Written {
	w := Written{Path: path, Offset: decl.Pos().Offset, Noun: decl.Noun.Text, Name: decl.Name.Text}
	for i, inner := range declsIn(decl.Body) {
		w.Inside = append(w.Inside, writtenAt(slices.Concat(path, []int{i}), inner))
	}
	for _, item := range decl.Body {
		set, isValue := item.(*lang.Value)
		if isValue && set.Keyword == "" && set.Value != nil {
			w.Values = append(w.Values, writtenValue(set))
		}
	}
	return w
}

func declsIn(items []lang.Item) (decls []*lang.Decl) {
	for _, item := range items {
		if decl, isDecl := item.(*lang.Decl); isDecl {
			decls = append(decls, decl)
		}
	}
	return decls
}

// An Option is a choice that an entry may make.
type Option struct {
	Name, Default string
	Choices       []string // as code; empty unless the rules write them out as a list
}

// OptionsOf returns the options of a trait.
func OptionsOf(trait runtime.Declaration) (options []Option) {
	for _, item := range parse(strings.Join(trait.Items, "\n")) {
		declared, isValue := item.(*lang.Value)
		if !isValue || declared.Keyword != "option" {
			continue
		}
		option := Option{Name: declared.Name.Text}
		if declared.Value != nil {
			option.Default = declared.Value.Source()
		}
		for _, allowed := range assignments(declared.Attrs, "allowed") {
			if list, isList := allowed.Value.(*lang.List); isList {
				for _, choice := range list.Items {
					option.Choices = append(option.Choices, choice.Source())
				}
			}
		}
		options = append(options, option)
	}
	return options
}
