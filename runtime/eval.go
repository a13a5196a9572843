package runtime

import (
	"context"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/habit"
	"github.com/cowl-lang/cowl/runtime/internal/lint"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (g *Game) evaluate(ctx context.Context, do func()) (err error) {
	defer contain(&err)
	g.loop.Chance.Real = nil
	if g.askForRoll != nil {
		g.loop.Chance.Real = g.realRoll
	}
	return g.loop.Evaluate(ctx, do)
}

// imagine evaluates, and then puts the game back as it was.
func (g *Game) imagine(ctx context.Context, do func()) error {
	defer g.goBack(g.checkpoint())
	return g.evaluate(ctx, do)
}

// play evaluates, keeping a trace if asked to.
func (g *Game) play(ctx context.Context, traced bool, do func()) (Trace, error) {
	if !traced {
		return nil, g.evaluateNotingSecrets(ctx, do)
	}
	recorder := g.loop.NewRecorder()
	g.loop.Trace = recorder
	err := g.evaluateNotingSecrets(ctx, do)
	g.loop.Trace = nil
	g.abandoned = recorder.Abandoned
	return traceOf(recorder.Root.Children), err
}

// step is play as one step of the game.
func (g *Game) step(ctx context.Context, do func() value.Value) (result Result, err error) {
	err = g.atomically(func() (err error) {
		result.Trace, err = g.play(ctx, g.options.Trace, func() { result.Value = do() })
		return err
	})
	result.HasValue = !result.Value.IsNone()
	result.Warnings = g.loop.Warnings.New()
	return result, err
}

// A Result is what came of an evaluation.
type Result struct {
	Value value.Value
	// HasValue is false if the code ended with a declaration, an effect, or a call that gives nothing.
	HasValue bool
	Trace    Trace     // empty without [Options.Trace]
	Warnings diag.List // about what is suspect in the code, its declarations, or what it ran
}

// inputName is what messages call evaluated code.
const inputName = "input"

func split(items []lang.Item) (declarations, statements []lang.Item) {
	for _, item := range items {
		if bind.IsDeclaration(item) {
			declarations = append(declarations, item)
		} else {
			statements = append(statements, item)
		}
	}
	return declarations, statements
}

// Eval runs code: declarations, which become a new top layer of the game's rules, and then statements.
// Its variables last for later calls, and a declaration replaces an earlier one of that name that was evaluated.
// A test among them is run at once, in a game of its own, and the evaluation fails if that does.
func (g *Game) Eval(ctx context.Context, code string) (result Result, err error) {
	err = g.atomically(func() error {
		bound, warnings, err := g.compile(ctx, code)
		if err != nil {
			return err
		}
		result.Trace, err = g.play(ctx, g.options.Trace, func() { result.Value = g.runKeepingVariables(bound) })
		result.Warnings = append(warnings, g.loop.Warnings.New()...)
		result.HasValue = bound.HasValue && (!result.Value.IsNone() || !bound.EndsInEffect)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// compile applies the declarations of code to the game, and binds its statements. Each piece of code is warned afresh.
func (g *Game) compile(ctx context.Context, code string) (bound *model.Code, warnings diag.List, err error) {
	items, faults := parse(inputName, code, g.rules.stack.Limits)
	if len(faults) > 0 {
		habit.Advise(faults)
		return nil, nil, faults.Sorted()
	}
	declarations, statements := split(items)
	if len(declarations) > 0 {
		warnings, err = g.declare(ctx, declarations)
		if err != nil {
			return nil, nil, err
		}
	}
	bound, faults = g.rules.bindCode(ctx, statements, g.names, false)
	if faults.Failed() {
		habit.Advise(faults)
		return nil, nil, faults.Sorted()
	}
	g.loop.Warnings.Forget()
	return bound, append(warnings, faults.Sorted()...), nil
}

func (g *Game) runKeepingVariables(code *model.Code) value.Value {
	result, locals := g.loop.Prepare(code, g.values)()
	g.names, g.values = nil, nil
	for slot, name := range code.Variables {
		if name != "" {
			g.names = append(g.names, name)
			g.values = append(g.values, locals[slot])
		}
	}
	return result
}

// Call calls an action, a define, a unit's sheet or an ordinary built-in. Named arguments pin an action's steps.
// A text may name a unit. A value that holds one is refused by another game, and by this one once its rules have changed
// or it has been restored.
func (g *Game) Call(ctx context.Context, name string, args []value.Value, named map[string]value.Value) (Result, error) {
	callee, fault := g.rules.bound.Callee(&lang.Name{Text: name})
	if builtIn, ok := callee.(*model.BuiltIn); ok && !builtIn.TakesValues() {
		fault = diag.New(diag.Pos{}, diag.Misplaced, "%s can be used only in code", name)
	}
	if fault != nil {
		return Result{}, fault
	}
	var pins []luahook.Argument
	for _, name := range slices.Sorted(maps.Keys(named)) {
		pins = append(pins, luahook.Argument{Name: name, Value: named[name]})
	}
	g.loop.Warnings.Forget()
	if action, ok := callee.(*model.Action); ok {
		g.checkPins(action, pins)
	}
	return g.step(ctx, func() value.Value { return g.loop.Call(callee, args, pins) })
}

func (g *Game) checkPins(action *model.Action, pins []luahook.Argument) {
	for _, pin := range pins {
		slot := action.Slot(pin.Name)
		if slot < 0 {
			continue
		}
		if warning := lint.CheckPin(g.rules.bound.Rules, action, slot, pin.Value); warning != nil {
			g.loop.Warn(warning)
		}
	}
}
