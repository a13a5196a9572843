// Package lang turns the text of a .cowl file into a syntax tree. It knows the forms of the language, not their meaning.
package lang

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Node is any part of a syntax tree.
type Node interface {
	// Pos is where the node starts.
	Pos() diag.Pos
	// Source is the node's text as it was written.
	Source() string
}

type span struct {
	start diag.Pos
	end   int
}

func (s span) Pos() diag.Pos { return s.start }

func (s span) Source() string {
	if !s.start.Known() {
		return ""
	}
	return s.start.Source.Text[s.start.Offset:s.end]
}

// An Expr is a node that has a value.
type Expr interface {
	Node
	expr()
}

type exprSpan struct{ span }

func (exprSpan) expr() {}

// The expressions.
type (
	// A Literal is a number, a truth value, none, or a text with nothing to fill in.
	Literal struct {
		exprSpan
		Value value.Value
	}

	// A Template is a text with expressions filled in.
	Template struct {
		exprSpan
		Parts []Expr
	}

	// A Name is a word, or in a header the words that name a thing.
	Name struct {
		exprSpan
		Text string
	}

	// A List is [a, b].
	List struct {
		exprSpan
		Items []Expr
	}

	// A Comprehension is [item for x in xs if c].
	Comprehension struct {
		exprSpan
		Item    Expr
		Clauses []Clause
	}

	// A Unary is -x, +x or not x.
	Unary struct {
		exprSpan
		Op      string
		Operand Expr
	}

	// A Binary is an operator between two operands.
	Binary struct {
		exprSpan
		Op          string
		OpPos       diag.Pos
		Left, Right Expr
	}

	// A Conditional is if c then a else b.
	Conditional struct {
		exprSpan
		Cond, Then, Else Expr
	}

	// A Field is owner.name.
	Field struct {
		exprSpan
		Owner Expr
		Name  *Name
	}

	// An Index is owner[key].
	Index struct {
		exprSpan
		Owner, Key Expr
	}

	// A Call is callee(a, b, name = c).
	Call struct {
		exprSpan
		Callee Expr
		Args   []Expr
		Named  []Named
	}

	// Dice is one dice term. Each computed part stands as "()" in Notation, and is one of Args.
	Dice struct {
		exprSpan
		Notation string
		Args     []Expr
	}

	// Lua is a lua { … } block.
	Lua struct {
		exprSpan
		Body    string
		BodyPos diag.Pos
	}
)

// A Clause is "for Var in Expr" or, with no Var, "if Expr".
type Clause struct {
	Var  *Name
	Expr Expr
}

// Named is an argument given by name, or a parameter and its default, if it has one.
type Named struct {
	Name    *Name
	Value   Expr
	Choices Expr // of a parameter written "name in list"; otherwise nil
}

// An Item is one line of a file or block, with any block of its own.
type Item interface {
	Node
	item()
}

type itemSpan struct{ span }

func (itemSpan) item() {}

// The items.
type (
	// Use loads a layer: a built-in ruleset by name or, when quoted, a path.
	Use struct {
		itemSpan
		Target *Name
		Quoted bool
	}

	// A Decl is a noun and a name: a declaration, or an entry on a sheet.
	Decl struct {
		itemSpan
		Noun      *Name // a keyword such as "action", in lower case, or a ruleset's own noun
		Name      *Name
		Level     Expr // a trailing number
		HasParams bool
		Params    []Named
		Extends   *Name
		From      *Name // the file of a table
		Value     Expr  // of a define
		Body      []Item
	}

	// A Value is name = expression, perhaps after a keyword and before a block of attributes.
	// "stat A, B = 0" gives one Value for each name.
	Value struct {
		itemSpan
		Keyword string // "", "setting", "stat", "track", "state", "option" or "side"
		Name    *Name
		Value   Expr // nil if left out
		Attrs   []Item
	}

	// An Assign is any other use of =, and every use of +=, -= and *=.
	Assign struct {
		itemSpan
		Target Expr
		Op     string
		Value  Expr
	}

	// An Eval is an expression on a line of its own.
	Eval struct {
		itemSpan
		Expr Expr
	}

	// An If chooses between two blocks.
	If struct {
		itemSpan
		Cond       Expr
		Then, Else []Item
	}

	// A For runs its body for each item of a list.
	For struct {
		itemSpan
		Var  *Name
		List Expr
		Body []Item
	}

	// A Check is a require or an expect.
	Check struct {
		itemSpan
		Keyword string
		Cond    Expr
		Message Expr // nil if left out
	}

	// A Modify changes a stat, a trait's value or a step.
	Modify struct {
		itemSpan
		Reach  string // "", "incoming" or "any"
		Target Expr
		Op     string // "=", "+=", "-=", "*=", "at least" or "at most"
		Value  Expr
		When   Expr // nil if left out
		Attrs  []Item
	}

	// A Hook runs before or after an action or step, or on an event.
	Hook struct {
		itemSpan
		Keyword string // "before", "after" or "on"
		Reach   string
		Target  *Name
		Step    *Name // nil for a whole action or an event
		When    Expr  // nil if left out
		Body    []Item
	}

	// A Grant is an entry that comes free with a trait.
	Grant struct {
		itemSpan
		Entry *Decl
	}

	// A Patch changes what a lower layer declared.
	Patch struct {
		itemSpan
		Change Item
	}

	// A Drop removes the item that its words name.
	Drop struct {
		itemSpan
		Words *Name
	}

	// A Row is one line of a table. Its Source is the whole line.
	Row struct{ itemSpan }

	// A Bad stands for an item that could not be read.
	Bad struct {
		itemSpan
		Names []string // what it may have been declaring, so that uses of it need not be blamed as well
	}
)

// NameAt returns a name that stands where node does, for a text that is read as a name.
func NameAt(node Node, text string) *Name {
	return &Name{exprSpan{span{node.Pos(), node.Pos().Offset + len(node.Source())}}, text}
}

// NameFrom returns a name at a bare position, for one that comes from Lua or a table.
func NameFrom(pos diag.Pos, text string) *Name { return &Name{exprSpan{span{pos, pos.Offset}}, text} }
