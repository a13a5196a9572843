package model

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Lookup returns what a name may mean in play or to a host, among the things that keep accepts. A nil keep accepts all.
func (r *Rules) Lookup(name string, keep func(Declared) bool) []Declared {
	found, _ := r.Things.FindFrom(name, link.Above, ClaimOf, keep)
	return link.Strongest(Meanings(found), ClaimOf)
}

// ClaimOf returns the claim that a thing has to its name.
func ClaimOf(thing Declared) link.Claim { return thing.Header().Claim }

// Meanings narrows the things that share a name to those that it may be taken for.
func Meanings(found []Declared) []Declared {
	if len(found) < 2 {
		return found
	}
	strongest := standing(slices.MaxFunc(found, func(x, y Declared) int { return standing(x) - standing(y) }))
	givesWay := func(d Declared) bool { return standing(d) < strongest }
	var kept []Declared
	for _, thing := range found {
		if !givesWay(thing) && !slices.ContainsFunc(kept, func(d Declared) bool { return value.Equal(d.Header().Value, thing.Header().Value) }) {
			kept = append(kept, thing)
		}
	}
	return kept
}

// standing ranks the claims to a name: the language's own words, actions, facets declared inside a trait, and all else.
func standing(d Declared) int {
	switch decl := d.Header().Decl; {
	case decl == nil && !Is[*Stat](d):
		return 0
	case Is[*Action](d):
		return 1
	case decl != nil && decl.Owner != nil:
		return 2
	}
	return 3
}

// Is accepts the things of one type.
func Is[T Declared](thing Declared) bool {
	_, ok := thing.(T)
	return ok
}

// IsSheet accepts the sheets.
func IsSheet(d Declared) bool { return Is[*Sheet](d) }

// OfNoun accepts the things that are declared with a noun.
func OfNoun(noun string) func(Declared) bool {
	return func(d Declared) bool {
		return d.Header().Noun == noun || Is[*Stat](d) && (noun == "stat" || noun == "track")
	}
}

// IsState accepts the states of the game.
func IsState(thing Declared) bool { return Is[*Global](thing) && thing.Header().Noun == "state" }

// NamesOf returns the name of each thing.
func NamesOf[T value.Thing](things []T) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = thing.Name()
	}
	return names
}

// Word returns a declared name as it is written in an expression.
func Word(name string) string {
	word := strings.Map(func(r rune) rune {
		if r != '_' && value.Fold(string(r)) == "" {
			return -1
		}
		return r
	}, name)
	if word == "" || '0' <= word[0] && word[0] <= '9' {
		return value.Text(name).Quoted()
	}
	return word
}

// WithArticle puts "a" or "an" before a noun.
func WithArticle(noun string) string {
	if folded := value.Fold(noun); !strings.HasPrefix(folded, "uni") && strings.IndexAny(folded, "aeiou") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// Find returns the one thing that a name means among those that keep accepts. what is its noun, for messages.
func (r *Rules) Find(name, what string, keep func(Declared) bool) (Declared, *diag.Diagnostic) {
	found := r.Lookup(name, keep)
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		return nil, diag.New(diag.Pos{}, diag.Unknown, "there is no %s called %s", what, name).Suggest(name, r.Things.Spellings(keep))
	}
	return nil, diag.New(diag.Pos{}, diag.Ambiguous, "%s could be the %s %s or the %s %s", name,
		found[0].Header().Noun, found[0].Name(), found[1].Header().Noun, found[1].Name())
}

// CalleeClaim returns the claim that a callee has to its name.
func CalleeClaim(callee Callee) link.Claim {
	if builtIn, ok := callee.(*BuiltIn); ok && builtIn.Has(Overrides) {
		return link.Claim{Origin: link.User}
	}
	if thing, ok := callee.(Declared); ok {
		return ClaimOf(thing)
	}
	return LanguageClaim
}
