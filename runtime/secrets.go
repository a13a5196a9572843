package runtime

import (
	"context"
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/save"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A game's state may hold a secret answer, and fights that were played out from it would give that away. So the call in
// which it was given is played again with each other answer. Those that look the same from the table are all possible.

// A secretCall is a call on the game in which some answer was secret.
type secretCall struct {
	before  checkpoint
	do      func()
	answers []givenAnswer // to all of its questions
}

type givenAnswer struct {
	question resolve.Question
	side     string
	answer   value.Value
}

func (g *Game) noteAnswer(q resolve.Question, answer value.Value) {
	given := givenAnswer{question: q, answer: answer}
	given.question.Choices = slices.Clone(q.Choices)
	if q.Who != nil {
		given.side = q.Who.Side()
	}
	g.answers = append(g.answers, given)
}

// evaluateNotingSecrets is evaluate, but keeps what is needed to play the call again if it had a secret.
func (g *Game) evaluateNotingSecrets(ctx context.Context, do func()) error {
	const mostCalls = 16
	before := g.checkpoint()
	before.secrets = nil // or each call would keep all the earlier ones in memory
	g.answers = nil
	err := g.evaluate(ctx, do)
	hadSecret := slices.ContainsFunc(g.answers, func(a givenAnswer) bool { return a.question.Secret })
	if err == nil && hadSecret && g.loop.Fighting() {
		latest := g.secrets[max(len(g.secrets)-mostCalls+1, 0):]
		g.secrets = append(slices.Clip(latest), secretCall{before, do, g.answers})
	}
	return err
}

// A holding names a track, state or option. It is the same in each replay, though the copy that has it is made anew.
type holding struct {
	unit, trait, name string
	copy              int // among the unit's copies of the trait
}

func (g *Game) holdings() map[holding]*state.Slot {
	slots := map[holding]*state.Slot{}
	for _, global := range g.loop.Rules.States {
		slots[holding{name: global.Name()}] = &g.loop.States[global.ID]
	}
	for _, v := range g.loop.Fight.Units.Items() {
		u := state.AsUnit(v)
		for _, kept := range derived.Of(u).KeptStats {
			if kept != nil {
				slots[holding{unit: u.Name(), name: kept.Spec.Name}] = kept.Slot
			}
		}
		copies := map[string]int{}
		for _, h := range derived.Of(u).Copies {
			if h.Trait == nil {
				continue
			}
			copies[h.Name()]++
			for _, spec := range h.Trait.Specs {
				if spec.Slot >= 0 {
					slots[holding{u.Name(), h.Name(), spec.Name, copies[h.Name()]}] = h.Own(spec.Slot)
				}
			}
		}
	}
	return slots
}

// A replay is how a call turned out.
type replay struct {
	shown string // all that the table saw of it
	held  map[holding]value.Value
}

// replay plays a call again, with one of its answers changed. It returns nil if that fails.
func (g *Game) replay(ctx context.Context, call secretCall, changed int, answer value.Value) (result *replay) {
	now := g.position
	g.position = call.before.position
	loop := g.loop
	ask, source := loop.Ask, *loop.Chance
	defer func() { g.position, loop.Ask, *loop.Chance = now, ask, source }()
	asked := -1
	loop.Ask = func(q resolve.Question) (value.Value, error) {
		asked++
		switch {
		case asked >= len(call.answers) || call.answers[asked].question.Topic != q.Topic:
			return q.Default, nil
		case asked == changed:
			return answer, nil
		}
		return call.answers[asked].answer, nil
	}
	_ = g.imagine(ctx, func() { // a failure shows in there being no result
		if !g.options.Undo || !loop.Revisit(call.before.mark) {
			return
		}
		*loop.Chance = chance.Source{State: call.before.chance}
		recorder := loop.NewRecorder()
		loop.Trace = recorder
		call.do()
		loop.Trace = nil
		held := map[holding]value.Value{}
		for name, slot := range g.holdings() {
			held[name] = slot.Value
		}
		result = &replay{shown: fmt.Sprint(said(recorder.Root.Children), statusOf(loop).Units), held: held}
	})
	return result
}

func said(nodes []*trace.Node) (lines []string) {
	for _, node := range nodes {
		if node.Kind == trace.Say || node.Kind == trace.News {
			lines = append(lines, node.Label)
		}
		lines = append(lines, said(node.Children)...)
	}
	return lines
}

// A secret is an answer that the table cannot tell from some others. Each guess has what the game would hold after one
// of them, in the order of the choices, so that nothing marks out the true one.
type secret struct {
	guesses []map[holding]value.Value
	truth   map[holding]value.Value
}

func cannotGuess(given givenAnswer) error {
	return diag.New(diag.Pos{}, diag.Refused, "the moves cannot be ranked without giving away a secret answer to %s", given.question.Topic)
}

// secretOf returns what a secret answer may have been. It has no guesses if the answer has been shown, or left no mark.
func (g *Game) secretOf(ctx context.Context, call secretCall, place int, actual *replay) (secret, error) {
	given := call.answers[place]
	answers := resolve.PossibleAnswers(given.question)
	if answers == nil || actual == nil {
		return secret{}, cannotGuess(given)
	}
	found := secret{truth: map[holding]value.Value{}}
	for i, answer := range answers {
		if slices.ContainsFunc(answers[:i], func(earlier value.Value) bool { return value.Equal(earlier, answer) }) {
			continue
		}
		other := g.replay(ctx, call, place, answer)
		if other == nil || other.shown != actual.shown {
			continue
		}
		found.guesses = append(found.guesses, other.held)
		for name, v := range other.held {
			if was, isKnown := actual.held[name]; isKnown && !looksAlike(was, v) {
				found.truth[name] = was
			}
		}
	}
	if len(found.truth) == 0 {
		return secret{}, ctx.Err()
	}
	if call.before.loop != g.loop { // the guesses may hold things of the rules as they were
		return secret{}, cannotGuess(given)
	}
	return found, ctx.Err()
}

func looksAlike(a, b value.Value) bool { return a == b || a.Quoted() == b.Quoted() }

// worldsSeenBy returns the ways that the game may stand, for all that a side knows.
func (g *Game) worldsSeenBy(ctx context.Context, side string) (worlds []*save.Snapshot, err error) {
	const mostWorlds = 12
	var secrets []secret
	count := 1
	for _, call := range g.secrets {
		actual := g.replay(ctx, call, -1, value.Value{})
		for place, given := range call.answers {
			if !given.question.Secret || given.side == side {
				continue
			}
			found, err := g.secretOf(ctx, call, place, actual)
			if err != nil {
				return nil, err
			}
			if len(found.guesses) > 0 {
				secrets = append(secrets, found)
				count = max(count, len(found.guesses))
			}
		}
	}
	for world := range min(count, mostWorlds) {
		err = g.imagine(ctx, func() {
			g.suppose(secrets, world*count/min(count, mostWorlds))
			worlds = append(worlds, save.Capture(g.loop.Resolver, g.names, g.values, g.rules.stack.Limits.Bytes))
		})
		if err != nil {
			return nil, err
		}
	}
	return worlds, nil
}

// suppose puts one guess at each secret in place of the truth, but not where play has written over that since.
func (g *Game) suppose(secrets []secret, guess int) {
	slots, supposed := g.holdings(), map[*state.Slot]value.Value{}
	for i, s := range secrets {
		held := s.guesses[(guess+i)%len(s.guesses)]
		for name := range s.truth {
			slot := slots[name]
			if v, isKnown := held[name]; isKnown && slot != nil && looksAlike(slot.Value, s.truth[name]) {
				supposed[slot] = v
			}
		}
	}
	for slot, v := range supposed {
		g.loop.Set(slot, v)
	}
}
