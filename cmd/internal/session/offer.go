package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// mostListed is how many rows of a menu have a line each, so that with its headings and last lines it fits in a dozen.
const mostListed = 8

// An offer is a turn's moves, and the menu of them that was last shown. It is never changed in place.
type offer struct {
	unit        string
	round, turn int
	moves       []runtime.Move
	actions     []string // as actionKeys gives them

	rows      [][]int // for each number on the menu, the places in moves of those that it leads to, best first
	level     menuLevel
	keepsTurn bool // the user said so in picking the action
}

// A menuLevel is what the rows of a menu differ in.
type menuLevel int

const (
	byAction menuLevel = iota
	byTarget
	byChoice
	byValue // of one choice among whole numbers, which are then the rows' numbers
)

func (o *offer) isNarrowed() bool { return o.level != byAction }

func (o *offer) isOfSameMoves(other *offer) bool {
	if other == nil {
		return false
	}
	sameTurn := o.unit == other.unit && o.round == other.round && o.turn == other.turn
	return sameTurn && slices.EqualFunc(o.moves, other.moves, sameMove)
}

func sameMove(a, b runtime.Move) bool {
	return actionName(a) == actionName(b) && a.Target == b.Target && a.Choice == b.Choice
}

// offerMoves shows the menu unless it is the one last shown, so that a number always means what the user sees.
func (st *Step) offerMoves(ctx context.Context, status *runtime.Status) error {
	s := st.session
	moves, err := s.game.Moves(ctx)
	if err != nil {
		return err
	}
	next := &offer{unit: status.Turn, round: status.Round, turn: status.Taken, moves: moves}
	if next.isOfSameMoves(s.hand.offered) {
		return nil
	}
	forecasts := unforecast(moves)
	order := make([]int, len(moves))
	for i := range order {
		order[i] = i
	}
	merit := func(place int) float64 {
		worth, _ := moves[place].Worth.AsFloat()
		return worth
	}
	if !slices.ContainsFunc(moves, func(m runtime.Move) bool { return m.Worth.Kind() == value.KindNumber }) {
		s.forecast(ctx, forecasts, order)
		merit = func(place int) float64 { return meritOf(forecasts[place], status) }
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(merit(b), merit(a)) })
	next.actions = actionKeys(moves)
	next.rows = next.firstRows(order)
	st.show(ctx, next, forecasts, status)
	return nil
}

// firstRows gives each action a row or, if there is room, one for each of its targets, which saves a second menu.
func (o *offer) firstRows(bestFirst []int) [][]int {
	actions := grouped(bestFirst, func(place int) string { return o.actions[place] })
	var aimed [][]int
	for _, action := range actions {
		aimed = append(aimed, o.byTargets(action)...)
	}
	if len(aimed) <= mostListed {
		return aimed
	}
	return actions
}

// meritOf weighs a move whose rules give it no worth, by how much it is likely to take from a foe or give to its own side.
func meritOf(move MenuMove, status *runtime.Status) (merit float64) {
	side := unitIn(status, status.Turn).Side
	for _, change := range move.Forecast.Changes {
		switch {
		case change.Unit != move.Move.Target && change.Mean < 0: // a cost, whose worth is not known
		case unitIn(status, change.Unit).Side == side:
			merit += change.Mean
		default:
			merit -= change.Mean
		}
	}
	if unitIn(status, move.Move.Target).Side != side {
		merit += move.Forecast.TakesOut
	}
	return merit
}

// actionKeys returns a key for each move, which is the same for those that are one action through one copy of a trait.
// Copies that look alike are told apart by the order in which they offer the same move.
func actionKeys(moves []runtime.Move) []string {
	keys := make([]string, len(moves))
	times := map[string]int{}
	for i, move := range moves {
		name := moveName(move)
		times[name]++
		keys[i] = fmt.Sprint(actionName(move), times[name])
	}
	return keys
}

// grouped puts together the places that share a key, and keeps their order.
func grouped(places []int, key func(int) string) (groups [][]int) {
	groupOf := map[string]int{}
	for _, place := range places {
		name := key(place)
		if _, isKnown := groupOf[name]; !isKnown {
			groupOf[name] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[name]] = append(groups[groupOf[name]], place)
	}
	return groups
}

func (o *offer) byTargets(places []int) [][]int {
	return grouped(places, func(place int) string { return o.moves[place].Target })
}

// narrowed returns the menu that follows the picking of a row with several moves: of its targets, or else of its choices.
func (o *offer) narrowed(row []int, keepsTurn bool) *offer {
	next := *o
	next.keepsTurn = keepsTurn
	next.level, next.rows = byTarget, o.byTargets(row)
	if len(next.rows) == 1 {
		// Choices stay in the rules' order, so that numbers count up.
		next.level, next.rows = byChoice, slices.Collect(slices.Chunk(slices.Sorted(slices.Values(row)), 1))
		if !slices.ContainsFunc(row, func(place int) bool { return valueOf(o.moves[place]) == "" }) {
			next.level = byValue
		}
	}
	return &next
}

// numberOf returns what is typed for a row.
func (o *offer) numberOf(row int) int {
	if o.level != byValue {
		return row + 1
	}
	number, _ := strconv.Atoi(valueOf(o.moves[o.rows[row][0]]))
	return number
}

// valueOf returns a move's choice if that is just one whole number, and otherwise "".
func valueOf(move runtime.Move) string {
	_, chosen, _ := strings.Cut(move.Choice, " = ")
	if _, err := strconv.Atoi(chosen); err != nil {
		return ""
	}
	return chosen
}

// show makes an offer the one that numbers pick from. forecasts has an item for each of its moves.
func (st *Step) show(ctx context.Context, o *offer, forecasts []MenuMove, status *runtime.Status) {
	s := st.session
	menu := Menu{Unit: o.unit, Listed: len(o.rows)}
	menu.IsWhole = st.listsAllMoves
	if menu.Listed > mostListed && !menu.IsWhole {
		menu.Listed = mostListed - 1 // the rest share a line
	}
	var listed []int
	for _, row := range o.rows[:menu.Listed] {
		listed = append(listed, row[0])
	}
	if !s.options.LateOdds {
		s.forecast(ctx, forecasts, listed)
	}
	for i, row := range o.rows {
		best := forecasts[row[0]]
		best.Number = o.numberOf(i)
		best.Name, best.Action = o.rowName(best.Move), actionName(best.Move)
		best.Others = len(o.byTargets(row)) - 1
		if best.Others == 0 {
			best.Others = len(row) - 1
		}
		best.Distance = unitIn(status, best.Move.Target).Distance
		menu.Moves = append(menu.Moves, best)
	}
	if o.isNarrowed() {
		first := o.moves[o.rows[0][0]]
		menu.Picked = actionName(first)
		menu.ByValue = o.level == byValue
		if o.level != byTarget {
			menu.Picked += aimedAt(first)
		}
	}
	s.hand.offered = o
	st.emit(menu)
}

func (o *offer) rowName(best runtime.Move) string {
	switch o.level {
	case byTarget:
		return withChoice(best.Target, best)
	case byChoice, byValue:
		return choiceWords(best)
	default:
		return moveName(best)
	}
}

// forgetMenu makes the step end with the turn's menu, even if that has the same moves as the last.
func (st *Step) forgetMenu() { st.session.hand.offered = nil }

// listAllMoves is :moves. A menu of targets or choices that was cut short is shown whole, and otherwise the turn's is.
func listAllMoves(ctx context.Context, st *Step, _ string) error {
	st.listsAllMoves = true
	o := st.session.hand.offered
	if o != nil && o.isNarrowed() && len(o.rows) > mostListed {
		return st.showNarrowed(ctx, o)
	}
	return onTurn((*Step).forgetMenu)(ctx, st, "")
}

func (st *Step) showNarrowed(ctx context.Context, o *offer) error {
	game := st.session.game
	moves, err := game.Moves(ctx) // those that were offered are good only until the game changes
	if err != nil {
		return err
	}
	status, err := game.Status(ctx)
	if err == nil {
		st.show(ctx, o, unforecast(moves), status)
	}
	return err
}
