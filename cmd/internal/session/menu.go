package session

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A choice is a number from the menu.
type choice struct {
	number int
	// Either of these saves a second menu.
	target, value string
	keepsTurn     bool
}

var choicePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(-?\d{1,9})(?:\s+(\pL[\pL\pN .'’-]*)|\s+(-?\d+))?(\+)?$`)
})

// parseChoice reads an input that picks from the menu, such as "2", "2+", "2 Brick" or "2 15".
func (s *Session) parseChoice(input string) (c choice, ok bool) {
	o := s.hand.offered
	parts := choicePattern().FindStringSubmatch(strings.TrimSpace(input))
	if parts == nil || o == nil {
		return c, false
	}
	c = choice{target: strings.TrimSpace(parts[2]), value: parts[3], keepsTurn: parts[4] != ""}
	c.number, _ = strconv.Atoi(parts[1])
	firstWord, _, _ := strings.Cut(c.target, " ")
	row := o.rowNumbered(c.number)
	isSubtraction := strings.HasPrefix(c.value, "-") && (row == nil || valueOf(o.moves[row[0]]) == "")
	isCode := firstWord == "in" || firstWord == "not" || isSubtraction || c.number < 0 && o.level != byValue
	return c, !isCode
}

// rowNumbered returns the row that a number picks, or nil.
func (o *offer) rowNumbered(number int) []int {
	for i, row := range o.rows {
		if o.numberOf(i) == number {
			return row
		}
	}
	return nil
}

// IsChoice reports whether an input picks from the menu. "2+" does, and so is not the start of a sum.
func (s *Session) IsChoice(input string) bool {
	_, ok := s.parseChoice(input)
	return ok
}

func (st *Step) choose(ctx context.Context, c choice) error {
	o := st.session.hand.offered
	if row := o.rowNumbered(c.number); row != nil {
		return st.chooseRow(ctx, row, c)
	}
	menu := Menu{Moves: make([]MenuMove, len(o.rows))}
	last := menu.EndNumber()
	if o.isNarrowed() {
		last = menu.BackNumber()
	}
	switch {
	case o.level == byValue:
		return diag.New(diag.Pos{}, diag.Range, "%d is not one of the choices", c.number).
			WithFix("type one that is listed, or :undo to go back")
	case c.number < 1 || c.number > last:
		return diag.New(diag.Pos{}, diag.Range, "there is no move %d", c.number).
			WithFix("type a number from 1 to %d; :moves lists them", last)
	case o.isNarrowed():
		st.forgetMenu()
	case c.number == menu.AutoNumber():
		st.before.step = "letting the rules choose"
		st.queueAutoPlay()
	default:
		st.before.step = "ending the turn"
		st.queueEndOfTurn()
	}
	return nil
}

// chooseRow makes a row's move if it has just one, and otherwise shows a menu of them.
func (st *Step) chooseRow(ctx context.Context, row []int, c choice) (err error) {
	o := st.session.hand.offered
	if c.target != "" {
		row, err = o.aimedAt(row, c.target)
		if err != nil {
			return err
		}
	}
	if c.value != "" {
		row = slices.DeleteFunc(slices.Clone(row), func(place int) bool { return valueOf(o.moves[place]) != c.value })
		if len(row) == 0 {
			return diag.New(diag.Pos{}, diag.Range, "%s is not a choice of move %d", c.value, c.number).
				WithFix("type just %d, to see what it offers", c.number)
		}
	}
	keepsTurn := c.keepsTurn || o.keepsTurn
	if len(row) > 1 {
		return st.showNarrowed(ctx, o.narrowed(row, keepsTurn))
	}
	st.before.step = moveName(o.moves[row[0]])
	st.forgetMenu()
	st.queue(task{Kind: makeMove, Move: row[0], KeepsTurn: keepsTurn})
	return nil
}

// aimedAt returns the moves of a row's action whose target has a name, even if they have another row.
func (o *offer) aimedAt(row []int, typed string) ([]int, error) {
	action := o.actions[row[0]]
	ofAction := slices.DeleteFunc(slices.Concat(o.rows...), func(place int) bool { return o.actions[place] != action })
	groups := o.byTargets(ofAction)
	var targets []string
	for _, group := range groups {
		targets = append(targets, o.moves[group[0]].Target)
	}
	if place := placeOfName(targets, typed); place >= 0 {
		return groups[place], nil
	}
	fault := diag.New(diag.Pos{}, diag.Unknown, "%s does not name one target of %s", typed, actionName(o.moves[row[0]]))
	if targets[0] == "" {
		return nil, fault.WithFix("it takes no target, so type just its number")
	}
	return nil, fault.WithFix("its targets are %s", strings.Join(targets, ", "))
}

// makeMove is the task that makes one of the turn's moves, and then ends the turn unless that is to go on.
func (st *Step) makeMove(ctx context.Context, place int, keepsTurn bool) error {
	game := st.session.game
	moves, err := game.Moves(ctx) // those that were offered are good only until the game changes
	if err != nil {
		return err
	}
	if place < 0 || place >= len(moves) {
		return refusal("the move that was under way is not on offer")
	}
	var record value.Value
	take := func(ctx context.Context) (runtime.Result, error) {
		result, err := game.Take(ctx, moves[place])
		record = result.Value
		return result, err
	}
	if err := st.narrating(ctx, take, ""); err != nil || keepsTurn {
		return err
	}
	if saysTurnGoesOn(record) {
		moves, err = game.Moves(ctx)
		if err != nil || len(moves) > 0 {
			return err
		}
	}
	st.queueEndOfTurn()
	return nil
}

func saysTurnGoesOn(record value.Value) bool {
	shape, steps, isRecord := record.AsRecord()
	if !isRecord {
		return false
	}
	place := shape.Index(value.FieldOf("keeps_turn"))
	return place >= 0 && steps[place] == value.Bool(true)
}
