// Package assist answers questions about a text of rules as it is being typed: what may come next, what a name means,
// where it is declared, and what a sheet has spent. The prompt and the language server both use it.
//
// A place is a byte offset in a text as [diag.Decode] gives it. The text need not parse.
package assist

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A View is the best rules that there are for a text, and what else is known about it.
type View struct {
	Rules     *runtime.Ruleset // nil if none have loaded
	Freshness Freshness
	Input     Input
	Rulesets  []string               // the names that may follow "use"
	Variables map[string]value.Value // of the game that the text will run in
}

// Freshness says how well a view's rules match its text.
type Freshness int

// The degrees of freshness.
const (
	Current  Freshness = iota
	LastGood           // the text has errors, and the rules are from before them
	Partial            // the text has errors, and the declarations that have them are missing
)

// Input says what a text may hold outside any block.
type Input int

// The kinds of input.
const (
	File       Input = iota // declarations
	Prompt                  // declarations, statements and expressions
	Expression              // only an expression, as after a command
)

// parse returns the items of a text, among which each that has an error is a [lang.Bad].
func parse(text string) []lang.Item {
	items, _ := lang.Parse(&diag.Source{Text: text}, limit.Limits{})
	return items
}

// parseItem returns the one item that text is, or nil.
func parseItem(text string) lang.Item {
	items, faults := lang.Parse(&diag.Source{Text: text}, limit.Limits{})
	if len(faults) > 0 || len(items) != 1 {
		return nil
	}
	return items[0]
}

// declIn returns the noun and name that an item is, or that it patches or grants, or else nil.
func declIn(item lang.Item) *lang.Decl {
	switch item := item.(type) {
	case *lang.Patch:
		return declIn(item.Change)
	case *lang.Grant:
		return item.Entry
	case *lang.Decl:
		return item
	}
	return nil
}

// declAt returns the innermost declaration whose text holds pos, or nil.
func declAt(pos diag.Pos) (found *lang.Decl) {
	if !pos.Known() {
		return nil
	}
	items, _ := lang.Parse(pos.Source, limit.Limits{}) // it has loaded
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			start := node.Pos().Offset
			decl, isDecl := node.(*lang.Decl)
			if isDecl && start <= pos.Offset && pos.Offset < start+len(decl.Source()) {
				found = decl
			}
			return true
		})
	}
	return found
}

// assignments returns the items that give name a value, in order. It looks inside ifs and fors.
func assignments(items []lang.Item, name string) (found []*lang.Value) {
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.If, *lang.For:
				return true
			case *lang.Value:
				if node.Name.Text == name {
					found = append(found, node)
				}
			}
			return false
		})
	}
	return found
}
