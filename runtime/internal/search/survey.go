package search

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A survey notes what is on offer in some fights. A nil survey notes nothing.
type survey struct {
	offers map[offer]offerNotes
	// situations has the facts at each start of the watched tactic.
	watched    *tactic
	situations []map[fact]float64
}

// An offer is an option at a decision.
type offer struct {
	decision
	option
}

// outline returns what is left of an offer without who has it, and which way it is taken.
func (o offer) outline() offer {
	if o.topic != "" {
		return offer{decision: decision{topic: o.topic}}
	}
	return offer{option: option{name: o.name, via: o.via, choice: o.choice, aim: o.aim}}
}

type offerNotes struct {
	trait      string // the outermost that it comes from, if any
	isHomebrew bool   // it is not built in, so the rules' tactics may know nothing of it
	stands     bool   // a player gives one answer for the whole scene
}

func newSurvey(watched *tactic) *survey {
	return &survey{offers: map[offer]offerNotes{}, watched: watched}
}

func (s *survey) noteTurn(p *Player, u *state.Unit) {
	if s == nil || s.watched != nil {
		return
	}
	here := decision{role: roleOf(u)}
	for _, move := range eval.Quietly(p.loop.Thread, func() []value.Value { return p.legalMoves(u) }) {
		parts := resolve.PartsOf(move)
		notes := offerNotes{trait: outermost(parts.Via), isHomebrew: p.isHomebrew(parts.Action.Pos)}
		aimed := optionOf(u, move)
		s.offers[offer{here, aimed}] = notes
		if aimed.aim != atNobody {
			aimed.target = ""
			s.offers[offer{here, aimed}] = notes
		}
	}
}

// noteQuestion notes the options that give another answer than the default.
func (s *survey) noteQuestion(p *Player, here decision, q resolve.Question) {
	if s == nil || s.watched != nil {
		return
	}
	notes := offerNotes{stands: q.Stands}
	for _, f := range p.loop.Frames() {
		if f.This != nil && f.This.Holder == q.Who {
			notes.trait = outermost(f.This)
		}
		notes.isHomebrew = notes.isHomebrew || f.Hook != nil && p.isHomebrew(f.Hook.Pos) || f.Run != nil && p.isHomebrew(f.Run.Pos)
	}
	for _, o := range answerOptions(q) {
		if answer, isOffered := p.findAnswer(q, o); isOffered && !value.Equal(answer, q.Default) {
			s.offers[offer{here, o}] = notes
		}
	}
}

func (p *Player) isHomebrew(pos diag.Pos) bool { return !p.loop.Rules.Program.IsBuiltInText(pos) }

// outermost returns the name of the trait that a copy is, or is inside. It is "" for nil.
func outermost(h *state.Held) (name string) {
	for ; h != nil; h = h.Parent {
		name = h.Name()
	}
	return name
}

func (s *survey) noteStart(t *tactic, at situation) {
	const mostSituations = 64
	if s != nil && s.watched == t && len(s.situations) < mostSituations {
		s.situations = append(s.situations, at.all())
	}
}

func (s *survey) add(other *survey) {
	maps.Copy(s.offers, other.offers)
	s.situations = append(s.situations, other.situations...)
}

// sorted returns the offers to one side, in an order that never varies.
func (s *survey) sorted(side string) []offer {
	offers := slices.DeleteFunc(slices.Collect(maps.Keys(s.offers)), func(o offer) bool { return o.side != side })
	slices.SortFunc(offers, func(a, b offer) int {
		return cmp.Or(a.decision.compare(b.decision), a.option.compare(b.option))
	})
	return offers
}

// conditions returns those that split the situations in which the watched tactic started. The plainest come first.
func (s *survey) conditions() []condition {
	const mostBounds = 4
	facts := map[fact]bool{}
	for _, situation := range s.situations {
		for f := range situation {
			facts[f] = true
		}
	}
	var conditions []condition
	for _, f := range slices.SortedFunc(maps.Keys(facts), fact.compare) {
		levels := make([]float64, len(s.situations))
		for i, situation := range s.situations {
			levels[i] = situation[f]
		}
		slices.Sort(levels)
		distinct := slices.Compact(slices.Clone(levels))
		bounds := distinct
		if len(distinct) > mostBounds+1 {
			bounds = slices.Compact(append(distinct[:1:1], evenlySpaced(levels, mostBounds)...))
		}
		for _, bound := range bounds {
			if above := slices.Index(distinct, bound) + 1; above < len(distinct) {
				conditions = append(conditions, condition{f, true, bound}, condition{f, false, distinct[above]})
			}
		}
	}
	return conditions
}
