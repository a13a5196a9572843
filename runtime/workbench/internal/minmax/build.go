package minmax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
)

// A ware is something that points can be spent on: a stat, a trait or a facet.
type ware struct {
	id         int
	noun, name string // a stat has no noun
	// steps are a stat's values or a trait's levels, in the rules' order.
	steps   []choice
	options []option
	facets  []*ware
	// isOwnFacet is set for a facet that is declared inside a trait.
	isOwnFacet bool

	// isHeld marks what the starting sheet has already: a stat, or an entry that is kept. It is at step home unless a
	// build moves it, and label tells the entry from others of its trait.
	isHeld bool
	home   int
	label  string

	// prices are those of a trait's first few levels, bought alone.
	prices   []float64
	hasPrice bool // at one of those, or at its highest
	// related are the wares that share a rare name with this one in the rules' text.
	related []*ware
	// weight is how often it is proposed, which follows from what it was seen to do.
	weight float64
}

func (w *ware) isStat() bool { return w.noun == "" }

// An option is a value that an entry may set.
type option struct {
	name       string
	choices    []choice
	isRequired bool
}

// A choice is a value as a sheet writes it.
type choice struct {
	text string
	expr lang.Expr
}

// unset is the choice of an option that is left at its default.
const unset = -1

// A line is one purchase on a sheet.
type line struct {
	ware    *ware
	step    int
	options []int // a choice for each of the ware's
	facets  []line
}

// plainLine returns a ware at a step, with only the options that it must have.
func plainLine(w *ware, step int) line {
	l := line{ware: w, step: step}
	for _, o := range w.options {
		if o.isRequired {
			l.options = append(l.options, 0)
		} else {
			l.options = append(l.options, unset)
		}
	}
	return l
}

// A build is the lines that are added to the starting sheet.
type build []line

func (b build) clone() build {
	copied := slices.Clone(b)
	for i, l := range copied {
		copied[i].options = slices.Clone(l.options)
		copied[i].facets = build(l.facets).clone()
	}
	return copied
}

func (b build) index(w *ware) int {
	return slices.IndexFunc(b, func(l line) bool { return l.ware == w })
}

// with returns a copy that has some more lines. One for what is held already replaces the old line.
func (b build) with(lines ...line) build {
	b = b.clone()
	for _, l := range build(lines).clone() {
		if i := b.index(l.ware); i >= 0 && l.ware.isHeld {
			b[i] = l
		} else {
			b = append(b, l)
		}
	}
	return b
}

// without returns a copy that lacks one line.
func (b build) without(i int) build { return slices.Delete(b.clone(), i, i+1) }

// normal returns a copy in a fixed order, less the lines that change nothing.
func (b build) normal() build {
	b = slices.DeleteFunc(b.clone(), func(l line) bool { return l.ware.isHeld && l.step == l.ware.home && len(l.facets) == 0 })
	for i := range b {
		b[i].facets = build(b[i].facets).normal()
	}
	slices.SortStableFunc(b, func(x, y line) int {
		return cmp.Or(cmp.Compare(x.ware.id, y.ware.id), cmp.Compare(y.step, x.step), strings.Compare(build{x}.key(), build{y}.key()))
	})
	return b
}

// key is the same for normal builds that are the same.
func (b build) key() string {
	var key strings.Builder
	for _, l := range b {
		fmt.Fprintf(&key, "%d:%d%v(%s)", l.ware.id, l.step, l.options, build(l.facets).key())
	}
	return key.String()
}

// likeness is the share that two builds have in common, from 0 to 1.
func likeness(a, b build) float64 {
	amounts := map[*ware][2]int{}
	for side, each := range []build{a, b} {
		for _, l := range each {
			amount := amounts[l.ware]
			amount[side] += max(l.step-l.ware.home, l.ware.home-l.step)
			if !l.ware.isHeld {
				amount[side] += 2 // to have a trait at all counts for more than a level of it
			}
			amounts[l.ware] = amount
		}
	}
	shared, all := 0, 0
	for _, amount := range amounts {
		shared += min(amount[0], amount[1])
		all += max(amount[0], amount[1])
	}
	if all == 0 {
		return 1
	}
	return float64(shared) / float64(all)
}
