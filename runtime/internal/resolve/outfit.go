package resolve

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An outfit is all that follows from a unit's sheet and traits. It is replaced when those change,
// and kept in a slot, so an undo brings the old one back with everything that it had worked out.
type outfit struct {
	value    value.Value
	wardrobe *wardrobe
	basis    []value.Value // all that it follows from

	sheet  *model.Sheet
	specs  []*model.Spec
	copies []*state.Held // on or off, inner ones too
	on     []*state.Held
	stats  []cachedStat // by ID

	onStats   []attachment
	onValues  []attachment
	onActions []attachment // by point
	points    []int32      // of each of those
	someAt    slotMask     // of those points
	onEvents  []attachment
	events    uint16 // those that it has any business with, as bits
	expiring  []*state.Held
	resets    [model.EventCount][]reset

	spendingHooks []*model.Rule // among onActions

	switches  []attachment  // the modifiers of active, of its copies that are off too
	overruled []*state.Held // the copies that those keep on while switched off, or off while switched on
	settled   state.Cached  // holds while what they read does

	kept      []kept // all of its tracks and states, and those of its copies
	tracks    []track
	isDressed bool // its tracks have been found
	// isRestless is set if the bounds of one of them follow the state, so that any change may have to clamp it.
	isRestless bool

	offers    []offering // made when first needed
	lastMoves value.Value

	uses, censuses heat
	isOut          *seam
	calls          []*placedCall // of the actions that a fight has it take
	pairings       []pairing
}

type track struct {
	kept
	isRestless bool
	confined   state.Cached // its value, within its bounds
}

// A reset is a track or state, of the unit or of one of its copies, that an event restores.
type reset struct {
	start state.Cached
	kept
}

func (*outfit) Name() string { return "outfit" }
func (*outfit) Sort() string { return "an outfit" }

func outfitOf(u *state.Unit) *outfit {
	o, _ := value.As[*outfit](u.Outfit.Value)
	return o
}

// Copies returns all that a unit holds, on or off, inner copies too.
func Copies(u *state.Unit) []*state.Held { return outfitOf(u).copies }

func (m *Machine) newOutfit(u *state.Unit, overruled []*state.Held) *outfit {
	sheet := u.Sheet()
	o := &outfit{sheet: sheet, specs: sheet.Of.Specs, stats: make([]cachedStat, len(m.Rules.Stats)), overruled: overruled}
	o.value = value.Of(o)
	if old := outfitOf(u); old != nil {
		const room = 2
		o.copies, o.on = make([]*state.Held, 0, len(old.copies)+room), make([]*state.Held, 0, len(old.on)+room)
		o.onActions = make([]attachment, 0, len(old.onActions)+room)
	}
	o.attach(sheet.Of.Rules, u, nil)
	o.attach(sheet.Rules, u, nil)
	for _, stat := range sheet.Of.Stats {
		if spec := o.specs[stat.ID]; spec.Kept() {
			o.noteKept(kept{spec: spec, slot: u.Kept(stat), unit: u, stat: stat})
		}
	}
	o.wear(u.Slots[state.UnitHeld].Items(), true)
	for _, mark := range u.Slots[state.UnitMarks].Items() {
		o.noteExpiry(state.AsHeld(mark))
	}
	if len(o.copies) > m.Meter.Limits.Units {
		m.Check(limit.Exceeded(m.Meter.Limits.Units, "traits held by one unit"))
	}
	m.Check(m.Meter.Spend(len(o.copies) + len(o.onActions)))
	const bytesPerEntry = 24
	m.Check(m.Meter.Take(bytesPerEntry * (len(o.stats) + len(o.copies) + len(o.onActions))))
	for _, list := range [][]attachment{o.onStats, o.onValues, o.onActions, o.onEvents, o.switches} {
		slices.SortStableFunc(list, func(a, b attachment) int { return cmp.Or(a.Point-b.Point, a.Order-b.Order) })
	}
	o.points = make([]int32, len(o.onActions))
	for i, a := range o.onActions {
		o.points[i], o.someAt = int32(a.Point), o.someAt|maskOf(a.Point)
		m.noteReach(a.Rule)
	}
	m.noteSpendingHooks(o)
	m.heeded |= o.events
	return o
}

func (o *outfit) wear(copies []value.Value, on bool) {
	for _, v := range copies {
		h := state.AsHeld(v)
		if h.Slots[state.HeldGone].True() {
			continue
		}
		isOn := on && o.isOnByItself(h)
		if o.copies = append(o.copies, h); isOn {
			o.on = append(o.on, h)
			o.attach(h.Trait.Rules, h.Holder, h)
		}
		o.noteExpiry(h)
		o.noteSwitches(h)
		for index, spec := range h.Trait.Specs {
			if spec.Kept() {
				o.noteKept(keptValue(h, index))
			}
		}
		o.wear(h.Slots[state.HeldInside].Items(), isOn)
	}
}

func (o *outfit) attach(rules []*model.Rule, u *state.Unit, h *state.Held) {
	for _, rule := range rules {
		a := attachment{rule, u, h}
		switch rule.Kind {
		case model.ModifyStat:
			o.onStats = append(o.onStats, a)
		case model.ModifyValue:
			o.onValues = append(o.onValues, a)
		case model.On:
			o.onEvents, o.events = append(o.onEvents, a), o.events|1<<rule.Event
		default:
			o.onActions = append(o.onActions, a)
		}
	}
}

func (o *outfit) noteKept(k kept) {
	if o.kept = append(o.kept, k); k.spec.Reset != nil {
		event := k.spec.Reset.ID
		o.resets[event], o.events = append(o.resets[event], reset{kept: k}), o.events|1<<event
	}
}

// expiryOf returns the event that ends a copy, or nil, and whether its rounds are counted.
func expiryOf(h *state.Held) (event *model.Event, hasRounds bool) {
	event, _ = value.As[*model.Event](h.Slots[state.HeldEnds].Value)
	return event, !h.Slots[state.HeldRounds].Value.IsNone()
}

func (o *outfit) noteExpiry(h *state.Held) {
	event, hasRounds := expiryOf(h)
	if event != nil {
		o.events |= 1 << event.ID
	}
	if hasRounds {
		o.events |= 1 << model.RoundEnd
	}
	if event != nil || hasRounds {
		o.expiring, o.events = append(o.expiring, h), o.events|1<<model.SceneEnd
	}
}
