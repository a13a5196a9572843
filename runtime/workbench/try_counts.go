package workbench

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// ruleCounts watches the fights of a tryout, and counts how often each rule and action of the trait comes into play.
type ruleCounts struct {
	all      []*ruleCount
	byRule   map[*model.Rule]*ruleCount
	byAction map[*model.Action]*ruleCount
	// effort counts all the actions and rules of all units, as a measure of the work done.
	effort int

	bout *bout
	seed uint64
}

type ruleCount struct {
	RuleUse
	part   *model.Trait
	rule   *model.Rule   // or else
	action *model.Action // this
	// isPassedOn says that anyone may have the rule: the trait applies this part, or the rule is a unit noun's.
	isPassedOn bool

	// seeds are those of the fights in which it applied.
	seeds       []uint64
	wasWeighed  bool // it applied while a move was weighed
	wasDeclined bool // its when was false
}

func newRuleCounts(p *tryPlan) *ruleCounts {
	c := &ruleCounts{byRule: map[*model.Rule]*ruleCount{}, byAction: map[*model.Action]*ruleCount{}}
	add := func(part *model.Trait, text string, pos diag.Pos) *ruleCount {
		count := &ruleCount{RuleUse: RuleUse{Owner: part.Name(), Rule: text, Pos: pos}, part: part, isPassedOn: p.isPassedOn[part]}
		c.all = append(c.all, count)
		return count
	}
	for _, part := range p.parts {
		for _, action := range p.actions[part] {
			c.byAction[action] = add(part, "action "+action.Name(), action.Pos)
			c.byAction[action].action = action
		}
		for _, rule := range ownRules(part) {
			c.byRule[rule] = add(part, rule.Header, rule.Pos)
			c.byRule[rule].rule = rule
		}
	}
	for _, rule := range p.unitRules {
		// Each noun that inherits a rule has its own copy.
		i := slices.IndexFunc(c.all, func(count *ruleCount) bool { return count.Pos == rule.Pos })
		if i >= 0 {
			c.byRule[rule] = c.all[i]
			continue
		}
		count := add(p.trait, rule.Header, rule.Pos)
		count.Owner, count.rule, count.isPassedOn = rule.Owner, rule, true
		c.byRule[rule] = count
	}
	return c
}

// begin starts the count of a fight.
func (c *ruleCounts) begin(b *bout, seed uint64) {
	const effortOfANewGame = 150
	c.effort += effortOfANewGame
	c.bout, c.seed = b, seed
	for _, count := range c.all {
		if b.build.mayHave(count.part) {
			count.Of++
		}
	}
}

// mayHave is false for a facet that the build leaves out.
func (b *build) mayHave(part *model.Trait) bool {
	isAsked := b.facet == nil && slices.ContainsFunc(b.choices, func(item lang.Item) bool {
		listed, isEntry := item.(*lang.Decl)
		return isEntry && value.Fold(listed.Name.Text) == value.Fold(part.Name())
	})
	isOptional := part.IsFacet && part.Owner != nil && !slices.ContainsFunc(b.trait.Entries, func(grant *model.Entry) bool {
		return grant.Trait.Name() == part.Name()
	})
	return !isOptional || isAsked || b.facet != nil && b.facet.trait.Name() == part.Name()
}

func (c *ruleCounts) isHolder(u *state.Unit, count *ruleCount) bool {
	return u != nil && (count.isPassedOn || slices.Contains(c.bout.holders, u.Name()))
}

// Rule counts a rule of the trait, if it is a holder's.
func (c *ruleCounts) Rule(rule *model.Rule, holder *state.Unit, applied, isWeighed bool) {
	c.effort++
	count := c.byRule[rule]
	if count == nil || !c.isHolder(holder, count) {
		return
	}
	switch {
	case !applied:
		count.wasDeclined = true
	case isStanding(rule):
		c.noteFight(count) // its value is cached, so whoever first asks for it stands for all
	case isWeighed:
		count.wasWeighed = true
	default:
		count.Times++
		c.noteFight(count)
	}
}

func isStanding(rule *model.Rule) bool {
	return rule.Kind == model.ModifyStat || rule.Kind == model.ModifyValue
}

// Action counts an action of the trait, or of its heirs, if a holder takes it.
func (c *ruleCounts) Action(action *model.Action, actor *state.Unit) {
	c.effort++
	for _, ancestor := range action.Lineage {
		if count := c.byAction[ancestor]; count != nil && c.isHolder(actor, count) {
			count.Times++
			c.noteFight(count)
		}
	}
}

func (c *ruleCounts) noteFight(count *ruleCount) {
	if len(count.seeds) == 0 || count.seeds[len(count.seeds)-1] != c.seed {
		count.seeds = append(count.seeds, c.seed)
	}
}

// uses returns the counts of the rules that someone had.
func (c *ruleCounts) uses() []RuleUse {
	uses := []RuleUse{}
	for _, count := range c.all {
		use := count.RuleUse
		use.Applied = len(count.seeds)
		use.Of = max(use.Of, use.Applied) // a sample character may have had a facet already
		if use.Applied == 0 {
			use.Remark = count.whyNever()
		}
		if use.Of > 0 {
			uses = append(uses, use)
		}
	}
	return uses
}

func (c *ruleCount) whyNever() string {
	rule := c.rule
	switch {
	case c.action != nil && isMove(c.action):
		return "the move was never chosen, or never legal"
	case c.action != nil:
		return "it is not a move, and nothing called it"
	case c.wasWeighed:
		return "it applied only while moves were being weighed"
	case c.wasDeclined && c.mayBeOff():
		return "its when was never true while " + c.Owner + " was on, and a rule does nothing while its trait is switched off"
	case c.wasDeclined:
		return "its when was never true"
	case rule.Kind == model.On:
		return model.Events[rule.Event].Name() + " never came while it was on"
	case rule.Kind == model.ModifyStat && rule.Stat != nil:
		return "nothing read " + rule.Stat.Name() + " while it was on"
	case isStanding(rule):
		return "nothing read that value while it was on"
	case rule.Slot >= 0:
		return rule.Action.Name() + "." + rule.Action.Steps[rule.Slot].Name + " never came up while it was on"
	}
	return rule.Action.Name() + " never came up while it was on"
}

// mayBeOff reports whether the rule belongs to a trait that may start switched off.
func (c *ruleCount) mayBeOff() bool {
	active := c.part.Specs[model.ActiveSpec].Default
	return hasRule(c.part, c.rule) && active != nil && active.Body.Value != value.Bool(true)
}
