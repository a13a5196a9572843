package lang

// Inspect calls visit for node and, unless visit returns false, for the items and expressions inside it.
// It passes over names that are not read as values: those of fields, parameters and declarations.
func Inspect(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	w := walker{visit}
	switch node := node.(type) {
	case Expr:
		w.insideExpr(node)
	case Item:
		w.insideItem(node)
	}
}

type walker struct{ visit func(Node) bool }

func (w walker) exprs(exprs ...Expr) {
	for _, expr := range exprs {
		if expr != nil && w.visit(expr) {
			w.insideExpr(expr)
		}
	}
}

func (w walker) items(items ...Item) {
	for _, item := range items {
		if item != nil && w.visit(item) {
			w.insideItem(item)
		}
	}
}

func (w walker) named(named []Named) {
	for _, n := range named {
		w.exprs(n.Choices, n.Value)
	}
}

func (w walker) insideExpr(expr Expr) {
	switch e := expr.(type) {
	case *Template:
		w.exprs(e.Parts...)
	case *List:
		w.exprs(e.Items...)
	case *Comprehension:
		for _, clause := range e.Clauses {
			w.exprs(clause.Expr)
		}
		w.exprs(e.Item)
	case *Unary:
		w.exprs(e.Operand)
	case *Binary:
		w.exprs(e.Left, e.Right)
	case *Conditional:
		w.exprs(e.Cond, e.Then, e.Else)
	case *Field:
		w.exprs(e.Owner)
	case *Index:
		w.exprs(e.Owner, e.Key)
	case *Call:
		if _, isName := e.Callee.(*Name); !isName {
			w.exprs(e.Callee)
		}
		w.exprs(e.Args...)
		w.named(e.Named)
	case *Dice:
		w.exprs(e.Args...)
	}
}

func (w walker) insideItem(item Item) {
	switch i := item.(type) {
	case *Decl:
		w.named(i.Params)
		w.exprs(i.Level, i.Value)
		w.items(i.Body...)
	case *Value:
		w.exprs(i.Value)
		w.items(i.Attrs...)
	case *Assign:
		w.exprs(i.Target, i.Value)
	case *Eval:
		w.exprs(i.Expr)
	case *If:
		w.exprs(i.Cond)
		w.items(i.Then...)
		w.items(i.Else...)
	case *For:
		w.exprs(i.List)
		w.items(i.Body...)
	case *Check:
		w.exprs(i.Cond, i.Message)
	case *Modify:
		w.exprs(i.Target, i.Value, i.When)
		w.items(i.Attrs...)
	case *Hook:
		w.exprs(i.When)
		w.items(i.Body...)
	case *Grant:
		w.items(i.Entry)
	case *Patch:
		w.items(i.Change)
	}
}
