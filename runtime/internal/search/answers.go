package search

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

func (p *Player) takeQuestions() {
	host := p.loop.Ask
	p.loop.Ask = func(q resolve.Question) (value.Value, error) {
		p.questions++
		if p.plays(q.Who) {
			q.Default = eval.Quietly(p.loop.Thread, func() value.Value { return p.answer(q) })
		}
		if q.Secret {
			p.noteSecret(q.Who)
		}
		if host != nil {
			return host(q)
		}
		return q.Default, nil
	}
}

func (p *Player) noteSecret(who *state.Unit) {
	side := value.Text("")
	if who != nil {
		side = value.Text(who.Side())
	}
	if !slices.ContainsFunc(p.secretive.Items(), func(known value.Value) bool { return value.Equal(known, side) }) {
		p.loop.Append(&p.secretive, side)
	}
}

func (p *Player) answer(q resolve.Question) value.Value {
	here := decision{roleOf(q.Who), q.Topic}
	p.survey.noteQuestion(p, here, q)
	for _, t := range p.Plan().tactics {
		if !t.covers(here) {
			continue
		}
		answer, isOffered := p.findAnswer(q, t.steps[0])
		if isOffered && p.starts(t, situation{p, q.Who, p.otherParty(q.Who), q.Text}) {
			return answer
		}
	}
	return q.Default
}

// otherParty returns the nearest other unit in the actions under way, or nil.
func (p *Player) otherParty(u *state.Unit) *state.Unit {
	for run := p.loop.Run; run != nil; run = run.Outer {
		for _, party := range [...]*state.Unit{run.Target, run.Actor} {
			if party != nil && party != u {
				return party
			}
		}
	}
	return nil
}

var yesAndNo = []value.Value{value.Bool(true), value.Bool(false)}

// choicesOf returns what may be answered. It is empty if the rules leave that open.
func choicesOf(q resolve.Question) []value.Value {
	if len(q.Choices) == 0 && q.Default.Kind() == value.KindBool {
		return yesAndNo
	}
	return q.Choices
}

// findAnswer returns the answer that an option means, if it is among the choices.
func (p *Player) findAnswer(q resolve.Question, wanted option) (answer value.Value, isOffered bool) {
	choices := choicesOf(q)
	if len(choices) == 0 || q.Several != (wanted.kind >= giveAll) {
		return answer, false
	}
	isWanted := func(choice value.Value) bool { return choice.String() == wanted.name }
	place := slices.IndexFunc(choices, isWanted)
	usual, _ := q.Default.AsList()
	switch wanted.kind {
	case giveHighest:
		return slices.MaxFunc(choices, value.Order), areNumbers(choices)
	case giveLowest:
		return slices.MinFunc(choices, value.Order), areNumbers(choices)
	case giveMostHurt:
		units := slices.DeleteFunc(slices.Clone(choices), func(choice value.Value) bool { return state.AsUnit(choice) == nil })
		return p.mostHurt(units).OrNone(), len(units) > 0
	case giveAll:
		return value.List(slices.Clone(choices)...), true
	case giveNone:
		return value.List(), true
	case giveWith, giveWithout:
		isKept := func(choice value.Value) bool {
			if isWanted(choice) {
				return wanted.kind == giveWith
			}
			return slices.ContainsFunc(usual, func(item value.Value) bool { return value.Equal(item, choice) })
		}
		return value.List(slices.DeleteFunc(slices.Clone(choices), func(choice value.Value) bool { return !isKept(choice) })...), place >= 0
	}
	if place < 0 {
		return answer, false
	}
	return choices[place], true
}

func areNumbers(choices []value.Value) bool {
	return !slices.ContainsFunc(choices, func(choice value.Value) bool { return choice.Kind() != value.KindNumber })
}

// answerOptions returns the ways to answer a question that may be worth trying.
func answerOptions(q resolve.Question) []option {
	const mostNumbers, mostChoices = 6, 32
	choices := choicesOf(q)
	var options []option
	if q.Several {
		options = []option{{kind: giveAll}, {kind: giveNone}}
		for _, choice := range evenlySpaced(choices, mostChoices) {
			options = append(options, option{kind: giveWith, name: choice.String()}, option{kind: giveWithout, name: choice.String()})
		}
		return options
	}
	if areNumbers(choices) {
		options = []option{{kind: giveHighest}, {kind: giveLowest}}
		choices = evenlySpaced(choices, mostNumbers)
	} else {
		options = []option{{kind: giveMostHurt}}
	}
	for _, choice := range evenlySpaced(choices, mostChoices) {
		options = append(options, option{kind: giveAnswer, name: choice.String()})
	}
	return options
}

// evenlySpaced returns no more than most of the items, from all along the list.
func evenlySpaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[(2*i+1)*len(items)/(2*most)]
	}
	return chosen
}
