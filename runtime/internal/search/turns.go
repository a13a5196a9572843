package search

import (
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A turn is what the player keeps while a unit's turn is played.
type turn struct {
	unit *state.Unit
	// These narrow what the rules' tactics choose from.
	avoided []option
	focus   *state.Unit
	// isProbe is set while the rules play only to show whether they give the unit a choice.
	isProbe, wasOffered bool
}

// A pick is the step of a tactic that is to be taken now.
type pick struct {
	option
	move  value.Value
	place int // of the tactic in the plan
	next  int // the step that is to follow
}

var errOffered = errors.New("the rules have come to the choice of a move")

func (p *Player) takeTurns() {
	p.loop.Player = p.playTurn
	p.loop.Steer = p.steer
	if action := p.loop.Rules.Turn; action != nil {
		action.Body.Body.Walk(func(n *model.Node) { p.turnListsMoves = p.turnListsMoves || n.Calls(model.FnMoves) })
	}
}

// playTurn can do what a person can at the prompt: make a move, make another if that one keeps the turn,
// pass, or leave the rest to the rules.
func (p *Player) playTurn(u *state.Unit) {
	interrupted := p.turn // by a unit that was holding its own
	defer func() { p.turn = interrupted }()
	p.turn = turn{unit: u}
	if !p.plays(u) {
		p.loop.PlayByRules(u)
		return
	}
	p.survey.noteTurn(p, u)
	var used []int // each tactic takes one step in a turn
	for p.loop.CanAct(u) {
		chosen, isChosen := p.pickMove(u, used)
		if isChosen && chosen.kind != asUsual && len(used) == 0 && !p.isGivenChoice(u) {
			return
		}
		if isChosen {
			p.advance(u, chosen)
			used = append(used, chosen.place)
		}
		if chosen.kind == asUsual {
			p.loop.PlayByRules(u)
			return
		}
		if chosen.kind == passTurn || !p.make(u, chosen.move) {
			return
		}
	}
}

// playTurnWith plays a turn that starts with a given move. A tactic that would have made it too goes on from there.
func (p *Player) playTurnWith(u *state.Unit, move value.Value) {
	if chosen, isChosen := p.pickMove(u, nil); isChosen && chosen.kind == takeMove && value.Equal(chosen.move, move) {
		p.advance(u, chosen)
	}
	p.turn = turn{}
	if p.make(u, move) {
		p.loop.PlayTurn(u)
	}
}

func (p *Player) advance(u *state.Unit, chosen pick) {
	if len(p.Plan().tactics[chosen.place].steps) > 1 {
		p.loop.Set(p.nextStep(u, chosen.place), value.Int(int64(chosen.next)))
	}
}

// isGivenChoice reports whether the rules' turn lets a unit choose a move, since it may have a stunned one do nothing.
// If it does not, the turn has been played as the rules have it.
func (p *Player) isGivenChoice(u *state.Unit) bool {
	loop := p.loop
	if !p.turnListsMoves {
		if loop.Rules.Turn != nil && loop.MayAct(loop.Rules.Turn, u) {
			return true
		}
		loop.PlayByRules(u)
		return false
	}
	p.turn.isProbe = true
	fault := loop.Try(func() { loop.PlayByRules(u) })
	p.turn.isProbe = false
	if fault != nil && !p.turn.wasOffered {
		loop.Fail(fault.Pos, fault)
	}
	return p.turn.wasOffered
}

// make makes a move, and reports whether the turn goes on. A refusal ends it, or a move could be taken back after its dice.
func (p *Player) make(u *state.Unit, move value.Value) (keepsTurn bool) {
	action := resolve.PartsOf(move).Action
	mayKeepTurn := action.Slot(model.KeepsTurnStep) >= 0
	var record value.Value
	if refusal := p.loop.Refusal(func() { record = p.loop.Take(move, mayKeepTurn) }); refusal != nil {
		p.loop.Announce(u.Name()+"'s", action.Name(), "is refused, and the turn is lost")
		return false
	}
	shape, steps, isRecord := record.AsRecord()
	if !isRecord {
		return false
	}
	place := shape.Index(value.FieldOf(model.KeepsTurnStep))
	return place >= 0 && steps[place] == value.Bool(true)
}

// pickMove returns the step of the first tactic that applies, and notes how the rules' tactics are to be narrowed.
func (p *Player) pickMove(u *state.Unit, used []int) (chosen pick, isChosen bool) {
	here := decision{role: roleOf(u)}
	tactics := p.Plan().tactics
	p.turn.avoided, p.turn.focus = nil, nil
	eval.Quietly(p.loop.Thread, func() bool {
		for _, t := range tactics {
			if t.covers(here) && t.steps[0].steers() {
				p.narrow(u, t)
			}
		}
		for place, t := range tactics {
			if !isChosen && t.covers(here) && !t.steps[0].steers() && !slices.Contains(used, place) {
				chosen, isChosen = p.stepOf(u, t, place)
			}
		}
		return isChosen
	})
	return chosen, isChosen
}

func (p *Player) stepOf(u *state.Unit, t *tactic, place int) (pick, bool) {
	count, due := len(t.steps), 0
	if count > 1 {
		due = int(p.nextStep(u, place).Int())
	}
	for _, at := range []int{due, (due + count - 1) % count}[:min(count, 2)] {
		step := t.steps[at]
		move, target := p.findMove(u, step)
		if step.kind == takeMove && move.IsNone() {
			continue
		}
		if due == 0 && !p.starts(t, situation{Player: p, self: u, other: target}) {
			break
		}
		return pick{step, move, place, (at + 1) % count}, true
	}
	return pick{}, false
}

func (p *Player) legalMoves(u *state.Unit) []value.Value {
	moves, _ := p.loop.Moves(u).AsList()
	return moves
}

// findMove returns the legal move that an option means, or none.
func (p *Player) findMove(u *state.Unit, wanted option) (found value.Value, target *state.Unit) {
	if wanted.kind != takeMove {
		return found, nil
	}
	for _, move := range p.legalMoves(u) {
		parts := resolve.PartsOf(move)
		if parts.Action.Name() != wanted.name {
			continue
		}
		offered := optionOf(u, move)
		if wanted.target == "" {
			offered.target = ""
		}
		aimedAt := state.AsUnit(parts.Target)
		if offered == wanted && (found.IsNone() || p.isBetterTarget(aimedAt, target)) {
			found, target = move, aimedAt
		}
	}
	return found, target
}

func (p *Player) isBetterTarget(u, than *state.Unit) bool {
	if u == nil || than == nil || than == p.turn.focus {
		return false
	}
	return u == p.turn.focus || p.health(u) < p.health(than)
}

// optionOf returns the option that means just this move.
func optionOf(actor *state.Unit, move value.Value) option {
	parts := resolve.PartsOf(move)
	o := option{kind: takeMove, name: parts.Action.Name(), choice: resolve.ChoiceOf(move)}
	if via := parts.Via; via != nil {
		o.via = via.Name()
		if via.Entry != nil {
			o.viaEntry = via.Entry.Pos.Offset
		}
	}
	switch target := state.AsUnit(parts.Target); {
	case target == nil:
		o.target = parts.Target.Filled()
	case target.Side() == actor.Side():
		o.aim, o.target = atFriend, target.Name()
	default:
		o.aim, o.target = atFoe, target.Name()
	}
	return o
}

// narrow takes up a tactic that steers the rules' own, if it applies and leaves them a move.
func (p *Player) narrow(u *state.Unit, t *tactic) {
	step, before := t.steps[0], p.turn
	var target *state.Unit
	for _, move := range p.legalMoves(u) {
		if aimedAt := state.AsUnit(resolve.PartsOf(move).Target); aimedAt != nil && aimedAt.Name() == step.target {
			target = aimedAt
		}
	}
	if step.kind == focusOn && (target == nil || p.turn.focus != nil) || !p.starts(t, situation{Player: p, self: u, other: target}) {
		return
	}
	if step.kind == focusOn {
		p.turn.focus = target
	} else {
		p.turn.avoided = append(p.turn.avoided, step)
	}
	if !slices.ContainsFunc(p.legalMoves(u), func(move value.Value) bool { return !p.isHidden(move) }) {
		p.turn = before
	}
}

func (p *Player) isHidden(move value.Value) bool {
	parts := resolve.PartsOf(move)
	target := state.AsUnit(parts.Target)
	if p.turn.focus != nil && target != nil && target != p.turn.focus && target.Side() != p.turn.unit.Side() {
		return true
	}
	return slices.ContainsFunc(p.turn.avoided, func(avoided option) bool { return avoided.name == parts.Action.Name() })
}

// steer is shown each list of moves that the rules' tactics make, and returns what they are to choose from.
func (p *Player) steer(u *state.Unit, list value.Value) value.Value {
	switch {
	case u != p.turn.unit:
		return list
	case p.turn.isProbe:
		p.turn.wasOffered = true
		p.loop.GiveUp(diag.From(errOffered, diag.Pos{}))
	case p.turn.focus == nil && p.turn.avoided == nil:
		return list
	}
	moves, _ := list.AsList()
	return value.List(slices.DeleteFunc(slices.Clone(moves), p.isHidden)...)
}
