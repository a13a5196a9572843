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
// A try that is stopped, or comes to another rehearsal, proves nothing: it may never have reached the spend.

const (
	// rehearsalSteps is the most work that one rehearsal may take. A move that needs more is given the benefit of the doubt.
	rehearsalSteps = 500_000
	// A move that rolls is tried with a few seeds. If none goes through, every way that it can go is explored, unless that takes
	// more than exploringSteps. One refusal then counts for all, since offering it would all but surely stop a simulation.
	rehearsalSeeds = 8
	exploringSteps = 30_000
)

var (
	// errCannotTell ends a rehearsal that cannot show what would happen.
	errCannotTell = errors.New("a rehearsal cannot tell what would happen")
	// errNested ends a try that comes to another rehearsal, as when a foe cuts in and lists its own moves.
	errNested = errors.New("a rehearsal cannot hold another")
)

// A rehearsal tries out one move.
type rehearsal struct {
	*Resolver
	tried *action
	at    *diag.Pos
	give  func(*eval.Run) // gives a run its arguments
	seed  uint64          // of the try under way

	hasAsked     bool
	wasRefused   bool
	mayGoThrough bool // some try came to its end, or could not tell
}

// mustBeRefused reports whether an action would be refused whatever is rolled and chosen, unless it is stopped first.
// The game is left as it was.
func (r *Resolver) mustBeRefused(a *action, at *diag.Pos, give func(*eval.Run)) bool {
	r.Allow(model.Opaque, *at)
	if r.IsRehearsing {
		r.Fail(*at, errNested) // moves that ask about one another could go on for ever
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

	h.tryWith(0)
	if h.hasAsked || r.Chance.Rolled() {
		for seed := uint64(1); seed < rehearsalSeeds && !h.mayGoThrough; seed++ {
			h.tryWith(seed)
		}
		if !h.mayGoThrough {
			h.tryEveryWay()
		}
	}

	r.Rollback(mark)
	r.Mode, *r.Meter, *r.Chance = mode, meter, source
	r.Ask, r.Units.OnLoss = ask, onLoss
	r.Cache.Resume(scope)
	if r.Explorer != nil && r.roundReads != roundReads {
		r.Explorer.RoundRead = true
	}
	return h.wasRefused && !h.mayGoThrough
}

func (h *rehearsal) tryWith(seed uint64) {
	h.seed = seed
	h.Chance.Seed(seed)
	mark := h.Mark()
	switch fault := h.Try(h.take); {
	case fault == nil, errors.Is(fault, errNested):
	case fault.Code == diag.Refused:
		h.wasRefused = true
	default:
		h.mayGoThrough = true
	}
	h.Rollback(mark)
}

func (h *rehearsal) take() {
	run := h.Begin(h.tried.Action, h.tried.blank, h.at)
	h.give(run)
	run.Wanted = eval.NoSteps
	h.perform(h.tried, run, new(*variant))
	if !run.IsStopped() {
		h.mayGoThrough = true
	}
	h.Leave()
}

// tryEveryWay explores all the rolls and answers. A path that is refused is dropped, and so its chance is left out.
func (h *rehearsal) tryEveryWay() {
	const moreThanExplosions = 1e-11 // exploding dice leave a little out too
	var spread odds.Spread
	fault := h.Try(func() {
		spread = h.Odds(false, func() func() value.Value {
			h.EveryWay = h.Explorer
			return func() value.Value {
				h.take()
				return value.Value{}
			}
		})
	})
	if fault != nil && fault.Code != diag.Limit && !errors.Is(fault, errNested) {
		h.mayGoThrough = true
	}
	if spread.LeftOut.Float() > moreThanExplosions {
		h.wasRefused = true
	}
}

// answer stands in for the player: with the default at first, and then with each possible answer.
func (h *rehearsal) answer(q Question) (value.Value, error) {
	h.hasAsked = true
	if h.EveryWay == nil {
		return h.answerForSeed(q), nil
	}
	answers := PossibleAnswers(q)
	if answers == nil {
		return value.Value{}, errCannotTell
	}
	return answers[h.EveryWay.Index(int64(len(answers)))], nil
}

// answerForSeed gives the default, unless no try so far has proved anything. The default may be what cuts them short.
func (h *rehearsal) answerForSeed(q Question) value.Value {
	if h.seed == 0 || h.wasRefused {
		return q.Default
	}
	answers := PossibleAnswers(q)
	if len(answers) == 0 {
		return q.Default
	}
	return answers[h.seed%uint64(len(answers))]
}
