package link

import (
	"iter"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// Names finds things by the language's one rule: exact spelling wins, and otherwise case, spaces and punctuation are ignored.
type Names[T any] struct{ byFold map[string][]named[T] }

type named[T any] struct {
	name  string
	thing T
}

// Add files thing under name, beside anything else of that name.
func (n *Names[T]) Add(name string, thing T) {
	if n.byFold == nil {
		n.byFold = map[string][]named[T]{}
	}
	key := value.Fold(name)
	n.byFold[key] = append(slices.Clip(n.byFold[key]), named[T]{name, thing})
}

// Clone returns names that can grow without changing n.
func (n *Names[T]) Clone() Names[T] {
	return Names[T]{maps.Clone(n.byFold)}
}

// Find returns everything that name could mean among the things that keep accepts; a nil keep accepts all.
func (n *Names[T]) Find(name string, keep func(T) bool) (found []T, exact bool) {
	for _, candidate := range n.byFold[value.Fold(name)] {
		isExact := candidate.name == name
		if keep != nil && !keep(candidate.thing) || exact && !isExact {
			continue
		}
		if isExact && !exact {
			found, exact = nil, true
		}
		found = append(found, candidate.thing)
	}
	return found, exact
}

// One returns the thing that name means, if it means just one.
func (n *Names[T]) One(name string) (thing T, ok bool) {
	if found, _ := n.Find(name, nil); len(found) == 1 {
		return found[0], true
	}
	return thing, false
}

// Spellings yields, in no order, the names of the things that keep accepts.
func (n *Names[T]) Spellings(keep func(T) bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, candidates := range n.byFold {
			for _, candidate := range candidates {
				if (keep == nil || keep(candidate.thing)) && !yield(candidate.name) {
					return
				}
			}
		}
	}
}

// All yields everything that a name could be an inexact spelling of.
func (n *Names[T]) All(name string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, candidate := range n.byFold[value.Fold(name)] {
			if !yield(candidate.thing) {
				return
			}
		}
	}
}
