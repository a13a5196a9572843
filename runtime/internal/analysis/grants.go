package analysis

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// CheckGrants reports traits that grant one another without end, or beyond what a unit may hold.
func CheckGrants(rules *model.Rules) diag.List {
	var granted func(entries []*model.Entry) []*model.Trait
	granted = func(entries []*model.Entry) []*model.Trait {
		var traits []*model.Trait
		for _, entry := range entries {
			traits = append(append(traits, entry.Trait), granted(entry.Inside)...)
		}
		return traits
	}
	var faults diag.List
	grantedBy := func(trait *model.Trait) []*model.Trait { return granted(trait.Entries) }
	findCycles(rules.Traits, grantedBy, func(cycle []*model.Trait) {
		circle := cycleText(model.NamesOf(cycle))
		faults = append(faults, diag.New(cycle[0].Pos, diag.Cycle, "these grant one another in a circle: %s", circle))
	})
	if len(faults) > 0 {
		return faults
	}
	sizes := map[*model.Trait]int{}
	var size func(*model.Trait) int
	size = func(trait *model.Trait) int {
		if sizes[trait] == 0 {
			total := 1
			for _, inner := range granted(trait.Entries) {
				total = min(total+size(inner), rules.Limits.Units+1)
			}
			sizes[trait] = total
		}
		return sizes[trait]
	}
	for _, trait := range rules.Traits {
		held := size(trait)
		if held > rules.Limits.Units {
			return diag.List{diag.From(limit.Exceeded(rules.Limits.Units, "traits held by one unit"), trait.Pos)}
		}
	}
	return nil
}
