// Package derived holds what follows from a unit's sheet and traits: its lists of rules, its tracks, and its cached stats.
package derived

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Profile is a unit's derived state. It is replaced when the unit's sheet or traits change. It is kept in a slot,
// so an undo brings the old one back with everything that was worked out for it.
type Profile struct {
	Value value.Value // the profile itself
	Unit  *state.Unit
	Sheet *model.Sheet
	Specs []*model.Spec // by stat ID

	Copies []*state.Held // on or off, inner ones too
	On     []*state.Held

	StatRules, ValueRules, Handlers []Attachment
	actionRules                     []Attachment // by point
	pointBits                       uint64       // a bit for each of those points, shared with those 64 away

	// Switches are the modifiers of active, of copies that are off too. Overruled are the copies that they keep on
	// while switched off, or off while switched on.
	Switches  []Attachment
	Overruled []*state.Held

	Events   EventSet // those that it has any business with
	Expiring []*state.Held
	Resets   [model.EventCount][]*Kept

	Kept      []Kept  // its tracks and states, and those of its copies
	KeptStats []*Kept // by the Slot of a stat; nil for those that it does not keep
	Tracks    []*Kept
	// Varying are the tracks whose bounds follow the state, so that any change may have to clamp them.
	Varying   []*Kept
	HasBounds bool // the bounds of its tracks have been looked at

	Stats  []*memo.Cell   // by stat ID, each made when first needed
	values [][]*memo.Cell // by copy and value

	// Actions is what the resolver keeps about the unit's moves and specialised actions.
	Actions any

	History *History
	key     []value.Value // what it follows from, if its history keeps it
}

// Name makes a Profile a thing that a slot can hold.
func (*Profile) Name() string { return "profile" }

// Sort makes a Profile a thing that a slot can hold.
func (*Profile) Sort() string { return "derived state" }

// Of returns a unit's profile, which is nil only while the unit is being made.
func Of(u *state.Unit) *Profile {
	p, _ := u.Profile.Value.Thing().(*Profile)
	return p
}

// An EventSet has a bit for each event.
type EventSet uint16

// Has reports whether an event is in the set.
func (s EventSet) Has(event int) bool { return s&(1<<event) != 0 }

// Add puts an event in the set.
func (s *EventSet) Add(event int) { *s |= 1 << event }

// An Attachment is a rule as one unit has it.
type Attachment struct {
	*model.Rule
	Holder *state.Unit // nil for a top-level handler or a scene's
	Held   *state.Held // nil for a rule of the unit's noun or sheet
}

// Modified returns the copy that a modifier of this or of parent is on, or nil.
func (a *Attachment) Modified() *state.Held {
	if a.OnParent {
		return a.Held.Parent
	}
	return a.Held
}

// Modifies reports whether a modifier of this or of parent is on one of a copy's values.
func (a *Attachment) Modifies(h *state.Held, index int) bool {
	return a.Modified() == h && a.Field.IndexIn(h.Trait.Shape) == index
}

func newProfile(rules *model.Rules, u *state.Unit, overruled []*state.Held) *Profile {
	sheet := u.Sheet()
	p := &Profile{
		Unit: u, Sheet: sheet, Specs: sheet.Of.Specs, Overruled: overruled,
		Stats:     make([]*memo.Cell, len(rules.Stats)),
		KeptStats: make([]*Kept, rules.UnitSlots),
	}
	p.Value = value.Of(p)
	p.makeRoomLike(Of(u))
	p.attach(sheet.Of.Rules, nil)
	p.attach(sheet.Rules, nil)
	for _, stat := range sheet.Of.Stats {
		if spec := p.Specs[stat.ID]; spec.Kept() {
			p.Kept = append(p.Kept, Kept{Spec: spec, Slot: u.Kept(stat), Unit: u, Stat: stat})
		}
	}
	p.addCopies(u.Slots[state.UnitHeld].Items(), true)
	for _, mark := range u.Slots[state.UnitMarks].Items() {
		p.noteExpiry(state.AsHeld(mark))
	}
	p.indexKept()
	for _, list := range [][]Attachment{p.StatRules, p.ValueRules, p.actionRules, p.Handlers, p.Switches} {
		slices.SortStableFunc(list, func(a, b Attachment) int { return cmp.Or(a.Point-b.Point, a.Order-b.Order) })
	}
	return p
}

// makeRoomLike sizes the longest lists by the unit's last profile, from which the next seldom differs much.
func (p *Profile) makeRoomLike(last *Profile) {
	if last == nil {
		return
	}
	const more = 2
	p.Copies = make([]*state.Held, 0, len(last.Copies)+more)
	p.On = make([]*state.Held, 0, len(last.On)+more)
	p.Kept = make([]Kept, 0, len(last.Kept)+more)
	p.actionRules = make([]Attachment, 0, len(last.actionRules)+more)
}

func (p *Profile) addCopies(copies []value.Value, isParentOn bool) {
	for _, v := range copies {
		h := state.AsHeld(v)
		if h.Slots[state.HeldGone].True() {
			continue
		}
		p.Copies = append(p.Copies, h)
		isOn := isParentOn && p.IsOnByItself(h)
		if isOn {
			p.On = append(p.On, h)
			p.attach(h.Trait.Rules, h)
		}
		p.noteExpiry(h)
		p.noteSwitches(h)
		for index, spec := range h.Trait.Specs {
			if spec.Kept() {
				p.Kept = append(p.Kept, KeptValue(h, index))
			}
		}
		p.addCopies(h.Slots[state.HeldInside].Items(), isOn)
	}
}

func (p *Profile) attach(rules []*model.Rule, h *state.Held) {
	for _, rule := range rules {
		a := Attachment{rule, p.Unit, h}
		switch rule.Kind {
		case model.ModifyStat:
			p.StatRules = append(p.StatRules, a)
		case model.ModifyValue:
			p.ValueRules = append(p.ValueRules, a)
		case model.On:
			p.Handlers = append(p.Handlers, a)
			p.Events.Add(rule.Event)
		default:
			p.actionRules = append(p.actionRules, a)
			p.pointBits |= 1 << (rule.Point & 63)
		}
	}
}

func (p *Profile) indexKept() {
	for i := range p.Kept {
		k := &p.Kept[i]
		if k.Stat != nil {
			p.KeptStats[k.Stat.Slot] = k
		}
		if k.IsTrack() {
			p.Tracks = append(p.Tracks, k)
		}
		if reset := k.Spec.Reset; reset != nil {
			p.Resets[reset.ID] = append(p.Resets[reset.ID], k)
			p.Events.Add(reset.ID)
		}
	}
}

// ExpiryOf returns the event that ends a copy, or nil, and whether its rounds are counted.
func ExpiryOf(h *state.Held) (event *model.Event, hasRounds bool) {
	event, _ = h.Slots[state.HeldEnds].Value.Thing().(*model.Event)
	return event, !h.Slots[state.HeldRounds].Value.IsNone()
}

func (p *Profile) noteExpiry(h *state.Held) {
	event, hasRounds := ExpiryOf(h)
	if event != nil {
		p.Events.Add(event.ID)
	}
	if hasRounds {
		p.Events.Add(model.RoundEnd)
	}
	if event != nil || hasRounds {
		p.Expiring = append(p.Expiring, h)
		p.Events.Add(model.SceneEnd)
	}
}

// ActionRules returns the modifiers of steps and the hooks.
func (p *Profile) ActionRules() []Attachment { return p.actionRules }

// RulesAt returns the modifiers or hooks at a point, in order.
func (p *Profile) RulesAt(point int) []Attachment {
	if p.pointBits&(1<<(point&63)) == 0 {
		return nil
	}
	rules := p.actionRules
	first := 0
	for end := len(rules); first < end; { // spelled out, since the search in package slices is not inlined
		middle := (first + end) / 2
		if rules[middle].Point < point {
			first = middle + 1
		} else {
			end = middle
		}
	}
	last := first
	for last < len(rules) && rules[last].Point == point {
		last++
	}
	return rules[first:last]
}

// Holds reports whether a copy is one of the profile's.
func (p *Profile) Holds(h *state.Held) bool {
	if uint(h.Place) >= uint(len(p.Copies)) || p.Copies[h.Place] != h {
		h.Place = slices.Index(p.Copies, h)
	}
	return h.Place >= 0
}

// ValueCell returns where the cell for one of a copy's values is kept, or nil if the copy is not one of the profile's.
func (p *Profile) ValueCell(h *state.Held, index int) **memo.Cell {
	if !p.Holds(h) {
		return nil
	}
	if p.values == nil {
		p.values = make([][]*memo.Cell, len(p.Copies))
	}
	if p.values[h.Place] == nil {
		p.values[h.Place] = make([]*memo.Cell, len(h.Trait.Specs))
	}
	return &p.values[h.Place][index]
}
