package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A comprehension is a source, and a rule that gives a list for each of its items.
type comprehension struct {
	*game
	site       any
	slot       int // of its first variable
	rule       eval.Expr
	steadyRule eval.Expr     // the same, as in play; nil unless it has no effects of its own
	effects    model.Effects // of the rule
	// isSame is set if the rule does not read the variable.
	isSame bool
	// mayChange is set if the rule may change the game, and not only observe bags.
	mayChange bool
}

// ruleOf returns what a comprehension gives for one item of its first list.
func ruleOf(n *model.Node) *model.Node {
	rest := n.Kids[0].Kids[1]
	return &model.Node{Op: model.Collect, Slot: n.Slot, Kids: []*model.Node{rest}, Effects: rest.Effects, Pos: n.Pos}
}

func (p *pass) comprehension(n *model.Node, takesBag bool) *model.Node {
	first, site := n.Kids[0], siteOf(n)
	if whole := p.perFace(n); whole != nil {
		return whole
	}
	if whole := p.byPlace(n); whole != nil {
		return whole
	}
	if !p.mayGive(first.Kids[0]) && (!takesBag || !rolls(first.Kids[1])) {
		return p.withKidsRewritten(n)
	}
	rule := p.withKidsRewritten(ruleOf(n))
	if !p.mayGive(first.Kids[0]) && !mayGather(rule) {
		return withKids(n, withKids(first, p.expr(first.Kids[0], ordinary), rule.Kids[0]))
	}
	kids := []*model.Node{p.expr(first.Kids[0], orBag), rule}
	return p.unlessAtOnce(n, []any{site}, kids, func(c *eval.Compiler, kids []*model.Node) eval.Expr {
		source := c.Operand(kids[0])
		m := &comprehension{game: p.game, site: site, slot: first.Slot, rule: c.Expr(kids[1]), effects: kids[1].Effects}
		m.isSame = !model.Reads(first.Kids[1], model.Local, model.StepValue).Has(first.Slot)
		if m.effects&model.Unsteady == 0 {
			m.steadyRule = c.ForPlay().Expr(ruleOf(n))
		}
		m.mayChange = first.Kids[1].Effects&model.Changes != 0
		return func(f *eval.Frame) value.Value {
			over := source.In(f)
			if bag := bags.Of(over); bag != nil {
				return m.ofBag(bag, f)
			}
			return m.ofList(p.Items(over, first.Kids[0].Pos), f)
		}
	})
}

// give runs the rule for one item.
func (m *comprehension) give(item value.Value, f *eval.Frame) value.Value {
	return m.run(m.rule, item, f)
}

// guess runs a steady rule, for an item that may never turn up.
func (m *comprehension) guess(item value.Value, f *eval.Frame) []value.Value {
	mode := m.Mode
	m.Compiler = m.Play
	m.Forbidden |= model.Unsteady
	items, _ := m.run(m.steadyRule, item, f).AsList()
	m.Mode = mode
	return items
}

func (m *comprehension) run(rule eval.Expr, item value.Value, f *eval.Frame) value.Value {
	m.Spend(1, diag.Pos{})
	f.Locals[m.slot] = item
	defer func() { f.Locals[m.slot] = value.Value{} }()
	return rule(f)
}

func (m *comprehension) ofList(items []value.Value, f *eval.Frame) value.Value {
	if m.effects&model.Rolls == 0 || len(items) == 0 {
		return m.inTurn(items, f)
	}
	return m.gather(m.site, func(into *gathering) {
		if m.isSame {
			into.add(func() value.Value { return m.give(items[0], f) }, len(items))
			return
		}
		for _, item := range items {
			into.add(func() value.Value { return m.give(item, f) }, 1)
		}
	})
}

func (m *comprehension) inTurn(items []value.Value, f *eval.Frame) value.Value {
	var all []value.Value
	for _, item := range items {
		given, _ := m.give(item, f).AsList()
		m.Check(m.Meter.MakeList(len(given)))
		all = append(all, given...)
	}
	return m.NewList(all, diag.Pos{})
}

func (m *comprehension) ofBag(bag *bags.Bag, f *eval.Frame) value.Value {
	switch {
	case m.steadyRule != nil:
		return m.guessing(m.site, func() *bags.Bag {
			return bag.Map(func(item value.Value) []value.Value { return m.guess(item, f) })
		})
	case m.effects&model.Changes == 0:
		return m.rerolled(bag, f)
	case m.mayChange || bag.HasOrder():
		m.startAgain(m.site)
	}
	// The rule observes other bags, which comes to the same in any order, so long as it changes nothing.
	items, _ := bag.Unordered().AsList()
	var results value.Value
	m.onlyIfReal(m.site, func() {
		forbidden := m.Forbidden
		m.Forbidden |= model.Changes
		results = m.inTurn(items, f)
		m.Forbidden = forbidden
	})
	return value.Of(m.question().Join(results, value.List(), m.site))
}

// guessing makes a bag by running rules on items that may never turn up. If that fails, or gives nil, the question
// starts again, and the ordinary code finds whether the fault is real.
func (g *game) guessing(site any, create func() *bags.Bag) value.Value {
	return odds.Remember(g.Explorer, func() value.Value {
		var bag *bags.Bag
		g.onlyIfReal(site, func() { bag = create() })
		if bag == nil {
			g.startAgain(site)
		}
		return value.Of(bag)
	})
}

func (g *game) onlyIfReal(site any, do func()) {
	switch fault := g.Try(do); {
	case fault == nil:
	case g.Plan.IsRevised || fault.Code == diag.Canceled:
		g.Check(fault)
	default:
		g.startAgain(site)
	}
}

// rerolled runs a rule that rolls, on a bag. It observes only how many items there are for each different way to roll.
func (m *comprehension) rerolled(bag *bags.Bag, f *eval.Frame) value.Value {
	type ways struct {
		spreads []*odds.Spread
		byItem  *bags.Bag // of indexes into those
	}
	w := odds.Remember(m.Explorer, func() (w ways) {
		var ids []int
		m.onlyIfReal(m.site, func() {
			w.byItem = bag.Map(func(item value.Value) []value.Value {
				spread, isAlone := m.Explorer.Probe(func() value.Value { return m.give(item, f) })
				if !isAlone {
					m.startAgain(m.site)
				}
				id := m.Explorer.IDOfSpread(spread)
				if !slices.Contains(ids, id) {
					ids, w.spreads = append(ids, id), append(w.spreads, spread)
				}
				return []value.Value{value.Int(int64(slices.Index(ids, id)))}
			})
		})
		return w
	})
	indexes, _ := w.byItem.Unordered().AsList()
	counts := make([]int, len(w.spreads))
	for _, index := range indexes {
		i, _ := index.AsInt()
		counts[i]++
	}
	return m.gather(m.site, func(into *gathering) {
		into.KeepsApart = false // they are not in the order of the list
		for i, spread := range w.spreads {
			into.AddDice(spread, counts[i])
		}
	})
}
