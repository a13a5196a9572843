package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/habit"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Roll evaluates a player's text as a roll only. It must be one expression, such as "3d6 + Ace.Might".
// It may roll dice, read the game, and call actions that do no more. It is refused if it could change anything else:
// a track, a trait, a deck, a variable, the rules, or the dice to come.
//
// Unlike other calls, one that fails does not put back the dice that it rolled, since that would show a player the next roll.
func (g *Game) Roll(ctx context.Context, text string) (Result, error) {
	code, warnings, err := g.bindExpression(ctx, text)
	if err != nil {
		return Result{}, err
	}
	if code.Body.Effects&model.Changes != 0 {
		// It is refused before any dice, or else an attack would be allowed whenever it missed.
		return Result{}, eval.NotOnlyARoll(code.Body.Kids[0].Pos)
	}
	g.loop.Warnings.Forget()
	var fault *diag.Diagnostic
	result, err := g.step(ctx, func() (rolled value.Value) {
		fault = g.loop.OnlyRolling(func() { rolled, _ = g.loop.Prepare(code, g.values)() })
		return rolled
	})
	if err != nil {
		return Result{}, err
	}
	if fault != nil {
		return Result{}, fault
	}
	result.Warnings = append(warnings, result.Warnings...)
	return result, nil
}

// bindExpression binds text that must be one expression, and so can neither declare nor assign anything itself.
func (g *Game) bindExpression(ctx context.Context, text string) (*model.Code, diag.List, error) {
	items, faults := parse(inputName, text, g.rules.stack.Limits)
	if len(faults) > 0 {
		habit.Advise(faults)
		return nil, nil, faults.Sorted()
	}
	if len(items) == 0 {
		return nil, nil, diag.New(diag.Pos{}, diag.Misplaced, "there is nothing here to work out")
	}
	for i, item := range items {
		if _, isExpression := item.(*lang.Eval); !isExpression || i > 0 {
			fault := diag.New(item.Pos(), diag.Misplaced, "only one expression is allowed here, such as 3d6 + 2")
			habit.Advise(diag.List{fault})
			return nil, nil, fault
		}
	}
	code, faults := g.rules.bindCode(ctx, items, g.names, false)
	if faults.Failed() {
		habit.Advise(faults)
		return nil, nil, faults.Sorted()
	}
	return code, faults.Sorted(), nil
}
