package eval

import (
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Coder is the Ref of a model.ForOdds node. It compiles that node.
type Coder interface {
	model.Ref
	Code(c *Compiler, n *model.Node) Expr
	// Merges reports whether the node should be a part, since it may give one value in several ways.
	Merges() bool
}

// A Body is code with a frame of its own, as it is given to be rewritten for the odds.
type Body struct {
	*model.Node
	// At most one of these is set. With none, it is a hook, a formula, or what a question asks about.
	Action *model.Action
	Define *model.Define
	Typed  *model.Code

	Use *model.Use // nil if the caller gives ordinary values and reads all of the result
}

// rewritten returns the nodes to compile for a body.
func (c *compiled) rewritten(body Body) *model.Node {
	if !c.isForOdds || c.t.HasPlainOdds {
		return body.Node
	}
	return c.t.RewriteForOdds(body)
}
