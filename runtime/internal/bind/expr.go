package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

func (s *scope) expr(e lang.Expr) *Node {
	if e == nil {
		return &Node{}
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
		return node(Template, e, textSort, s.exprs(e.Parts)...)
	case *lang.List:
		return folded(node(List, e, listSort, s.exprs(e.Items)...))
	case *lang.Comprehension:
		n := node(Collect, e, listSort, s.clauses(e.Clauses, e.Item))
		n.Slot, s.size = s.size, s.size+1
		return n
	case *lang.Unary:
		return s.unary(e)
	case *lang.Binary:
		return s.binary(e)
	case *lang.Conditional:
		n := node(Conditional, e, anySort, s.condition(e.Cond), s.expr(e.Then), s.expr(e.Else))
		if n.Kids[1].known == n.Kids[2].known {
			n.known = n.Kids[1].known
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
	return &Node{}
}

func node(op Op, syntax lang.Node, known sort, kids ...*Node) *Node {
	return &Node{Op: op, Kids: kids, Syntax: syntax, Pos: syntax.Pos(), known: Type{sort: known}}
}

func (s *scope) exprs(exprs []lang.Expr) []*Node {
	nodes := make([]*Node, len(exprs))
	for i, e := range exprs {
		nodes[i] = s.expr(e)
	}
	return nodes
}

func (s *scope) condition(e lang.Expr) *Node { return s.need(s.expr(e), boolSort) }
func (s *scope) number(e lang.Expr) *Node    { return s.need(s.expr(e), numberSort) }

// folded turns a list of constants into one constant, so that it is not built again at each read.
func folded(list *Node) *Node {
	items := make([]value.Value, len(list.Kids))
	for i, kid := range list.Kids {
		if kid.Op != Const {
			return list
		}
		items[i] = kid.Value
	}
	return constant(value.List(items...), list.Syntax)
}

func (s *scope) clauses(clauses []lang.Clause, item lang.Expr) *Node {
	if len(clauses) == 0 {
		return node(Yield, item, anySort, s.expr(item))
	}
	clause, rest := clauses[0], func() *Node { return s.clauses(clauses[1:], item) }
	if clause.Var == nil {
		return node(If, clause.Expr, anySort, s.condition(clause.Expr), rest(), &Node{Op: Block})
	}
	return s.loop(clause.Var, clause.Expr, rest)
}

func (s *scope) loop(variable *lang.Name, list lang.Expr, body func() *Node) *Node {
	over := s.expr(list)
	if _, isTable := over.known.of.(*Table); isTable && over.known.sort == thingSort {
		s.errorf(over.Pos, diag.Type, "a table is not a list").WithFix("go through keys(%s)", over.Source())
	} else {
		s.need(over, listSort)
	}
	l := s.addLocal(variable, true)
	n := node(For, list, anySort, over, body())
	n.Slot = l.slot
	s.forget(l)
	return n
}

func (s *scope) unary(e *lang.Unary) *Node {
	if e.Op == "not" {
		return node(Not, e, boolSort, s.condition(e.Operand))
	}
	operand := s.number(e.Operand)
	if operand.Op == Const && operand.known.sort == numberSort {
		if e.Op == "-" {
			operand.Value, _ = value.Sub(value.Int(0), operand.Value) // it is a number, so this cannot fail
		}
		return constant(operand.Value, e)
	}
	n := node(Arithmetic, e, numberSort, constant(value.Int(0), e), operand)
	n.Sign = e.Op
	return n
}

func (s *scope) binary(e *lang.Binary) *Node {
	var n *Node
	switch e.Op {
	case "and":
		return node(And, e, boolSort, s.condition(e.Left), s.condition(e.Right))
	case "or":
		return node(Or, e, boolSort, s.condition(e.Left), s.condition(e.Right))
	case "..":
		return node(Range, e, listSort, s.number(e.Left), s.number(e.Right))
	case "in", "not in":
		n = node(Contains, e, boolSort, s.expr(e.Left), s.need(s.expr(e.Right), listSort, textSort))
		if e.Op == "not in" {
			n = node(Not, e, boolSort, n)
		}
		return n
	case "==", "!=":
		n = node(Comparison, e, boolSort, s.expr(e.Left), s.expr(e.Right))
		s.checkComparable(n.Kids[0], n.Kids[1])
		s.checkComparable(n.Kids[1], n.Kids[0])
	case "<", "<=", ">", ">=":
		n = node(Comparison, e, boolSort, s.ordered(e.Left), s.ordered(e.Right))
	default:
		n = s.arithmetic(e.Op, s.expr(e.Left), s.expr(e.Right), e)
	}
	n.Sign, n.Pos = e.Op, e.OpPos
	return n
}

func (s *scope) ordered(e lang.Expr) *Node { return s.need(s.expr(e), numberSort, textSort, listSort) }

// checkComparable reports an == that could only ever be false, where a number was surely meant.
func (s *scope) checkComparable(a, b *Node) {
	if a.known.sort == numberSort {
		s.need(b, numberSort, textSort, listSort)
	}
}

func (s *scope) arithmetic(sign string, left, right *Node, syntax lang.Node) *Node {
	n := node(Arithmetic, syntax, numberSort, left, right)
	n.Sign = sign
	joins := slices.IndexFunc(n.Kids, func(kid *Node) bool { return kid.known.sort == listSort || kid.known.sort == textSort })
	switch {
	case sign != "+":
	case joins >= 0:
		n.known.sort = n.Kids[joins].known.sort
	case !left.known.plain() && !right.known.plain():
		n.known.sort = anySort
		return n
	}
	s.need(left, n.known.sort)
	s.need(right, n.known.sort)
	return n
}

func (s *scope) index(e *lang.Index) *Node {
	owner := s.wanting(e.Owner, "thing")
	n := node(Index, e, anySort, owner, s.expr(e.Key))
	if table, ok := owner.known.of.(*Table); ok && owner.known.sort == thingSort {
		n.Ref, n.known = table, table.rowType()
	} else if !owner.known.plain() {
		n.own = Opaque // it may be a table whose cells roll
	} else if owner.known.sort == listSort {
		s.need(n.Kids[1], numberSort)
	}
	if key := n.Kids[1]; key.Op == Const && key.known.sort == textSort {
		s.readFields[value.Fold(key.Value.String())] = true
	}
	return n
}

func (s *scope) dice(e *lang.Dice) *Node {
	n := node(Dice, e, numberSort)
	for _, arg := range e.Args {
		n.Kids = append(n.Kids, s.number(arg))
	}
	term, err := dice.Parse(e.Notation)
	s.reportAt(err, e.Pos())
	n.Ref, n.own = term, Rolls
	return n
}
