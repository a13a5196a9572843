package resolve

import (
	"fmt"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// unusedResult is the use of a move whose record nobody reads.
var unusedResult = &model.Use{Need: model.Need{IsPartial: true}}

// asPart returns the call as a part of the odds. Its arguments are worked out first, and it may then be run many times.
func (c *actionCall) asPart() eval.Expr {
	c.use = c.callee.sharedUse(c.site.Use)
	if c.use != nil && c.use.IsPartial {
		c.wanted = &c.use.Wanted
	}
	if c.callee.Body.Body.Effects&model.MayRoll == 0 && !c.callee.IsReached && !c.use.HasLazyArguments() {
		return c.run
	}
	written, given := c.args, make([]value.Value, len(c.args))
	c.args = make(eval.Arguments, len(written))
	for i, arg := range written {
		c.args[i] = eval.Argument{Operand: eval.OperandAt(&given[i]), Place: arg.Place}
	}
	type kind struct {
		*model.Action
		use    *model.Use
		taken  int
		places string
	}
	var callee any = kind{c.callee.Action, c.use, c.taken, fmt.Sprint(c.site.Places)}
	return func(caller *eval.Frame) value.Value {
		args := make([]value.Value, len(written), len(written)+1)
		for i := range written {
			args[i] = written[i].In(caller)
		}
		return c.CallAsPart(callee, append(args, value.Bool(caller.PassesOver(c.site))), func() value.Value {
			copy(given, args)
			return c.run(caller)
		})
	}
}

// sharedUse returns the one use that stands for all that are like this one, which may be nil.
func (a *action) sharedUse(use *model.Use) *model.Use {
	if a.uses == nil {
		a.uses = map[string]*model.Use{}
	}
	if a.uses[use.Key()] == nil {
		a.uses[use.Key()] = use
	}
	return a.uses[use.Key()]
}

// clearUnwanted empties the steps that the odds know will not be read, so that more records are equal.
func (c *actionCall) clearUnwanted(run *eval.Run) {
	if c.wanted == nil {
		return
	}
	for slot := range run.Frame.Locals {
		if !c.wanted.Has(slot) {
			run.Frame.Locals[slot] = value.Value{}
		}
	}
}
