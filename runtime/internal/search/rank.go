package search

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
)

// A Ranked is how one of a turn's moves has done.
type Ranked struct {
	Place        int // among the legal moves
	Wins, Fights int

	score mean
	bout  *bout
}

// Rank plays out the fight under way after each of the turn's moves, and returns them with the best first. It first learns
// a plan for the rest of the side's turns, so that a move which only prepares another gets its due. A move that meets
// a fault is left out. If ctx is canceled, it returns the ranking so far, if there is one, with the context's error.
func Rank(ctx context.Context, arena *Arena, side string, moves int, progress func(done, of int)) ([]*Ranked, error) {
	const turnsToLearn, turnsToRank = 50_000, 70_000
	const fewestFights, mostFights, finalists = 12, 1000, 3
	report := func(done, _ int) {
		if progress != nil {
			progress(min(int(float64(done)*arena.weight), turnsToLearn+turnsToRank-1), turnsToLearn+turnsToRank)
		}
	}
	plan, _, err := Learn(ctx, arena, Options{Players: Players{side}, Turns: turnsToLearn, Progress: report})
	if err != nil {
		return nil, err
	}
	var running, dropped []*Ranked
	for place := range moves {
		running = append(running, &Ranked{Place: place, bout: &bout{plan: plan, side: side, firstMove: place + 1}})
	}
	var fault error
	stages, fights := 2+bits.Len(uint(moves/finalists)), fewestFights
	for stage := 0; stage < stages && len(running) > 0; stage++ {
		var bouts []*bout
		for _, r := range running {
			bouts = append(bouts, r.bout)
		}
		turnsBefore := arena.turns
		if err = arena.play(ctx, fights, bouts...); err != nil {
			break
		}
		report(arena.turns, 0)
		turnsPerFight := max(int(arena.weight*float64(arena.turns-turnsBefore))/(fights*len(running)), 1)
		for _, r := range running {
			r.count()
			fault = cmp.Or(fault, r.bout.fault)
		}
		running = slices.DeleteFunc(running, func(r *Ranked) bool { return r.bout.fault != nil })
		slices.SortStableFunc(running, func(a, b *Ranked) int { return cmp.Compare(b.score.value(), a.score.value()) })
		if stage > 0 { // the first only shows how long a fight takes
			kept := min(len(running), max((len(running)+1)/2, finalists))
			dropped = slices.Concat(slices.SortedStableFunc(slices.Values(running[kept:]), byWins), dropped)
			running = running[:kept]
		}
		fights = min(max(turnsToRank/(stages-1)/turnsPerFight/max(len(running), 1), fewestFights), mostFights)
	}
	slices.SortStableFunc(running, byWins)
	ranked := slices.DeleteFunc(slices.Concat(running, dropped), func(r *Ranked) bool { return r.Fights == 0 })
	if len(ranked) == 0 {
		err = cmp.Or(err, fault)
	}
	return ranked, err
}

func (r *Ranked) count() {
	for _, o := range r.bout.outcomes {
		r.Fights++
		r.score.add(o.score)
		if o.isWon {
			r.Wins++
		}
	}
}

func byWins(a, b *Ranked) int { return cmp.Compare(b.Wins*a.Fights, a.Wins*b.Fights) }
