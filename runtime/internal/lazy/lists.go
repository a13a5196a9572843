package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A listOp is a built-in or an operator that can take a bag in place of a list.
//
// Most observe a few items that the ordinary code gives the same result for, such as just the highest, and then run that code.
type listOp struct {
	list      int // which part is the list; a join has two
	arguments int
	givesList bool
	// run reports false, and observes nothing, if it needs the whole list.
	run func(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool)
}

func (op *listOp) lists(*model.Node) []int {
	if op == joinOp {
		return []int{0, 1}
	}
	return []int{op.list}
}

var builtInOps = map[model.BuiltInID][]*listOp{
	model.FnSum:     {{arguments: 1, run: sum}},
	model.FnCount:   {{arguments: 1, run: count}, {arguments: 2, run: count}},
	model.FnAny:     {{arguments: 1, run: decidedBy(true)}},
	model.FnAll:     {{arguments: 1, run: decidedBy(false)}},
	model.FnMax:     {{arguments: 1, run: best(true)}},
	model.FnHighest: {{arguments: 1, run: best(true)}},
	model.FnMin:     {{arguments: 1, run: best(false)}},
	model.FnLowest:  {{arguments: 1, run: best(false)}},
	model.FnFirst:   {{arguments: 1, run: end(true)}, {arguments: 2, givesList: true, run: slice(true)}},
	model.FnLast:    {{arguments: 1, run: end(false)}, {arguments: 2, givesList: true, run: slice(false)}},
	model.FnSort:    {{arguments: 1, givesList: true, run: sorted}},
	model.FnReverse: {{arguments: 1, givesList: true, run: reverse}},
	model.FnUnique:  {{arguments: 1, givesList: true, run: unique}},
	model.FnWithout: {{arguments: 2, givesList: true, run: itemByItem}},
	model.FnFlatten: {{arguments: 1, givesList: true, run: itemByItem}},
}

var (
	indexOp    = &listOp{arguments: 2, run: index}
	containsOp = &listOp{list: 1, arguments: 2, run: contains}
	isEmptyOp  = &listOp{arguments: 2, run: isEmpty}
	joinOp     = &listOp{arguments: 2, givesList: true, run: join}
)

// listOpFor returns the op that n is, or nil.
func listOpFor(n *model.Node) *listOp {
	switch {
	case n.Op == model.Index && n.Table() == nil:
		return indexOp
	case n.Op == model.Contains:
		return containsOp
	case n.Op == model.Comparison && n.Operator.Kind() == model.Equates && isEmptyList(n.Kids[1]):
		return isEmptyOp
	case n.Op == model.Arithmetic && n.Operator == model.Plus:
		return joinOp
	case n.BuiltIn() == nil || !slices.IsSorted(n.Site().Places):
		return nil
	}
	for _, op := range builtInOps[n.BuiltIn().ID] {
		if op.arguments == len(n.Kids) && n.Site().Places[op.arguments-1] == op.arguments-1 {
			return op
		}
	}
	return nil
}

func isEmptyList(n *model.Node) bool {
	return n.Op == model.List && len(n.Kids) == 0 || n.Op == model.Const && n.Value == value.List()
}

// isWorthwhile reports whether an op may be given a bag, and would do better with that than ordinary odds do.
func (p *pass) isWorthwhile(op *listOp, n *model.Node, takesBag bool) bool {
	list := n.Kids[op.list]
	isFolded := n.Calls(model.FnSum, model.FnMax, model.FnMin) && list.Op == model.List ||
		n.Calls(model.FnSum, model.FnMax, model.FnMin, model.FnAny, model.FnAll, model.FnCount) && list.Op == model.Collect
	switch {
	case op == joinOp && !takesBag, eval.IsDiceTerm(n):
		return false
	case isFolded && op.arguments == 1 && !mayDraw(list) && (list.Op == model.List || !p.guess().goesThroughBag(list)):
		return false // its rolls are summed up one by one as they are made
	}
	return slices.ContainsFunc(op.lists(n), func(i int) bool { return p.mayGive(n.Kids[i]) })
}

// An operation is one place where a listOp is used.
type operation struct {
	*game
	site  any
	holes []hole
	code  eval.Expr // the ordinary code, which reads the holes
	frame *eval.Frame
}

// ordinary runs the ordinary code on some values.
func (o *operation) ordinary(args ...value.Value) value.Value {
	for i, arg := range args {
		o.holes[i].Value = arg
	}
	return o.code(o.frame)
}

func (p *pass) listOperation(op *listOp, n *model.Node) *model.Node {
	kids, site := slices.Clone(n.Kids), siteOf(n)
	for i, kid := range kids {
		if slices.Contains(op.lists(n), i) {
			kids[i] = p.expr(kid, orBag)
		} else {
			kids[i] = p.expr(kid, ordinary)
		}
	}
	sites := []any{site}
	if list := n.Kids[op.list]; list.Op == model.Collect || list.Op == model.List {
		sites = append(sites, siteOf(list)) // which the ordinary odds sum up without making the list
	}
	return p.unlessAtOnce(n, sites, kids, func(c *eval.Compiler, kids []*model.Node) eval.Expr {
		o := &operation{game: p.game, site: site, holes: make([]hole, len(kids))}
		ordinary := withKids(n)
		for i, kid := range n.Kids {
			ordinary.Kids = append(ordinary.Kids, o.holes[i].node(kid))
		}
		ordinary.Effects = 0
		o.code = c.Expr(ordinary)
		operands := c.Operands(kids)
		return func(f *eval.Frame) value.Value {
			args := make([]value.Value, len(operands))
			for i, operand := range operands {
				args[i] = operand.In(f)
			}
			return o.run(op, args, f)
		}
	})
}

func (o *operation) run(op *listOp, args []value.Value, f *eval.Frame) value.Value {
	o.frame = f
	bag := bags.Of(args[op.list])
	if bag == nil && op == joinOp {
		bag = bags.Of(args[1])
	}
	if bag != nil {
		result, isDone := op.run(o, bag, args)
		if isDone {
			return result
		}
	}
	for i, arg := range args {
		args[i] = o.listed(arg)
	}
	return o.ordinary(args...)
}

// unlessAtOnce returns a node that runs new code, or n with ordinary values if the plan says so for any of some sites.
func (p *pass) unlessAtOnce(n *model.Node, sites []any, kids []*model.Node, compile func(*eval.Compiler, []*model.Node) eval.Expr) *model.Node {
	made := inPlaceOf(n, kids, func(c *eval.Compiler, made *model.Node) eval.Expr {
		code := compile(c, made.Kids)
		var plain eval.Expr // made only when it is needed, since it holds as much code again
		return func(f *eval.Frame) value.Value {
			if !slices.ContainsFunc(sites, p.Plan.RollsAtOnce) {
				return code(f)
			}
			if plain == nil {
				plain = c.Expr(p.withKidsRewritten(n))
			}
			return plain(f)
		}
	})
	made.Extra = []*model.Node{n} // for what it reads
	return made
}

func sum(_ *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) { return bag.Sum() }

func count(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
	return bag.Count(func(item value.Value) bool { return o.onOne(item, args) == value.Int(1) }), true
}

// onOne runs the ordinary code with a list of one item as its first argument.
func (o *operation) onOne(item value.Value, args []value.Value) value.Value {
	return o.ordinary(append([]value.Value{value.List(item)}, args[1:]...)...)
}

func contains(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
	return value.Bool(bag.Has(func(item value.Value) bool { return o.ordinary(args[0], value.List(item)) == value.Bool(true) })), true
}

func isEmpty(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
	hasItems := bag.Has(func(value.Value) bool { return true })
	if hasItems {
		return o.onOne(value.Int(1), args), true
	}
	return o.ordinary(value.List(), args[1]), true
}

// decidedBy answers any, for which one true decides, and all, for which one false does.
func decidedBy(decider bool) func(*operation, *bags.Bag, []value.Value) (value.Value, bool) {
	return func(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
		if slices.ContainsFunc(bag.Items(), func(item value.Value) bool { return item.Kind() > value.KindBool }) {
			return value.Value{}, false
		}
		isDecided := bag.Has(func(item value.Value) bool { return o.onOne(item, args) == value.Bool(decider) })
		return value.Bool(isDecided == decider), true
	}
}

func best(isHighest bool) func(*operation, *bags.Bag, []value.Value) (value.Value, bool) {
	return func(o *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) {
		found, ok := bag.Best(isHighest)
		if !ok {
			return found, false
		}
		return o.ordinary(found), true
	}
}

func end(isFront bool) func(*operation, *bags.Bag, []value.Value) (value.Value, bool) {
	return func(o *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) {
		one := o.slice(bag, isFront, 0, 1)
		if one == nil {
			return value.Value{}, false
		}
		return o.ordinary(o.listed(value.Of(one))), true
	}
}

func slice(isFront bool) func(*operation, *bags.Bag, []value.Value) (value.Value, bool) {
	return func(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
		size, isSmall := eval.Small(args[1])
		if !isSmall || size < 0 {
			return value.Value{}, false
		}
		return bagOrNot(o.slice(bag, isFront, 0, int(size)))
	}
}

func bagOrNot(bag *bags.Bag) (value.Value, bool) {
	if bag == nil {
		return value.Value{}, false
	}
	return value.Of(bag), true
}

func index(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
	place, isSmall := eval.Small(args[1])
	if !isSmall || place < 1 {
		return value.Value{}, false
	}
	one := o.slice(bag, true, int(place-1), 1)
	if one == nil {
		return value.Value{}, false
	}
	items, _ := o.listed(value.Of(one)).AsList()
	if len(items) == 0 {
		o.startAgain(o.site) // so that the ordinary code finds the fault
	}
	return items[0], true
}

func sorted(o *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) {
	if result := bag.Sorted(); result != nil || !bag.IsRanked() {
		return bagOrNot(result)
	}
	return o.ordinary(bag.Unordered()), true
}

func reverse(_ *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) {
	return value.Of(bag.Reversed()), true
}

func unique(_ *operation, bag *bags.Bag, _ []value.Value) (value.Value, bool) {
	return bagOrNot(bag.Unique())
}

// itemByItem is for a function that gives for a list what it gives for each item, one after another.
func itemByItem(o *operation, bag *bags.Bag, args []value.Value) (value.Value, bool) {
	return value.Of(bag.Map(func(item value.Value) []value.Value {
		items, _ := o.onOne(item, args).AsList()
		return items
	})), true
}

func join(o *operation, _ *bags.Bag, args []value.Value) (value.Value, bool) {
	for _, arg := range args {
		if _, isList := arg.AsList(); !isList && bags.Of(arg) == nil {
			return value.Value{}, false
		}
	}
	return value.Of(o.question().Join(args[0], args[1], o.site)), true
}
