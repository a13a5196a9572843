package fight

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Score adds up many fights. Its figures are whole numbers, so the order of the fights makes no difference to them.
type Score struct {
	Fights int
	Sides  []*SideScore // a draw counts as a win for the side ""
	Units  []*UnitScore
	Rounds []int // how many fights lasted each number of rounds

	loop   *Loop
	harm   [][]bool   // by noun and stat ID: the tracks that decide whether a unit is out
	now    []*damages // of the fight under way, by place in the scene
	firsts []value.Value
	seats  []seat
	trial  int
}

// A SideScore is one side's record. A trial is -1 until there has been one.
type SideScore struct {
	Name                string
	Wins                int
	FirstWin, FirstLoss int

	place int
}

// A UnitScore is one unit's totals, over the fights that it was in.
type UnitScore struct {
	Name, Side   string
	Fights, Out  int
	Dealt, Taken int64

	place int
}

// damages are kept in slots, so that whatever undoes a loss takes it out of the count too.
type damages struct{ dealt, taken state.Slot }

// NewScore returns a Score that keeps count of a loop's fights.
func NewScore(loop *Loop) *Score {
	s := &Score{loop: loop}
	for _, noun := range loop.Rules.Nouns {
		s.harm = append(s.harm, Harmful(loop.Rules, noun))
	}
	loop.Units.OnLoss = s.noteLoss
	loop.Ending = s.noteEnd
	return s
}

// Harmful finds the tracks that a noun's out stat depends on. Go knows no game, so losing those is what damage means.
func Harmful(rules *model.Rules, noun *model.Noun) []bool {
	reached, seen := make([]bool, len(rules.Stats)), map[*model.Routine]bool{}
	var visit func(*model.Routine)
	reach := func(stat *model.Stat) {
		if stat == nil || noun.Specs[stat.ID] == nil {
			return
		}
		reached[stat.ID] = true
		if spec := noun.Specs[stat.ID]; !spec.Kept() {
			visit(spec.Default)
		}
	}
	visit = func(routine *model.Routine) {
		if routine == nil || seen[routine] {
			return
		}
		seen[routine] = true
		routine.Body.Walk(func(n *model.Node) {
			switch ref := n.Ref.(type) {
			case *model.Member:
				reach(ref.Stat)
			case *model.Global:
				visit(ref.Default)
			case *model.CallSite:
				if define, ok := ref.Callee.(*model.Define); ok {
					visit(define.Body)
				}
			}
			constants, _ := n.Value.AsList()
			for _, v := range append(constants[:len(constants):len(constants)], n.Value) {
				stat, _ := v.Thing().(*model.Stat)
				reach(stat)
			}
		})
	}
	reach(rules.Out)
	return reached
}

// Start begins the count of one fight.
func (s *Score) Start(trial int) { s.trial = trial }

// Begun notes the sides as the scene has them, before any unit can change sides.
func (s *Score) Begun() {
	s.firsts = s.firsts[:0]
	for _, v := range s.loop.Fight.Units.Items() {
		s.firsts = append(s.firsts, state.AsUnit(v).Slots[state.UnitSide].Value)
	}
}

func (s *Score) noteLoss(u *state.Unit, track *model.Stat, amount int64, by *state.Unit) {
	if !s.harm[u.Sheet().Of.ID][track.ID] {
		return
	}
	units := s.loop.Fight.Units.Items()
	for len(s.now) < len(units) {
		s.now = append(s.now, &damages{})
	}
	if place := placeOf(u, units); place >= 0 {
		s.count(&s.now[place].taken, amount)
	}
	if place := placeOf(by, units); place >= 0 {
		s.count(&s.now[place].dealt, amount)
	}
}

func (s *Score) count(total *state.Slot, amount int64) {
	s.loop.Set(total, value.Int(total.Int()+amount))
}

func placeOf(u *state.Unit, units []value.Value) int {
	if u == nil {
		return -1
	}
	if uint(u.Place) >= uint(len(units)) || units[u.Place] != u.Value {
		u.Place = slices.Index(units, u.Value)
	}
	return u.Place
}

// A seat is a place in the scene, with the records of whoever had it in the last fight.
type seat struct {
	unit, name, side value.Value
	score            *UnitScore
	sideScore        *SideScore
}

func (s *Score) seatOf(u *state.Unit, place int) *seat {
	if place == len(s.seats) {
		s.seats = append(s.seats, seat{})
	}
	taken := &s.seats[place]
	name, side := u.Slots[state.UnitName].Value, u.Slots[state.UnitSide].Value
	if place < len(s.firsts) {
		side = s.firsts[place]
	}
	if taken.unit != u.Value || taken.name != name || taken.side != side {
		sideScore := &SideScore{} // bystanders are not among the sides, unless they win
		if !s.loop.Fight.Declared().AreBystanders(side) {
			sideScore = s.side(side.Filled(), place)
		}
		*taken = seat{u.Value, name, side, s.unit(u.Name(), side.Filled(), place), sideScore}
	}
	return taken
}

func (s *Score) noteEnd() {
	if s.loop.Explorer != nil {
		return
	}
	fight := &s.loop.Fight
	s.Fights++
	for len(s.Rounds) <= int(fight.Round.Int()) {
		s.Rounds = append(s.Rounds, 0)
	}
	s.Rounds[fight.Round.Int()]++
	units, winner := fight.Units.Items(), fight.Winner.Value.Filled()
	won := s.side(winner, len(units))
	won.Wins++
	won.FirstWin = earlier(won.FirstWin, s.trial)
	for place, v := range units {
		u := state.AsUnit(v)
		seat := s.seatOf(u, place)
		if lost := seat.sideScore; lost != won && winner != "" {
			lost.FirstLoss = earlier(lost.FirstLoss, s.trial)
		}
		unit := seat.score
		unit.Fights++
		if s.loop.Stats.IsOut(u) {
			unit.Out++
		}
		if place < len(s.now) {
			unit.Dealt += s.now[place].dealt.Int()
			unit.Taken += s.now[place].taken.Int()
		}
	}
}

func earlier(a, b int) int {
	if a < 0 || b < 0 {
		return max(a, b)
	}
	return min(a, b)
}

func (s *Score) side(name string, place int) *SideScore {
	for _, side := range s.Sides {
		if side.Name == name {
			side.place = min(side.place, place)
			return side
		}
	}
	s.Sides = append(s.Sides, &SideScore{Name: name, FirstWin: -1, FirstLoss: -1, place: place})
	return s.Sides[len(s.Sides)-1]
}

func (s *Score) unit(name, side string, place int) *UnitScore {
	is := func(unit *UnitScore) bool { return unit.Name == name && unit.Side == side }
	i := place
	if i >= len(s.Units) || !is(s.Units[i]) {
		i = slices.IndexFunc(s.Units, is)
	}
	if i < 0 {
		i = len(s.Units)
		s.Units = append(s.Units, &UnitScore{Name: name, Side: side, place: place})
	}
	s.Units[i].place = min(s.Units[i].place, place)
	return s.Units[i]
}

// Add takes in another's fights, and puts the sides and units in the scene's order.
func (s *Score) Add(other *Score) {
	s.Fights += other.Fights
	for rounds, fights := range other.Rounds {
		if rounds == len(s.Rounds) {
			s.Rounds = append(s.Rounds, 0)
		}
		s.Rounds[rounds] += fights
	}
	for _, from := range other.Sides {
		to := s.side(from.Name, from.place)
		to.Wins += from.Wins
		to.FirstWin = earlier(to.FirstWin, from.FirstWin)
		to.FirstLoss = earlier(to.FirstLoss, from.FirstLoss)
	}
	for _, from := range other.Units {
		to := s.unit(from.Name, from.Side, from.place)
		to.Fights += from.Fights
		to.Out += from.Out
		to.Dealt += from.Dealt
		to.Taken += from.Taken
	}
	slices.SortFunc(s.Sides, func(a, b *SideScore) int { return cmp.Or(a.place-b.place, cmp.Compare(a.Name, b.Name)) })
	slices.SortFunc(s.Units, func(a, b *UnitScore) int {
		return cmp.Or(a.place-b.place, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Side, b.Side))
	})
}
