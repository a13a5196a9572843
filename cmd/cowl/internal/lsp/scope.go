package lsp

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/internal/lazy"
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

func (all declarations) named(name string) declarations {
	folded := value.Fold(name)
	return all.where(func(d runtime.Declaration) bool { return folded != "" && value.Fold(d.Name) == folded }).
		preferring(func(d runtime.Declaration) bool { return d.Name == name || d.Word == name })
}

func (all declarations) having(member string) declarations {
	return all.where(func(d runtime.Declaration) bool { return slices.Contains(d.Members, member) })
}

// A scope is a cursor, read in the light of some rules.
type scope struct {
	cursor
	view
	all declarations
	// around has what each of the cursor's headers declares, extends or hooks. It is empty where that is not known.
	around []declarations
}

func newScope(c cursor, v view) *scope {
	s := &scope{cursor: c, view: v}
	if v.rules != nil {
		s.all = v.rules.Declarations()
	}
	for _, header := range c.headers {
		var found declarations
		if hook, ok := header.(*lang.Hook); ok {
			found = s.all.ofNoun("action").named(hook.Target.Text)
		} else if decl := declIn(header); decl != nil {
			if found = s.fitting(decl.Noun.Text).named(decl.Name.Text); len(found) == 0 && decl.Extends != nil {
				found = s.fitting(decl.Noun.Text).named(decl.Extends.Text)
			}
		}
		s.around = append(s.around, found)
	}
	return s
}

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

// fitting returns the declarations of a noun that can be named here: a facet declared inside a trait fits only that one.
func (s *scope) fitting(noun string) declarations {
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
		if written := declAt(d.Pos); written != nil && written.Extends != nil {
			d = append(s.all.ofNoun(d.Noun).named(written.Extends.Text), d)[0]
		}
	}
	return names
}

// stats returns the stats, tracks and states of the rules' units.
func (s *scope) stats() declarations {
	units := s.all.ofNoun("unit")
	return s.all.ofNoun("stat", "track", "state").where(func(d runtime.Declaration) bool { return len(units.having(d.Name)) > 0 })
}

var modifiedAction = lazy.Regexp(`^modify\s+(?:(?:incoming|any)\s+)?(` + wordLetter + `+)\.`)

// near returns the actions and traits whose steps and values a bare word may mean, innermost first.
func (s *scope) near() (found declarations) {
	if match := modifiedAction().FindStringSubmatch(s.item); match != nil {
		found = s.all.ofNoun("action").named(match[1])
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
	if decl := s.innermost(); decl == nil || !s.isTraitNoun(decl.Noun.Text) {
		return false
	}
	return slices.ContainsFunc(s.headers, func(header lang.Item) bool {
		_, isGrant := header.(*lang.Grant)
		return isGrant || declIn(header) != nil && s.isUnitNoun(declIn(header).Noun.Text)
	})
}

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
	setting := regexp.MustCompile(`[\s{,;]` + regexp.QuoteMeta(word) + `\s*=\s*(` + wordLetter + `+)[(\[]`)
	if set := setting.FindAllStringSubmatch(s.before, -1); len(set) > 0 {
		word = set[len(set)-1][1] // a variable that holds what a call or a table gave
	}
	return s.all.named(word).where(func(d runtime.Declaration) bool { return len(d.Members) > 0 && d.Noun != "unit" && d.Noun != "trait" })
}
