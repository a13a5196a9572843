package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/dist"
)

// An equation says that one unknown is a constant plus multiples of other unknowns, or of itself.
type equation struct {
	constant dist.Weight
	terms    []term
}

type term struct {
	unknown int
	factor  dist.Weight
}

// solve returns the value of each unknown, by Gaussian elimination. It takes each after those that it depends on, as far as
// cycles allow, so equations with few cycles take little more than one pass. It reports false if some value is infinite.
func (x *Explorer) solve(equations []equation) (values []dist.Weight, ok bool) {
	order := dependenciesFirst(equations)
	e := eliminator{Explorer: x, rank: make([]int, len(order)), factors: make([]dist.Weight, len(order))}
	for rank, unknown := range order {
		e.rank[unknown] = rank
	}
	for _, unknown := range order {
		if !e.addRow(equations[unknown]) {
			return nil, false
		}
	}
	values = make([]dist.Weight, len(order))
	for rank, row := range slices.Backward(e.rows) {
		total := row.constant
		for _, t := range row.terms {
			total = total.Add(t.factor.Mul(values[order[t.unknown]]))
			x.Spend(1 + total.Cost())
		}
		if len(row.terms) > 0 {
			total = total.Reduced()
		}
		values[order[rank]] = total
	}
	return values, true
}

// dependenciesFirst returns the unknowns in the order in which a depth-first search finishes with them.
func dependenciesFirst(equations []equation) []int {
	type visit struct{ unknown, next int }
	var order []int
	var stack []visit
	isSeen := make([]bool, len(equations))
	enter := func(unknown int) {
		if !isSeen[unknown] {
			isSeen[unknown] = true
			stack = append(stack, visit{unknown: unknown})
		}
	}
	for start := range equations {
		enter(start)
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			terms := equations[top.unknown].terms
			if top.next < len(terms) {
				top.next++
				enter(terms[top.next-1].unknown)
			} else {
				order = append(order, top.unknown)
				stack = stack[:len(stack)-1]
			}
		}
	}
	return order
}

// An eliminator rewrites equations, one by one, so that each names only later unknowns. It numbers them by their rank.
type eliminator struct {
	*Explorer
	rank []int
	rows []equation

	// The row being rewritten has these factors, by rank. present lists those that are not 0, in order.
	factors []dist.Weight
	present []int
}

func (e *eliminator) addTerm(rank int, factor dist.Weight) {
	at, isPresent := slices.BinarySearch(e.present, rank)
	if !isPresent {
		e.present = slices.Insert(e.present, at, rank)
	}
	e.factors[rank] = e.factors[rank].Add(factor)
	e.Spend(1 + e.factors[rank].Cost())
}

// takeFirst removes the term of the lowest rank.
func (e *eliminator) takeFirst() term {
	first := term{e.present[0], e.factors[e.present[0]]}
	e.factors[first.unknown] = dist.Weight{}
	e.present = e.present[1:]
	return first
}

func (e *eliminator) addRow(given equation) (ok bool) {
	own, constant := len(e.rows), given.constant
	for _, t := range given.terms {
		e.addTerm(e.rank[t.unknown], t.factor)
	}
	for len(e.present) > 0 && e.present[0] < own {
		earlier := e.takeFirst()
		row := e.rows[earlier.unknown]
		constant = constant.Add(earlier.factor.Mul(row.constant))
		for _, t := range row.terms {
			e.addTerm(t.unknown, earlier.factor.Mul(t.factor))
		}
	}
	divisor := e.one
	if len(e.present) > 0 && e.present[0] == own {
		divisor = divisor.Minus(e.takeFirst().factor)
	}
	if divisor.IsZero() {
		return false
	}
	row := equation{constant: constant.Div(divisor)}
	for len(e.present) > 0 {
		later := e.takeFirst()
		row.terms = append(row.terms, term{later.unknown, later.factor.Div(divisor).Reduced()})
	}
	e.rows = append(e.rows, row)
	return true
}
