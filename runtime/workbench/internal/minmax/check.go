package minmax

import (
	"context"
	"fmt"
	"math"
	"regexp"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A declared build is a sheet in some rules, unless it has an error.
type declared struct {
	rules *runtime.Ruleset
	name  string
	err   error
}

// listsUnits finds a call of the one function through which a sheet can see others that it does not name.
var listsUnits = regexp.MustCompile(`\bunits\s*\(`)

// declare makes a sheet of each build. As far as they can, they share one layer, and so can share a game.
func (s *search) declare(ctx context.Context, builds []build) []declared {
	if half := len(builds) / 2; s.sheetsInteract && half > 0 {
		return append(s.declare(ctx, builds[:half]), s.declare(ctx, builds[half:])...)
	}
	sheets := make([]declared, len(builds))
	var trees []lang.Item
	for i, b := range builds {
		sheets[i].name = fmt.Sprintf("Minmax Draft No%d", i)
		trees = append(trees, s.tree(sheets[i].name, b))
	}
	if len(builds) == 0 {
		return nil
	}
	rules, err := engine.WithLayer(ctx, s.Rules, trees)
	if half := len(builds) / 2; err != nil && half > 0 && ctx.Err() == nil {
		return append(s.declare(ctx, builds[:half]), s.declare(ctx, builds[half:])...)
	}
	for i := range sheets {
		sheets[i].rules, sheets[i].err = rules, err
	}
	return sheets
}

// inspect calls read with the unit of each build that can be made. A fault ends just that call.
func (s *search) inspect(ctx context.Context, builds []build, read func(i int, r *resolve.Resolver, u *state.Unit)) {
	var game *runtime.Game
	byName := map[string]*model.Sheet{}
	for i, sheet := range s.declare(ctx, builds) {
		if sheet.err != nil {
			continue
		}
		if game == nil || game.Rules() != sheet.rules {
			game = sheet.rules.NewGame(runtime.Options{})
			for _, bound := range engine.Bound(sheet.rules).Sheets {
				byName[bound.Name()] = bound
			}
		}
		_ = engine.Look(ctx, game, func(r *resolve.Resolver) { read(i, r, r.Units.Unit(byName[sheet.name])) })
	}
}

// A verdict is what the rules make of a build.
type verdict struct {
	spent  value.Value // none if it cannot be worked out
	prices []float64   // of its entries
	// problems counts the rules that it breaks, and sheetProblems those that are not about one entry.
	problems, sheetProblems int
	firstProblem            string
}

func (v verdict) isLegal() bool { return v.problems == 0 }

func (v verdict) points() float64 {
	if v.spent.IsNone() {
		return math.Inf(1)
	}
	points, _ := v.spent.AsFloat()
	return points
}

func (v *verdict) addProblem(message string) {
	if v.problems == 0 {
		v.firstProblem = message
	}
	v.problems++
}

// check has the rules price and check some builds.
func (s *search) check(ctx context.Context, builds []build) []verdict {
	verdicts := make([]verdict, len(builds))
	for i := range verdicts {
		verdicts[i] = verdict{problems: math.MaxInt, firstProblem: "it cannot be worked out"}
	}
	s.inspect(ctx, builds, func(i int, r *resolve.Resolver, u *state.Unit) {
		var v verdict
		for _, problem := range r.Stats.Problems(u) {
			v.addProblem(problem.Message)
		}
		v.sheetProblems = v.problems
		v.spent = r.Stats.Spent(u)
		for _, h := range entriesOf(u) {
			price, _ := r.Stats.Price(h).AsFloat()
			v.prices = append(v.prices, price)
			if v.problems > 0 {
				v.sheetProblems -= len(r.Stats.EntryProblems(h))
			}
		}
		if s.IsCapped && v.points() > float64(s.Budget) {
			v.addProblem("it is over the budget")
		}
		if s.From != "" && s.takesPointsBack(v) {
			v.addProblem("it takes points back")
		}
		verdicts[i] = v
	})
	return verdicts
}

// entriesOf returns what a unit's sheet lists.
func entriesOf(u *state.Unit) []*state.Held {
	var entries []*state.Held
	for _, v := range u.Slots[state.UnitBought].Items() {
		if h := state.AsHeld(v); !h.Entry.Granted {
			entries = append(entries, h)
		}
	}
	return entries
}

// takesPointsBack reports whether a build gives a kept sheet a drawback, or makes one of its entries cheaper.
func (s *search) takesPointsBack(v verdict) bool {
	if s.start.spent.IsNone() {
		return false // this is the kept sheet itself
	}
	for i, price := range v.prices {
		least := 0.0
		if i < len(s.start.prices) {
			least = s.start.prices[i]
		}
		if price < least {
			return true
		}
	}
	return false
}
