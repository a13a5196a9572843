package workbench

import (
	"context"
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A catalog finds out what traits allow and cost, by putting them on sample sheets.
type catalog struct {
	rules *runtime.Ruleset
	bound *model.Rules
	cast  []runtime.Sheet
	// blank is the sheet of a main character who has bought nothing, and game has that character.
	blank runtime.Sheet
	game  *runtime.Game

	priced []entry // kept by pricedTraits
}

const blankName = "Blank Sheet"

func newCatalog(ctx context.Context, rules *runtime.Ruleset) (*catalog, error) {
	cast, err := Cast(ctx, rules)
	if err != nil {
		return nil, err
	}
	c := &catalog{cast: cast, blank: runtime.Sheet{Name: blankName}}
	var declarations []lang.Item
	switch nouns := engine.Bound(rules).Nouns; {
	case len(cast) > 0:
		c.blank.Noun = cast[0].Noun
	case len(nouns) > 0:
		c.blank.Noun = nouns[0].Name()
	default:
		c.blank.Noun = "sample_unit"
		declarations = append(declarations, &lang.Decl{Noun: nameNode("unit"), Name: nameNode(c.blank.Noun)})
	}
	declarations = append(declarations, &lang.Decl{Noun: nameNode(c.blank.Noun), Name: nameNode(blankName)})
	c.rules, err = engine.WithLayer(ctx, rules, declarations)
	if err != nil {
		return nil, err
	}
	c.bound = engine.Bound(c.rules)
	c.game = c.rules.NewGame(runtime.Options{})
	return c, nil
}

// find returns the bound form of a declaration, or nil.
func (c *catalog) find(d runtime.Declaration) model.Declared {
	found, _ := c.bound.Things.Find(d.Name, func(thing model.Declared) bool {
		h := thing.Header()
		isSameOwner := h.Decl == nil || h.Decl.Owner == nil || h.Decl.Owner.Name == d.Owner
		return h.Name() == d.Name && h.Pos == d.Pos && link.ListedAs(h.Noun) == d.Noun && isSameOwner
	})
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

func unitNamed(r *resolve.Resolver, name string) *state.Unit {
	return r.Units.AsUnit(value.Text(name), diag.Pos{})
}

// list works out a trait's list, such as its levels, for the blank sheet. It is empty if it needs more than that.
func (c *catalog) list(ctx context.Context, trait *model.Trait, formula *model.Routine) (items []value.Value) {
	_ = engine.Look(ctx, c.game, func(r *resolve.Resolver) {
		items, _ = r.Steady(formula, unitNamed(r, blankName), r.Stats.LookAt(trait)).AsList()
	})
	return items
}

// openLevels is how many levels stand for those of a trait that may have any.
const openLevels = 5

// levels returns those that a trait may be bought at, other than 0. anyLevel says that they are only the first few.
func (c *catalog) levels(ctx context.Context, trait *model.Trait) (levels []value.Value, anyLevel bool) {
	levels = slices.Clone(c.list(ctx, trait, trait.Specs[model.LevelsSpec].Default))
	levels = slices.DeleteFunc(levels, func(level value.Value) bool { return level == value.Int(0) })
	if len(levels) > 0 {
		return levels, false
	}
	if !c.hasLevels(trait) {
		return []value.Value{value.Int(1)}, false
	}
	for level := range int64(openLevels) {
		levels = append(levels, value.Int(level+1))
	}
	return levels, true
}

// optionsOf returns the options of a trait, less the level, label and note that all have.
func optionsOf(trait *model.Trait) []*model.Spec {
	return slices.DeleteFunc(slices.Clone(trait.Specs[model.NoteSpec+1:]), func(spec *model.Spec) bool { return spec.Kind != model.Option })
}

// allowed returns the values that an option is known to take.
func (c *catalog) allowed(ctx context.Context, trait *model.Trait, option *model.Spec) []value.Value {
	if option.Allowed != nil {
		return c.list(ctx, trait, option.Allowed)
	}
	if option.Default != nil && option.Default.Body.Value.Kind() == value.KindBool {
		return []value.Value{value.Bool(false), value.Bool(true)}
	}
	return nil
}

// expression is expressionOf, with the noun of a thing that shares its name.
func (c *catalog) expression(v value.Value) lang.Expr {
	thing, isDeclared := v.Thing().(model.Declared)
	if isDeclared && len(c.bound.Lookup(thing.Name(), nil)) > 1 {
		return &lang.Field{Owner: nameNode(thing.Header().Noun), Name: nameNode(thing.Name())}
	}
	return expressionOf(v)
}

// plainest returns a trait at its lowest level, with the first allowed value for each option that must have one.
func (c *catalog) plainest(ctx context.Context, trait *model.Trait) entry {
	levels, _ := c.levels(ctx, trait)
	e := entry{trait: trait, level: levels[0]}
	for _, option := range optionsOf(trait) {
		if option.Default != nil {
			continue
		}
		if allowed := c.allowed(ctx, trait, option); len(allowed) > 0 {
			e = e.withOption(option.Name, c.expression(allowed[0]))
		}
	}
	return e
}

// strongest is plainest, at the highest level.
func (c *catalog) strongest(ctx context.Context, trait *model.Trait) entry {
	levels, _ := c.levels(ctx, trait)
	return c.plainest(ctx, trait).at(levels[len(levels)-1])
}

// sheetWith declares a sheet that extends another.
func sheetWith(name string, base runtime.Sheet, body ...lang.Item) *lang.Decl {
	return &lang.Decl{Noun: nameNode(base.Noun), Name: nameNode(name), Extends: nameNode(base.Name), Body: body}
}

// An order is an entry and the sheet that it is added to.
type order struct {
	entry
	on runtime.Sheet
}

// onBlank returns an order for each entry, on a sheet that has nothing else.
func (c *catalog) onBlank(entries ...entry) []order {
	orders := make([]order, len(entries))
	for i, e := range entries {
		orders[i] = order{e, c.blank}
	}
	return orders
}

// inspect calls look with the held copy of each order. It passes over a copy that cannot be built, and a fault ends only one look.
func (c *catalog) inspect(ctx context.Context, orders []order, look func(i int, r *resolve.Resolver, held *state.Held)) error {
	if len(orders) == 0 {
		return nil
	}
	name := func(i int) string { return fmt.Sprintf("Sample Sheet No%d", i) }
	sheets := make([]lang.Item, len(orders))
	for i, o := range orders {
		sheets[i] = sheetWith(name(i), o.on, o.item())
	}
	rules, err := engine.WithLayer(ctx, c.rules, sheets)
	if err != nil {
		return diag.All(err)[0] // the rest repeat it, for the other sheets
	}
	game := rules.NewGame(runtime.Options{})
	for i, o := range orders {
		_ = engine.Look(ctx, game, func(r *resolve.Resolver) { look(i, r, boughtCopy(unitNamed(r, name(i)), o.trait)) })
	}
	return ctx.Err()
}

// boughtCopy returns the entry that a sample sheet was given. The trait may be of other rules than the unit's.
func boughtCopy(u *state.Unit, trait *model.Trait) *state.Held {
	for _, v := range slices.Backward(u.Slots[state.UnitBought].Items()) {
		if h := state.AsHeld(v); h.Name() == trait.Name() && h.Trait.Noun == trait.Noun && !h.Entry.Granted {
			return h
		}
	}
	return nil
}

// prices returns what each order costs, or none where that cannot be worked out.
func (c *catalog) prices(ctx context.Context, orders []order) ([]value.Value, error) {
	prices := make([]value.Value, len(orders))
	err := c.inspect(ctx, orders, func(i int, r *resolve.Resolver, held *state.Held) {
		if orders[i].hasPrice() {
			prices[i] = r.Stats.Price(held)
		}
	})
	return prices, err
}
