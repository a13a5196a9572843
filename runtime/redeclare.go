package runtime

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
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

func (g *Game) snapshot(ctx context.Context) (*save.Snapshot, error) {
	return g.snapshotWithin(ctx, g.rules.stack.Limits.Bytes)
}

func (g *Game) snapshotWithin(ctx context.Context, bytes int) (snapshot *save.Snapshot, err error) {
	err = g.imagine(ctx, func() { snapshot = save.Capture(g.loop.Resolver, g.names, g.values, bytes) })
	return snapshot, err
}

// moveTo carries the game over to other rules, and warns of what they have no place for.
func (g *Game) moveTo(ctx context.Context, rules *Ruleset) (warnings diag.List, err error) {
	snapshot, err := g.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	findings, err := g.enterEdited(ctx, rules, snapshot, new(*g.loop.Chance), true)
	for _, finding := range findings {
		warnings = append(warnings, warningOf(finding))
	}
	return warnings, err
}

func warningOf(finding save.Finding) *diag.Diagnostic {
	if finding.Kind == save.Guessed {
		return &diag.Diagnostic{Code: diag.Ambiguous, Warning: true, Message: "check " + finding.Text}
	}
	return lossWarning(finding.Text)
}

func lossWarning(lost string) *diag.Diagnostic {
	return &diag.Diagnostic{Code: diag.Dropped, Warning: true, Message: "the game has lost " + lost}
}

// enter makes the game a snapshot's, under the rules that it was taken with.
func (g *Game) enter(ctx context.Context, rules *Ruleset, snapshot *save.Snapshot, source *chance.Source) ([]save.Finding, error) {
	return g.enterEdited(ctx, rules, snapshot, source, false)
}

// enterEdited is enter under rules that may be known to differ.
func (g *Game) enterEdited(ctx context.Context, rules *Ruleset, snapshot *save.Snapshot, source *chance.Source, edited bool) (findings []save.Finding, err error) {
	g.rules = rules
	g.loop = g.newLoop(rules, source)
	g.seatPlayer()
	g.names = nil
	for _, variable := range snapshot.Variables {
		g.names = append(g.names, variable.Name)
	}
	err = g.evaluate(ctx, func() { g.values, findings = save.Restore(g.loop.Resolver, snapshot, edited) })
	g.loop.Forget(0)
	return findings, err
}

// Reload carries the game, and what has been declared in it, over to a fresh load of its rules.
// Damage and all other state stay, and what was still at its first value takes the new one. A declaration that the rules
// now have themselves is left out. The warnings name whatever state, or declaration, the rules have no place for.
func (g *Game) Reload(ctx context.Context, base *Ruleset) (warnings diag.List, err error) {
	err = g.atomically(func() error {
		typed, err := base.retype(ctx, g.declared, g.base.outline(g.declared, g.rules))
		if err != nil {
			return err
		}
		g.base, g.declared = base, typed.declared
		lostState, err := g.moveTo(ctx, typed.rules)
		if err != nil {
			return err
		}
		warnings = typed.warnings
		for _, lost := range typed.lost {
			warnings = append(warnings, lossWarning(lost))
		}
		warnings = append(warnings, lostState...)
		return nil
	})
	return warnings, err
}
