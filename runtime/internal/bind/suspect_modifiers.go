package bind

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A futility says why a modifier can have no effect. The zero value says that it can have one.
type futility struct{ why, fix string }

// A bearer is what a modifier is written in: a trait, or a sheet or noun of units.
type bearer struct {
	*model.Conduct
	trait *model.Trait
	noun  *model.Noun
}

// checkModifiers warns of the new modifiers that can have no effect. Heirs have their own copies of one, so it is
// enough that it works in any of them.
func (b *binder) checkModifiers(sheets []*model.Sheet, traits []*model.Trait) {
	var bearers []bearer
	each(b.Nouns, func(noun *model.Noun) { bearers = append(bearers, bearer{Conduct: &noun.Conduct, noun: noun}) })
	each(sheets, func(sheet *model.Sheet) { bearers = append(bearers, bearer{Conduct: &sheet.Conduct, noun: sheet.Of}) })
	each(traits, func(trait *model.Trait) { bearers = append(bearers, bearer{Conduct: &trait.Conduct, trait: trait}) })
	futile, works := map[diag.Pos]futility{}, map[diag.Pos]bool{}
	for _, bearer := range bearers {
		for _, rule := range bearer.Rules {
			if rule.Kind > model.ModifyStep || b.Program.SightOf(rule.Pos).BuiltIn {
				continue
			}
			if f := b.futilityOf(rule, bearer); f.why != "" {
				futile[rule.Pos] = f
			} else {
				works[rule.Pos] = true
			}
		}
	}
	for _, rule := range b.rules {
		if f, isFutile := futile[rule.Pos]; isFutile && !works[rule.Pos] {
			b.suspect(rule.Pos, "this modifier has no effect, since %s", f.why).Fix = f.fix
		}
	}
}

func (b *binder) futilityOf(rule *model.Rule, in bearer) futility {
	b.budget.Charge(1+len(in.Rules)/8, 0, rule.Pos)
	if slices.ContainsFunc(in.Rules, func(other *model.Rule) bool { return alwaysLosesTo(rule, other) }) {
		return futility{"another beside it always settles the same value with =", "give that one a when, or join the two"}
	}
	switch rule.Kind {
	case model.ModifyStat:
		return futilityOnStat(rule, in.noun)
	case model.ModifyValue:
		return b.futilityOnValue(rule, in.trait)
	default:
		return b.futilityOnStep(rule)
	}
}

// alwaysLosesTo reports whether another modifier of the same bearer overrules r wherever it applies.
func alwaysLosesTo(r, other *model.Rule) bool {
	if other.Kind != r.Kind || other.Change != model.Settle || other.When != nil || r.Change == model.Settle && other.Order <= r.Order {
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

// futilityOnStat takes a nil noun for a trait, which a unit of any noun may hold.
func futilityOnStat(rule *model.Rule, noun *model.Noun) futility {
	stat := rule.Stat
	if rule.Which != nil && rule.Which.Body.Op == model.Const {
		stat, _ = rule.Which.Body.Value.Thing().(*model.Stat)
	}
	switch {
	case stat == nil:
	case stat.Noun == "state":
		return futility{stat.Name() + " is a state, which effects change and modifiers do not", "set it in a hook"}
	case noun != nil && noun.Specs[stat.ID] == nil:
		return futility{
			model.WithArticle(noun.Name()) + " has no " + stat.Name(),
			fmt.Sprintf("add it with patch unit %s { %s %s = … }", noun.Name(), stat.Noun, stat.Name()),
		}
	}
	return futility{}
}

func (b *binder) futilityOnValue(rule *model.Rule, trait *model.Trait) futility {
	if rule.OnActive && rule.Change != model.Settle {
		return futility{"active is true or false, which only = can change", "write = false or = true, and then a when"}
	}
	modified := trait // nil for a parent that could be any trait
	if rule.OnParent {
		modified = trait.Owner
	}
	hasField := func(t *model.Trait) bool { return rule.Field.IndexIn(t.Shape) >= 0 }
	name := rule.Field.Name.String()
	if modified == nil && slices.ContainsFunc(b.Traits, hasField) {
		return futility{}
	}
	if modified == nil || !hasField(modified) {
		return b.futilityOnMissingValue(name)
	}
	switch index := rule.Field.IndexIn(modified.Shape); {
	case index == model.PriceSpec && modified.IsFacet && !modified.Specs[model.PriceSpec].Pos.Known():
		return futility{"a facet with no price of its own is paid for by its cost", "modify its cost"}
	case index == model.StageSpec && !modified.IsFacet && !b.isValueRead(name):
		return futility{why: "only a facet is priced at a stage"}
	}
	return futility{}
}

func (b *binder) futilityOnMissingValue(name string) futility {
	f := futility{why: "a modifier changes only a value that a trait declares, and " + name + " is not one"}
	switch member := b.Member(name); {
	case member.Stat != nil:
		f.fix = "to change the holder's, write self." + name
	case member.Property == model.PropRounds || member.Property == model.PropEnds:
		f.fix = "give " + name + " to apply"
	case member.Property == model.PropSubtotal:
		f.fix = "modify the cost"
	}
	return f
}

// futilityOnStep looks at via, the one slot that an action may have without setting it.
func (b *binder) futilityOnStep(rule *model.Rule) futility {
	setsVia := func(action *model.Action) bool {
		return action.Is(rule.Action) && (action.Steps[model.ViaSlot].IsParam || model.Reads(action.Body.Body, model.SetStep).Has(model.ViaSlot))
	}
	if rule.Slot != model.ViaSlot || slices.ContainsFunc(b.Actions, setsVia) {
		return futility{}
	}
	return futility{why: "via is neither a parameter nor a step of " + rule.Action.Name()}
}

// checkParentless warns of a sheet's entries whose only rules modify a parent, which they do not have there.
// A trait with a require is left to say for itself where it belongs.
func (b *binder) checkParentless(sheet *model.Sheet) {
	needsNoParent := func(rule *model.Rule) bool { return !rule.OnParent }
	for _, entry := range sheet.Entries {
		rules := entry.Trait.Rules
		if len(rules) > 0 && len(entry.Trait.Requires) == 0 && !slices.ContainsFunc(rules, needsNoParent) {
			b.suspect(entry.Pos, "%s modifies its parent, which has no effect here, since it is not inside anything", entry.Trait.Name()).
				WithFix("put it in the braces of the entry that it should change").WithNote(rules[0].Pos, "the modifier")
		}
	}
}
