package save

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

var markNames = map[state.Mark]string{state.Summoned: "summoned", state.Dismissed: "dismissed", state.Transformed: "became"}

type capturer struct {
	game *resolve.Resolver
	Snapshot
	units            map[*state.Unit]Ref
	copies           map[*state.Held]Ref
	held             []*state.Held // in the order of Copies
	bytes, mostBytes int           // the least that the values so far take as JSON, and the bound on that
}

// Capture copies out a game's state and variables. It must be called inside an evaluation that is then undone.
// It gives up once they cannot fit in mostBytes of JSON: a list that is shared many times is small only in memory.
func Capture(game *resolve.Resolver, names []string, values []value.Value, mostBytes int) *Snapshot {
	c := &capturer{game: game, mostBytes: mostBytes, units: map[*state.Unit]Ref{}, copies: map[*state.Held]Ref{}}
	c.Revision = revision
	// A named unit is made as it was at the start of the game, and may not have been clamped since.
	// If that fails, so will the next change in play, which is no reason not to save.
	_ = game.Try(game.Units.Changed)
	var units []*state.Unit
	for _, u := range game.Named {
		if u != nil {
			units = append(units, u)
		}
	}
	// Sheets that were declared in play have their IDs in another order than a fresh load gives them.
	slices.SortStableFunc(units, func(a, b *state.Unit) int { return strings.Compare(a.Origin.Name(), b.Origin.Name()) })
	for _, v := range game.Fresh.Items() {
		units = append(units, state.AsUnit(v))
	}
	for i, u := range units {
		c.units[u] = Ref(i + 1)
	}
	for _, u := range units {
		c.listCopies(u)
	}
	for _, u := range units {
		c.Units = append(c.Units, c.unit(u))
	}
	c.globals()
	for i, name := range names {
		c.Variables = append(c.Variables, Variable{name, c.value(values[i])})
	}
	// Describing a copy may turn up a removed one that something still points to.
	for i := 0; i < len(c.held); i++ {
		c.describe(i)
	}
	return &c.Snapshot
}

// transformation returns the mark that will give a unit its own sheet back, or nil if it has that.
func transformation(u *state.Unit) *state.Held {
	for _, v := range u.Slots[state.UnitMarks].Items() {
		if mark := state.AsHeld(v); mark.Mark == state.Transformed {
			return mark
		}
	}
	return nil
}

// ownForm returns a unit's first sheet, given values and bought copies, and whether it has since become another.
func ownForm(u *state.Unit) (form []value.Value, became bool) {
	if mark := transformation(u); mark != nil {
		return mark.Own(0).Items(), true
	}
	return presentForm(u), false
}

func presentForm(u *state.Unit) []value.Value {
	return []value.Value{u.Slots[state.UnitSheet].Value, u.Slots[state.UnitGiven].Value, u.Slots[state.UnitBought].Value}
}

func (c *capturer) listCopies(u *state.Unit) {
	own, became := ownForm(u)
	bought, _ := own[2].AsList()
	c.list(bought, false)
	if became {
		c.list(u.Slots[state.UnitBought].Items(), true)
	}
	c.list(u.Slots[state.UnitHeld].Items(), false)
	c.list(u.Slots[state.UnitMarks].Items(), false)
}

func (c *capturer) list(copies []value.Value, ofNewSheet bool) {
	entries := map[*model.Trait]int{}
	for _, v := range copies {
		h := state.AsHeld(v)
		if c.copies[h] != 0 {
			continue
		}
		saved := Copy{Holder: c.units[h.Holder], Parent: c.copies[h.Parent], Mark: markNames[h.Mark], OfNewSheet: ofNewSheet}
		if h.Trait != nil {
			saved.Trait = nameOf(h.Trait)
		}
		if h.Entry != nil && c.isRemade(h) {
			entries[h.Trait]++
			saved.Entry = entries[h.Trait]
			saved.Label, saved.Options = written(h.Entry)
		}
		c.Copies = append(c.Copies, saved)
		c.held = append(c.held, h)
		c.copies[h] = Ref(len(c.held))
		c.list(h.Slots[state.HeldInside].Items(), false)
	}
}

// isRemade reports whether restoring will make a copy from its entry. The entries of a sheet that a unit has left
// are saved as if they had been applied, but for what their traits grant.
func (c *capturer) isRemade(h *state.Held) bool {
	if h.Parent == nil {
		own, _ := ownForm(h.Holder)
		bought, _ := own[2].AsList()
		return slices.Contains(bought, h.Value) || slices.Contains(h.Holder.Slots[state.UnitBought].Items(), h.Value)
	}
	return c.Copies[c.copies[h.Parent]-1].Entry > 0 || slices.Contains(h.Parent.Trait.Entries, h.Entry)
}

// copyRef returns the number of a copy, listing it if it is one that nobody holds any longer.
func (c *capturer) copyRef(h *state.Held) Ref {
	if c.copies[h] == 0 && h.Parent != nil {
		c.copyRef(h.Parent)
	}
	if c.copies[h] == 0 {
		c.list([]value.Value{h.Value}, false)
		saved := &c.Copies[c.copies[h]-1]
		saved.Gone, saved.Shed = true, !h.Slots[state.HeldGone].True()
	}
	return c.copies[h]
}

func (c *capturer) describe(i int) {
	// Saving a value may list more copies, and so move them all.
	h, saved := c.held[i], c.Copies[i]
	saved.Ends = c.value(h.Slots[state.HeldEnds].Value)
	saved.Source = c.value(h.Slots[state.HeldSource].Value)
	saved.Rounds = h.Slots[state.HeldRounds].Int()
	saved.Off = h.Slots[state.HeldOff].True()
	saved.Gone = saved.Gone || h.Slots[state.HeldGone].True()
	for _, dependant := range h.Dependants() {
		saved.Dependants = append(saved.Dependants, c.copyRef(dependant))
	}
	if h.Trait != nil {
		saved.Switched = saved.Off != c.startsOff(h)
		saved.Own, saved.Given = c.own(h, saved.Entry == 0)
	}
	c.Copies[i] = saved
}

func (c *capturer) startsOff(h *state.Held) (off bool) {
	if h.Trait.Specs[model.ActiveSpec].IsDeclared() || h.Entry.Gives(model.ActiveSpec) {
		// A formula that fails in this state counts as on.
		_ = c.game.Try(func() { off = !c.game.Truth(c.game.Stats.BaseValue(h, model.ActiveSpec), h.Trait.Pos) })
	}
	return off
}

// own returns a copy's tracks and states that are not at their start and, if asked, its options, whose names it lists.
func (c *capturer) own(h *state.Held, withOptions bool) (own map[string]Value, options []string) {
	own = map[string]Value{}
	for index, spec := range h.Trait.Specs {
		switch {
		case spec.Kept():
			if v := h.Own(spec.Slot).Value; v != state.Unset && !c.game.Units.IsAtStart(derived.KeptValue(h, index)) {
				own[c.game.Rules.StoredValueName(h.Trait, spec)] = c.value(v)
			}
		case spec.Kind == model.Option && withOptions:
			if v, isGiven := c.option(h, index); isGiven {
				name := c.game.Rules.StoredValueName(h.Trait, spec)
				own[name] = c.value(v)
				options = append(options, name)
			}
		}
	}
	return own, options
}

// option returns what apply or an entry gave. The formula of an entry may fail once its unit has left that sheet.
func (c *capturer) option(h *state.Held, index int) (v value.Value, isGiven bool) {
	fault := c.game.Try(func() { v, _, isGiven = c.game.Stats.GivenValue(h, index) })
	return v, isGiven && fault == nil
}

func (c *capturer) form(form []value.Value) Form {
	sheet, _ := form[0].Thing().(*model.Sheet)
	given, _ := form[1].AsList()
	return Form{Sheet: nameOf(sheet), Given: c.pairs(given)}
}

// pairs copies out a list of stats, each followed by its value.
func (c *capturer) pairs(pairs []value.Value) (saved []Variable) {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		stat, _ := pairs[0].Thing().(*model.Stat)
		saved = append(saved, Variable{nameOf(stat).Name, c.value(pairs[1])})
	}
	return saved
}

func (c *capturer) unit(u *state.Unit) Unit {
	own, became := ownForm(u)
	saved := Unit{
		Form: c.form(own), Fresh: !u.IsNamed, Name: u.Slots[state.UnitName].Value.Filled(), Side: u.Slots[state.UnitSide].Value.Filled(),
		Away: u.Slots[state.UnitAway].True(), Holding: u.Slots[state.UnitHolding].True(),
		Group: u.Slots[state.UnitGroup].Value.Filled(), Waiting: u.Slots[state.UnitWaiting].True(),
		Source: c.units[state.AsUnit(u.Slots[state.UnitSource].Value)], Kept: map[string]Value{},
	}
	if became {
		form := c.form(presentForm(u))
		saved.Became, saved.Owed = &form, c.pairs(own[3:])
	}
	for _, stat := range c.game.Rules.Stats {
		if stat.Slot < 0 || u.Kept(stat).Value == state.Unset {
			continue
		}
		spec := u.Sheet().Of.Specs[stat.ID]
		if spec != nil && c.game.Units.IsAtStart(derived.Kept{Spec: spec, Slot: u.Kept(stat), Unit: u, Stat: stat}) {
			continue
		}
		name := nameOf(stat).Name
		saved.Kept[name] = c.value(u.Kept(stat).Value)
		if spec == nil || !spec.Kept() {
			saved.Idle = append(saved.Idle, name)
		}
	}
	return saved
}

func (c *capturer) globals() {
	game := c.game
	c.States, c.Decks = map[string]Value{}, map[string]int64{}
	c.Session = game.Session.True()
	for _, global := range game.Rules.States {
		if !game.Units.IsFirstState(global) {
			c.States[nameOf(global).Name] = c.value(game.States[global.ID].Value)
		}
	}
	for _, deck := range game.Rules.Decks {
		if drawn := game.Decks[deck.ID].Int(); drawn != 0 {
			c.Decks[nameOf(deck).Name] = drawn
		}
	}
	c.tables()
	fight := &game.Fight
	c.Fight = Fight{
		Phase: fight.Phase.Value.Filled(), Scene: c.value(fight.Scene.Value), Units: c.refs(fight.Units.Items()), Round: fight.Round.Int(),
		Turn: c.units[state.AsUnit(fight.Turn.Value)], Queue: c.refs(fight.Queue.Items()), Next: fight.Next.Int(),
	}
	if !fight.Winner.Value.IsNone() {
		c.Fight.Winner = new(fight.Winner.Value.Filled())
	}
}

func (c *capturer) refs(units []value.Value) (refs []Ref) {
	for _, v := range units {
		refs = append(refs, c.units[state.AsUnit(v)])
	}
	return refs
}

func (c *capturer) values(values []value.Value) []Value {
	saved := make([]Value, len(values))
	for i, v := range values {
		saved[i] = c.value(v)
	}
	return saved
}

func (c *capturer) value(v value.Value) Value {
	const bytesPerValue = 8
	text, _ := v.AsText()
	c.bytes += bytesPerValue + len(text)
	if c.bytes > c.mostBytes {
		c.game.Check(limit.Exceeded(c.mostBytes, "bytes in a saved game"))
	}
	switch v.Kind() {
	case value.KindBool:
		return Value{Truth: new(v == value.Bool(true))}
	case value.KindNumber:
		return Value{Number: v.String()}
	case value.KindText:
		return Value{Text: new(v.Filled())}
	case value.KindList:
		items, _ := v.AsList()
		return Value{List: c.values(items)}
	case value.KindRecord:
		shape, values, _ := v.AsRecord()
		fields := make([]Variable, len(values))
		for i, name := range shape.Names() {
			fields[i] = Variable{name, c.value(values[i])}
		}
		return Value{Record: fields}
	default:
		return c.thing(v.Thing())
	}
}

func (c *capturer) thing(thing any) Value {
	switch thing := thing.(type) {
	case *state.Unit:
		return Value{Unit: c.units[thing]}
	case *state.Held:
		if thing.Holder == nil {
			return c.thing(thing.Trait)
		}
		return Value{Copy: c.copyRef(thing)}
	case card.Card:
		return Value{Card: new(int(thing))}
	case state.Composite:
		return Value{Parts: c.values(thing.Parts())}
	case model.Declared:
		return Value{Thing: new(nameOf(thing))}
	}
	return Value{}
}
