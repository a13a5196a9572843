package runtime

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Ruleset is loaded and checked rules. It never changes, and any number of games may share it.
type Ruleset struct {
	loader   Loader
	stack    *link.Stack
	top      *link.Layer // the last source
	bound    *bind.Bound
	warnings diag.List
}

// Warnings returns what looks wrong but does not stop the rules from running.
func (r *Ruleset) Warnings() diag.List { return slices.Clone(r.warnings) }

// Title returns the title of the highest layer that has one, or "".
func (r *Ruleset) Title() string {
	for _, title := range slices.Backward(r.bound.Titles) {
		if title.About != "" {
			return title.About
		}
	}
	return ""
}

// With returns these rules with more layers on top.
func (r *Ruleset) With(ctx context.Context, sources ...Source) (rules *Ruleset, err error) {
	defer contain(&err)
	stack, base := r.stack.Fork(), new(*r)
	for _, source := range sources {
		base.top = source.addTo(ctx, &r.loader, stack)
		if base.top == nil {
			return nil, stack.Faults.Sorted()
		}
	}
	return base.over(ctx, stack)
}

// bindCode binds statements against the rules.
func (r *Ruleset) bindCode(ctx context.Context, statements []lang.Item, variables []string, isTest bool) (code *model.Code, faults diag.List) {
	budget := link.Budget{Meter: limit.NewMeter(ctx, r.stack.Limits)}
	fault := budget.Within(func() { code, faults = r.bound.Code(budget, statements, variables, isTest) })
	if fault != nil {
		return nil, diag.List{fault}
	}
	return code, faults
}

// checkSettings works out each setting and state once, so that a faulty one stops the load and not a game.
func (r *Ruleset) checkSettings(ctx context.Context) error {
	g := r.NewGame(Options{})
	var faults diag.List
	err := g.evaluate(ctx, func() {
		for _, setting := range r.bound.Settings {
			faults = append(faults, g.loop.Stats.SettingProblems(setting)...)
		}
	})
	faults = append(faults, diag.All(err)...)
	if len(faults) > 0 {
		return faults.Sorted()
	}
	return nil
}

// Problems returns the ways in which the sheets and scenes of the last source break their game's rules.
func (r *Ruleset) Problems(ctx context.Context) (diag.List, error) {
	var problems diag.List
	g := r.NewGame(Options{})
	check := func(thing *model.Heading, find func() diag.List) error {
		if r.top == nil || !r.top.Holds(r.stack.Layers[thing.Decl.Layer]) && !thing.Decl.PatchedBy(r.stack, r.top) {
			return nil
		}
		var found diag.List
		err := g.imagine(ctx, func() { found = find() })
		if fault := diag.All(err); err != nil && fault[0].Code == diag.Canceled {
			return err
		}
		for _, problem := range slices.Concat(found, diag.All(err)) {
			problems = append(problems, problemOf(thing.Name(), problem))
		}
		return nil
	}
	for _, sheet := range r.bound.Sheets {
		if err := check(&sheet.Heading, func() diag.List { return g.loop.Stats.Problems(g.loop.Units.Unit(sheet)) }); err != nil {
			return nil, err
		}
	}
	for _, scene := range r.bound.Scenes {
		if err := check(&scene.Heading, func() diag.List { return g.loop.Cast(scene) }); err != nil {
			return nil, err
		}
	}
	return problems.Sorted(), nil
}
