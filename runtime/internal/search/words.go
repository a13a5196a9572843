package search

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Description is one tactic in a GM's words.
type Description struct{ Side, Unit, Text string }

// Describe returns the tactics, unit by unit. A unit's decisions are in the order in which they were first improved,
// which is mostly that of their gains. Of the tactics for one decision, the first that applies is followed.
func (p *Plan) Describe() (described []Description) {
	if p == nil {
		return nil
	}
	age := map[decision]int{}
	for place, t := range p.tactics {
		age[t.decision] = place
	}
	inOrder := func(a, b *tactic) int {
		return cmp.Or(cmp.Compare(a.side, b.side), cmp.Compare(a.unit, b.unit), cmp.Compare(age[b.decision], age[a.decision]))
	}
	for _, t := range slices.SortedStableFunc(slices.Values(p.tactics), inOrder) {
		described = append(described, Description{t.side, t.unit, t.sentence()})
	}
	return described
}

func (t *tactic) sentence() string {
	var conditions []string
	for _, c := range t.when {
		conditions = append(conditions, c.words(t))
	}
	who := cmp.Or(t.unit, "The side "+t.side)
	switch {
	case conditions != nil:
		return fmt.Sprintf("%s %s when %s.", who, t.deed(), strings.Join(conditions, " and "))
	case len(t.steps) > 1:
		return fmt.Sprintf("%s %s, and so on.", who, t.deed())
	case t.steps[0].kind == takeMove:
		return fmt.Sprintf("%s %s whenever possible.", who, t.deed())
	}
	return fmt.Sprintf("%s %s.", who, t.deed())
}

// filledIn is a part of a question that differs from one asking to the next.
var filledIn = regexp.MustCompile(`\{([^{}]|\{[^{}]*\})*\}`)

func (t *tactic) deed() string {
	if t.topic != "" {
		question := filledIn.ReplaceAllString(strings.TrimSuffix(strings.TrimPrefix(t.topic, `"`), `"`), "…")
		return fmt.Sprintf(`answers "%s" with %s`, strings.ReplaceAll(question, `\"`, `"`), t.steps[0].words())
	}
	var parts []string
	for start := 0; start < len(t.steps); {
		times := 1
		for start+times < len(t.steps) && t.steps[start+times] == t.steps[start] {
			times++
		}
		part := t.steps[start].words()
		if times > 1 {
			part += fmt.Sprintf(" for %d turns", times)
		}
		parts = append(parts, part)
		start += times
	}
	return strings.Join(parts, ", then ")
}

func (o option) words() string {
	switch o.kind {
	case asUsual:
		return "acts as usual"
	case takeMove:
		return "uses " + o.moveWords()
	case passTurn:
		return "does nothing"
	case avoidMove:
		return "does not use " + o.name
	case focusOn:
		return "goes for " + o.target + " first"
	case giveHighest:
		return "the most"
	case giveLowest:
		return "the least"
	case giveMostHurt:
		return "whoever is most hurt"
	case giveAll:
		return "all of them"
	case giveNone:
		return "none of them"
	case giveWith:
		return o.name + " as well"
	case giveWithout:
		return "the usual, but for " + o.name
	}
	return cmp.Or(map[string]string{"true": "yes", "false": "no"}[o.name], o.name)
}

func (o option) moveWords() string {
	words := o.name
	details := slices.DeleteFunc([]string{o.via, o.choice}, func(detail string) bool {
		return detail == "" || strings.EqualFold(detail, o.name)
	})
	if len(details) > 0 {
		words += " (" + strings.Join(details, ", ") + ")"
	}
	switch {
	case o.target != "":
		return words + " on " + o.target
	case o.aim == atFoe:
		return words + " on the most hurt foe"
	case o.aim == atFriend:
		return words + " on the most hurt of the side"
	}
	return words
}

func (c condition) words(t *tactic) string {
	subject := cmp.Or(t.unit, "a unit")
	if c.owner == ofOther {
		subject = t.otherParty()
	}
	amount := strconv.FormatFloat(c.bound, 'g', 6, 64)
	if c.kind == healthFact {
		amount += "%"
	}
	bound, negation := amount+" or more", ""
	if c.isAtMost {
		bound, negation = amount+" or less", "not "
	}
	name := strings.TrimSpace(c.trait + " " + c.name)
	if c.owner != ofGame {
		name = subject + "'s " + name
	}
	switch {
	case c == inFirstRound:
		return "it is the first round"
	case c.kind == roundFact:
		return "the round is " + bound
	case c.kind == healthFact:
		return subject + "'s health is " + bound
	case c.kind == foesFact:
		return "the foes left are " + bound
	case c.kind == figureFact:
		return fmt.Sprintf("figure %d in the question is %s", c.place+1, bound)
	case c.kind == truthFact:
		return name + " is " + negation + "true"
	case c.kind == textFact:
		return fmt.Sprintf(`%s is %s"%s"`, name, negation, c.text)
	case c.kind != appliedFact:
		return name + " is " + bound
	case c.isAtMost && c.bound == 0:
		return subject + " does not have " + c.name
	case !c.isAtMost && c.bound == 1:
		return subject + " has " + c.name
	}
	return fmt.Sprintf("%s has %s of %s", subject, bound, c.name)
}

func (t *tactic) otherParty() string {
	switch first := t.steps[0]; {
	case t.topic != "":
		return "the other party"
	case first.aim != atNobody || first.kind == focusOn:
		return "the target"
	}
	return "the most hurt foe"
}
