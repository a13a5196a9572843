package workbench

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// hasLevels reports whether a trait's own code, or that of its facets, reads its level.
func (c *catalog) hasLevels(trait *model.Trait) (reads bool) {
	// note looks for the level of an owner, which is this or, from a facet, parent.
	note := func(isOwner func(*model.Node) bool) func(*model.Node) {
		return func(n *model.Node) {
			isLevel := n.Op == model.Field && n.Member().IndexIn(trait.Shape) == model.LevelSpec
			reads = reads || isLevel && isOwner(n.Kids[0])
		}
	}
	c.walk(trait, note(func(owner *model.Node) bool { return owner.Op == model.This }))
	for _, facet := range trait.Facets {
		c.walk(facet, note(func(owner *model.Node) bool {
			return owner.Member() != nil && owner.Member().Property == model.PropParent
		}))
	}
	return reads
}

// walk visits each node of a trait's values, rules, grants and actions, and the names that their Lua reads.
func (c *catalog) walk(trait *model.Trait, visit func(*model.Node)) {
	var routines []*model.Routine
	for _, spec := range trait.Specs {
		routines = append(routines, spec.Default, spec.Cost, spec.Min, spec.Max)
	}
	for _, rule := range trait.Rules {
		routines = append(routines, rule.When, rule.Body)
	}
	for _, grant := range trait.Entries {
		for _, given := range grant.Given {
			routines = append(routines, given.Value)
		}
	}
	for _, action := range c.actionsOf(trait) {
		routines = append(routines, action.Body)
	}
	for _, routine := range routines {
		if routine == nil {
			continue
		}
		routine.Body.Walk(func(n *model.Node) {
			visit(n)
			if script := n.Script(); script != nil {
				(&model.Node{Kids: script.Names}).Walk(visit)
			}
		})
	}
}

// priceReads reports whether a trait's price reads a member of the trait, itself or through its other values.
func priceReads(trait *model.Trait, isWanted func(*model.Member) bool) (reads bool) {
	specs := []*model.Spec{trait.Specs[model.CostSpec], trait.Specs[model.PriceSpec]}
	for i := 0; i < len(specs); i++ {
		if specs[i].Default == nil {
			continue
		}
		specs[i].Default.Body.Walk(func(n *model.Node) {
			if n.Op != model.Field || n.Kids[0].Op != model.This {
				return
			}
			reads = reads || isWanted(n.Member())
			if index := n.Member().IndexIn(trait.Shape); index >= 0 && !slices.Contains(specs, trait.Specs[index]) {
				specs = append(specs, trait.Specs[index])
			}
		})
	}
	return reads
}
