package lang

import (
	"strings"
	"unicode/utf8"
)

// An operator is a sign or a reserved word that computes or assigns.
type operator uint8

const (
	noOperator operator = iota

	orOperator
	andOperator
	notOperator
	inOperator
	equalOperator
	notEqualOperator
	lessOperator
	lessOrEqualOperator
	greaterOperator
	greaterOrEqualOperator
	rangeOperator
	plusOperator
	minusOperator
	timesOperator
	divideOperator
	moduloOperator

	assignOperator
	plusAssignOperator
	minusAssignOperator
	timesAssignOperator
	divideAssignOperator

	operatorCount
)

// A precedence is how tightly an operator binds.
type precedence uint8

const (
	loosest precedence = iota // looser than any operator
	orPrecedence
	andPrecedence
	notPrecedence
	comparePrecedence
	rangePrecedence
	sumPrecedence
	productPrecedence
	signPrecedence
)

// chains reports whether two operators of this precedence may follow one another with no brackets.
func (p precedence) chains() bool { return p != comparePrecedence && p != rangePrecedence }

// An operatorInfo is all that the lexer, the parsers and the formatter know of an operator.
type operatorInfo struct {
	text     string
	infix    precedence // zero if it cannot stand between two operands
	prefix   precedence // zero if it cannot stand before one
	assigns  bool
	joins    lineJoin
	unspaced bool // the formatter puts no spaces around it
}

var operators = [operatorCount]operatorInfo{
	orOperator:  {text: "or", infix: orPrecedence, joins: joinsBothLines},
	andOperator: {text: "and", infix: andPrecedence, joins: joinsBothLines},
	// Between two operands, "not" is the first word of "not in".
	notOperator:            {text: "not", infix: comparePrecedence, prefix: notPrecedence, joins: joinsNextLine},
	inOperator:             {text: "in", infix: comparePrecedence, joins: joinsNextLine},
	equalOperator:          {text: "==", infix: comparePrecedence, joins: joinsNextLine},
	notEqualOperator:       {text: "!=", infix: comparePrecedence, joins: joinsNextLine},
	lessOperator:           {text: "<", infix: comparePrecedence, joins: joinsNextLine},
	lessOrEqualOperator:    {text: "<=", infix: comparePrecedence, joins: joinsNextLine},
	greaterOperator:        {text: ">", infix: comparePrecedence, joins: joinsNextLine},
	greaterOrEqualOperator: {text: ">=", infix: comparePrecedence, joins: joinsNextLine},
	rangeOperator:          {text: "..", infix: rangePrecedence, joins: joinsNextLine, unspaced: true},
	plusOperator:           {text: "+", infix: sumPrecedence, prefix: signPrecedence, joins: joinsNextLine},
	minusOperator:          {text: "-", infix: sumPrecedence, prefix: signPrecedence, joins: joinsNextLine},
	timesOperator:          {text: "*", infix: productPrecedence, joins: joinsNextLine},
	divideOperator:         {text: "/", infix: productPrecedence, joins: joinsNextLine},
	moduloOperator:         {text: "%", infix: productPrecedence, joins: joinsNextLine},

	assignOperator:      {text: "=", assigns: true, joins: joinsNextLine},
	plusAssignOperator:  {text: "+=", assigns: true, joins: joinsNextLine},
	minusAssignOperator: {text: "-=", assigns: true, joins: joinsNextLine},
	timesAssignOperator: {text: "*=", assigns: true, joins: joinsNextLine},
	// No production takes "/=". It is one token so that its error can say what to write instead.
	divideAssignOperator: {text: "/="},
}

func (o operator) info() *operatorInfo { return &operators[o] }

func (o operator) String() string { return operators[o].text }

// operatorsByInitial spares the lexer a map lookup for every token.
var operatorsByInitial = func() (index [utf8.RuneSelf][]operator) {
	for o := noOperator + 1; o < operatorCount; o++ {
		initial := o.String()[0]
		index[initial] = append(index[initial], o)
	}
	return index
}()

// findWordOperator returns the operator that an ASCII word spells, in lower case, or noOperator.
func findWordOperator(word string) operator {
	for _, o := range operatorsByInitial[word[0]] {
		if o.String() == word {
			return o
		}
	}
	return noOperator
}

// findOperator returns the longest operator that starts with head and goes on into rest, or noOperator.
func findOperator(head, rest string) operator {
	if head[0] >= utf8.RuneSelf {
		return noOperator
	}
	longest := noOperator
	for _, o := range operatorsByInitial[head[0]] {
		tail, ok := strings.CutPrefix(o.String(), head)
		if ok && strings.HasPrefix(rest, tail) && len(o.String()) > len(longest.String()) {
			longest = o
		}
	}
	return longest
}
