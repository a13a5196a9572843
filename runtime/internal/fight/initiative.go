package fight

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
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

	// remembered is nil unless initiative can only work something out. The turns then stand until what it read changes.
	remembered *memo.Cell
}

type turn struct{ unit, order, tiebreak value.Value }

func (l *Loop) prepareRanking() {
	r, initiative := &l.ranking, l.Rules.Initiative
	if initiative != nil {
		// With no tiebreak, the slot of via stands in: it is none for everyone.
		r.slots = [2]int{initiative.Slot("order"), max(initiative.Slot("tiebreak"), model.ViaSlot)}
		r.wanted.Add(r.slots[0])
		r.wanted.Add(r.slots[1])
	}
	if initiative == nil || !initiative.IsReached && initiative.Body.Body.Effects&^model.Says == 0 {
		r.remembered = memo.NewCell(nil, l.sortTurns)
	}
}

// rank fills the queue.
func (l *Loop) rank() {
	var queue value.Value
	if cell := l.ranking.remembered; cell != nil && l.Trace == nil && l.Explorer == nil {
		queue = l.Cache.Get(cell)
	} else {
		queue = l.sortTurns()
	}
	l.Tick(&l.Fight.Queue, queue)
	l.Check(l.Meter.Spend(len(l.Fight.Queue.Items())))
}

// sortTurns calls initiative for every unit, and returns whose the turns are.
func (l *Loop) sortTurns() value.Value {
	r := &l.ranking
	units, _ := l.Cache.Read(&l.Fight.Units).AsList()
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
	r.scores = scores
	r.turns = r.turns[:0]
	for i, unit := range units {
		r.add(unit, scores[2*i], scores[2*i+1])
	}
	slices.SortStableFunc(r.turns, l.compare)
	isTurnOf := func(u value.Value, t turn) bool { return u == t.unit }
	if last, _ := r.queue.AsList(); !slices.EqualFunc(last, r.turns, isTurnOf) {
		units := make([]value.Value, len(r.turns))
		for i, t := range r.turns {
			units[i] = t.unit
		}
		r.queue = value.List(units...)
	}
	return r.queue
}

func (l *Loop) score(units, scores []value.Value, i int) {
	switch u := state.AsUnit(units[i]); {
	case l.IsAway(u):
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
	y, bFits := b.order.AsInt()
	if aFits && bFits && x != y {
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
