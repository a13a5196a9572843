package runtime

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/save"
	"github.com/cowl-lang/cowl/runtime/internal/search"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// SearchOptions say who looks for better tactics than the rules' own. The search plays the fight many times, with and
// without each move and answer, and keeps what clearly wins more. It has seeds of its own and counts its effort,
// so one game and one scene always give the same tactics.
type SearchOptions struct {
	// Sides are names of sides or of units, or "all". With none, there is no search.
	Sides []string
	// Progress, if it is set, is told how much of the most that it may do is done.
	Progress func(done, of int)
}

// A Tactic is one way in which a search departs from the rules' tactics.
type Tactic struct {
	Side string
	Unit string // "" for all of the side
	Text string // such as "Ace uses aim when it is the first round."
}

// Search finds tactics for a scene, or for sides written like "A, B vs C", and has the game follow them until its next
// fight ends. Call it just before [Game.Begin]. With the same seed, that fight is then the one that [Game.Simulate]
// plays with [Trials.Search]. [Options.Ask] is still asked, and has the search's answer as the default.
// A save does not keep the tactics.
func (g *Game) Search(ctx context.Context, scene string, options SearchOptions) (tactics []Tactic, warnings diag.List, err error) {
	defer contain(&err)
	between, err := g.bindMatchup(ctx, scene)
	if err != nil {
		return nil, nil, err
	}
	plan, warnings, err := g.learn(ctx, between, options.internal(), 0)
	if err != nil {
		return nil, nil, err
	}
	err = g.atomically(func() error {
		g.follow(plan)
		return nil
	})
	return tacticsOf(plan), warnings, err
}

func (o SearchOptions) internal() search.Options {
	return search.Options{Players: slices.Clone(o.Sides), Progress: o.Progress}
}

func tacticsOf(plan *search.Plan) (tactics []Tactic) {
	for _, described := range plan.Describe() {
		tactics = append(tactics, Tactic(described))
	}
	return tactics
}

// follow has the game follow a plan from the start of a fight.
func (g *Game) follow(plan *search.Plan) {
	g.plan = plan
	if g.player == nil {
		g.seatPlayer()
	}
	if g.player != nil {
		g.player.Forget()
	}
}

// followInTrials is follow for a new game that will only play trials, and so is worth specialising.
func (g *Game) followInTrials(plan *search.Plan) {
	g.loop.SpecialisesQuestions = !plan.IsEmpty()
	g.follow(plan)
}

// seatPlayer gives the game's loop a player if there is a plan.
func (g *Game) seatPlayer() {
	g.player = nil
	if !g.plan.IsEmpty() {
		g.player = search.NewPlayer(g.loop, func() *search.Plan { return g.plan })
	}
}

// learn searches from the game as it stands. If ctx is canceled, it returns the plan so far with the error.
func (g *Game) learn(ctx context.Context, between *matchup, options search.Options, workers int) (*search.Plan, diag.List, error) {
	if len(options.Players) == 0 {
		return nil, nil, nil
	}
	snapshot, err := g.snapshot(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := g.checkPlayers(ctx, snapshot, between, options.Players); err != nil {
		return nil, nil, err
	}
	return search.Learn(ctx, g.newArena([]*save.Snapshot{snapshot}, between, workers), options)
}

// newArena returns an arena that starts from any of some worlds. With no matchup, their fight is under way.
func (g *Game) newArena(worlds []*save.Snapshot, between *matchup, workers int) *search.Arena {
	const mostWorkers = 8 // each must warm up a game of its own, and a search has few fights to share at a time
	newTable := func(ctx context.Context, world int) (_ search.Table, err error) {
		defer contain(&err)
		worker, err := g.newWorker(ctx, worlds[world])
		if err != nil {
			return search.Table{}, err
		}
		worker.loop.SpecialisesQuestions = true
		table := search.Table{Loop: worker.loop, MayVary: len(g.rules.loader.Functions) > 0, Evaluate: worker.evaluate}
		if between != nil {
			table.Stages = []func(){worker.prepareMuster(between), worker.loop.Open}
		}
		return table, nil
	}
	return &search.Arena{NewTable: newTable, Worlds: len(worlds), Workers: min(workersFor(workers), mostWorkers)}
}

// checkPlayers refuses a name that is nobody in the fight.
func (g *Game) checkPlayers(ctx context.Context, snapshot *save.Snapshot, between *matchup, names []string) error {
	worker, err := g.newWorker(ctx, snapshot)
	if err != nil {
		return err
	}
	return worker.evaluate(ctx, func() {
		units := worker.unitsMustered(between)
		var sides []string
		for _, u := range units {
			if !slices.Contains(sides, u.Side()) {
				sides = append(sides, u.Side())
			}
		}
		for _, name := range names {
			if !slices.ContainsFunc(units, func(u *state.Unit) bool { return search.Players{name}.Include(u) }) {
				fault := diag.New(diag.Pos{}, diag.Unknown, "there is no side or unit called %s in this fight", cmp.Or(name, `""`))
				worker.loop.Fail(diag.Pos{}, fault.WithFix("search for %s or %s", strings.Join(sides, "; "), search.Everyone))
			}
		}
	})
}
