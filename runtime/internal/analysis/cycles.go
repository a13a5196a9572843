package analysis

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// findCycles calls report with each cycle that can be reached from roots.
func findCycles[T comparable](roots []T, dependencies func(T) []T, report func(cycle []T)) {
	const open, closed = 1, 2
	marks := make(map[T]uint8, 2*len(roots))
	var path []T
	var visit func(T)
	visit = func(at T) {
		if marks[at] == open {
			report(path[slices.Index(path, at):])
		}
		if marks[at] != 0 {
			return
		}
		marks[at] = open
		path = append(path, at)
		for _, next := range dependencies(at) {
			visit(next)
		}
		marks[at] = closed
		path = path[:len(path)-1]
	}
	for _, root := range roots {
		visit(root)
	}
}

func cycleText(names []string) string { return strings.Join(append(names, names[0]), " → ") }

// A dependency is a node of the dependency graph: a stat of self, a value of a trait, or a setting.
type dependency struct {
	stat    *model.Stat
	isBase  bool
	trait   *model.Trait
	spec    *model.Spec
	setting *model.Global
}

// A unitGraph gives the dependency graph of one possible unit: its noun, its sheet's values and its traits' modifiers.
type unitGraph struct {
	noun  *model.Noun
	given []model.Given
	rules []heldRule
}

type heldRule struct {
	*model.Rule
	trait *model.Trait
}

// A cycleCheck collects the faults about values that depend on themselves.
type cycleCheck struct {
	budget link.Budget
	faults diag.List
}

// CheckCycles reports the values that depend on themselves, in everything but sheets.
func CheckCycles(rules *model.Rules, budget link.Budget) diag.List {
	c := &cycleCheck{budget: budget}
	var roots []dependency
	for _, setting := range rules.Settings {
		roots = append(roots, dependency{setting: setting})
	}
	for _, trait := range rules.Traits {
		for _, spec := range trait.Specs {
			if spec.IsDeclared() && spec.Default != nil && spec.Default.Body.Op != model.Const {
				roots = append(roots, dependency{trait: trait, spec: spec})
			}
		}
	}
	c.reportCycles(unitGraph{}, roots)
	for _, noun := range rules.Nouns {
		c.checkUnit(unitGraph{noun: noun}, &noun.Conduct)
		for _, trait := range rules.Traits {
			modifiers := dependentModifiers(&trait.Conduct, trait)
			if slices.ContainsFunc(modifiers, heldRule.readsValues) {
				c.checkUnit(unitGraph{noun: noun, rules: modifiers}, &noun.Conduct)
			}
		}
	}
	return c.faults
}

// CheckSheetCycles reports the values that depend on themselves in the units of some sheets.
func CheckSheetCycles(sheets []*model.Sheet, budget link.Budget) diag.List {
	c := &cycleCheck{budget: budget}
	for _, sheet := range sheets {
		c.checkSheet(sheet)
	}
	return c.faults
}

func (c *cycleCheck) checkSheet(sheet *model.Sheet) {
	g := unitGraph{noun: sheet.Of, given: sheet.Given, rules: dependentModifiers(&sheet.Conduct, nil)}
	g.addEntries(sheet.Entries, map[*model.Entry]bool{})
	isFormula := func(given model.Given) bool { return given.Value.Body.Op != model.Const }
	if len(g.rules) > 0 || slices.ContainsFunc(g.given, isFormula) {
		c.checkUnit(g, &sheet.Of.Conduct)
	}
}

// dependentModifiers returns the stat modifiers that read something, and so could be part of a cycle.
func dependentModifiers(c *model.Conduct, trait *model.Trait) []heldRule {
	var rules []heldRule
	for _, rule := range c.Rules {
		if rule.Kind == model.ModifyStat && rule.Stat != nil && (rule.When != nil || rule.Body.Body.Op != model.Const) {
			rules = append(rules, heldRule{rule, trait})
		}
	}
	return rules
}

func (g *unitGraph) addEntries(entries []*model.Entry, seen map[*model.Entry]bool) {
	for _, entry := range entries {
		if !seen[entry] {
			seen[entry] = true
			g.rules = append(g.rules, dependentModifiers(&entry.Trait.Conduct, entry.Trait)...)
			g.addEntries(entry.Inside, seen)
			g.addEntries(entry.Trait.Entries, seen)
		}
	}
}

func (c *cycleCheck) checkUnit(g unitGraph, noun *model.Conduct) {
	var roots []dependency
	for _, rule := range g.rules {
		roots = append(roots, dependency{stat: rule.Stat})
	}
	if len(g.rules) == 0 || len(g.given) > 0 {
		for _, stat := range g.noun.Stats {
			roots = append(roots, dependency{stat: stat})
		}
	}
	g.rules = append(g.rules, dependentModifiers(noun, nil)...)
	c.reportCycles(g, roots)
}

func (c *cycleCheck) reportCycles(g unitGraph, roots []dependency) {
	dependencies := func(n dependency) []dependency {
		c.budget.Charge(1+len(g.rules)/8, 0, diag.Pos{})
		return g.dependencies(n)
	}
	findCycles(roots, dependencies, func(cycle []dependency) {
		var names []string
		for _, n := range cycle {
			names = append(names, n.name())
		}
		fault := diag.New(g.place(cycle), diag.Cycle, "this depends on itself: %s", cycleText(slices.Compact(names)))
		if cycle[0].stat != nil && !cycle[0].isBase {
			fault.WithFix("to read a stat before its modifiers, write self.base.%s", cycle[0].stat.Name())
		}
		c.faults = append(c.faults, fault)
	})
}

func (n dependency) name() string {
	switch {
	case n.stat != nil:
		return n.stat.Name()
	case n.setting != nil:
		return n.setting.Name()
	}
	return n.spec.Name
}

// place returns the line most likely to have caused a cycle: a modifier, then a sheet's value, then a declaration.
func (g unitGraph) place(cycle []dependency) diag.Pos {
	inCycle := func(n dependency) bool { return slices.Contains(cycle, n) }
	var places []diag.Pos
	for _, rule := range g.rules {
		if inCycle(dependency{stat: rule.Stat}) && slices.ContainsFunc(rule.dependencies(), inCycle) {
			return rule.Pos
		}
	}
	for _, n := range cycle {
		switch {
		case n.setting != nil:
			places = append(places, n.setting.Heading.Pos)
		case n.spec != nil:
			places = append(places, n.spec.Pos)
		default:
			if i := slices.IndexFunc(g.given, func(given model.Given) bool { return given.Index == n.stat.ID }); i >= 0 {
				return g.given[i].Pos
			}
			places = append(places, g.noun.Specs[n.stat.ID].Pos)
		}
	}
	return slices.MinFunc(places, func(x, y diag.Pos) int { return x.Offset - y.Offset })
}

func (g unitGraph) dependencies(n dependency) []dependency {
	switch {
	case n.setting != nil:
		return dependenciesOf(nil, n.setting.Default)
	case n.spec != nil:
		return dependenciesOf(n.trait, n.spec.Default, n.spec.Min, n.spec.Max)
	case g.noun == nil || g.noun.Specs[n.stat.ID] == nil:
		return nil
	}
	spec := g.noun.Specs[n.stat.ID]
	if n.isBase {
		formula := spec.Default
		if i := slices.IndexFunc(g.given, func(given model.Given) bool { return given.Index == n.stat.ID }); i >= 0 {
			formula = g.given[i].Value
		}
		if spec.Kept() {
			return dependenciesOf(nil, formula)
		}
		return dependenciesOf(nil, formula, spec.Min, spec.Max)
	}
	dependencies := []dependency{{stat: n.stat, isBase: true}}
	for _, rule := range g.rules {
		if rule.Stat == n.stat {
			dependencies = append(dependencies, rule.dependencies()...)
		}
	}
	return dependencies
}

func (r heldRule) readsValues() bool { return len(r.dependencies()) > 0 }

func (r heldRule) dependencies() []dependency { return dependenciesOf(r.trait, r.When, r.Body) }

// dependenciesOf returns the values that routines read directly. A cycle through a call is caught later, by the depth limit.
func dependenciesOf(trait *model.Trait, routines ...*model.Routine) []dependency {
	var dependencies []dependency
	for _, routine := range routines {
		if routine == nil {
			continue
		}
		routine.Body.Walk(func(n *model.Node) {
			if n.Op == model.Setting {
				dependencies = append(dependencies, dependency{setting: n.Global()})
			}
			member := n.Member()
			if member == nil {
				return
			}
			owner, view := n.Kids[0], model.NoProperty
			if outer := owner.Member(); outer.IsView() {
				owner, view = owner.Kids[0], outer.Property
			}
			if owner.Op == model.Self && member.Stat != nil {
				dependencies = append(dependencies, dependency{stat: member.Stat, isBase: view == model.PropBase})
			} else if owner.Op == model.This && trait != nil && view == model.NoProperty {
				if i := member.IndexIn(trait.Shape); i >= 0 {
					dependencies = append(dependencies, dependency{trait: trait, spec: trait.Specs[i]})
				}
			}
		})
	}
	return dependencies
}
