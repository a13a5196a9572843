package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Handout is all that a GM needs to run a scene from paper.
type Handout struct {
	Name, About string
	Values      []Field // the scene's own
	Opening     *Status // as [Game.Opening] gives it
	// Sheets are those of its units. Units that differ only in name share the sheet of the first.
	Sheets []Sheet
}

// Terms are what a scene says of one of its sides, besides who is on it. Conditions are as the rules write them.
type Terms struct {
	Side, About string
	Bystanders  bool
	WinsWhen    string
	HoldsOut    int // the round that it must last until the end of, or 0
	StaysWhile  string
	ArrivesIn   int // a round, or 0
	ArrivesWhen string
	Joins       string // the side that it arrives as part of
}

// Opening returns how a scene, or sides written like "A, B vs C", would start. Its values are those that the first turn
// would see, such as positions, without any that depend on chance. The game does not change.
func (g *Game) Opening(ctx context.Context, scene string) (opening *Status, err error) {
	err = g.imagineScene(ctx, scene, func() { opening = openingOf(g.loop) })
	return opening, err
}

// Handout returns a scene, or sides written like "A, B vs C", with the sheets of its units. The game does not change.
func (g *Game) Handout(ctx context.Context, scene string) (handout Handout, err error) {
	err = g.imagineScene(ctx, scene, func() {
		handout.Name = scene
		if declared := g.loop.Fight.Declared(); declared != nil {
			handout.Name, handout.About = declared.Name(), declared.About
			for _, spec := range declared.Specs {
				v := orNone(g.loop.Stats, func() value.Value { return g.loop.Stats.Unowned(spec) })
				handout.Values = append(handout.Values, Field{spec.Name, v})
			}
		}
		handout.Sheets = g.distinctSheets()
		handout.Opening = openingOf(g.loop)
	})
	return handout, err
}

// imagineScene puts a scene's units on their sides in place of any fight under way, looks, and puts the game back.
func (g *Game) imagineScene(ctx context.Context, scene string, look func()) (err error) {
	defer contain(&err)
	between, err := g.bindMatchup(ctx, scene)
	if err != nil {
		return err
	}
	defer func() { _ = g.loop.Warnings.New() }() // they belong to a fight that has not happened
	return g.imagine(ctx, func() {
		defer leaveToRules(g.loop)()
		g.loop.SetFightAside()
		g.prepareMuster(between)()
		look()
	})
}

func (g *Game) distinctSheets() (sheets []Sheet) {
	isListed := map[string]bool{}
	for _, v := range g.loop.Fight.Units.Items() {
		u := state.AsUnit(v)
		sheet := g.sheetOf(u)
		contents := fmt.Sprint(u.Sheet().ID, sheet.Stats, sheet.Entries)
		if !isListed[contents] {
			isListed[contents] = true
			sheets = append(sheets, sheet)
		}
	}
	return sheets
}

// openingOf opens a fight that is mustered, and takes that back. If chance has a part, it does so with several seeds.
func openingOf(loop *fight.Loop) (opening *Status) {
	const seeds = 12 // a value that a coin decides is taken for a fixed one once in 2,000 times
	for seed := range uint64(seeds) {
		mark := loop.Mark()
		loop.Chance.Seed(seed)
		loop.Open()
		atStart := statusOf(loop)
		atFirstTurn := statusAtFirstTurn(loop, atStart)
		loop.Rollback(mark)
		if opening == nil {
			opening = atStart
			opening.takeValues(atFirstTurn, func(old, later Field) bool { return old.Name == later.Name })
		} else {
			opening.takeValues(atFirstTurn, func(old, later Field) bool {
				return old.Name == later.Name && old.Value.String() == later.Value.String()
			})
		}
		if !loop.Chance.Rolled() {
			break
		}
	}
	return opening
}

// statusAtFirstTurn opens the first round, since rules may place their units only then.
func statusAtFirstTurn(loop *fight.Loop, atStart *Status) *Status {
	const stepsToFirstTurn = 2 // into the round, and through its opening
	for range stepsToFirstTurn {
		if loop.Fighting() {
			loop.Step()
		}
	}
	if !loop.Fighting() {
		return atStart
	}
	return statusOf(loop)
}

// takeValues replaces the values of a status with those of a later one that match any of them.
func (s *Status) takeValues(later *Status, matches func(old, later Field) bool) {
	matching := func(olds, laters []Field) []Field {
		return slices.DeleteFunc(slices.Clone(laters), func(field Field) bool {
			return !slices.ContainsFunc(olds, func(old Field) bool { return matches(old, field) })
		})
	}
	s.Values = matching(s.Values, later.Values)
	for i := range min(len(s.Units), len(later.Units)) {
		s.Units[i].Values = matching(s.Units[i].Values, later.Units[i].Values)
	}
}

// termsOf returns the terms of those sides of the fight that have any.
func termsOf(loop *fight.Loop) (all []Terms) {
	scene := loop.Fight.Declared()
	if scene == nil || !scene.HasTerms {
		return nil
	}
	for _, side := range scene.Sides {
		terms := Terms{
			Side: side.Name.Filled(), About: side.About, Bystanders: side.AreBystanders, Joins: side.Joins.Filled(),
			WinsWhen: sourceOf(side.Wins), StaysWhile: sourceOf(side.Stays),
			HoldsOut: roundOf(loop, side.HoldsOut), ArrivesIn: roundOf(loop, side.Arrives),
		}
		if terms.ArrivesIn == 0 {
			terms.ArrivesWhen = sourceOf(side.Arrives)
		}
		if terms != (Terms{Side: terms.Side}) {
			all = append(all, terms)
		}
	}
	return all
}

func sourceOf(formula *model.Routine) string {
	if formula == nil || formula.Body.Syntax == nil {
		return ""
	}
	return model.Excerpt(formula.Body.Syntax.Source())
}

// roundOf returns the round that a formula gives, or 0 if it is left out or gives a truth.
func roundOf(loop *fight.Loop, formula *model.Routine) int {
	round, _ := orNone(loop.Stats, func() value.Value { return loop.Steady(formula, nil, nil) }).AsInt()
	return int(round)
}
