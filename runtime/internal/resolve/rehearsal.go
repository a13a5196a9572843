package resolve

import (
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// Whether a spend will go through depends on all that comes before it: an effect may refill the track, and a hook may
// stop the action. So a move that spends is rehearsed. It is taken with the ordinary code, and then undone.

// rehearsalSteps is the most work that one rehearsal may take. A move that needs more is given the benefit of the doubt.
const rehearsalSteps = 500_000

// errCannotTell ends a rehearsal that cannot show what would happen.
var errCannotTell = errors.New("a rehearsal cannot tell what would happen")

// A rehearsal tries out one move.
type rehearsal struct {
	*Machine
	action   *model.Action
	pos      *diag.Pos
	give     func(*run)     // gives a run its arguments
	explorer *odds.Explorer // nil until every roll and answer is being tried
	asked    bool
}

// mustBeRefused reports whether an action would be refused whatever is rolled and chosen. The game is left as it was.
func (m *Machine) mustBeRefused(action *model.Action, pos *diag.Pos, give func(*run)) bool {
	m.allow(model.Opaque, *pos)
	if m.rehearsal != nil {
		m.Fail(*pos, errCannotTell) // moves that ask about one another could go on for ever
	}
	const stepsPerRehearsal = 20
	m.spend(stepsPerRehearsal, pos)

	saved, meter, chance, explorer := m.registers, *m.Meter, *m.Chance, m.Explorer
	ask, onLoss, roundReads, mark := m.Ask, m.OnLoss, m.roundReads, m.Mark()
	h := &rehearsal{Machine: m, action: action, pos: pos, give: give}
	m.rehearsal, m.forbidden, m.caching, m.pricing = h, 0, false, notPricing
	m.Explorer, m.Ask, m.OnLoss = nil, h.answer, nil
	*m.Chance = Chance{}
	m.Chance.Seed(0)
	m.Meter.Lend(rehearsalSteps)
	m.Meter.Limits.OddsSteps = rehearsalSteps

	fault := m.Try(h.take)
	refused := fault != nil && fault.Code == diag.Refused
	if refused && (h.asked || m.Chance.Rolled()) {
		refused = h.isRefusedEveryWay()
	}

	m.Rollback(mark)
	m.registers, *m.Meter, *m.Chance, m.Explorer = saved, meter, chance, explorer
	m.Ask, m.OnLoss, m.touched = ask, onLoss, true
	if explorer != nil && m.roundReads != roundReads {
		explorer.LapRead = true
	}
	return refused
}

func (h *rehearsal) take() {
	r := h.begin(h.code.action(h.action), h.pos)
	h.give(r)
	r.wanted = noSteps
	h.perform(r, h.pos)
	h.leave()
}

// isRefusedEveryWay explores all the rolls and answers. A path that is refused is dropped, so none must be left.
func (h *rehearsal) isRefusedEveryWay() bool {
	var spread odds.Spread
	fault := h.Try(func() {
		spread = h.Odds(false, func() func() value.Value {
			h.explorer = h.Explorer
			return func() value.Value {
				h.take()
				return value.Value{}
			}
		})
	})
	return fault == nil && len(spread.Outcomes) == 0
}

// triesEveryWay reports whether the code that is running is a rehearsal's exploration, and not a question or a look
// ahead inside it.
func (m *Machine) triesEveryWay() bool {
	return m.rehearsal != nil && m.Explorer != nil && m.Explorer == m.rehearsal.explorer && m.code.forOdds
}

// answer stands in for the player: with the default at first, and then with each possible answer.
func (h *rehearsal) answer(q Question) (value.Value, error) {
	h.asked = true
	if h.explorer == nil {
		return q.Default, nil
	}
	var answers []value.Value
	switch {
	case len(q.Choices) > 0:
		answers = append(slices.Clip(q.Choices), q.Default)
	case q.Default.Kind() == value.KindBool:
		answers = []value.Value{value.Bool(false), value.Bool(true)}
	default:
		return value.Value{}, errCannotTell
	}
	return answers[h.explorer.Index(int64(len(answers)))], nil
}
