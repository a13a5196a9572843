package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// For odds, an expression that may roll is explored as a part, whose equal outcomes merge. An operator or a function
// of several rolls is taken two values at a time, since all at once the work would multiply.

// merges reports whether an expression is a part. One that is just one choice need not be, and redo cannot be,
// since the outcomes of an expression have no room for the step that it changes.
func (c *Compiler) merges(n *model.Node) bool {
	if !c.isForOdds || n.Effects&model.Rolls == 0 || n.Op.IsLowered() {
		return false
	}
	if coder, isRewritten := n.Ref.(Coder); isRewritten {
		return coder.Merges()
	}
	isOneChoice := n.Op == model.Dice && len(n.Kids) == 0 || n.Calls(model.FnPool, model.FnPick, model.FnDraw) ||
		n.Op == model.Conditional && !mayRoll(n.Kids[0]) ||
		!c.t.HasPlainOdds && (isOneCall(n) || n.Op == model.Field && n.Kids[0].Action() != nil && isOneCall(n.Kids[0]))
	return !isOneChoice && !n.Calls(model.FnRedo)
}

// isOneCall reports whether n calls a define or an action, with arguments that do not roll.
func isOneCall(n *model.Node) bool { return isRuleCall(n) && !slices.ContainsFunc(n.Kids, mayRoll) }

func isRuleCall(n *model.Node) bool { return n.Define() != nil || n.Action() != nil }

// merging makes a part of an expression's code, if it should be one.
func (c *Compiler) merging(n *model.Node, code Expr) Expr {
	if !c.merges(n) {
		return code
	}
	t, unplaced := c.t, code
	code = func(f *Frame) value.Value {
		t.Explorer.At(&n.Pos)
		return unplaced(f)
	}
	if onlyRolls(n) {
		return func(f *Frame) value.Value {
			cells := t.cellsFilled
			return t.Explorer.MergeOnce(n, func() value.Value { return code(f) }, func() bool { return t.cellsFilled == cells })
		}
	}
	if !t.HasPlainOdds && readsOnlyItsFrame(n) {
		return remembered(t, n, code)
	}
	return func(f *Frame) value.Value { return t.Explorer.Merge(func() value.Value { return code(f) }) }
}

// onlyRolls reports whether n is a Lua block that has nothing from the game but dice and tables.
func onlyRolls(n *model.Node) bool {
	needsGame := func(name *model.Node) bool {
		builtIn := name.BuiltIn()
		return builtIn == nil || builtIn.IsHosted() || builtIn.Call == nil && !name.Calls(model.FnRoll, model.FnPool, model.FnPick)
	}
	return n.Op == model.Lua && len(n.Kids) == 0 && !slices.ContainsFunc(n.Extra, needsGame)
}

// byTwos compiles an operator or a function of several rolls, and returns nil for any other expression.
func (c *Compiler) byTwos(n *model.Node) Expr {
	if !c.isForOdds || n.Effects&model.MayRoll == 0 {
		return nil
	}
	t := c.t
	switch {
	case n.Op == model.Arithmetic && areIndependent(n.Kids[0].Effects, n.Kids[1].Effects):
		return c.joined(n.Kids, func(a, b value.Value) value.Value { return t.Operate(n.Operator, a, b, &n.Pos) })
	case n.Op == model.Comparison && areIndependent(n.Kids[0].Effects, n.Kids[1].Effects):
		holds := n.Operator.Holds()
		return c.joined(n.Kids, func(a, b value.Value) value.Value {
			x, aIsSmall := Small(a)
			y, bIsSmall := Small(b)
			if aIsSmall && bIsSmall {
				return value.Bool(holds[cmp.Compare(x, y)+1])
			}
			return value.Bool(t.compare(n, a, b))
		})
	case n.Calls(model.FnMax, model.FnMin, model.FnSum):
		return c.reduced(n)
	}
	return nil
}

func areIndependent(a, b model.Effects) bool {
	return a&b&model.Rolls != 0 && (a|b)&model.MayChange == 0
}

// reduced compiles max, min or sum of a comprehension, a written list or several arguments.
func (c *Compiler) reduced(n *model.Node) Expr {
	ofList, items := c.withValues(n), n.Kids
	switch {
	case len(items) == 1 && items[0].Op == model.List:
		items = items[0].Kids
	case n.Calls(model.FnSum):
		return nil
	case len(items) == 1 && items[0].Op == model.Collect:
		best := c.fold(items[0], value.List(), func(soFar, item value.Value) value.Value {
			kept, _ := soFar.AsList()
			return value.List(ofList(value.List(append(slices.Clip(kept), item)...)))
		})
		return func(f *Frame) value.Value { return ofList(best(f)) }
	}
	if len(items) < 2 {
		return nil
	}
	return c.joined(items, func(a, b value.Value) value.Value { return ofList(value.List(a, b)) })
}

// joined compiles a row of operands with one operator between each and the next.
func (c *Compiler) joined(nodes []*model.Node, operate func(a, b value.Value) value.Value) Expr {
	t, code, effects := c.t, c.Expr(nodes[0]), nodes[0].Effects
	for _, n := range nodes[1:] {
		left, right := code, c.Expr(n)
		if areIndependent(effects, n.Effects) {
			code = func(f *Frame) value.Value {
				return t.Explorer.Join(func() value.Value { return left(f) }, func() value.Value { return right(f) }, operate)
			}
		} else {
			code = func(f *Frame) value.Value {
				return t.Explorer.Merge(func() value.Value { return operate(left(f), right(f)) })
			}
		}
		effects |= n.Effects
	}
	return code
}

// poolTerms has, for some functions of a pool, the end of the dice term that means the same.
var poolTerms = map[model.BuiltInID]string{model.FnSum: "", model.FnMax: "kh1", model.FnMin: "kl1", model.FnCount: "cs=()"}

// IsDiceTerm reports whether n is such a function, straight of a pool.
func IsDiceTerm(n *model.Node) bool {
	if n.BuiltIn() == nil {
		return false
	}
	ending, isKnown := poolTerms[n.BuiltIn().ID]
	if !isKnown || len(n.Kids) != 1+strings.Count(ending, "(") || len(n.Kids) > 1 && n.Kids[1].Effects != 0 {
		return false
	}
	return n.Kids[0].Calls(model.FnPool) && slices.Equal(n.Kids[0].Site().Places, []int{0, 1})
}

// poolSummary compiles such a call for odds as that term. It returns nil for other calls.
func poolSummary(c *Compiler, n *model.Node) Expr {
	if !c.isForOdds || !IsDiceTerm(n) {
		return nil
	}
	rolled, ending := n.Kids[0], poolTerms[n.BuiltIn().ID]
	t, args, inFull := c.t, c.exprs(slices.Concat(rolled.Kids, n.Kids[1:])), c.withValues(n)
	term, err := dice.Parse("()d()" + ending)
	t.CheckAt(n.Pos, err)
	return func(f *Frame) value.Value {
		values, holes := make([]value.Value, len(args)), make([]int64, len(args))
		areWhole := true
		for i, arg := range args {
			values[i] = arg(f)
			hole, isWhole := values[i].AsInt()
			holes[i], areWhole = hole, areWhole && isWhole
		}
		if filled, err := term.Fill(holes); areWhole && err == nil && holes[0] > 0 {
			return t.Explorer.Roll(filled)
		}
		faces := pool(t, Call{Args: values, At: &n.Pos})
		return inFull(append([]value.Value{faces}, values[2:]...)...)
	}
}
