package runtime

import (
	"math/bits"
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A RealRoll is a roll, or the draw of a card, for the people at a table to make.
type RealRoll struct {
	Dice  string  // like "3d6"; "" for a card
	Faces int     // how many are wanted
	Shown []int64 // the faces so far, if some were scripted or a die is to be rolled again
	// TotalWillDo is false if the rules look at each die, or some faces are known already.
	TotalWillDo bool

	Deck        string // "" for a roll
	CardsLeft   int
	IsWholeDeck bool // no card has been drawn since it was shuffled

	// What it is for, as far as there is an action under way. Step needs [Options.Trace], and is the trait if one of
	// its rules makes the roll.
	Actor, Action, Target, Step string
	Using                       string // the first stat or trait that the action was given, if any

	// SoFar and Status are as in a [Question].
	SoFar  Trace
	Status func() *Status

	request chance.Request
}

// Check returns why a text cannot be what came up, or nil if it can. A text gives faces like "6 4 1", a total like "11",
// or a card like "QH".
func (r RealRoll) Check(typed string) error { return r.request.Check(typed) }

// AskForRolls has ask make each roll of dice and each draw from a deck, but for those that are scripted. It returns a text
// that passes [RealRoll.Check], or "" to leave that one to chance. An error undoes the evaluation. Odds and simulations
// never call it. A nil ask leaves all to chance again.
func (g *Game) AskForRolls(ask func(RealRoll) (typed string, err error)) { g.askForRoll = ask }

func (g *Game) realRoll(request chance.Request) (typed string, err error) {
	loop := g.loop
	roll := RealRoll{Deck: request.Deck, CardsLeft: bits.OnesCount64(request.Left), IsWholeDeck: request.IsWhole, request: request}
	if request.Deck == "" {
		roll.Dice = request.Dice.String()
		roll.Faces = request.Wanted()
		roll.Shown = slices.Clone(request.Shown)
		roll.TotalWillDo = !request.NeedsFaces && len(request.Shown) == 0
	}
	if run := loop.Run; run != nil {
		roll.Action = run.Name()
		roll.Target = run.Target.OrNone().Filled()
		roll.Using = usedBy(run)
		roll.Actor = run.Actor.OrNone().Filled()
	}
	if loop.Trace != nil {
		open := loop.Trace.Within(trace.Action, trace.Step, trace.Hook, trace.Modifier)
		if open != nil && open.Kind != trace.Action {
			roll.Step = open.Label
		}
	}
	roll.SoFar, roll.Status = progressOf(loop)
	defer loop.Meter.RestartClock() // a person may take their time
	defer blameHost(&err)
	return g.askForRoll(roll)
}

// usedBy returns the name of the first stat or trait among an action's arguments, or "".
func usedBy(run *eval.Run) string {
	for _, param := range run.Params {
		argument := run.Frame.Locals[param.Slot]
		stat, isStat := argument.Thing().(*model.Stat)
		_, isTrait := argument.Thing().(*model.Trait)
		isUsed := isStat && stat.Slot < 0 || isTrait || state.AsHeld(argument) != nil // a track is not rolled with
		if isUsed && param.Slot > model.TargetSlot {
			return argument.String()
		}
	}
	return ""
}
