package link

import (
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A built-in ruleset may gain any name that a user has already chosen. So the two can share a name, and which one
// a word means depends on who wrote it: built-in text means its own, and a user's text means the user's.

// An Origin says who gave a name. In a user's text, the greater one wins.
type Origin uint8

// The origins.
const (
	Added    Origin = iota // a built-in ruleset, after its first release
	Original               // a built-in ruleset from its first release, or the language itself
	User
)

// A Claim is what decides among the things that share a name.
type Claim struct {
	Origin Origin
	Since  int // the lowest layer to have had such a thing, which may since have been replaced
}

// Above is the visibility of typed code and of a host, which stand above every layer.
var Above = Visibility{Layer: math.MaxInt}

const builtInSuffix = " (built-in)"

// AsBuiltIn returns the spelling that means a built-in ruleset's name even where a user's hides it.
func AsBuiltIn(name string) string { return name + builtInSuffix }

// CutBuiltIn undoes AsBuiltIn, and reports whether the name was spelled that way.
func CutBuiltIn(name string) (plain string, ok bool) { return strings.CutSuffix(name, builtInSuffix) }

// FindKnown is Find among the things that some text can see: those of its layer and below, and for built-in text
// only built-in ones. A nil keep accepts all.
func (n *Names[T]) FindKnown(name string, visibility Visibility, claimOf func(T) Claim, keep func(T) bool) (found []T, exact bool) {
	name, visibility = n.asSeen(name, visibility)
	among := func(least, most Origin) ([]T, bool) {
		return n.Find(name, func(thing T) bool {
			claim := claimOf(thing)
			isVisible := claim.Since <= visibility.Layer && least <= claim.Origin && claim.Origin <= most
			return isVisible && (keep == nil || keep(thing))
		})
	}
	if visibility.BuiltIn {
		return among(Added, Original)
	}
	found, exact = among(Added, User)
	if !slices.ContainsFunc(found, func(thing T) bool { return claimOf(thing).Origin == Added }) {
		return found, exact
	}
	// A user's thing wins over an Added one even if that is spelled more exactly, since the user's was there first.
	if users, _ := among(User, User); len(users) > 0 {
		return among(Original, User)
	}
	return found, exact
}

// FindFrom is FindKnown or, for a name that the text's layer leaves to a higher one, what any layer declares.
func (n *Names[T]) FindFrom(name string, visibility Visibility, claimOf func(T) Claim, keep func(T) bool) (found []T, exact bool) {
	found, exact = n.FindKnown(name, visibility, claimOf, keep)
	if len(found) > 0 {
		return found, exact
	}
	name, _ = n.asSeen(name, visibility)
	return n.Find(name, keep)
}

// asSeen turns the spelling of AsBuiltIn into the plain name, as built-in text sees it.
func (n *Names[T]) asSeen(name string, visibility Visibility) (string, Visibility) {
	if plain, ok := CutBuiltIn(name); ok && n.byFold[value.Fold(name)] == nil {
		return plain, Visibility{visibility.Layer, true}
	}
	return name, visibility
}

// Strongest narrows the things that a word in a user's text could mean to those of the greatest origin.
func Strongest[T any](found []T, claimOf func(T) Claim) []T {
	if len(found) < 2 {
		return found
	}
	greatest := Added
	for _, thing := range found {
		greatest = max(greatest, claimOf(thing).Origin)
	}
	return slices.DeleteFunc(slices.Clone(found), func(thing T) bool { return claimOf(thing).Origin < greatest })
}

// Hides returns the warning that a user's name hides a built-in one. what is the built-in thing, as "the power Armor".
func Hides(users, builtIns diag.Pos, name, what string) *diag.Diagnostic {
	warning := diag.New(users, diag.Duplicate, "your %s hides %s of the built-in rules, which go on using their own", name, what)
	warning.Warning = true
	if builtIns.Known() {
		warning.WithNote(builtIns, "the built-in one")
	}
	return warning
}

func declClaim(d *Decl) Claim { return d.Claim }
