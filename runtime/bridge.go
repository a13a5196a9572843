package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bridge"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

func init() {
	bridge.Runtime = bridge.Funcs[Ruleset, Game, Trace, Simulation]{
		Body:       bodyOf,
		Bound:      func(rules *Ruleset) *model.Rules { return rules.bound.Rules },
		Look:       look,
		Watch:      watch,
		Abandoned:  func(game *Game) Trace { return traceOf(game.abandoned) },
		Spar:       spar,
		Search:     searchAlone,
		Follow:     (*Game).followInTrials,
		WithLayer:  withLayer,
		EvalInCopy: evalInCopy,
		Eval:       evalStatements,
		ParseList:  parseListFor,
		NewFighter: newFighter,
	}
}

func look(ctx context.Context, game *Game, read func(*resolve.Resolver)) error {
	return game.imagine(ctx, func() { read(game.loop.Resolver) })
}

func watch(game *Game, watcher eval.Watcher) {
	game.loop.NeverSpecialise() // specialised code has folded its rules away
	game.loop.Watcher = watcher
}

func bodyOf(rules *Ruleset, noun, name string) []lang.Item {
	for _, decl := range rules.bound.Program.Decls {
		if decl.Noun == noun && decl.Name == name && !decl.IsHidden() {
			return decl.Body
		}
	}
	return nil
}

func withLayer(ctx context.Context, rules *Ruleset, declarations []lang.Item) (*Ruleset, error) {
	add := func(ctx context.Context, _ *Loader, stack *link.Stack) *link.Layer {
		return stack.AddItems(ctx, inputName, declarations, link.Place{}, true)
	}
	return rules.With(ctx, Source{add})
}

func evalInCopy(ctx context.Context, game *Game, item lang.Item) (_ *Game, err error) {
	defer contain(&err)
	// The copy shares the game's state until it moves to rules, which gives it state of its own.
	copied := &Game{options: game.options, tuning: game.tuning, position: game.position}
	rules := game.rules
	declarations, statements := split([]lang.Item{item})
	if len(declarations) > 0 {
		rules, err = withLayer(ctx, rules, declarations)
		if err != nil {
			return nil, err
		}
		// A tree has no text to save, so it counts as part of the copy's loaded rules.
		copied.base = rules
		copied.declared = nil
	}
	_, err = copied.moveTo(ctx, rules)
	if err != nil {
		return nil, err
	}
	_, err = evalStatements(ctx, copied, statements...)
	return copied, err
}

func evalStatements(ctx context.Context, game *Game, statements ...lang.Item) (result value.Value, err error) {
	defer contain(&err)
	code, faults := game.rules.bindCode(ctx, statements, game.names, false)
	if faults.Failed() {
		return result, faults.Sorted()
	}
	err = game.evaluate(ctx, func() { result = game.runKeepingVariables(code) })
	return result, err
}

func parseListFor(rules *Ruleset, text string) (lang.Expr, error) {
	return parseList(text, rules.stack.Limits)
}
