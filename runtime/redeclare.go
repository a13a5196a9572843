package runtime

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/save"
)

// declare adds a layer to the game's rules, and returns the warnings that are new.
func (g *Game) declare(ctx context.Context, declarations []lang.Item) (diag.List, error) {
	stack := g.rules.stack.Fork()
	layer := stack.AddItems(ctx, inputName, declarations, g.rules.loader.folder(), true)
	rules, err := g.rules.over(ctx, stack)
	if err != nil {
		return nil, err
	}
	for _, test := range rules.bound.Program.Tests {
		if test.Layer == layer {
			if err := rules.testOf(test).Run(ctx, g.options.Seed); err != nil {
				return nil, err
			}
		}
	}
	warnings := slices.DeleteFunc(rules.Warnings(), func(w *diag.Diagnostic) bool {
		return slices.ContainsFunc(g.rules.warnings, func(old *diag.Diagnostic) bool { return old.Pos == w.Pos })
	})
	var texts []string
	for _, declaration := range declarations {
		texts = append(texts, declaration.Source())
	}
	g.declared = append(slices.Clip(g.declared), strings.Join(slices.Compact(texts), "\n"))
	lost, err := g.moveTo(ctx, rules)
	return append(warnings, lost...), err
}

func (g *Game) snapshot(ctx context.Context) (snapshot *save.Snapshot, err error) {
	err = g.imagine(ctx, func() { snapshot = save.Capture(g.loop.Machine, g.names, g.values) })
	return snapshot, err
}

// moveTo carries the game over to other rules, and warns of what they have no place for.
func (g *Game) moveTo(ctx context.Context, rules *Ruleset) (diag.List, error) {
	snapshot, err := g.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	return g.enter(ctx, rules, snapshot, new(*g.loop.Chance))
}

// enter makes the game a snapshot's, under some rules.
func (g *Game) enter(ctx context.Context, rules *Ruleset, snapshot *save.Snapshot, chance *resolve.Chance) (warnings diag.List, err error) {
	g.rules, g.loop, g.names = rules, g.newLoop(rules, chance), nil
	for _, variable := range snapshot.Variables {
		g.names = append(g.names, variable.Name)
	}
	var lost []string
	err = g.evaluate(ctx, func() { g.values, lost = save.Restore(g.loop.Machine, snapshot) })
	g.loop.Forget(0)
	for _, name := range lost {
		warnings = append(warnings, &diag.Diagnostic{Code: diag.Dropped, Warning: true, Message: "the rules no longer have the " + name + ", so it has left the game"})
	}
	return warnings, err
}

// redeclared returns base with the declarations of earlier inputs on top.
func redeclared(ctx context.Context, base *Ruleset, declared []string) (*Ruleset, error) {
	if len(declared) == 0 {
		return base, nil
	}
	sources := make([]Source, len(declared))
	for i, text := range declared {
		sources[i] = Text(inputName, text)
	}
	return base.With(ctx, sources...)
}

// Reload carries the game, and what has been declared in it, over to a fresh load of its rules.
// Damage and all other state stay, and what was still at its first value takes the new one.
func (g *Game) Reload(ctx context.Context, base *Ruleset) (warnings diag.List, err error) {
	err = g.atomically(func() error {
		rules, err := redeclared(ctx, base, g.declared)
		if err != nil {
			return err
		}
		g.base = base
		warnings, err = g.moveTo(ctx, rules)
		return err
	})
	return warnings, err
}
