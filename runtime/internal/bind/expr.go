package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

func (s *scope) expr(e lang.Expr) *model.Node {
	if e == nil {
		return &model.Node{}
	}
	const stepsPerNode, bytesPerNode, localsPerStep = 10, 200, 16
	s.budget.Charge(stepsPerNode+len(s.locals)/localsPerStep, bytesPerNode, e.Pos())
	switch e := e.(type) {
	case *lang.Literal:
		s.noteText(e.Value, e.Pos())
		return constant(e.Value, e)
	case *lang.Name:
		return s.name(e)
	case *lang.Template:
		return node(model.Template, e, model.TextSort, s.exprs(e.Parts)...)
	case *lang.List:
		return folded(node(model.List, e, model.ListSort, s.exprs(e.Items)...))
	case *lang.Comprehension:
		n := node(model.Collect, e, model.ListSort, s.clauses(e.Clauses, e.Item))
		n.Slot = s.size
		s.size++
		return n
	case *lang.Unary:
		return s.unary(e)
	case *lang.Binary:
		return s.binary(e)
	case *lang.Conditional:
		n := node(model.Conditional, e, model.AnySort, s.condition(e.Cond), s.expr(e.Then), s.expr(e.Else))
		if n.Kids[1].Known == n.Kids[2].Known {
			n.Known = n.Kids[1].Known
		}
		return n
	case *lang.Field:
		return s.field(e)
	case *lang.Index:
		return s.index(e)
	case *lang.Call:
		return s.call(e, false)
	case *lang.Dice:
		return s.dice(e)
	case *lang.Lua:
		return s.luaBlock(e, false)
	}
	return &model.Node{}
}

func node(op model.Op, syntax lang.Node, known model.Sort, kids ...*model.Node) *model.Node {
	return &model.Node{Op: op, Kids: kids, Syntax: syntax, Pos: syntax.Pos(), Known: model.Type{Sort: known}}
}

func (s *scope) exprs(exprs []lang.Expr) []*model.Node {
	nodes := make([]*model.Node, len(exprs))
	for i, e := range exprs {
		nodes[i] = s.expr(e)
	}
	return nodes
}

func (s *scope) condition(e lang.Expr) *model.Node { return s.checkType(s.expr(e), model.BoolSort) }
func (s *scope) number(e lang.Expr) *model.Node    { return s.checkType(s.expr(e), model.NumberSort) }

// isNone reports whether n is the constant none, which also stands in for an expression that could not be bound.
func isNone(n *model.Node) bool { return n.Op == model.Const && n.Value.IsNone() }

// folded turns a list of constants into one constant, so that it is not built again at each read.
func folded(list *model.Node) *model.Node {
	items := make([]value.Value, len(list.Kids))
	for i, kid := range list.Kids {
		if kid.Op != model.Const {
			return list
		}
		items[i] = kid.Value
	}
	return constant(value.List(items...), list.Syntax)
}

func (s *scope) clauses(clauses []lang.Clause, item lang.Expr) *model.Node {
	if len(clauses) == 0 {
		return node(model.Yield, item, model.AnySort, s.expr(item))
	}
	clause := clauses[0]
	rest := func() *model.Node { return s.clauses(clauses[1:], item) }
	if clause.Var == nil {
		return node(model.If, clause.Expr, model.AnySort, s.condition(clause.Expr), rest(), &model.Node{Op: model.Block})
	}
	return s.loop(clause.Var, clause.Expr, rest)
}

func (s *scope) loop(variable *lang.Name, list lang.Expr, body func() *model.Node) *model.Node {
	over := s.expr(list)
	if _, isTable := over.Known.Of.(*model.Table); isTable && over.Known.Sort == model.ThingSort {
		s.errorf(over.Pos, diag.Type, "a table is not a list").WithFix("go through keys(%s)", over.Source())
	} else {
		s.checkType(over, model.ListSort)
	}
	l := s.addLocal(variable, true)
	n := node(model.For, list, model.AnySort, over, body())
	n.Slot = l.slot
	s.forget(l)
	return n
}

func (s *scope) unary(e *lang.Unary) *model.Node {
	if e.Op == "not" {
		return node(model.Not, e, model.BoolSort, s.condition(e.Operand))
	}
	op := model.OperatorSpelled(e.Op)
	operand := s.number(e.Operand)
	if operand.Op == model.Const && operand.Known.Sort == model.NumberSort {
		if op == model.Minus {
			operand.Value, _ = value.Sub(value.Int(0), operand.Value) // it is a number, so this cannot fail
		}
		return constant(operand.Value, e)
	}
	n := node(model.Arithmetic, e, model.NumberSort, constant(value.Int(0), e), operand)
	n.Operator = op
	return n
}

func (s *scope) binary(e *lang.Binary) *model.Node {
	var n *model.Node
	op := model.OperatorSpelled(e.Op)
	switch op.Kind() {
	case model.Connects:
		n = node(model.And, e, model.BoolSort, s.condition(e.Left), s.condition(e.Right))
		if op == model.LogicalOr {
			n.Op = model.Or
		}
		return n
	case model.Spans:
		return node(model.Range, e, model.ListSort, s.number(e.Left), s.number(e.Right))
	case model.Searches:
		n = node(model.Contains, e, model.BoolSort, s.expr(e.Left), s.checkType(s.expr(e.Right), model.ListSort, model.TextSort))
		if op == model.NotIn {
			n = node(model.Not, e, model.BoolSort, n)
		}
		return n
	case model.Equates:
		n = node(model.Comparison, e, model.BoolSort, s.expr(e.Left), s.expr(e.Right))
		s.checkComparable(n.Kids[0], n.Kids[1])
		s.checkComparable(n.Kids[1], n.Kids[0])
	case model.Orders:
		n = node(model.Comparison, e, model.BoolSort, s.ordered(e.Left), s.ordered(e.Right))
	case model.Calculates:
		n = s.arithmetic(op, s.expr(e.Left), s.expr(e.Right), e)
	default:
		s.unknownOperator(e.Op, e)
		return &model.Node{Syntax: e, Pos: e.Pos()}
	}
	n.Operator = op
	n.Pos = e.OpPos
	return n
}

// unknownOperator reports an operator that the parser accepts but the model's table of operators lacks.
func (b *binder) unknownOperator(spelling string, at lang.Node) {
	b.errorf(at.Pos(), diag.Syntax, "%s has no meaning here", spelling)
}

func (s *scope) ordered(e lang.Expr) *model.Node {
	return s.checkType(s.expr(e), model.NumberSort, model.TextSort, model.ListSort)
}

// checkComparable reports an == that could only ever be false, where a number was surely meant.
func (s *scope) checkComparable(a, b *model.Node) {
	if a.Known.Sort == model.NumberSort {
		s.checkType(b, model.NumberSort, model.TextSort, model.ListSort)
	}
}

func (s *scope) arithmetic(op model.Operator, left, right *model.Node, syntax lang.Node) *model.Node {
	n := node(model.Arithmetic, syntax, model.NumberSort, left, right)
	n.Operator = op
	joins := slices.IndexFunc(n.Kids, func(kid *model.Node) bool {
		return kid.Known.Sort == model.ListSort || kid.Known.Sort == model.TextSort
	})
	switch {
	case op != model.Plus:
	case joins >= 0:
		n.Known.Sort = n.Kids[joins].Known.Sort
	case !left.Known.IsPlain() && !right.Known.IsPlain():
		n.Known.Sort = model.AnySort
		return n
	}
	s.checkType(left, n.Known.Sort)
	s.checkType(right, n.Known.Sort)
	return n
}

func (s *scope) index(e *lang.Index) *model.Node {
	owner := s.exprOfKind(e.Owner, model.ThingArg, "thing")
	n := node(model.Index, e, model.AnySort, owner, s.expr(e.Key))
	if table, ok := owner.Known.Of.(*model.Table); ok && owner.Known.Sort == model.ThingSort {
		n.Ref = table
		n.Known = rowType(table)
	} else if !owner.Known.IsPlain() {
		n.Own = model.Opaque // it may be a table whose cells roll
	} else if owner.Known.Sort == model.ListSort {
		s.checkType(n.Kids[1], model.NumberSort)
	}
	if key := n.Kids[1]; key.Op == model.Const && key.Known.Sort == model.TextSort {
		s.mentions.Fields[value.Fold(key.Value.String())] = true
	}
	return n
}

func (s *scope) dice(e *lang.Dice) *model.Node {
	n := node(model.Dice, e, model.NumberSort)
	for _, arg := range e.Args {
		n.Kids = append(n.Kids, s.number(arg))
	}
	term, err := dice.Parse(e.Notation)
	s.reportAt(err, e.Pos())
	n.Ref = &model.DiceTerm{Term: term}
	n.Own = model.Rolls
	return n
}
