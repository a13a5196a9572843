package fight

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A ranking puts a round's turns in order.
type ranking struct {
	slots  [2]int // of the steps order and tiebreak
	wanted model.SlotSet
	scores []value.Value // those two steps, for each unit
	turns  []turn
	queue  value.Value // whose they are; given out again if it is the same, so that such a round allocates nothing

	// isSteady is set if initiative can only work something out. The turns then stand until what it read changes.
	isSteady bool
	basis    state.Cached
}

type turn struct{ unit, order, tiebreak value.Value }

func newRanking(rules *model.Rules) ranking {
	var r ranking
	if initiative := rules.Initiative; initiative != nil {
		// With no tiebreak, the slot of via stands in: it is none for everyone.
		r.slots = [2]int{initiative.Slot("order"), max(initiative.Slot("tiebreak"), model.ViaSlot)}
		r.wanted.Add(r.slots[0])
		r.wanted.Add(r.slots[1])
		r.isSteady = !initiative.IsReached && initiative.Body.Body.Effects&^model.Says == 0
	}
	return r
}

// rank fills the queue.
func (l *Loop) rank() {
	r, version := &l.ranking, l.Version
	switch {
	case !r.isSteady || l.Trace != nil || l.Explorer != nil:
		r.basis.Drop()
		l.sortTurns()
	case !r.basis.Holds(l.Version):
		r.basis.Drop()
		l.Watching(&r.basis, l.sortTurns)
	}
	l.Check(l.Meter.Spend(len(r.turns)))
	if l.Tick(&l.Fight.Queue, r.queue); l.Version != version {
		l.endIfDecided()
	}
}

// sortTurns calls initiative for every unit.
func (l *Loop) sortTurns() {
	r, units := &l.ranking, l.Fight.Units.Items()
	// A fight that is only imagined, inside an initiative, must not write over this one's scores.
	scores := append(r.scores[:0], make([]value.Value, 2*len(units))...)
	r.scores = nil
	if l.Explorer == nil {
		for i := range units {
			l.score(units, scores, i)
		}
	} else {
		l.Explorer.Sequence(odds.Locals{scores}, len(units), func(i int) bool {
			l.score(units, scores, i)
			return false
		})
	}
	r.scores, r.turns = scores, r.turns[:0]
	for i, unit := range units {
		r.add(unit, scores[2*i], scores[2*i+1])
	}
	slices.SortStableFunc(r.turns, l.compare)
	if last, _ := r.queue.AsList(); !slices.EqualFunc(last, r.turns, func(u value.Value, t turn) bool { return u == t.unit }) {
		units := make([]value.Value, len(r.turns))
		for i, t := range r.turns {
			units[i] = t.unit
		}
		r.queue = value.List(units...)
	}
}

func (l *Loop) score(units, scores []value.Value, i int) {
	switch u := state.AsUnit(units[i]); {
	case !u.InScene():
		scores[2*i] = value.List()
	case l.Rules.Initiative != nil:
		steps := l.Act(l.Rules.Initiative, u, &l.ranking.wanted)
		scores[2*i], scores[2*i+1] = steps[l.ranking.slots[0]], steps[l.ranking.slots[1]]
	}
}

// add gives a unit one turn, or one for each item of a list. A tiebreak of the same length goes with it item by item.
func (r *ranking) add(unit, order, tiebreak value.Value) {
	if order.Kind() != value.KindList {
		r.turns = append(r.turns, turn{unit, order, tiebreak})
		return
	}
	orders, _ := order.AsList()
	tiebreaks, _ := tiebreak.AsList()
	for i, order := range orders {
		if len(tiebreaks) == len(orders) {
			tiebreak = tiebreaks[i]
		}
		r.turns = append(r.turns, turn{unit, order, tiebreak})
	}
}

// compare puts the highest first.
func (l *Loop) compare(a, b turn) int {
	x, aFits := a.order.AsInt()
	if y, bFits := b.order.AsInt(); aFits && bFits && x != y {
		return cmp.Compare(y, x)
	}
	order, err := value.Compare(b.order, a.order)
	if order == 0 && err == nil {
		order, err = value.Compare(b.tiebreak, a.tiebreak)
	}
	if err != nil {
		l.Fail(l.Rules.Initiative.Pos, err)
	}
	return order
}
