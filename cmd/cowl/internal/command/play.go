package command

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// everyone stands for all of the sides.
const everyone = "all"

// play is who is played by hand, and what they were last offered. Its slices are never changed in place.
type play struct {
	sides   []string // sides and units, as they were typed
	why     bool
	offered *menu
}

// Playing reports whether a fight is waiting for the user.
func (s *Session) Playing() bool { return len(s.play.sides) > 0 }

// Turn returns the unit whose turn the user is playing, or "".
func (s *Session) Turn() string {
	if s.play.offered == nil {
		return ""
	}
	return s.play.offered.unit
}

func (p play) covers(unit, side string) bool {
	return slices.ContainsFunc(p.sides, func(name string) bool { return stands(name, unit, side) })
}

func stands(name, unit, side string) bool {
	return slices.Contains([]string{everyone, value.Fold(unit), value.Fold(side)}, value.Fold(name))
}

func (p play) plays(status *runtime.Status, unit string) bool {
	return slices.ContainsFunc(status.Units, func(u runtime.UnitStatus) bool { return u.Name == unit && p.covers(u.Name, u.Side) })
}

// check refuses a name that is nobody in the fight.
func (p play) check(status *runtime.Status) error {
	var sides []string
	for _, unit := range status.Units {
		if !slices.Contains(sides, unit.Side) {
			sides = append(sides, unit.Side)
		}
	}
	for _, name := range p.sides {
		if !slices.ContainsFunc(status.Units, func(u runtime.UnitStatus) bool { return stands(name, u.Name, u.Side) }) {
			return diag.New(diag.Pos{}, diag.Unknown, "there is no side or unit called %s in this fight", name).
				WithFix("play %s or %s", strings.Join(sides, "; "), everyone)
		}
	}
	return nil
}

// playOn takes a fight that is played by hand to its next such turn, and offers that turn's moves if they are new.
func (s *Session) playOn(ctx context.Context) error {
	if !s.Playing() {
		return nil
	}
	if status, err := s.game.Status(ctx); status == nil {
		s.play = play{}
		return err
	}
	status, err := s.advance(ctx)
	if err != nil || status.Over || status.Turn == "" {
		return err
	}
	return s.offer(ctx, status)
}

var playCommand = Command{
	Name: "play", Args: "[SCENE] [as SIDE]", In: REPL,
	Short: "Play a fight by hand: one side of it, or all",
	Long: `Play a fight by hand. SIDE is a side, a unit or all, which is the default; join several with "and".
With no SCENE, take up the fight under way.
On a turn, type a move's number. A + after it keeps the turn going, for another move.
Any code works too, and :end then ends the turn.`,
	Example: ":play Duel as ace\n:play Ace vs Brick\n:play as brick",
	Setup: plain(onGame(func(ctx context.Context, s *Session, game *runtime.Game, phrase string) error {
		status, err := underWay(ctx, game)
		if err != nil {
			return err
		}
		scene, sides := splitSeats(phrase)
		if scene != "" && status != nil && (play{sides: []string{scene}}).check(status) == nil {
			scene, sides = "", []string{scene}
		}
		return (&fightOptions{sides: sides}).start(ctx, s, scene)
	})),
}

var seats = lazy.Regexp(`^(?:(.*)\s)?as\s+(.+)$`)

func splitSeats(phrase string) (scene string, sides []string) {
	parts := seats().FindStringSubmatch(phrase)
	if parts == nil {
		return phrase, []string{everyone}
	}
	return strings.TrimSpace(parts[1]), strings.Split(parts[2], " and ")
}

var showMoves = Command{
	Name: "moves", In: REPL,
	Short: "Offer this turn's moves again",
	Setup: onTurn((*Session).offerAgain),
}

func (s *Session) offerAgain(context.Context) error {
	s.play.offered = nil
	return nil
}

var auto = Command{Name: "auto", In: REPL, Short: "Let the rules play this turn", Setup: onTurn((*Session).autoPlay)}

var end = Command{Name: "end", Aliases: []string{"pass"}, In: REPL, Short: "End this turn", Setup: onTurn((*Session).endTurn)}

func onTurn(do func(*Session, context.Context) error) func(*pflag.FlagSet) Run {
	return plain(func(ctx context.Context, s *Session, _ []string) error {
		if !s.Playing() {
			return refusal("no turn is being played").WithFix("start a fight with :play SCENE")
		}
		return do(s, ctx)
	})
}

func (s *Session) autoPlay(ctx context.Context) error {
	if err := s.tell(s.game.AutoPlay(ctx)); err != nil {
		return err
	}
	return s.endTurn(ctx)
}

func (s *Session) endTurn(ctx context.Context) error {
	s.play.offered = nil
	return s.tell(s.game.Advance(ctx))
}
