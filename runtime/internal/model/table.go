package model

import (
	"math/big"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// A Table is a lookup or random table.
type Table struct {
	Heading
	*table.Table
	Shape    *value.Shape // of the value columns
	Formulas [][]*Routine // by row and column; nil for a row or cell with nothing to fill in
	Routines []*Routine   // all of Formulas

	// A table is rolled by Chances, which has a whole weight for each row, or else with Roll, unless there is a reason not to.
	Chances    []int64
	Roll       table.Roll
	Unrollable *diag.Diagnostic

	// Copies is how many times each row can be drawn between shuffles. It is nil if the table cannot be dealt.
	Copies []int64
	// ShapeWithKey is the shape of a rolled or drawn row, if every key is a word. Such a key names the result, so it comes too.
	ShapeWithKey *value.Shape
}

// NotRolled returns the error for rolling a table that is Unrollable.
func (t *Table) NotRolled() *diag.Diagnostic {
	fault := diag.New(diag.Pos{}, diag.Table, "%s cannot be rolled: %s", t.name, t.Unrollable.Message)
	fault.Fix = t.Unrollable.Fix
	if fault.Fix == "" {
		fault.WithFix("head its first column with dice, like 1d6, or look a row up with %s[key]", Word(t.name))
	}
	if t.Unrollable.Pos.Known() {
		fault.WithNote(t.Unrollable.Pos, "in the table")
	}
	return fault
}

// NotDealt returns the error for drawing from a table that has no Copies.
func (t *Table) NotDealt() *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Table, "%s cannot be dealt, since its rows do not stand for a whole number of cards", t.name).
		WithFix("give it whole weights, or keys that hold at most %d numbers in all", int64(MostWeight))
}

// RowName returns the text by which people know a row: its key if that is a word, and otherwise its first value.
func (t *Table) RowName(row int) string {
	if key := t.Rows[row].Key; key.Word {
		return key.Text
	}
	return t.Rows[row].Cells[0].Text
}

// MostWeight is the most that whole weights add up to, as it is the most sides on a die.
const MostWeight = 1_000_000_000_000

// WholeWeights returns whole numbers in the proportions of some weights. Weights that are all whole stay as they are.
func WholeWeights(weights []value.Value) ([]int64, error) {
	tooFine := limit.Exceeded(MostWeight, "equal parts in a list of weights")
	fractions := make([]*big.Rat, len(weights))
	scale := big.NewRat(1, 1)
	most := big.NewRat(MostWeight, 1)
	for i, weight := range weights {
		fraction, isNumber := weight.AsRat()
		if !isNumber || fraction.Sign() < 0 {
			return nil, weight.Mismatch("a weight of 0 or more")
		}
		fractions[i] = fraction
		lacking := new(big.Rat).Mul(fraction, scale).Denom()
		scale.Mul(scale, new(big.Rat).SetInt(lacking))
		if scale.Cmp(most) > 0 {
			return nil, tooFine
		}
	}
	whole := make([]int64, len(weights))
	total := new(big.Rat)
	for i, fraction := range fractions {
		scaled := new(big.Rat).Mul(fraction, scale)
		total.Add(total, scaled)
		if total.Cmp(most) > 0 {
			return nil, tooFine
		}
		whole[i] = scaled.Num().Int64()
	}
	return whole, nil
}
