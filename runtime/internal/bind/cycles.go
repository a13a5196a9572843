package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// findCycles calls report with each circle that can be reached from roots.
func findCycles[T comparable](roots []T, needs func(T) []T, report func(circle []T)) {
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
		marks[at], path = open, append(path, at)
		for _, next := range needs(at) {
			visit(next)
		}
		marks[at], path = closed, path[:len(path)-1]
	}
	for _, root := range roots {
		visit(root)
	}
}

func circleOf(names []string) string { return strings.Join(append(names, names[0]), " → ") }

// A need is one value that another may be worked out from: a stat of self, a value of a trait, or a setting.
type need struct {
	stat    *model.Stat
	isBase  bool
	trait   *model.Trait
	spec    *model.Spec
	setting *model.Global
}

// A wearer is one unit as it might be: its noun, its sheet and the traits that it holds.
type wearer struct {
	noun  *model.Noun
	given []model.Given
	rules []heldRule
}

type heldRule struct {
	*model.Rule
	trait *model.Trait
}

func (b *binder) checkCycles() {
	var roots []need
	for _, setting := range b.Settings {
		roots = append(roots, need{setting: setting})
	}
	for _, trait := range b.Traits {
		for _, spec := range trait.Specs {
			if spec.Pos.Known() && spec.Default != nil && spec.Default.Body.Op != model.Const {
				roots = append(roots, need{trait: trait, spec: spec})
			}
		}
	}
	b.reportCycles(wearer{}, roots)
	for _, noun := range b.Nouns {
		b.checkWearer(wearer{noun: noun}, &noun.Conduct)
		for _, trait := range b.Traits {
			if rules := tangledRules(&trait.Conduct, trait); slices.ContainsFunc(rules, heldRule.readsValues) {
				b.checkWearer(wearer{noun: noun, rules: rules}, &noun.Conduct)
			}
		}
	}
	each(b.Sheets, b.checkSheetCycles)
}

func (b *binder) checkSheetCycles(sheet *model.Sheet) {
	w := wearer{noun: sheet.Of, given: sheet.Given, rules: tangledRules(&sheet.Conduct, nil)}
	w.wear(sheet.Entries, map[*model.Entry]bool{})
	if len(w.rules) > 0 || slices.ContainsFunc(w.given, func(g model.Given) bool { return g.Value.Body.Op != model.Const }) {
		b.checkWearer(w, &sheet.Of.Conduct)
	}
}

// tangledRules returns the stat modifiers that read something, and so could close a circle.
func tangledRules(c *model.Conduct, trait *model.Trait) []heldRule {
	var rules []heldRule
	for _, rule := range c.Rules {
		if rule.Kind == model.ModifyStat && rule.Stat != nil && (rule.When != nil || rule.Body.Body.Op != model.Const) {
			rules = append(rules, heldRule{rule, trait})
		}
	}
	return rules
}

func (w *wearer) wear(entries []*model.Entry, seen map[*model.Entry]bool) {
	for _, entry := range entries {
		if !seen[entry] {
			seen[entry] = true
			w.rules = append(w.rules, tangledRules(&entry.Trait.Conduct, entry.Trait)...)
			w.wear(entry.Inside, seen)
			w.wear(entry.Trait.Entries, seen)
		}
	}
}

func (b *binder) checkWearer(w wearer, noun *model.Conduct) {
	var roots []need
	for _, rule := range w.rules {
		roots = append(roots, need{stat: rule.Stat})
	}
	if len(w.rules) == 0 || len(w.given) > 0 {
		for _, stat := range w.noun.Stats {
			roots = append(roots, need{stat: stat})
		}
	}
	w.rules = append(w.rules, tangledRules(noun, nil)...)
	b.reportCycles(w, roots)
}

func (b *binder) reportCycles(w wearer, roots []need) {
	needs := func(n need) []need {
		b.budget.Charge(1+len(w.rules)/8, 0, diag.Pos{})
		return w.needs(n)
	}
	findCycles(roots, needs, func(circle []need) {
		var names []string
		for _, n := range circle {
			names = append(names, n.name())
		}
		fault := b.errorf(w.place(circle), diag.Cycle, "this depends on itself: %s", circleOf(slices.Compact(names)))
		if circle[0].stat != nil && !circle[0].isBase {
			fault.WithFix("to read a stat before its modifiers, write self.base.%s", circle[0].stat.Name())
		}
	})
}

func (n need) name() string {
	switch {
	case n.stat != nil:
		return n.stat.Name()
	case n.setting != nil:
		return n.setting.Name()
	}
	return n.spec.Name
}

// place returns the line most likely to have closed a circle: a modifier, then a sheet's value, then a declaration.
func (w wearer) place(circle []need) diag.Pos {
	var places []diag.Pos
	for _, rule := range w.rules {
		if slices.Contains(circle, need{stat: rule.Stat}) && slices.ContainsFunc(rule.needs(), func(n need) bool { return slices.Contains(circle, n) }) {
			return rule.Pos
		}
	}
	for _, n := range circle {
		switch {
		case n.setting != nil:
			places = append(places, n.setting.Heading.Pos)
		case n.spec != nil:
			places = append(places, n.spec.Pos)
		default:
			if i := slices.IndexFunc(w.given, func(g model.Given) bool { return g.Index == n.stat.ID }); i >= 0 {
				return w.given[i].Pos
			}
			places = append(places, w.noun.Specs[n.stat.ID].Pos)
		}
	}
	return slices.MinFunc(places, func(x, y diag.Pos) int { return x.Offset - y.Offset })
}

func (w wearer) needs(n need) []need {
	switch {
	case n.setting != nil:
		return needsOf(nil, n.setting.Default)
	case n.spec != nil:
		return needsOf(n.trait, n.spec.Default, n.spec.Min, n.spec.Max)
	case w.noun == nil || w.noun.Specs[n.stat.ID] == nil:
		return nil
	}
	spec := w.noun.Specs[n.stat.ID]
	if n.isBase {
		formula := spec.Default
		if i := slices.IndexFunc(w.given, func(g model.Given) bool { return g.Index == n.stat.ID }); i >= 0 {
			formula = w.given[i].Value
		}
		if spec.Kept() {
			return needsOf(nil, formula)
		}
		return needsOf(nil, formula, spec.Min, spec.Max)
	}
	needs := []need{{stat: n.stat, isBase: true}}
	for _, rule := range w.rules {
		if rule.Stat == n.stat {
			needs = append(needs, rule.needs()...)
		}
	}
	return needs
}

func (r heldRule) readsValues() bool { return len(r.needs()) > 0 }

func (r heldRule) needs() []need { return needsOf(r.trait, r.When, r.Body) }

// needsOf returns the values that routines plainly read. What they reach through calls is caught by the depth limit.
func needsOf(trait *model.Trait, routines ...*model.Routine) []need {
	var needs []need
	for _, routine := range routines {
		if routine == nil {
			continue
		}
		routine.Body.Walk(func(n *model.Node) {
			if n.Op == model.Setting {
				needs = append(needs, need{setting: n.Global()})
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
				needs = append(needs, need{stat: member.Stat, isBase: view == model.PropBase})
			} else if owner.Op == model.This && trait != nil && view == model.NoProperty {
				if i := member.IndexIn(trait.Shape); i >= 0 {
					needs = append(needs, need{trait: trait, spec: trait.Specs[i]})
				}
			}
		})
	}
	return needs
}
