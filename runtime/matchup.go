package runtime

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A matchup is who fights: a scene, or sides that were written like "A, B vs C(size = 5)".
type matchup struct {
	scene    value.Value
	sides    [][]entrant
	warnings diag.List
}

// An entrant is one item of a side: a unit's sheet, or else code that gives units.
type entrant struct {
	sheet value.Value
	code  *model.Code
	// isComprehension is set if the code gives several items of the side.
	isComprehension bool
}

var versus = regexp.MustCompile(`(?i)\s+(vs\.?|versus)\s+`)

func (r *Ruleset) findScene(name string) (model.Declared, *diag.Diagnostic) {
	return r.bound.Find(name, "scene", model.OfNoun("scene"))
}

func (g *Game) bindMatchup(ctx context.Context, text string) (*matchup, error) {
	scene, fault := g.rules.findScene(text)
	if fault == nil {
		return &matchup{scene: scene.Header().Value}, nil
	}
	sides := versus.Split(text, -1)
	if len(sides) == 1 {
		if fault.Fix == "" {
			fault.Fix = `name a scene, or two sides like "A, B vs C"`
		}
		return nil, fault
	}
	return g.bindSides(ctx, sides)
}

func (g *Game) bindSides(ctx context.Context, sides []string) (*matchup, error) {
	between := &matchup{sides: make([][]entrant, len(sides))}
	for i, side := range sides {
		for _, item := range g.rules.itemsOfSide(side) {
			bound, warnings, err := g.bindEntrant(ctx, item)
			if err != nil {
				return nil, err
			}
			between.sides[i] = append(between.sides[i], bound)
			between.warnings = append(between.warnings, warnings...)
		}
	}
	return between, nil
}

// itemsOfSide splits a side at its commas, unless it is just a unit's name.
func (r *Ruleset) itemsOfSide(side string) []string {
	sheet, fault := r.bound.Find(side, "unit", model.IsSheet)
	if fault == nil && sheet.Header().Name() == side {
		return []string{side}
	}
	return splitOutsideBrackets(side)
}

func (g *Game) bindEntrant(ctx context.Context, text string) (entrant, diag.List, error) {
	sheet, fault := g.rules.bound.Find(text, "unit", model.IsSheet)
	if fault == nil {
		return entrant{sheet: sheet.Header().Value}, nil, nil
	}
	if isCode := strings.ContainsAny(text, "([.") || slices.Contains(g.names, text); !isCode {
		return entrant{}, nil, fault
	}
	code, warnings, err := g.bindExpression(ctx, text)
	if err == nil {
		return entrant{code: code}, warnings, nil
	}
	// A side needs no brackets around a comprehension, such as "Thug() for n in 1..3".
	list, _ := parseList(text, g.rules.stack.Limits)
	if _, isComprehension := list.(*lang.Comprehension); !isComprehension {
		return entrant{}, nil, err
	}
	code, faults := g.rules.bindCode(ctx, []lang.Item{&lang.Eval{Expr: list}}, g.names, false)
	if faults.Failed() {
		return entrant{}, nil, faults.Sorted()
	}
	return entrant{code: code, isComprehension: true}, faults.Sorted(), nil
}

func splitOutsideBrackets(list string) (items []string) {
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case r == ',' && (depth <= 0 || i == len(list)):
			items = append(items, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return items
}

// prepareMuster compiles a matchup, and returns what puts its units on their sides.
func (g *Game) prepareMuster(between *matchup) func() {
	if between.sides == nil {
		return func() { g.loop.Muster([]value.Value{between.scene}, diag.Pos{}) }
	}
	entrants := make([][]func() []value.Value, len(between.sides))
	for i, side := range between.sides {
		for _, entrant := range side {
			entrants[i] = append(entrants[i], g.prepareEntrant(entrant))
		}
	}
	return func() {
		sides := make([]value.Value, len(entrants))
		for i, side := range entrants {
			var units []value.Value
			for _, enter := range side {
				units = append(units, enter()...)
			}
			sides[i] = value.List(units...)
		}
		g.loop.Muster(sides, diag.Pos{})
	}
}

func (g *Game) prepareEntrant(e entrant) func() []value.Value {
	if e.code == nil {
		return func() []value.Value { return []value.Value{e.sheet} }
	}
	run := g.loop.Prepare(e.code, g.values)
	return func() []value.Value {
		units, _ := run()
		if e.isComprehension {
			return g.loop.Items(units, e.code.Body.Pos)
		}
		return []value.Value{units}
	}
}
