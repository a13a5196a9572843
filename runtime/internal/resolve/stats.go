package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A cachedStat is a stat as one outfit has it.
type cachedStat struct {
	state.Cached
	formula *routine // set once it is known that this alone gives the value: nothing modifies or bounds it
}

func (m *Machine) specOf(u *state.Unit, stat *model.Stat, pos diag.Pos) *model.Spec {
	spec := outfitOf(u).specs[stat.ID]
	if spec == nil {
		m.Fail(pos, diag.New(pos, diag.Type, "%s is %s, which has no %s", u.Name(), u.Sort(), stat.Name()).
			WithFix("check first with is(unit, noun), or add it with patch unit %s { … }", u.Sheet().Noun))
	}
	return spec
}

// Stat returns a unit's stat with its modifiers, or what is in its track or state.
func (m *Machine) Stat(u *state.Unit, stat *model.Stat, pos *diag.Pos) value.Value {
	if m.pricing != notPricing {
		return m.Base(u, stat, *pos)
	}
	o := outfitOf(u)
	m.sawUnit(u)
	if stat.Slot >= 0 {
		if spec := o.specs[stat.ID]; spec != nil && spec.Kept() {
			if slot := u.Kept(stat); slot.Value != state.Unset && m.Trace == nil {
				return m.saw(slot)
			}
			return m.told(keptStat(u, stat))
		}
	}
	if entry := &o.stats[stat.ID]; entry.Holds(m.Version) && m.Trace == nil {
		return m.reuse(&entry.Cached)
	}
	return m.workOut(u, stat, *pos)
}

// ready is Stat for a value that needs no working out. It notes no reads.
func (m *Machine) ready(u *state.Unit, stat *model.Stat) (v value.Value, ok bool) {
	o := outfitOf(u)
	if stat.Slot < 0 {
		entry := &o.stats[stat.ID]
		return entry.Value, entry.Holds(m.Version)
	}
	v, spec := u.Kept(stat).Value, o.specs[stat.ID]
	return v, spec != nil && spec.Kept() && v != state.Unset
}

// Full returns a stat with its modifiers, a track's full value, or a state's first value.
func (m *Machine) Full(u *state.Unit, stat *model.Stat, pos diag.Pos) value.Value {
	if m.pricing != notPricing {
		return m.Base(u, stat, pos)
	}
	m.sawUnit(u)
	if entry := &outfitOf(u).stats[stat.ID]; entry.Holds(m.Version) && m.Trace == nil {
		return m.reuse(&entry.Cached)
	}
	return m.workOut(u, stat, pos)
}

func (m *Machine) workOut(u *state.Unit, stat *model.Stat, pos diag.Pos) value.Value {
	o := outfitOf(u)
	entry := &o.stats[stat.ID]
	if entry.formula != nil && m.Trace == nil {
		outer := m.startWatch(u)
		f := m.enter(&entry.formula.frames, &entry.formula.Body.Pos)
		f.self = u
		v := entry.formula.value(f)
		m.leave()
		m.endWatch(outer, &entry.Cached, v)
		return v
	}
	spec := m.specOf(u, stat, pos)
	var told *trace.Node
	if m.Trace != nil {
		told = m.Trace.Open(&trace.Node{Kind: trace.Stat, Label: u.Name() + "." + fullPrefix(spec) + stat.Name()})
	}
	outer, start := m.startWatch(u), len(m.pending)
	isBare := spec.Min == nil && spec.Max == nil && spec.Default != nil && spec.Default.Body.Effects&model.Opaque == 0
	for _, a := range o.onStats {
		if isBare = isBare && a.Stat != stat && a.Which == nil; a.Stat == stat || a.Which != nil && spec.Kind != model.State && m.picks(&a, stat) {
			m.pending = append(m.pending, a)
		}
	}
	modifiers := m.pending[start:]
	v, settled := m.settled(modifiers, nil)
	if !settled {
		v = m.changed(m.given(u, stat, spec), modifiers, nil)
	}
	if !spec.Kept() {
		v = m.boundedBy(spec, v, u, nil)
	}
	if m.endWatch(outer, &entry.Cached, v); isBare && entry.Until != state.Forever && !isGiven(u, stat) {
		entry.formula = m.plain.routine(spec.Default)
	}
	m.pending = m.pending[:start]
	if told != nil {
		told.Value = v
		m.Trace.Close()
	}
	return v
}

func fullPrefix(spec *model.Spec) string {
	if spec.Kept() {
		return "full."
	}
	return ""
}

// picks reports whether a modifier of self[…] means this stat.
func (m *Machine) picks(a *attachment, stat *model.Stat) bool {
	which := quietly(m, func() value.Value { return m.Steady(a.Which, a.holder, a.held) })
	return !which.IsNone() && m.asStat(which, a.Pos) == stat
}

// given returns what the call that built a unit, its sheet, or its noun says a stat is.
func (m *Machine) given(u *state.Unit, stat *model.Stat, spec *model.Spec) value.Value {
	if v, _, ok := m.Given(u, stat); ok {
		return v
	}
	if spec.Default == nil && spec.Kind != model.State {
		return value.Int(0)
	}
	return m.Steady(spec.Default, u, nil)
}

func isGiven(u *state.Unit, stat *model.Stat) bool {
	return slices.Contains(u.Slots[state.UnitGiven].Items(), stat.Value) ||
		slices.ContainsFunc(u.Sheet().Given, func(given model.Given) bool { return given.Index == stat.ID })
}

// Given returns a value that the call that built a unit, or its sheet, sets, and where a sheet does.
func (m *Machine) Given(u *state.Unit, stat *model.Stat) (v value.Value, pos diag.Pos, ok bool) {
	sheet, pairs := u.Sheet(), u.Slots[state.UnitGiven].Items()
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] == stat.Value {
			return pairs[i+1], sheet.Pos, true
		}
	}
	for _, given := range sheet.Given {
		if given.Index == stat.ID {
			return m.Steady(given.Value, u, nil), given.Pos, true
		}
	}
	return v, pos, false
}

// Base returns what a stat, or a track's full value, would be with no modifiers.
func (m *Machine) Base(u *state.Unit, stat *model.Stat, pos diag.Pos) value.Value {
	spec := m.specOf(u, stat, pos)
	m.sawUnit(u)
	v := quietly(m, func() value.Value {
		if spec.Kept() {
			return m.given(u, stat, spec)
		}
		return m.boundedBy(spec, m.given(u, stat, spec), u, nil)
	})
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Stat, Label: u.Name() + ".base." + stat.Name(), Value: v})
	}
	return v
}

func (m *Machine) boundedBy(spec *model.Spec, v value.Value, self *state.Unit, this *state.Held) value.Value {
	if spec.Min != nil {
		v = m.within(v, m.Steady(spec.Min, self, this), 0, &spec.Pos)
	}
	if spec.Max != nil {
		v = m.within(v, m.Steady(spec.Max, self, this), 1, &spec.Pos)
	}
	return v
}

// HeldValue returns one of a held copy's values with its modifiers, or what is in its track or state.
func (m *Machine) HeldValue(h *state.Held, index int) value.Value {
	if h.Trait.Specs[index].Kept() && m.pricing != pricingBought {
		return m.told(keptValue(h, index))
	}
	return m.heldFull(h, index)
}

func (m *Machine) heldFull(h *state.Held, index int) value.Value {
	if m.sawHeld(h); h.Holder != nil && h.CachedFor != h.Holder.Outfit.Value {
		h.CachedFor = h.Holder.Outfit.Value
		for i := range h.Cache {
			h.Cache[i].Drop()
		}
	}
	entry := &h.Cache[index]
	if m.pricing != notPricing {
		entry = &state.Cached{}
	} else if entry.Holds(m.Version) && m.Trace == nil {
		return m.reuse(entry)
	}
	spec, outer, pricing, start := h.Trait.Specs[index], m.startWatch(h.Holder), m.pricing, len(m.pending)
	if index == model.CostSpec || index == model.PriceSpec {
		m.pricing = pricingOf(h)
	}
	switch {
	case h.Holder == nil:
	case m.pricing != notPricing:
		m.gatherForPrice(h, index)
	default:
		m.gatherOnValue(h, index)
	}
	modifiers := m.pending[start:]
	var told *trace.Node
	if m.Trace != nil && len(modifiers) > 0 {
		told = m.Trace.Open(&trace.Node{Kind: trace.Stat, Label: h.Name() + "." + fullPrefix(spec) + spec.Name})
	}
	v, settled := m.settled(modifiers, nil)
	if !settled {
		v = m.changed(m.HeldBase(h, index), modifiers, nil)
	}
	if !spec.Kept() {
		v = m.boundedBy(spec, v, h.Holder, h)
	}
	m.endWatch(outer, entry, v)
	m.pricing, m.pending = pricing, m.pending[:start]
	if told != nil {
		told.Value = v
		m.Trace.Close()
	}
	return v
}

func (m *Machine) gatherOnValue(h *state.Held, index int) {
	for _, a := range outfitOf(h.Holder).onValues {
		if a.modifies(h, index) {
			m.pending = append(m.pending, a)
		}
	}
}

// modified returns the copy that a modifier of this or of parent is on, or nil.
func (a *attachment) modified() *state.Held {
	if a.OnParent {
		return a.held.Parent
	}
	return a.held
}

func (a *attachment) modifies(h *state.Held, index int) bool {
	return a.modified() == h && a.Field.IndexIn(h.Trait.Shape) == index
}

// HeldBase returns what apply, the entry or the trait says one of a copy's values is.
func (m *Machine) HeldBase(h *state.Held, index int) value.Value {
	m.sawHeld(h)
	if v, _, ok := m.HeldGiven(h, index); ok {
		return v
	}
	return m.Steady(h.Trait.Specs[index].Default, h.Holder, h)
}

// HeldGiven returns an option that apply or the entry sets, and where an entry does.
func (m *Machine) HeldGiven(h *state.Held, index int) (v value.Value, pos diag.Pos, ok bool) {
	if spec := h.Trait.Specs[index]; spec.Kind == model.Option && h.Own(spec.Slot).Value != state.Unset {
		return h.Own(spec.Slot).Value, pos, true
	}
	if h.Entry != nil {
		if i := slices.IndexFunc(h.Entry.Given, func(g model.Given) bool { return g.Index == index }); i >= 0 {
			return m.Steady(h.Entry.Given[i].Value, h.Holder, h.Granter), h.Entry.Given[i].Pos, true
		}
	}
	return v, pos, false
}

// Setting returns the value of a setting.
func (m *Machine) Setting(global *model.Global) value.Value {
	entry := &m.settings[global.ID]
	if entry.Holds(m.Version) {
		return m.reuse(entry)
	}
	outer, pricing := m.startWatch(nil), m.pricing
	m.pricing = notPricing // a setting is the same for every reader
	m.endWatch(outer, entry, quietly(m, func() value.Value { return m.boundedBy(&global.Spec, m.Steady(global.Default, nil, nil), nil, nil) }))
	m.pricing = pricing
	return entry.Value
}

// WholeSetting returns the value of a setting that must be a whole number.
func (m *Machine) WholeSetting(global *model.Global) int64 {
	return m.whole(m.Setting(global), global.Heading.Pos)
}
