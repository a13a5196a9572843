package resolve

import (
	"errors"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// Whether a spend will go through depends on all that comes before it: an effect may refill the track, and a hook may
// stop the action. So a move that spends is rehearsed. It is taken with the ordinary code, and then undone.

const (
	// rehearsalSteps is the most work that one rehearsal may take. A move that needs more is given the benefit of the doubt.
	rehearsalSteps = 500_000
	// A move that rolls is tried with a few seeds. If each is refused, every way that it can go is explored, unless that takes
	// more than exploringSteps. It then counts as refused, since offering it would all but surely stop a simulation.
	rehearsalSeeds = 8
	exploringSteps = 30_000
)

// errCannotTell ends a rehearsal that cannot show what would happen.
var errCannotTell = errors.New("a rehearsal cannot tell what would happen")

// A rehearsal tries out one move.
type rehearsal struct {
	*Resolver
	tried    *action
	at       *diag.Pos
	give     func(*eval.Run) // gives a run its arguments
	hasAsked bool
}

// mustBeRefused reports whether an action would be refused whatever is rolled and chosen. The game is left as it was.
func (r *Resolver) mustBeRefused(a *action, at *diag.Pos, give func(*eval.Run)) bool {
	r.Allow(model.Opaque, *at)
	if r.IsRehearsing {
		r.Fail(*at, errCannotTell) // moves that ask about one another could go on for ever
	}
	const stepsPerRehearsal = 20
	r.Spend(stepsPerRehearsal, *at)
	r.Cache.Volatile()

	mode, meter, source, scope := r.Mode, *r.Meter, *r.Chance, r.Cache.Suspend()
	ask, onLoss, roundReads, mark := r.Ask, r.Units.OnLoss, r.roundReads, r.Mark()
	h := &rehearsal{Resolver: r, tried: a, at: at, give: give}
	r.Compiler = r.Play
	r.Trace, r.Explorer = nil, nil
	r.IsRehearsing = true
	r.Forbidden = 0
	r.Pricing = eval.NotPricing
	r.Ask, r.Units.OnLoss = h.answer, nil
	r.Chance.Detach()
	r.Meter.Lend(rehearsalSteps)
	r.Meter.Limits.OddsSteps = exploringSteps

	isRefused := h.isRefusedWith(0)
	if isRefused && (h.hasAsked || r.Chance.Rolled()) {
		for seed := uint64(1); seed < rehearsalSeeds && isRefused; seed++ {
			isRefused = h.isRefusedWith(seed)
		}
		isRefused = isRefused && h.isRefusedEveryWay()
	}

	r.Rollback(mark)
	r.Mode, *r.Meter, *r.Chance = mode, meter, source
	r.Ask, r.Units.OnLoss = ask, onLoss
	r.Cache.Resume(scope)
	if r.Explorer != nil && r.roundReads != roundReads {
		r.Explorer.RoundRead = true
	}
	return isRefused
}

func (h *rehearsal) isRefusedWith(seed uint64) bool {
	h.Chance.Seed(seed)
	fault := h.Try(h.take)
	return fault != nil && fault.Code == diag.Refused
}

func (h *rehearsal) take() {
	run := h.Begin(h.tried.Action, h.tried.blank, h.at)
	h.give(run)
	run.Wanted = eval.NoSteps
	h.perform(h.tried, run, new(*variant))
	h.Leave()
}

// isRefusedEveryWay explores all the rolls and answers. A path that is refused is dropped, so none must be left.
func (h *rehearsal) isRefusedEveryWay() bool {
	var spread odds.Spread
	mayGoThrough := false
	fault := h.Try(func() {
		spread = h.Odds(false, func() func() value.Value {
			h.EveryWay = h.Explorer
			return func() value.Value {
				h.take()
				mayGoThrough = true
				return value.Value{}
			}
		})
	})
	if fault != nil {
		return fault.Code == diag.Limit && !mayGoThrough
	}
	return len(spread.Outcomes) == 0
}

// answer stands in for the player: with the default at first, and then with each possible answer.
func (h *rehearsal) answer(q Question) (value.Value, error) {
	h.hasAsked = true
	if h.EveryWay == nil {
		return q.Default, nil
	}
	answers := PossibleAnswers(q)
	if answers == nil {
		return value.Value{}, errCannotTell
	}
	return answers[h.EveryWay.Index(int64(len(answers)))], nil
}
