package save

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// written returns what tells an entry from others of its trait: its label, and its other options and inner entries.
// It gives formulas and not their values, which may follow the state.
func written(entry *model.Entry) (label string, options []string) {
	for _, given := range entry.Given {
		body := given.Value.Body
		text := strings.Join(strings.Fields(body.Source()), "")
		if body.Op == model.Const {
			text = body.Value.String()
		}
		if given.Index == model.LabelSpec {
			label = text
		} else {
			options = append(options, entry.Trait.Specs[given.Index].Name+" = "+text)
		}
	}
	for _, inner := range entry.Inside {
		options = append(options, nameOf(inner.Trait).String())
	}
	slices.Sort(options)
	return label, options
}

// A group is the saved entries of one trait in one place: on a sheet, or inside another copy.
type group struct {
	holder, parent Ref
	ofNewSheet     bool
	trait          Name
}

func groupOf(saved Copy) group {
	return group{saved.Holder, saved.Parent, saved.OfNewSheet, saved.Trait}
}

// A candidate is a copy that the present rules have made from an entry.
type candidate struct {
	held    *state.Held
	label   string
	options []string
}

// The ways in which a candidate can resemble a saved entry, weakest first.
const (
	sameTrait = iota
	sameLabel
	identical
)

// A likeness orders candidates: by kind, and then by how many options they share with the saved entry.
type likeness struct{ kind, shared int }

func (c candidate) likeness(saved Copy) likeness {
	var like likeness
	for _, option := range saved.Options {
		if slices.Contains(c.options, option) {
			like.shared++
		}
	}
	switch {
	case c.label == saved.Label && slices.Equal(c.options, saved.Options):
		like.kind = identical
	case c.label != "" && value.Fold(c.label) == value.Fold(saved.Label):
		like.kind = sameLabel
	}
	return like
}

// matchEntries finds the copy that each saved entry of a group has become, among those of the same trait.
// Labels and options decide, and position only where they do not.
func (r *restorer) matchEntries(entries []Ref, copies []*state.Held) {
	var candidates []candidate
	for _, h := range copies {
		label, options := written(h.Entry)
		candidates = append(candidates, candidate{h, label, options})
	}
	if r.Revision == 0 {
		r.matchByPosition(entries, candidates, copies)
		return
	}
	entries = slices.Clone(entries)
	for len(entries) > 0 && len(candidates) > 0 {
		i, j, like := r.closest(entries, candidates)
		ref, chosen := entries[i], candidates[j]
		r.copies[ref-1] = chosen.held
		isOnlyOne := len(entries) == 1 && len(candidates) == 1 && chosen.label == r.Copies[ref-1].Label
		if like.kind == sameTrait && !isOnlyOne {
			r.guess(ref, fmt.Sprintf("no entry is written as it was, so it is taken to be %s", describe(chosen, copies)))
		}
		entries, candidates = slices.Delete(entries, i, i+1), slices.Delete(candidates, j, j+1)
	}
}

// closest returns the saved entry and the candidate that are most alike; of equals, the first.
func (r *restorer) closest(entries []Ref, candidates []candidate) (entry, chosen int, best likeness) {
	for i, ref := range entries {
		r.game.Check(r.game.Meter.Spend(len(candidates)))
		for j, c := range candidates {
			like := c.likeness(r.Copies[ref-1])
			if like.kind == identical {
				return i, j, like
			}
			if like.kind > best.kind || like.kind == best.kind && like.shared > best.shared {
				entry, chosen, best = i, j, like
			}
		}
	}
	return entry, chosen, best
}

// matchByPosition serves a save that holds no labels or options.
func (r *restorer) matchByPosition(entries []Ref, candidates []candidate, copies []*state.Held) {
	isUsers := func(h *state.Held) bool { return !r.game.Rules.Program.IsBuiltInText(h.Entry.Pos) }
	mayHaveMoved := len(entries) != len(candidates) || len(entries) > 1 && r.edited && slices.ContainsFunc(copies, isUsers)
	for i, ref := range entries[:min(len(entries), len(candidates))] {
		r.copies[ref-1] = candidates[i].held
		if mayHaveMoved {
			r.guess(ref, "this save does not say which one it was, so it is taken to be "+describe(candidates[i], copies))
		}
	}
}

// describe names a candidate among the copies of its trait.
func describe(c candidate, copies []*state.Held) string {
	if c.label != "" {
		return c.held.Name() + " " + value.Text(c.label).Quoted()
	}
	return fmt.Sprintf("%s number %d of %d", c.held.Name(), slices.Index(copies, c.held)+1, len(copies))
}

func sortedNames[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }
