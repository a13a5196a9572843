package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Two kinds of comprehension read bags in their rule, and can still be worked out face by face: one that asks only how many
// items equal its variable, and one that reads only the items at the place that its variable gives. In both, those reads
// become holes, and the rest of the rule must be steady.

// A pattern is a rule with such holes.
type pattern struct {
	*pass
	loop  int           // the slot of the comprehension's variable
	bags  []*model.Node // a read of each variable that has holes
	holes []patternHole
}

type patternHole struct {
	*hole
	bag    int
	isTest bool // it is for "x in bag", and not for a count
}

func (m *pattern) isLoop(n *model.Node) bool { return m.isRead(n) && n.Slot == m.loop }

func (m *pattern) isBag(n *model.Node) bool {
	return m.isRead(n) && m.pass.bags.Has(n.Slot) && m.variable(n.Slot).isReadWhole
}

func (m *pattern) numberOf(read *model.Node) int {
	number := slices.IndexFunc(m.bags, func(other *model.Node) bool { return other.Slot == read.Slot })
	if number < 0 {
		number = len(m.bags)
		m.bags = append(m.bags, read)
	}
	return number
}

// withHoles returns n with a hole for each node that bagOf finds a bag in.
func (m *pattern) withHoles(n *model.Node, bagOf func(*model.Node) *model.Node) *model.Node {
	if read := bagOf(n); read != nil {
		h := patternHole{&hole{}, m.numberOf(read), n.Op == model.Contains}
		m.holes = append(m.holes, h)
		return h.node(n)
	}
	if staysAsWritten(n) {
		return n
	}
	kids := make([]*model.Node, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = m.withHoles(kid, bagOf)
	}
	return withKids(n, kids...)
}

// rule returns a comprehension's rule with its holes, or nil if it has none or is not steady.
func (m *pattern) rule(n *model.Node, bagOf func(*model.Node) *model.Node) *model.Node {
	rule := m.withHoles(ruleOf(n), bagOf)
	readsBags := false
	rule.Walk(func(inner *model.Node) { readsBags = readsBags || m.isRead(inner) && m.pass.bags.Has(inner.Slot) })
	if len(m.holes) == 0 || readsBags || rule.Effects&model.Unsteady != 0 {
		return nil
	}
	return rule
}

// A giver runs a rule for an item, once its holes have been filled.
type giver func(item value.Value) []value.Value

// compile returns a node that makes a bag from the values of a source and of the pattern's variables.
func (m *pattern) compile(n, source, rule *model.Node, create func(over value.Value, lists []*bags.Bag, give giver) *bags.Bag) *model.Node {
	kids, site := []*model.Node{source, rule}, siteOf(n)
	for _, read := range m.bags {
		kids = append(kids, m.read(read, orBag))
	}
	return m.unlessAtOnce(n, []any{site}, kids, func(c *eval.Compiler, kids []*model.Node) eval.Expr {
		over, reads := c.Operand(kids[0]), c.Operands(kids[2:])
		each := &comprehension{game: m.game, slot: m.loop, steadyRule: c.ForPlay().Expr(kids[1])}
		return func(f *eval.Frame) value.Value {
			source := over.In(f)
			return m.guessing(site, func() *bags.Bag {
				lists := make([]*bags.Bag, len(reads))
				for i, read := range reads {
					lists[i] = m.question().AsBag(read.In(f), site)
					if lists[i] == nil {
						return nil
					}
				}
				return create(source, lists, func(item value.Value) []value.Value { return each.guess(item, f) })
			})
		}
	})
}

// perFace rewrites a comprehension whose rule reads bags only as count(bag, x) or x in bag. It returns nil for any other.
func (p *pass) perFace(n *model.Node) *model.Node {
	m := &pattern{pass: p, loop: n.Kids[0].Slot}
	rule := m.rule(n, func(n *model.Node) *model.Node {
		switch {
		case n.Calls(model.FnCount) && slices.Equal(n.Site().Places, []int{0, 1}) && m.isBag(n.Kids[0]) && m.isLoop(n.Kids[1]):
			return n.Kids[0]
		case n.Op == model.Contains && m.isBag(n.Kids[1]) && m.isLoop(n.Kids[0]):
			return n.Kids[1]
		}
		return nil
	})
	if rule == nil {
		return nil
	}
	return m.compile(n, p.expr(n.Kids[0].Kids[0], orBag), rule, func(over value.Value, lists []*bags.Bag, give giver) *bags.Bag {
		return p.question().PerFace(over, lists, siteOf(n), func(face value.Value, counts []int) []value.Value {
			for _, h := range m.holes {
				h.Value = value.Int(int64(counts[h.bag]))
				if h.isTest {
					h.Value = value.Bool(counts[h.bag] > 0)
				}
			}
			return give(face)
		})
	})
}

// byPlace rewrites a comprehension whose rule reads one or two bags, and only as a[i] and b[i]. It returns nil for any other.
func (p *pass) byPlace(n *model.Node) *model.Node {
	m := &pattern{pass: p, loop: n.Kids[0].Slot}
	rule := m.rule(n, func(n *model.Node) *model.Node {
		if n.Op == model.Index && m.isBag(n.Kids[0]) && m.isLoop(n.Kids[1]) {
			return n.Kids[0]
		}
		return nil
	})
	if rule == nil || len(m.bags) > 2 {
		return nil
	}
	readsPlace := model.Reads(rule, model.Local, model.StepValue).Has(m.loop)
	return m.compile(n, p.expr(n.Kids[0].Kids[0], ordinary), rule, func(over value.Value, lists []*bags.Bag, give giver) *bags.Bag {
		given := map[[2]value.Value][]value.Value{}
		giveAt := func(place int, a, b value.Value) []value.Value {
			items := [2]value.Value{a, b}
			if _, isKnown := given[items]; !isKnown || readsPlace {
				for _, h := range m.holes {
					h.Value = items[h.bag]
				}
				given[items] = give(value.Int(int64(place)))
			}
			return given[items]
		}
		places, isRange, ok := placesIn(over)
		switch {
		case !ok:
			return nil
		case len(places) == 0:
			return p.question().AsBag(over, nil)
		case len(lists) == 1:
			return lists[0].AtPlaces(places, func(place int, item value.Value) []value.Value { return giveAt(place, item, item) })
		case isRange:
			return p.question().Pairs([2]*bags.Bag(lists), places[0], places[len(places)-1], giveAt)
		}
		return nil
	})
}

// placesIn returns a list of small numbers, and whether each is one more than the one before.
func placesIn(list value.Value) (places []int, isRange, ok bool) {
	items, ok := list.AsList()
	isRange = true
	for i, item := range items {
		place, isSmall := eval.Small(item)
		places = append(places, int(place))
		ok = ok && isSmall
		isRange = isRange && places[i] == places[0]+i
	}
	return places, isRange, ok
}
