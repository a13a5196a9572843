package lazy

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A gathering makes a bag of some rolls. The condition is that each changes nothing, or only draws one card.
type gathering struct {
	*game
	*bags.Maker
	site any
}

// apart is the site at which a Plan says that another site's dice must be kept apart.
type apart struct{ site any }

// slice returns part of a bag, or nil if it must be listed. If its order is unknown, keeping its dice apart is tried first.
func (g *game) slice(bag *bags.Bag, isFromFront bool, skip, take int) *bags.Bag {
	part := bag.Slice(isFromFront, skip, take)
	if part == nil && !bag.HasOrder() && !g.Plan.RollsAtOnce(apart{bag.Site}) {
		g.startAgain(apart{bag.Site})
	}
	return part
}

// gather makes a bag, as a choice of one outcome. add gives it its rolls.
func (g *game) gather(site any, add func(*gathering)) value.Value {
	return g.Explorer.Gather(func() (value.Value, *odds.Spread) {
		into := &gathering{g, g.question().NewMaker(site), site}
		into.KeepsApart = g.Plan.RollsAtOnce(apart{site})
		add(into)
		return value.Of(into.Bag()), into.Chance()
	})
}

// add adds some rolls of code that gives a list of items.
func (g *gathering) add(roll func() value.Value, count int) {
	spread, isAlone := g.Explorer.Probe(roll)
	if isAlone {
		g.AddDice(spread, count)
		return
	}
	g.deal(spread, roll, count)
}

// mayGather reports whether the rolls of a rewritten node may be fit for a bag.
func mayGather(n *model.Node) bool { return rolls(n) && (n.Effects&model.Changes == 0 || mayDraw(n)) }

func (p *pass) writtenList(n *model.Node) *model.Node {
	rewritten := p.withKidsRewritten(n)
	if !mayGather(rewritten) {
		return rewritten
	}
	site := siteOf(n)
	return p.unlessAtOnce(n, []any{site}, rewritten.Kids, func(c *eval.Compiler, kids []*model.Node) eval.Expr {
		items := c.Operands(kids)
		return func(f *eval.Frame) value.Value {
			return p.gather(site, func(into *gathering) {
				for _, item := range items {
					into.add(func() value.Value { return value.List(item.In(f)) }, 1)
				}
			})
		}
	})
}

// withArguments returns a node that runs new code on the values of a call's arguments.
func (p *pass) withArguments(n *model.Node, run func(c eval.Call) value.Value) *model.Node {
	return p.unlessAtOnce(n, []any{siteOf(n)}, p.withKidsRewritten(n).Kids, func(c *eval.Compiler, kids []*model.Node) eval.Expr {
		args := eval.ArgumentsOf(n, c.Operands(kids))
		return func(f *eval.Frame) value.Value {
			values := make([]value.Value, slices.Max(n.Site().Places)+1)
			args.Fill(values, f)
			p.Allow(n.BuiltIn().Effects&model.Unsteady, n.Pos)
			return run(eval.Call{Args: values, At: &n.Pos, Frame: f})
		}
	})
}

// A poolSite is a call of pool with one term. A Plan may have it roll a few dice at once, and still leave many in a bag.
type poolSite struct {
	site any
	term string
}

func (p *pass) pool(n *model.Node) *model.Node {
	return p.withArguments(n, func(c eval.Call) value.Value {
		term := eval.PoolTerm(p.Thread, c)
		q, site := p.question(), poolSite{siteOf(n), term.String()}
		if _, isKnown := q.pools[site]; !isKnown {
			q.pools[site] = p.bagOfPool(term, site)
		}
		if q.pools[site] == nil {
			return p.Builtins[model.FnPool](c)
		}
		v, _ := q.Choose(func() *odds.Spread { return q.pools[site] })
		return v
	})
}

// bagOfPool returns a spread whose one outcome is a pool's bag, or nil if it must be rolled at once.
func (g *game) bagOfPool(term dice.Term, site poolSite) *odds.Spread {
	one, isEach := oneDieOf(term)
	if !isEach || term.Count() == 0 || term.Count() > int64(g.Meter.Limits.Dice) || g.Plan.RollsAtOnce(site) {
		return nil
	}
	maker := g.question().NewMaker(site)
	maker.IsPool = true
	maker.AddDice(g.Explorer.Faces(one), int(term.Count()))
	spread := maker.Chance()
	spread.Outcomes[0].Value = value.Of(maker.Bag().Sorted().Reversed())
	return spread
}

// oneDieOf returns a term with a count of 1. It reports false unless the term does the same to each of its dice.
func oneDieOf(term dice.Term) (one dice.Term, isEach bool) {
	for part := range term.Parts() {
		if part.Op <= dice.DropLowest {
			return one, false
		}
	}
	one, err := dice.Parse("1" + strings.TrimLeft(term.String(), "0123456789"))
	return one, err == nil
}

// isHandful reports whether a call of pick takes several items, with no weights.
func isHandful(n *model.Node) bool { return slices.Equal(n.Site().Places, []int{0, 1}) }

// handful rewrites such a call as a hand from a deck of its own.
func (p *pass) handful(n *model.Node) *model.Node {
	return p.withArguments(n, func(c eval.Call) value.Value {
		items, _ := c.Args[0].AsList()
		count, isSmall := eval.Small(c.Args[1])
		if !isSmall || count < 1 || count > int64(len(items)) {
			return p.Builtins[model.FnPick](c)
		}
		return p.gather(siteOf(n), func(into *gathering) {
			deck := &bags.Deck{Note: p.Explorer.NewNote(), Copies: slices.Repeat([]int64{1}, len(items))}
			into.AddHand(deck, slices.Collect(slices.Chunk(items, 1)), int(count))
		})
	})
}
