package assist

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

type declarations []runtime.Declaration

func (all declarations) where(wanted func(runtime.Declaration) bool) (found declarations) {
	for _, d := range all {
		if wanted(d) {
			found = append(found, d)
		}
	}
	return found
}

// preferring returns the declarations that are wanted if any are, and otherwise all of them.
func (all declarations) preferring(wanted func(runtime.Declaration) bool) declarations {
	if found := all.where(wanted); len(found) > 0 {
		return found
	}
	return all
}

func (all declarations) ofNoun(nouns ...string) declarations {
	return all.where(func(d runtime.Declaration) bool {
		return slices.ContainsFunc(nouns, func(noun string) bool {
			return strings.EqualFold(noun, d.Noun) || noun == "define" && d.Noun == "function"
		})
	})
}

// named returns the declarations of a name: those that spell it exactly if there are any, and otherwise the inexact ones.
func (all declarations) named(name string) declarations {
	folded := value.Fold(name)
	if folded == "" {
		return nil
	}
	alike := all.where(func(d runtime.Declaration) bool { return value.Fold(d.Name) == folded })
	return alike.preferring(func(d runtime.Declaration) bool { return d.Name == name || d.Word == name })
}

func (all declarations) having(member string) declarations {
	return all.where(func(d runtime.Declaration) bool { return slices.Contains(d.Members, member) })
}

// A scope is a cursor, with the declarations that can be named from it.
type scope struct {
	cursor
	View
	all declarations
	// around has what each of the cursor's headers declares, extends or hooks. It is empty where that is not known.
	around []declarations
}

func newScope(c cursor, v View) *scope {
	s := &scope{cursor: c, View: v}
	if v.Rules != nil {
		s.all = v.Rules.Declarations()
	}
	for _, header := range c.headers {
		s.around = append(s.around, s.subjectOf(header))
	}
	return s
}

// subjectOf returns what a header declares or hooks or, if the rules do not have that yet, what it extends.
func (s *scope) subjectOf(header lang.Item) declarations {
	if hook, isHook := header.(*lang.Hook); isHook {
		return s.all.ofNoun("action").named(hook.Target.Text)
	}
	decl := declIn(header)
	if decl == nil {
		return nil
	}
	ofNoun := s.visible(decl.Noun.Text)
	found := ofNoun.named(decl.Name.Text)
	if len(found) == 0 && decl.Extends != nil {
		return ofNoun.named(decl.Extends.Text)
	}
	return found
}

// sheetIn returns the sheet that an item declares or patches, or nil.
func (s *scope) sheetIn(item lang.Item) *lang.Decl {
	decl := declIn(item)
	if decl == nil || !s.isUnitNoun(decl.Noun.Text) {
		return nil
	}
	return decl
}

// isUnit reports whether a declaration is a sheet, or a kind of sheet.
func (s *scope) isUnit(d runtime.Declaration) bool { return d.Noun == "unit" || s.isUnitNoun(d.Noun) }

func (s *scope) isUnitNoun(noun string) bool { return len(s.all.ofNoun("unit").named(noun)) > 0 }

func (s *scope) isTraitNoun(noun string) bool {
	return strings.EqualFold(noun, "facet") || len(s.all.ofNoun("trait").named(noun)) > 0
}

// traits returns the traits around the cursor, innermost first.
func (s *scope) traits() (traits declarations) {
	for _, found := range slices.Backward(s.around) {
		if len(found) > 0 && s.isTraitNoun(found[0].Noun) {
			traits = append(traits, found[0])
		}
	}
	return traits
}

// visible returns the declarations of a noun that can be named here: a facet declared inside a trait fits only that one.
func (s *scope) visible(noun string) declarations {
	var owners []string
	if traits := s.traits(); len(traits) > 0 {
		owners = s.lineage(traits[0])
	}
	return s.all.ofNoun(noun).where(func(d runtime.Declaration) bool {
		return d.Owner == "" || d.Noun != "facet" || slices.Contains(owners, d.Owner)
	})
}

// lineage returns the names of a declaration and of all that it extends.
func (s *scope) lineage(d runtime.Declaration) (names []string) {
	for !slices.Contains(names, d.Name) {
		names = append(names, d.Name)
		written := declAt(d.Pos)
		if written == nil || written.Extends == nil {
			break
		}
		if parents := s.all.ofNoun(d.Noun).named(written.Extends.Text); len(parents) > 0 {
			d = parents[0]
		}
	}
	return names
}

var statNouns = []string{"stat", "track", "state"}

// stats returns the stats, tracks and states of the rules' units.
func (s *scope) stats() declarations {
	units := s.all.ofNoun("unit")
	return s.all.ofNoun(statNouns...).where(func(d runtime.Declaration) bool { return len(units.having(d.Name)) > 0 })
}

// enclosing returns the actions and traits whose steps and values a bare word may mean, innermost first.
func (s *scope) enclosing() (found declarations) {
	rule := readPartialRule(s.item)
	action, _, hasStep := strings.Cut(rule.target, ".")
	if rule.keyword == "modify" && hasStep {
		found = s.all.ofNoun("action").named(action)
	}
	for _, around := range slices.Backward(s.around) {
		found = append(found, around.ofNoun("action")...)
	}
	if traits := s.traits(); len(traits) > 0 && !s.inEntry() {
		found = append(found, traits[0])
	}
	return found
}

// innermost returns the header of the block that the cursor is right inside, if that has a noun and a name.
func (s *scope) innermost() *lang.Decl {
	if len(s.headers) == 0 {
		return nil
	}
	return declIn(s.headers[len(s.headers)-1])
}

// inEntry reports whether the cursor is right inside a trait that a sheet lists or that is granted.
func (s *scope) inEntry() bool {
	decl := s.innermost()
	if decl == nil || !s.isTraitNoun(decl.Noun.Text) {
		return false
	}
	return slices.ContainsFunc(s.headers, func(header lang.Item) bool {
		_, isGrant := header.(*lang.Grant)
		return isGrant || s.sheetIn(header) != nil
	})
}

// unitWords stand for some unit, of whatever noun.
var unitWords = []string{"self", "actor", "target", "holder", "base", "full"}

// owners returns what the word before a dot stands for, if that can be told.
func (s *scope) owners(word string) declarations {
	traits := s.traits()
	switch {
	case word == "this" && len(traits) > 0:
		return traits[:1]
	case word == "parent" && len(traits) > 1:
		return traits[1:2]
	case slices.Contains(unitWords, word):
		return s.all.ofNoun("unit")
	}
	if source := s.assignedFrom(word); source != "" {
		word = source
	} else if variable, isVariable := s.Variables[word]; isVariable {
		word = variable.String() // a unit is written as its name
	}
	return s.all.named(word).where(func(d runtime.Declaration) bool {
		return len(d.Members) > 0 && d.Noun != "unit" && d.Noun != "trait"
	})
}

// assignedFrom returns the name that was called or indexed to give a variable its latest value, or "".
// After "blow = attack(Ann, Bob)", that is "attack" for "blow".
func (s *scope) assignedFrom(variable string) string {
	for _, text := range slices.Backward(s.earlier) {
		if !strings.Contains(text, variable) {
			continue // this spares most of the parsing
		}
		for _, assignment := range slices.Backward(assignments(parse(text), variable)) {
			if name := calledOrIndexed(assignment.Value); name != nil {
				return name.Text
			}
		}
	}
	return ""
}

func calledOrIndexed(expr lang.Expr) (name *lang.Name) {
	switch expr := expr.(type) {
	case *lang.Call:
		name, _ = expr.Callee.(*lang.Name)
	case *lang.Index:
		name, _ = expr.Owner.(*lang.Name)
	}
	return name
}
