package runtime

import (
	"context"
	"math"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Rate is how often something happened in a number of trials.
type Rate struct{ Count, Of int }

// Value returns the share of the trials.
func (r Rate) Value() float64 { return float64(r.Count) / float64(max(r.Of, 1)) }

// Interval returns Wilson's 95% interval for the true chance, which stays sound near 0 and 1.
func (r Rate) Interval() (low, high float64) {
	if r.Of == 0 {
		return 0, 1
	}
	const z = 1.959963984540054
	n, p := float64(r.Of), r.Value()
	middle, reach := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max(0, (middle-reach)/(1+z*z/n)), min(1, (middle+reach)/(1+z*z/n))
}

// A Simulation is the record of many fights.
type Simulation struct {
	Trials int // fewer than were asked for, if it was stopped
	Sides  []SideRecord
	Draws  Rate
	Rounds []int // how many fights lasted each number of rounds
	Units  []UnitRecord
	// Tactics are what [Trials.Search] found, and the fights followed.
	Tactics []Tactic
	// Warnings has, once each, what was suspect in any fight, and the problems of the sheets that fought.
	Warnings diag.List
}

// A SideRecord is how one side did.
type SideRecord struct {
	Name string
	Wins Rate
	// SampleWin and SampleLoss are seeds with which a new game plays such a fight; nil if there was none.
	SampleWin, SampleLoss *uint64
}

// A UnitRecord is how one unit did. Damage is what effects take from the tracks that its out stat depends on,
// on average in each fight that it was in.
type UnitRecord struct {
	Name, Side   string
	Dealt, Taken float64
	Out          Rate // at the end of the fight
}

// MeanRounds returns the average length of a fight.
func (s Simulation) MeanRounds() float64 {
	total := 0
	for rounds, fights := range s.Rounds {
		total += rounds * fights
	}
	return float64(total) / float64(max(s.Trials, 1))
}

// IsScene reports whether [Game.Begin] and [Game.Simulate] would take a text as a scene, rather than its being code.
func (r *Ruleset) IsScene(text string) bool {
	_, fault := r.findScene(text)
	return fault == nil || versus.MatchString(text)
}

// Simulate plays a scene, or sides written like "A, B vs C", many times from the game as it stands, with every choice left to
// the rules or to [Trials.Search]. The game does not change. If ctx is canceled, it returns the fights that were finished.
// If that is during the search, it takes up to a second more to play a few with the tactics so far, and gives no seeds for them.
// A fault in one of them is a [*TrialError].
func (g *Game) Simulate(ctx context.Context, scene string, trials Trials) (simulation Simulation, err error) {
	return g.simulate(ctx, trials, func() (*matchup, error) { return g.bindMatchup(ctx, scene) })
}

// SimulateSides is [Game.Simulate] for two or more sides that are given apart. Each is a unit's name, whatever that
// holds, or else a list like "A, B(size = 5)".
func (g *Game) SimulateSides(ctx context.Context, sides []string, trials Trials) (Simulation, error) {
	if len(sides) < 2 {
		return Simulation{}, diag.New(diag.Pos{}, diag.Arguments, "a fight needs at least two sides")
	}
	return g.simulate(ctx, trials, func() (*matchup, error) { return g.bindSides(ctx, sides) })
}

func (g *Game) simulate(ctx context.Context, trials Trials, bind func() (*matchup, error)) (simulation Simulation, err error) {
	defer g.goBack(g.checkpoint())
	defer contain(&err)
	between, err := bind()
	if err != nil {
		return simulation, err
	}
	g.loop.Warnings.Forget()
	builds, err := g.buildWarnings(ctx, func(worker *Game) []*state.Unit { return worker.unitsMustered(between) })
	if err != nil {
		return simulation, err
	}
	if len(trials.Search.Sides) > 0 {
		simulation, err = g.searchAndFight(ctx, between, trials)
	} else {
		simulation, err = g.fightAll(ctx, between, trials)
	}
	if err != nil {
		return Simulation{}, err
	}
	simulation.Warnings = g.trialWarnings(between.warnings, builds, simulation.Warnings)
	return simulation, nil
}

func (g *Game) searchAndFight(ctx context.Context, between *matchup, trials Trials) (Simulation, error) {
	plan, warnings, err := g.learn(ctx, between, trials.Search.internal(), trials.Workers)
	isCutShort := plan != nil && ctx.Err() != nil
	if isCutShort {
		const fewFights = 256
		var cancel func()
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		trials.Count = min(trials.Count, fewFights)
	} else if err != nil {
		return Simulation{}, err
	}
	g.plan = plan
	simulation, err := g.fightAll(ctx, between, trials)
	simulation.Tactics, simulation.Warnings = tacticsOf(plan), warnings
	if isCutShort {
		for i := range simulation.Sides {
			simulation.Sides[i].SampleWin, simulation.Sides[i].SampleLoss = nil, nil
		}
	}
	return simulation, err
}

func (g *Game) fightAll(ctx context.Context, between *matchup, trials Trials) (Simulation, error) {
	var scores []*fight.Score
	err := g.runTrials(ctx, trials, func(worker *Game) func(int) {
		score := fight.NewScore(worker.loop)
		scores = append(scores, score)
		return worker.fightTrial(between, score)
	})
	if err != nil {
		return Simulation{}, err
	}
	var total fight.Score
	for _, score := range scores {
		total.Add(score)
	}
	return simulationOf(&total, trials.firstSeed()), nil
}

// fightTrial returns what plays one fight. As far as a fight starts without chance, it always starts the same way,
// so the other trials go on from where the first had come to.
func (g *Game) fightTrial(between *matchup, score *fight.Score) func(number int) {
	loop := g.loop
	loop.IsTrial = true
	open := func() {
		loop.Open()
		score.Begun()
	}
	stages := []func(){g.prepareMuster(between), open}
	return func(number int) {
		score.Start(number)
		for _, stage := range stages {
			stage()
			if loop.Fighting() && !g.Rolled() && !loop.Chance.Scripted() && len(g.rules.loader.Functions) == 0 {
				loop.Forget(0)
				stages = stages[1:]
			}
		}
		loop.Finish()
	}
}

func simulationOf(score *fight.Score, firstSeed uint64) Simulation {
	seedOf := func(trial int) *uint64 {
		if trial < 0 {
			return nil
		}
		return new(firstSeed + uint64(trial))
	}
	s := Simulation{Trials: score.Fights, Rounds: score.Rounds, Draws: Rate{Of: score.Fights}}
	for _, side := range score.Sides {
		if side.Name == "" {
			s.Draws.Count = side.Wins
		} else {
			s.Sides = append(s.Sides, SideRecord{side.Name, Rate{side.Wins, score.Fights}, seedOf(side.FirstWin), seedOf(side.FirstLoss)})
		}
	}
	for _, unit := range score.Units {
		fights := float64(unit.Fights)
		s.Units = append(s.Units, UnitRecord{unit.Name, unit.Side, float64(unit.Dealt) / fights, float64(unit.Taken) / fights, Rate{unit.Out, unit.Fights}})
	}
	return s
}
