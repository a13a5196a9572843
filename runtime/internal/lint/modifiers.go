package lint

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A noEffect says why a modifier can have no effect. The zero value says that it can have one.
type noEffect struct{ why, fix string }

// A ruleOwner is what a modifier is written in: a trait, or a sheet or noun of units.
type ruleOwner struct {
	*model.Conduct
	trait *model.Trait
	noun  *model.Noun
}

// checkModifiers warns of the new modifiers that can have no effect.
// Each heir has its own copy of an inherited modifier, and there is no warning if any copy has an effect.
func (l *linter) checkModifiers() {
	var owners []ruleOwner
	for _, noun := range l.Nouns {
		owners = append(owners, ruleOwner{Conduct: &noun.Conduct, noun: noun})
	}
	for _, sheet := range l.batch.Sheets {
		owners = append(owners, ruleOwner{Conduct: &sheet.Conduct, noun: sheet.Of})
	}
	for _, trait := range l.batch.Traits {
		owners = append(owners, ruleOwner{Conduct: &trait.Conduct, trait: trait})
	}
	ineffective := map[diag.Pos]noEffect{}
	works := map[diag.Pos]bool{}
	for _, owner := range owners {
		for _, rule := range owner.Rules {
			if rule.Kind > model.ModifyStep || l.Program.IsBuiltInText(rule.Pos) {
				continue
			}
			if f := l.whyNoEffect(rule, owner); f.why != "" {
				ineffective[rule.Pos] = f
			} else {
				works[rule.Pos] = true
			}
		}
	}
	for _, rule := range l.batch.Rules {
		if f, isIneffective := ineffective[rule.Pos]; isIneffective && !works[rule.Pos] {
			l.suspect(rule.Pos, "this modifier has no effect, since %s", f.why).Fix = f.fix
		}
	}
}

func (l *linter) whyNoEffect(rule *model.Rule, in ruleOwner) noEffect {
	l.budget.Charge(1+len(in.Rules)/8, 0, rule.Pos)
	if slices.ContainsFunc(in.Rules, func(other *model.Rule) bool { return isOverriddenBy(rule, other) }) {
		return noEffect{"another beside it always settles the same value with =", "give that one a when, or join the two"}
	}
	switch rule.Kind {
	case model.ModifyStat:
		return whyNoEffectOnStat(rule, in.noun)
	case model.ModifyValue:
		return l.whyNoEffectOnValue(rule, in.trait)
	default:
		return l.whyNoEffectOnStep(rule)
	}
}

// isOverriddenBy reports whether another modifier of the same owner overrides r wherever it applies.
func isOverriddenBy(r, other *model.Rule) bool {
	if other.Kind != r.Kind || other.Change != model.Settle || other.When != nil {
		return false
	}
	if r.Change == model.Settle && other.Order <= r.Order {
		return false
	}
	switch r.Kind {
	case model.ModifyStat:
		return r.Stat != nil && other.Stat == r.Stat
	case model.ModifyValue:
		return other.OnParent == r.OnParent && other.Field == r.Field
	default:
		return other.Slot == r.Slot && other.Roles == r.Roles && r.Action.Is(other.Action)
	}
}

// whyNoEffectOnStat takes a nil noun for a trait, which a unit of any noun may hold.
func whyNoEffectOnStat(rule *model.Rule, noun *model.Noun) noEffect {
	stat := rule.Stat
	if rule.Which != nil && rule.Which.Body.Op == model.Const {
		stat, _ = rule.Which.Body.Value.Thing().(*model.Stat)
	}
	switch {
	case stat == nil:
	case stat.Noun == "state":
		return noEffect{stat.Name() + " is a state, which effects change and modifiers do not", "set it in a hook"}
	case noun != nil && noun.Specs[stat.ID] == nil:
		return noEffect{
			model.WithArticle(noun.Name()) + " has no " + stat.Name(),
			fmt.Sprintf("add it with patch unit %s { %s %s = … }", noun.Name(), stat.Noun, stat.Name()),
		}
	}
	return noEffect{}
}

func (l *linter) whyNoEffectOnValue(rule *model.Rule, trait *model.Trait) noEffect {
	if rule.OnActive && rule.Change != model.Settle {
		return noEffect{"active is true or false, which only = can change", "write = false or = true, and then a when"}
	}
	modified := trait // nil for a parent that could be any trait
	if rule.OnParent {
		modified = trait.Owner
	}
	hasField := func(t *model.Trait) bool { return rule.Field.IndexIn(t.Shape) >= 0 }
	name := rule.Field.Name.String()
	if modified == nil && slices.ContainsFunc(l.Traits, hasField) {
		return noEffect{}
	}
	if modified == nil || !hasField(modified) {
		return l.whyNoEffectOnMissingValue(name)
	}
	switch index := rule.Field.IndexIn(modified.Shape); {
	case index == model.PriceSpec && modified.IsFacet && !modified.Specs[model.PriceSpec].IsDeclared():
		return noEffect{"a facet with no price of its own is paid for by its cost", "modify its cost"}
	case index == model.StageSpec && !modified.IsFacet && !l.batch.Mentions.readsValue(l.Rules, name):
		return noEffect{why: "only a facet is priced at a stage"}
	}
	return noEffect{}
}

func (l *linter) whyNoEffectOnMissingValue(name string) noEffect {
	f := noEffect{why: "a modifier changes only a value that a trait declares, and " + name + " is not one"}
	switch member := l.Member(name); {
	case member.Stat != nil:
		f.fix = "to change the holder's, write self." + name
	case member.Property == model.PropRounds || member.Property == model.PropEnds:
		f.fix = "give " + name + " to apply"
	case member.Property == model.PropSubtotal:
		f.fix = "modify the cost"
	}
	return f
}

// whyNoEffectOnStep looks at via, the one slot that an action may have without setting it.
func (l *linter) whyNoEffectOnStep(rule *model.Rule) noEffect {
	setsVia := func(action *model.Action) bool {
		if !action.Is(rule.Action) {
			return false
		}
		return action.Steps[model.ViaSlot].IsParam || model.Reads(action.Body.Body, model.SetStep).Has(model.ViaSlot)
	}
	if rule.Slot != model.ViaSlot || slices.ContainsFunc(l.Actions, setsVia) {
		return noEffect{}
	}
	return noEffect{why: "via is neither a parameter nor a step of " + rule.Action.Name()}
}

// checkParentless warns of a sheet's entries whose only rules modify a parent, which they do not have there.
// A trait with a require is left to say for itself where it belongs.
func (l *linter) checkParentless(sheet *model.Sheet) {
	needsNoParent := func(rule *model.Rule) bool { return !rule.OnParent }
	for _, entry := range sheet.Entries {
		rules := entry.Trait.Rules
		if len(rules) > 0 && len(entry.Trait.Requires) == 0 && !slices.ContainsFunc(rules, needsNoParent) {
			l.suspect(entry.Pos, "%s modifies its parent, which has no effect here, since it is not inside anything", entry.Trait.Name()).
				WithFix("put it in the braces of the entry that it should change").WithNote(rules[0].Pos, "the modifier")
		}
	}
}
