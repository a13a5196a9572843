package model

import (
	"cmp"

	"github.com/cowl-lang/cowl/lang/value"
)

// An Operator is a sign or a word between two values.
type Operator uint8

// The operators. Assignments and modifiers have the one that they apply: Plus for +=, and Becomes for =.
const (
	NoOperator Operator = iota
	Plus
	Minus
	Times
	DividedBy
	Modulo
	Equal
	NotEqual
	Less
	LessOrEqual
	Greater
	GreaterOrEqual
	LogicalAnd
	LogicalOr
	In
	NotIn
	Through
	Becomes
	NoLessThan
	NoMoreThan
	operatorCount
)

// An OperatorKind says how an operator is checked, and what node it is bound to.
type OperatorKind uint8

// The kinds of operator.
const (
	Calculates OperatorKind = iota + 1 // an Arithmetic
	Equates                            // a Comparison of any two values
	Orders                             // a Comparison of numbers, texts or lists
	Connects                           // an And or an Or
	Searches                           // a Contains
	Spans                              // a Range
	Replaces                           // only in an assignment or a modifier
	Bounds                             // only in a modifier
)

type operation func(a, b value.Value) (value.Value, error)

var operators = [operatorCount]struct {
	spelling  string // in an expression
	assigning string // in an assignment or a modifier
	kind      OperatorKind
	apply     operation
	holds     [3]bool
}{
	Plus:      {spelling: "+", assigning: "+=", kind: Calculates, apply: value.Add},
	Minus:     {spelling: "-", assigning: "-=", kind: Calculates, apply: value.Sub},
	Times:     {spelling: "*", assigning: "*=", kind: Calculates, apply: value.Mul},
	DividedBy: {spelling: "/", kind: Calculates, apply: value.Div},
	Modulo:    {spelling: "%", kind: Calculates, apply: value.Mod},

	Equal:          {spelling: "==", kind: Equates, holds: [3]bool{false, true, false}},
	NotEqual:       {spelling: "!=", kind: Equates, holds: [3]bool{true, false, true}},
	Less:           {spelling: "<", kind: Orders, holds: [3]bool{true, false, false}},
	LessOrEqual:    {spelling: "<=", kind: Orders, holds: [3]bool{true, true, false}},
	Greater:        {spelling: ">", kind: Orders, holds: [3]bool{false, false, true}},
	GreaterOrEqual: {spelling: ">=", kind: Orders, holds: [3]bool{false, true, true}},

	LogicalAnd: {spelling: "and", kind: Connects},
	LogicalOr:  {spelling: "or", kind: Connects},
	In:         {spelling: "in", kind: Searches},
	NotIn:      {spelling: "not in", kind: Searches},
	Through:    {spelling: "..", kind: Spans},

	Becomes:    {assigning: "=", kind: Replaces, apply: replacement},
	NoLessThan: {assigning: "at least", kind: Bounds, apply: boundedFrom(-1)},
	NoMoreThan: {assigning: "at most", kind: Bounds, apply: boundedFrom(1)},
}

// OperatorSpelled returns the operator that an expression spells so, or NoOperator.
func OperatorSpelled(text string) Operator {
	for op := range operatorCount {
		if operators[op].spelling == text {
			return op
		}
	}
	return NoOperator
}

// AssignmentSpelled returns the operator that an assignment or a modifier spells so, or NoOperator.
func AssignmentSpelled(text string) Operator {
	for op := range operatorCount {
		if operators[op].assigning == text {
			return op
		}
	}
	return NoOperator
}

// String returns the operator as an expression spells it or, failing that, as a modifier does.
func (op Operator) String() string { return cmp.Or(operators[op].spelling, operators[op].assigning) }

// Kind returns the operator's kind.
func (op Operator) Kind() OperatorKind { return operators[op].kind }

// Apply works out an operator that Calculates, Replaces or Bounds; the last two take the old value first.
// Plus adds only numbers here, since the joining of lists and texts must be metered.
func (op Operator) Apply(a, b value.Value) (value.Value, error) { return operators[op].apply(a, b) }

// Holds says whether an operator that Equates or Orders holds when its left side is lower, the same, and higher.
func (op Operator) Holds() [3]bool { return operators[op].holds }

func replacement(_, v value.Value) (value.Value, error) { return v, nil }

// boundedFrom returns the operation that keeps a number within a bound: from below for -1, and from above for 1.
func boundedFrom(side int) operation {
	return func(v, bound value.Value) (value.Value, error) {
		if v.Kind() > value.KindNumber {
			return value.Value{}, v.Mismatch("a number")
		}
		order, err := value.Compare(v, bound)
		if err != nil {
			return value.Value{}, err
		}
		if order == side {
			v = bound
		}
		return value.Add(v, value.Int(0)) // none counts as 0
	}
}
