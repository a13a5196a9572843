package lang

import (
	"sync"

	"github.com/alecthomas/participle/v2"
)

// The grammar has one production, or form, for each kind of item. An item's first word chooses the form (see kindOf),
// and the form reads what follows that word. Only a statementForm starts at the first token.
//
// A block is a single token here, and its items are parsed afterwards, so a fault in one item never hides the next.
// Keywords match in any letter case, except where they are marked Reserved. The parts are in parts.go.
//
// Each capture, and each optional piece that is tried, costs about as much as parsing a short expression. So blocks are
// not captured, since they are easy to find again, and the commonest forms are kept short. BenchmarkParse measures it.

type useForm struct {
	Target titlePart `parser:"@@"`
}

type dropForm struct {
	Words restPart `parser:"@@"`
}

// A declForm tries a bare block first, since most declarations have nothing else after their name.
type declForm struct {
	Heading   headingPart  `parser:"@@ ( Block | EOF |"`
	HasParams bool         `parser:"  ( @'('"`
	Params    []*paramForm `parser:"    ( @@ ','? )* ')' )?"`
	Extends   titlePart    `parser:"  ( 'extends' @@ )?"`
	From      titlePart    `parser:"  ( 'from' @@ )?"`
	Value     exprPart     `parser:"  ( '=' @@ )? ( Block | EOF ) )"`
}

type paramForm struct {
	Name    wordPart `parser:"@@"`
	Choices exprPart `parser:"( 'in' @@ )?"`
	Default exprPart `parser:"( '=' @@ )? (?! Word)"`
}

type valueForm struct {
	MoreNames []wordPart `parser:"Word ( ',' @@ )*"`
	Value     exprPart   `parser:"( '=' @@ )? Block?"`
}

// A bindingForm is a value with no keyword, such as "cost = 2". A block of attributes may follow the form.
type bindingForm struct {
	Value exprPart `parser:"'=' @@"`
}

type modifyForm struct {
	Reach  string   `parser:"@Reach?"`
	Target exprPart `parser:"@@"`
	Op     []string `parser:"( @Assign | @'at' @( 'least' | 'most' ) )"`
	Value  exprPart `parser:"@@ Block?"`
	When   exprPart `parser:"( 'when' @@ Block? )?"`
}

type hookForm struct {
	Reach  string   `parser:"@Reach?"`
	Target wordPart `parser:"@@"`
	Step   wordPart `parser:"( '.' @@ )?"`
	When   exprPart `parser:"( 'when' @@ )? Block"`
}

// A statementForm is a bare expression or an assignment. If it is just a name, a block of attributes may follow.
type statementForm struct {
	Left  exprPart `parser:"@@"`
	Op    string   `parser:"( @Assign"`
	Right exprPart `parser:"  @@ )?"`
}

type ifForm struct {
	Cond  exprPart    `parser:"@@ Block"`
	Elses []*elseForm `parser:"( 'else':Reserved @@ )*"`
}

type elseForm struct {
	Cond exprPart `parser:"( 'if':Reserved @@ )? Block"`
}

type forForm struct {
	Var  wordPart `parser:"@@"`
	List exprPart `parser:"'in' @@ Block"`
}

type checkForm struct {
	Cond    exprPart `parser:"@@"`
	Message exprPart `parser:"( 'else':Reserved @@ )?"`
}

// allForms is the root that participle builds the grammar from. Parsing starts at one of its productions.
type allForms struct {
	Use       *useForm       `parser:"  @@"`
	Drop      *dropForm      `parser:"| @@"`
	Decl      *declForm      `parser:"| @@"`
	Value     *valueForm     `parser:"| @@"`
	Binding   *bindingForm   `parser:"| @@"`
	Modify    *modifyForm    `parser:"| @@"`
	Hook      *hookForm      `parser:"| @@"`
	If        *ifForm        `parser:"| @@"`
	For       *forForm       `parser:"| @@"`
	Check     *checkForm     `parser:"| @@"`
	Statement *statementForm `parser:"| @@"`
}

var grammar = sync.OnceValue(func() *participle.Parser[allForms] {
	// With no lookahead there is no backtracking, so an error is at the first token that does not fit.
	return participle.MustBuild[allForms](participle.Lexer(tokenTypes{}), participle.UseLookahead(0))
})
