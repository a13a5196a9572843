package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// OrderRules numbers some new rules from first on, and records each one's reads and effects.
func OrderRules(rules []*model.Rule, first int) {
	slices.SortStableFunc(rules, func(x, y *model.Rule) int {
		return cmp.Or(cmp.Compare(x.Layer, y.Layer), strings.Compare(x.Owner, y.Owner))
	})
	for i, rule := range rules {
		rule.Order = first + i
		rule.Effects = rule.Body.Body.Effects
		rule.Reads = model.Reads(rule.Body.Body, model.StepValue)
		if rule.When != nil {
			rule.Reads.AddAll(model.Reads(rule.When.Body, model.StepValue))
		}
	}
}

// AttachRules marks the points of each action that rules reach, and returns how many there are.
func AttachRules(actions []*model.Action, rules []*model.Rule, budget link.Budget) int {
	heirs := map[*model.Action][]*model.Action{}
	for _, action := range actions {
		for _, ancestor := range action.Lineage {
			heirs[ancestor] = append(heirs[ancestor], action)
		}
	}
	type pointKey struct {
		family *model.Action
		slot   int
		kind   model.RuleKind
	}
	ids := map[pointKey]int{}
	for _, rule := range rules {
		if rule.Action == nil {
			continue
		}
		key := pointKey{rule.Action.Lineage[0], rule.Slot, rule.Kind}
		if _, known := ids[key]; !known {
			ids[key] = len(ids)
		}
		rule.Point = ids[key]
		budget.Charge(len(heirs[rule.Action])/4, 0, rule.Pos)
		for _, action := range heirs[rule.Action] {
			point := pointFor(action, rule)
			if *point == nil {
				*point = &model.Point{ID: rule.Point}
				action.IsReached = true
			}
			(*point).Effects |= rule.Effects
			(*point).Reads.AddAll(rule.Reads)
		}
	}
	return len(ids)
}

// pointFor returns where the action keeps the point that a rule is at.
func pointFor(a *model.Action, rule *model.Rule) **model.Point {
	switch {
	case rule.Slot < 0 && rule.Kind == model.Before:
		return &a.Before
	case rule.Slot < 0:
		return &a.After
	case rule.Kind == model.Before:
		return &a.Steps[rule.Slot].Before
	case rule.Kind == model.After:
		return &a.Steps[rule.Slot].After
	}
	return &a.Steps[rule.Slot].Modify
}

// ReusePoints attaches new rules to the actions' existing points. The actions are shared and cannot change, so it
// reports false if a rule needs a new point, or has reads or effects that its point does not already allow for.
func ReusePoints(actions []*model.Action, rules []*model.Rule) bool {
	for _, rule := range rules {
		for _, action := range actions {
			if rule.Action == nil || !action.Is(rule.Action) {
				continue
			}
			point := *pointFor(action, rule)
			if point == nil || !point.Reads.Covers(rule.Reads) || rule.Effects&^point.Effects != 0 {
				return false
			}
			rule.Point = point.ID
		}
	}
	return true
}
