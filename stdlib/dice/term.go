// Package dice reads dice notation, such as 4d6kh3, and rolls it.
package dice

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

const (
	maxFace  = 1_000_000_000_000
	maxDice  = 9_000_000 // whatever the Limits say: this many of maxFace still fit an int64
	maxParts = 50
)

// A shape is a way of numbering a die.
type shape uint8

const (
	numbered  shape = iota // 1 to its sides
	percent                // d%
	fudge                  // dF
	tensUnits              // d66
)

// A number is one that is written in a term, or a hole that awaits one.
type number struct {
	n    int64
	hole bool
}

func (n number) String() string {
	switch {
	case n.hole:
		return "()"
	case n.n < 0:
		return "(" + strconv.FormatInt(n.n, 10) + ")"
	}
	return strconv.FormatInt(n.n, 10)
}

// A Term is some dice of one kind and what is done to them. It is immutable.
type Term struct {
	count, sides number
	shape        shape
	countOmitted bool
	clauses      []clause
	parts        []Part // the compiled clauses; nil while they or the sides have holes
}

// Sum returns the term that adds up count dice with faces 1 to sides.
func Sum(count, sides int64) (Term, error) {
	return Term{count: number{n: count}, sides: number{n: sides}}.checked()
}

// Holes returns how many computed numbers t still needs before it can be rolled.
func (t Term) Holes() int {
	holes := t.count.holes() + t.sides.holes()
	for i := range t.clauses {
		holes += t.clauses[i].number.holes()
	}
	return holes
}

func (n number) holes() int {
	if n.hole {
		return 1
	}
	return 0
}

// Fill gives the holes their values, left to right, and checks the result.
func (t Term) Fill(values []int64) (Term, error) {
	if holes := t.Holes(); len(values) != holes {
		return Term{}, fault("%s needs %d computed numbers, but was given %d", t, holes, len(values))
	}
	fill := func(n *number) {
		if n.hole {
			*n = number{n: values[0]}
			values = values[1:]
		}
	}
	fill(&t.count)
	fill(&t.sides)
	if len(values) > 0 {
		t.clauses = slices.Clone(t.clauses)
		for i := range t.clauses {
			fill(&t.clauses[i].number)
		}
	}
	return t.checked()
}

// checked checks the numbers that t has so far. Once only its count may be a hole, it also compiles its parts.
func (t Term) checked() (Term, error) {
	switch {
	case t.count.n < 0:
		return Term{}, fault("%s rolls a negative number of dice", t).
			WithFix("to roll none when the count falls below zero, write it as (max(0, count))")
	case t.sides.hole:
		return t, nil
	case t.sides.n < 1:
		return Term{}, fault("%s cannot be rolled: a die needs at least 1 side", t)
	case t.sides.n > maxFace:
		return Term{}, limit.Exceeded(maxFace, "sides on a die")
	case t.count.n > maxDice && t.count.n > math.MaxInt64/t.sides.n:
		return Term{}, tooManyDice(maxDice)
	case len(t.parts) > 0 || len(t.clauses) == 0 || t.Holes() > t.count.holes():
		return t, nil
	}
	var err error
	t.parts, err = t.compile()
	if err != nil {
		return Term{}, err
	}
	return t, nil
}

// Plain reports whether t is a bare sum of dice with faces 1 to sides. Such a sum fits an int64.
func (t Term) Plain() (count, sides int64, ok bool) {
	if len(t.clauses) > 0 || t.shape > percent || t.count.hole || t.sides.hole {
		return 0, 0, false
	}
	return t.count.n, t.sides.n, true
}

// Count returns how many dice t starts with.
func (t Term) Count() int64 { return t.count.n }

// Faces yields the faces of one of t's dice, lowest first. All are equally likely.
func (t Term) Faces() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, run := range t.faces() {
			for face := run.low; face <= run.high; face++ {
				if !yield(face) {
					return
				}
			}
		}
	}
}

func (t Term) faces() faceSet {
	switch t.shape {
	case fudge:
		return faceSet{{-1, 1}}
	case tensUnits:
		return faceSet{{11, 16}, {21, 26}, {31, 36}, {41, 46}, {51, 56}, {61, 66}}
	default:
		return faceSet{{1, t.sides.n}}
	}
}

// Parts yields what is done to the dice, in order. It needs a term with no holes.
func (t Term) Parts() iter.Seq[Part] { return slices.Values(t.parts) }

// String returns t in dice notation.
func (t Term) String() string {
	var text strings.Builder
	if !t.countOmitted {
		text.WriteString(t.count.String())
	}
	text.WriteString(t.die())
	for _, c := range t.clauses {
		text.WriteString(c.String())
	}
	return text.String()
}

func (t Term) die() string {
	switch {
	case t.shape == percent:
		return "d%"
	case t.shape == fudge:
		return "dF"
	case t.shape == tensUnits:
		return "d66"
	case t.sides.n == 66:
		return "d(66)"
	}
	return "d" + t.sides.String()
}

func fault(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Dice, format, args...)
}

func tooManyDice(bound int) error { return limit.Exceeded(bound, "dice in one term") }
