package lint

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Mentions is what the rules read, by folded name. The binder fills it in as it meets each name.
type Mentions struct {
	Values    map[string]bool // of traits, and settings
	Steps     map[string]bool
	Fields    map[string]bool // of owners that could be anything
	LuaFields map[string]bool
	Texts     Texts
}

// NewMentions returns an empty Mentions.
func NewMentions() Mentions {
	return Mentions{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, Texts{}}
}

// addTests counts every name in a test as read, since tests are bound only when they run.
func (m Mentions) addTests(program *link.Program) {
	for _, test := range program.Tests {
		lang.Inspect(test.Decl, func(node lang.Node) bool {
			if field, ok := node.(*lang.Field); ok {
				node = field.Name
			}
			if name, ok := node.(*lang.Name); ok && !m.Steps[value.Fold(name.Text)] {
				m.Fields[value.Fold(name.Text)] = true
			}
			return true
		})
	}
}

// reads reports whether a name is among known, or is read from an owner that could be anything.
func (m Mentions) reads(name string, known map[string]bool) bool {
	folded := value.Fold(name)
	return known[folded] || m.Fields[folded] || m.LuaFields[folded]
}

// readsValue reports whether anything reads a trait's value of this name.
// If a stat has the name too, x.Name with an owner of unknown type counts as a read of the stat only.
func (m Mentions) readsValue(rules *model.Rules, name string) bool {
	if rules.Member(name).Stat != nil {
		return m.Values[value.Fold(name)]
	}
	return m.reads(name, m.Values)
}
