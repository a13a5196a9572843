package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Begin starts a fight in a scene, or between sides written like "A, B vs C(size = 5)".
func (g *Game) Begin(ctx context.Context, scene string) (Result, error) {
	between, err := g.bindMatchup(ctx, scene)
	if err != nil {
		return Result{}, err
	}
	g.loop.Warnings.Forget()
	result, err := g.step(ctx, func() value.Value {
		g.prepareMuster(between)()
		g.loop.Open()
		return value.Value{}
	})
	if err != nil {
		return Result{}, err
	}
	result.Warnings = append(between.warnings, result.Warnings...)
	return result, nil
}

func (g *Game) needFight() {
	if !g.loop.Fighting() {
		g.loop.Failf(diag.Pos{}, diag.Misplaced, "no fight is under way")
	}
}

// Advance takes the fight one step on: through the opening of a round, one turn, or the end of a round.
// If a turn is being played by hand, the step is to end it.
func (g *Game) Advance(ctx context.Context) (Result, error) {
	return g.step(ctx, func() value.Value {
		g.needFight()
		if g.loop.BetweenRounds() {
			g.loop.Step()
		}
		if g.loop.Fighting() {
			g.loop.Step()
		}
		return value.Value{}
	})
}

// StartTurn begins the turn of [Status.Next], to be played by hand with [Game.Take], [Game.Eval] or [Game.AutoPlay]
// and ended with [Game.Advance].
func (g *Game) StartTurn(ctx context.Context) (Result, error) {
	return g.step(ctx, func() value.Value {
		g.needFight()
		if !g.loop.Fight.Turn.Value.IsNone() || g.loop.Next() == nil {
			g.loop.Failf(diag.Pos{}, diag.Misplaced, "no turn is ready to start")
		}
		g.loop.StartTurn()
		return value.Value{}
	})
}

func (g *Game) acting() *state.Unit {
	u := state.AsUnit(g.loop.Fight.Turn.Value)
	if u == nil {
		g.loop.Failf(diag.Pos{}, diag.Misplaced, "no turn is being played")
	}
	return u
}

// AutoPlay has the rules play the turn that [Game.StartTurn] began.
func (g *Game) AutoPlay(ctx context.Context) (Result, error) {
	return g.step(ctx, func() value.Value {
		g.loop.PlayTurn(g.acting())
		return value.Value{}
	})
}

// A Move is something that the unit whose turn it is may do. It is good until the game next changes.
type Move struct {
	Action string
	Target string // "" if it has none
	Via    string // the trait that it is taken through, or ""
	Choice string // what it has chosen, such as "power = 2", or ""
	About  string
	Label  string      // what the sheet calls that trait, or ""
	Worth  value.Value // its step of that name, or none if that cannot be known before it is made

	move value.Value
}

// Moves returns the legal moves of the turn that [Game.StartTurn] began.
func (g *Game) Moves(ctx context.Context) (moves []Move, err error) {
	err = g.imagine(ctx, func() {
		if u := g.acting(); g.loop.CanAct(u) {
			legal, _ := g.loop.Moves(u).AsList()
			for _, v := range legal {
				move := moveOf(g.loop, v)
				move.Worth = orNone(g.loop.Stats, func() value.Value { return g.loop.WorthOf(v) })
				moves = append(moves, move)
			}
		}
	})
	return moves, err
}

func moveOf(loop *fight.Loop, v value.Value) Move {
	composite, _ := v.Thing().(state.Composite)
	parts := composite.Parts()
	action, _ := parts[0].Thing().(*model.Action)
	move := Move{
		Action: action.Name(), Target: parts[2].Filled(), Via: parts[3].Filled(), Choice: resolve.ChoiceOf(v),
		About: action.About, move: v,
	}
	if via := state.AsHeld(parts[3]); via != nil {
		move.Label = orNone(loop.Stats, func() value.Value { return loop.Stats.Value(via, model.LabelSpec) }).Filled()
	}
	return move
}

// Take makes a move. Its value is the action's record.
func (g *Game) Take(ctx context.Context, move Move) (Result, error) {
	return g.step(ctx, func() value.Value { return g.loop.Take(move.move, true) })
}

// EndFight calls the fight off, as a draw.
func (g *Game) EndFight(ctx context.Context) (Result, error) {
	return g.step(ctx, func() value.Value {
		g.needFight()
		g.loop.CallOff()
		return value.Value{}
	})
}

// EndSession ends a game session and starts the next: session_end happens to every unit, and then session_start.
// It refuses while a fight is under way.
func (g *Game) EndSession(ctx context.Context) (Result, error) {
	return g.step(ctx, func() value.Value {
		if g.loop.Fighting() {
			g.loop.Failf(diag.Pos{}, diag.Misplaced, "a session cannot end while a fight is under way")
		}
		g.loop.FireAtEveryone(model.SessionEnd)
		g.loop.FireAtEveryone(model.SessionStart)
		return value.Value{}
	})
}

// A Status is how a fight stands.
type Status struct {
	Scene  string // "" for a fight between lists
	Round  int
	Over   bool
	Winner string   // once it is over: a side's name, or "" for a draw
	Order  []string // the turns of this round
	Taken  int      // how many of those have begun
	Turn   string   // the unit whose turn is being played by hand, or ""
	Next   string   // the unit whose turn the next step would be, or ""
	Units  []UnitStatus
	Terms  []Terms // of the sides that have any
	// Values are what the rules' game_status shows of the game as a whole.
	Values []Field
}

// A UnitStatus is one unit in a fight.
type UnitStatus struct {
	Name, Side string
	Out, Away  bool
	Waiting    bool // it is away because it has yet to arrive
	Bystander  bool // it takes no part in the fight
	Tracks     []Track
	Applied    []string // the traits that play has given it, such as conditions
	// Values are what the rules' unit_status shows of it, such as its position.
	Values []Field
	// Distance is what the rules' status_distance gives from the unit whose turn it is, or is next. It may be none.
	Distance value.Value
}

// A Track is what is left of a resource.
type Track struct {
	Name       string
	Left, Full int64
}

// Status returns how the fight under way stands or, failing that, how the last one ended. It is nil if there has been none.
func (g *Game) Status(ctx context.Context) (status *Status, err error) {
	if !g.loop.Fighting() {
		return g.ended, nil
	}
	err = g.imagine(ctx, func() { status = statusOf(g.loop) })
	return status, err
}

func statusOf(loop *fight.Loop) *Status {
	recorder, f := loop.Trace, &loop.Fight
	loop.Trace = nil
	status := &Status{Scene: f.Scene.Value.Filled(), Round: int(f.Round.Int()), Over: !f.Winner.Value.IsNone(),
		Winner: f.Winner.Value.Filled(), Turn: f.Turn.Value.Filled()}
	if !status.Over && status.Turn == "" {
		status.Next = loop.Next().OrNone().Filled()
	}
	status.Taken = int(f.Next.Int())
	for _, unit := range f.Queue.Items() {
		status.Order = append(status.Order, unit.String())
	}
	for _, v := range f.Units.Items() {
		u := state.AsUnit(v)
		unit := UnitStatus{Name: u.Name(), Side: u.Side(), Out: loop.Stats.IsOut(u), Away: !u.InScene()}
		unit.Bystander = f.Declared().AreBystanders(u.Slots[state.UnitSide].Value)
		unit.Waiting = u.Slots[state.UnitWaiting].True()
		for _, stat := range u.Sheet().Of.Stats {
			if spec := u.Sheet().Of.Specs[stat.ID]; spec.Kind == model.Track && !spec.Hidden {
				full, _ := loop.Stats.Full(u, stat, &spec.Pos).AsInt()
				unit.Tracks = append(unit.Tracks, Track{stat.Name(), u.Kept(stat).Int(), full})
			}
		}
		for _, h := range derived.Of(u).Copies {
			if h.Entry == nil && h.Parent == nil && derived.IsOn(h) && !h.Trait.IsUnlisted() {
				unit.Applied = append(unit.Applied, h.Name())
			}
		}
		status.Units = append(status.Units, unit)
	}
	status.Terms = termsOf(loop)
	showValues(loop, status)
	loop.Trace = recorder
	return status
}
