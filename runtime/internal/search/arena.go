package search

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Table is a copy of a game, to try fights in.
type Table struct {
	Loop *fight.Loop
	// Stages start the fight. There are none if it is under way.
	Stages []func()
	// MayVary is set if a stage may go differently each time, even with no dice.
	MayVary bool
	// Evaluate runs code in the game, and returns the fault that stops it.
	Evaluate func(ctx context.Context, do func()) error
}

// An Arena plays trial fights. What comes of one depends on its seed alone, and never on who plays it.
type Arena struct {
	// NewTable copies the game. Where a secret leaves it open how the game stands, there is a world for each guess.
	NewTable func(ctx context.Context, world int) (Table, error)
	Worlds   int
	Workers  int

	tables   [][]*table // by worker and world, each made when first needed
	lastSeed uint64
	turns    int     // how many have been played, which is the measure of effort
	weight   float64 // how many ordinary turns each counts for; 0 until that is known
}

// firstSeed is far above the seeds of any simulation, so that no fight is both learnt on and counted.
const firstSeed = 1 << 62

// A bout is some fights under one plan.
type bout struct {
	plan       *Plan
	side       string // whose outcomes are wanted
	lastRound  int64  // after which a fight counts as lost; 0 for none
	firstMove  int    // of the turn under way, counting from 1; 0 leaves that to the plan
	survey     *survey
	outcomes   []outcome
	fault      error // of the first fight that failed
	turns      int
	longestWin int64 // in rounds, whoever won
}

// An outcome is how a fight went for one side.
type outcome struct {
	isWon bool
	// score is from 0 to 1. Half is for winning and half for the margin, which shows a gain in far fewer fights.
	score float64
}

const fightsPerJob = 16

// A job is a few of a bout's fights.
type job struct {
	bout
	first uint64
}

// play plays the same fresh seeds in each bout, and replaces their outcomes.
func (a *Arena) play(ctx context.Context, fights int, bouts ...*bout) error {
	first := firstSeed + a.lastSeed
	a.lastSeed += uint64(fights)
	var jobs []job
	for _, b := range bouts {
		b.outcomes = make([]outcome, fights)
		for start := 0; start < fights; start += fightsPerJob {
			j := job{*b, first + uint64(start)}
			j.outcomes, j.turns = b.outcomes[start:min(start+fightsPerJob, fights)], 0
			if b.survey != nil {
				j.survey = newSurvey(b.survey.watched)
			}
			jobs = append(jobs, j)
		}
	}
	if err := a.run(ctx, jobs); err != nil {
		return err
	}
	for i, j := range jobs {
		b := bouts[i/(len(jobs)/len(bouts))]
		b.fault = cmp.Or(b.fault, j.fault)
		b.turns += j.turns
		b.longestWin = max(b.longestWin, j.longestWin)
		if b.survey != nil {
			b.survey.add(j.survey)
		}
		a.turns += j.turns
	}
	return nil
}

func (a *Arena) run(ctx context.Context, jobs []job) error {
	if a.tables == nil {
		a.tables = make([][]*table, max(a.Workers, 1))
	}
	var taken atomic.Int64
	var group sync.WaitGroup
	errs := make([]error, min(len(a.tables), len(jobs)))
	for worker := range errs {
		group.Go(func() {
			for errs[worker] == nil && ctx.Err() == nil {
				next := int(taken.Add(1)) - 1
				if next >= len(jobs) {
					return
				}
				errs[worker] = a.do(ctx, worker, &jobs[next])
			}
		})
	}
	group.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// do stops at a fault in the rules, which is the job's. It returns any other error.
func (a *Arena) do(ctx context.Context, worker int, j *job) error {
	for i := range j.outcomes {
		seed := j.first + uint64(i)
		t, err := a.tableFor(ctx, worker, int(seed%uint64(max(a.Worlds, 1))))
		if err != nil {
			return err
		}
		err = t.Evaluate(ctx, func() { j.outcomes[i] = t.fight(&j.bout, seed) })
		t.Loop.Units.Rewind()
		if fault, isFault := errors.AsType[*diag.Diagnostic](err); isFault && fault.Code != diag.Internal {
			j.fault = err
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Arena) tableFor(ctx context.Context, worker, world int) (*table, error) {
	if a.tables[worker] == nil {
		a.tables[worker] = make([]*table, max(a.Worlds, 1))
	}
	if t := a.tables[worker][world]; t != nil {
		return t, nil
	}
	made, err := a.NewTable(ctx, world)
	if err != nil {
		return nil, err
	}
	t := &table{Table: made}
	t.player = NewPlayer(t.Loop, func() *Plan { return t.bout.plan })
	t.Loop.IsTrial = true
	t.Loop.Ending = func() {
		if t.Loop.Explorer == nil {
			t.outcome = t.judge()
		}
	}
	a.tables[worker][world] = t
	return t, nil
}

type table struct {
	Table
	player  *Player
	bout    *bout
	outcome outcome
}

// fight plays one fight. Each turn has dice of its own, so that a change to one turn leaves the luck of the others alone.
func (t *table) fight(b *bout, seed uint64) outcome {
	loop, progress := t.Loop, &t.Loop.Fight
	t.bout, t.player.survey = b, b.survey
	loop.Chance.ClearScript()
	loop.Chance.Seed(seed)
	t.start()
	if u := state.AsUnit(progress.Turn.Value); u != nil {
		if b.firstMove > 0 {
			t.playFirstMove(u, b.firstMove)
		} else {
			loop.PlayTurn(u)
		}
	}
	b.turns++
	firstRound := progress.Round.Int()
	var lastMoment uint64
	for loop.Fighting() {
		if b.lastRound > 0 && progress.Round.Int() > firstRound+b.lastRound {
			return t.judge()
		}
		const oddMultiplier = 0x9e3779b97f4a7c15
		moment := uint64(progress.Round.Int())<<32 + uint64(progress.Next.Int())<<1 + uint64(min(len(progress.Queue.Items()), 1))
		if moment != lastMoment {
			loop.Chance.Seed(seed + moment*oddMultiplier)
		}
		lastMoment = moment
		if loop.Step() != nil {
			b.turns++
		}
	}
	if progress.Winner.Value.Filled() != "" {
		b.longestWin = max(b.longestWin, progress.Round.Int()-firstRound)
	}
	return t.outcome
}

// start runs the stages. One that has no dice and no questions always goes the same way, and so is run only once.
func (t *table) start() {
	t.player.questions = 0
	for _, stage := range t.Stages {
		stage()
		dice := t.Loop.Chance
		if t.Loop.Fighting() && !t.MayVary && !dice.Rolled() && !dice.Scripted() && t.player.questions == 0 {
			t.Loop.Forget(0)
			t.Stages = t.Stages[1:]
		}
	}
}

func (t *table) playFirstMove(u *state.Unit, number int) {
	if moves := t.player.legalMoves(u); number <= len(moves) {
		t.player.playTurnWith(u, moves[number-1])
	}
}

// judge scores the fight as it stands. Health that is left counts only in a win, so that nothing is gained by stalling.
func (t *table) judge() outcome {
	progress := &t.Loop.Fight
	var own, others mean
	for _, v := range progress.Units.Items() {
		u := state.AsUnit(v)
		switch side := u.Slots[state.UnitSide].Value; {
		case side == value.Value{} || progress.Declared().AreBystanders(side):
		case side.Filled() == t.bout.side:
			own.add(t.player.health(u))
		default:
			others.add(t.player.health(u))
		}
	}
	if t.bout.side != "" && progress.Winner.Value.Filled() == t.bout.side {
		return outcome{isWon: true, score: 0.75 + own.value()/4}
	}
	return outcome{score: (1 - others.value()) / 4}
}
