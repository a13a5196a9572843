package runtime

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// buildWarnings returns the problems of the sheets that some trials are about, since a build that breaks the rules makes
// their result misleading. find returns the units, and runs in a copy of the game.
func (g *Game) buildWarnings(ctx context.Context, find func(*Game) []*state.Unit) (diag.List, error) {
	snapshot, err := g.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	worker, err := g.newWorker(ctx, snapshot)
	if err != nil {
		return nil, err
	}
	var warnings diag.List
	// A fault is left for the trials to report, with a seed that repeats it.
	_ = worker.evaluate(ctx, func() {
		for _, u := range find(worker) {
			if !g.rules.isUsersBuild(u) {
				continue
			}
			for _, problem := range worker.loop.Stats.Problems(u) {
				warnings = append(warnings, problemOf(u.Sheet().Name(), problem))
			}
		}
	})
	return warnings, nil
}

// problemOf returns a fault as a warning about a sheet or a scene.
func problemOf(name string, fault *diag.Diagnostic) *diag.Diagnostic {
	problem := *fault
	problem.Code = diag.Problem
	problem.Warning = true
	problem.Message = name + ": " + fault.Message
	return &problem
}

// isUsersBuild is false for a built-in sheet just as it comes, which is as its book prints it.
func (r *Ruleset) isUsersBuild(u *state.Unit) bool {
	sheet := u.Sheet()
	patchesIt := func(layer *link.Layer) bool { return !r.stack.IsBuiltIn(layer) && sheet.Decl.PatchedBy(r.stack, layer) }
	return !r.bound.Program.IsBuiltInText(sheet.Pos) ||
		len(u.Slots[state.UnitGiven].Items()) > 0 ||
		slices.ContainsFunc(r.stack.Layers, patchesIt)
}

// unitsMustered returns the units of a fight, before anything has happened to them in it.
func (g *Game) unitsMustered(between *matchup) []*state.Unit {
	g.prepareMuster(between)()
	var units []*state.Unit
	for _, v := range g.loop.Fight.Units.Items() {
		units = append(units, state.AsUnit(v))
	}
	return units
}

// unitsNamed returns the units that some code names, by themselves or through a scene.
func (g *Game) unitsNamed(code *model.Node) []*state.Unit {
	var units []*state.Unit
	var scenes []*model.Scene
	gather := func(n *model.Node) {
		if sheet := n.Sheet(); sheet != nil {
			units = append(units, g.loop.Units.Unit(sheet))
		}
		if scene, ok := n.Value.Thing().(*model.Scene); ok {
			scenes = append(scenes, scene)
		}
	}
	code.Walk(gather)
	for _, scene := range scenes {
		for _, side := range scene.Sides {
			side.Units.Body.Walk(gather)
		}
	}
	return units
}
