package lint

import (
	"math"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An interval has every number that an expression can give, and perhaps more. Its ends may be infinite.
type interval struct{ low, high float64 }

var anyNumber = interval{math.Inf(-1), math.Inf(1)}

// intervalOf follows dice and whole numbers through +, - and *.
func intervalOf(n *model.Node) interval {
	switch n.Op {
	case model.Const:
		if whole, ok := n.Value.AsInt(); ok {
			return interval{float64(whole), float64(whole)}
		}
	case model.Dice:
		low, high := n.Dice().Bounds()
		return interval{low, high}
	case model.Arithmetic:
		return intervalOf(n.Kids[0]).combined(n.Operator, intervalOf(n.Kids[1]))
	}
	return anyNumber
}

func (a interval) combined(op model.Operator, b interval) interval {
	switch op {
	case model.Plus:
		return interval{a.low + b.low, a.high + b.high}
	case model.Minus:
		return interval{a.low - b.high, a.high - b.low}
	case model.Times:
		low := min(a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high)
		high := max(a.low*b.low, a.low*b.high, a.high*b.low, a.high*b.high)
		if !math.IsNaN(low) { // 0 times infinity is NaN
			return interval{low, high}
		}
	}
	return anyNumber
}

func (a interval) String() string {
	low, high := strconv.FormatFloat(a.low, 'f', -1, 64), strconv.FormatFloat(a.high, 'f', -1, 64)
	switch {
	case a.low == a.high:
		return "always " + low
	case math.IsInf(a.high, 1):
		return low + " or more"
	case math.IsInf(a.low, -1):
		return high + " or less"
	}
	return "from " + low + " to " + high
}

// neverGives reports whether an expression is known never to give a number.
func neverGives(n *model.Node, number int64) bool {
	if term := n.Dice(); term != nil {
		return term.RulesOut(number)
	}
	reach := intervalOf(n)
	return float64(number) < reach.low || float64(number) > reach.high
}

// describeResults says what a roll can give, to explain why it cannot give a number.
func describeResults(roll *model.Node, number int64) string {
	if reach := intervalOf(roll); float64(number) < reach.low || float64(number) > reach.high {
		return model.Excerpt(roll.Source()) + " is " + reach.String()
	}
	return model.Excerpt(roll.Source()) + " never gives " + strconv.FormatInt(number, 10)
}

// constantResult returns what a comparison always gives, if its operands' intervals decide that.
func constantResult(n *model.Node) (result, isConstant bool) {
	left, right := n.Kids[0], n.Kids[1]
	gap := intervalOf(left).combined(model.Minus, intervalOf(right))
	switch n.Operator {
	case model.Less:
		return gap.high < 0, gap.high < 0 || gap.low >= 0
	case model.LessOrEqual:
		return gap.high <= 0, gap.high <= 0 || gap.low > 0
	case model.Greater:
		return gap.low > 0, gap.low > 0 || gap.high <= 0
	case model.GreaterOrEqual:
		return gap.low >= 0, gap.low >= 0 || gap.high < 0
	}
	number, isWhole := right.Value.AsInt()
	neverEqual := gap.low > 0 || gap.high < 0 || right.Op == model.Const && isWhole && neverGives(left, number)
	return n.Operator == model.NotEqual, neverEqual
}

// checkComparison warns of a comparison of dice whose result cannot vary,
// or that other dice rollers would read as a part of the dice term.
func (l *linter) checkComparison(n *model.Node) {
	left, right := n.Kids[0], n.Kids[1]
	if (left.Effects|right.Effects)&model.Rolls == 0 {
		return
	}
	warned := l.checkAdjacentOperator(n)
	if warned {
		return
	}
	result, isConstant := constantResult(n)
	if !isConstant {
		return
	}
	roll := left
	if left.Effects&model.Rolls == 0 {
		roll = right
	}
	reason := model.Excerpt(roll.Source()) + " is " + intervalOf(roll).String()
	number, isWhole := right.Value.AsInt()
	isWhole = isWhole && right.Op == model.Const
	if isWhole && (n.Operator == model.Equal || n.Operator == model.NotEqual) {
		reason = describeResults(left, number)
	}
	warning := l.suspect(n.Pos, "this is always %t, since %s", result, reason)
	term := left.Dice()
	if term != nil && isWhole && term.Count() > 1 && n.Operator != model.NotEqual && !strings.Contains(term.String(), "cs") {
		warning.WithFix("this compares the total; to count the dice that match, write %scs%s%d", left.Source(), n.Operator, number)
	}
}

// checkAdjacentOperator warns of 4d6k>3 and 2d6!!=5, and reports whether it did.
func (l *linter) checkAdjacentOperator(n *model.Node) bool {
	last := n.Kids[0]
	for last.Op == model.Arithmetic {
		last = last.Kids[1]
	}
	written, isDice := last.Syntax.(*lang.Dice)
	if !isDice || last.Pos.Offset+len(written.Source()) != n.Pos.Offset {
		return false
	}
	term := written.Source()
	other := model.Excerpt(n.Kids[1].Source())
	switch {
	case strings.HasSuffix(strings.ToLower(term), "k"):
		warning := l.suspect(n.Pos, "this keeps the one highest die of %s, and asks whether that is %s %s", term, n.Operator, other)
		warning.WithFix("if that is meant, write %[1]sh1 %[2]s %[3]s; to count the dice that match, write %[4]scs%[2]s%[3]s",
			term, n.Operator, other, term[:len(term)-1])
	case strings.HasSuffix(term, "!") && n.Operator == model.NotEqual:
		warning := l.suspect(n.Pos, "this rolls %s, and asks whether the total is not %s", term, other)
		warning.WithFix("if that is meant, put a space before !=; to explode into the same die on that face, write %s!!%s",
			strings.TrimRight(term, "!"), other)
	default:
		return false
	}
	return true
}

// checkPool warns of pool(5, d6), which rolls the d6 to find how many sides the five dice have.
func (l *linter) checkPool(n *model.Node, site *model.CallSite) {
	const sidesParam = 1
	for i, arg := range n.Kids {
		term := arg.Dice()
		if term == nil || site.Places[i] != sidesParam {
			continue
		}
		example := "6"
		if _, sides, isPlain := term.Plain(); isPlain {
			example = strconv.FormatInt(sides, 10)
		}
		l.suspect(arg.Pos, "this rolls %s first, and takes the result as how many sides the pool's dice have", arg.Source()).
			WithFix("give the sides as a number, like pool(%s, %s)", model.Excerpt(n.Kids[1-i].Source()), example)
	}
}
