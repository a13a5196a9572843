package units

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// holderOf returns the unit that v is or, if v is a held copy, that copy and its unit. None holds nothing.
func (k *Keeper) holderOf(v value.Value, pos diag.Pos) (*state.Unit, *state.Held) {
	if h := state.AsHeld(v); h != nil {
		return h.Holder, h
	}
	if v.IsNone() {
		return nil, nil
	}
	return k.AsUnit(v, pos), nil
}

// bestFor returns the copy that the arguments of has, level or held mean, or nil.
func (k *Keeper) bestFor(c eval.Call) *state.Held {
	u, within := k.holderOf(c.Args[0], *c.At)
	return k.Stats.Best(u, within, eval.AsTrait(k.Thread, c.Args[1], *c.At))
}

func held(k *Keeper, c eval.Call) value.Value { return k.bestFor(c).OrNone() }

func has(k *Keeper, c eval.Call) value.Value {
	h := k.bestFor(c)
	return value.Bool(h != nil && k.Stats.CountsAsOn(h))
}

func level(k *Keeper, c eval.Call) value.Value {
	if h := k.bestFor(c); h != nil && k.Stats.CountsAsOn(h) {
		return k.Stats.Value(h, model.LevelSpec)
	}
	return value.Int(0)
}

func traits(k *Keeper, c eval.Call) value.Value {
	start := len(k.Gathered)
	if noun, ok := c.Args[0].Thing().(*model.Trait); ok && len(c.Args) == 1 {
		for _, trait := range k.Rules.Traits {
			if trait.Is(noun) {
				k.Gathered = append(k.Gathered, trait.Value)
			}
		}
		return k.TakeList(start, &memo.RecentLists{}, *c.At)
	}
	var trait *model.Trait
	if len(c.Args) > 1 {
		trait = eval.AsTrait(k.Thread, c.Args[1], *c.At)
	}
	u, within := k.holderOf(c.Args[0], *c.At)
	if u == nil {
		return value.List()
	}
	for h := range k.Stats.CopiesOf(u, within, trait) {
		k.Gathered = append(k.Gathered, h.Value)
	}
	return k.TakeList(start, &derived.Of(u).History.CopyLists, *c.At)
}

// The parameters of apply.
const (
	applyHolder = iota
	applyTrait
	applyEnds
	applyRounds
	applySource
)

func apply(k *Keeper, c eval.Call) value.Value {
	pos := *c.At
	u, parent := k.holderOf(c.Args[applyHolder], pos)
	trait, original := eval.AsTrait(k.Thread, c.Args[applyTrait], pos), state.AsHeld(c.Args[applyTrait])
	if u == nil {
		k.Fail(pos, c.Args[applyHolder].Mismatch("a unit"))
	}
	k.checkApplicable(trait, parent, pos)
	h := k.appliedAlready(u, parent, trait)
	isNew := h == nil
	if isNew {
		h = k.Attach(u, parent, trait, original)
	} else if original != nil {
		k.copyOptions(original, h)
	}
	for _, named := range c.Named {
		index, fault := trait.Settable(named.Name, true)
		if fault != nil {
			k.Fail(pos, fault)
		}
		k.Set(h.Own(trait.Specs[index].Slot), named.Value)
	}
	source := c.Arg(applySource)
	if source.IsNone() {
		source = c.Source().OrNone()
	}
	k.Set(&h.Slots[state.HeldSource], source)
	k.setEnd(h, c.Arg(applyEnds), c.Arg(applyRounds), pos)
	if isNew {
		k.switchOffAtFirst(u, []value.Value{h.Value})
	}
	k.noteHolding(u, "gains", trait)
	k.Refresh(u)
	k.checkOptions(h, pos)
	if isNew {
		k.tell(h, model.Applied)
	}
	return h.Value
}

func (k *Keeper) checkApplicable(trait *model.Trait, parent *state.Held, pos diag.Pos) {
	switch {
	case trait.Dropped:
		k.Fail(pos, k.Rules.Program.Missing(lang.NameFrom(pos, trait.Name()), trait.Noun))
	case trait.Of == nil:
		k.Failf(pos, diag.Type, "%s is a noun, and only one thing of a noun can be applied", trait.Name())
	case trait.Owner != nil && (parent == nil || !slices.Contains(parent.Trait.Facets, trait)):
		k.Failf(pos, diag.Type, "the facet %s fits only %s", trait.Name(), trait.Owner.Name())
	}
}

// appliedAlready returns the copy that applying a trait again would refresh, or nil.
func (k *Keeper) appliedAlready(u *state.Unit, parent *state.Held, trait *model.Trait) *state.Held {
	copies := derived.Of(u).Copies
	i := slices.IndexFunc(copies, func(h *state.Held) bool { return h.Trait == trait && h.Entry == nil && h.Parent == parent })
	if i < 0 || k.Truth(k.Stats.Value(copies[i], model.StacksSpec), trait.Pos) {
		return nil
	}
	return copies[i]
}

func (k *Keeper) checkOptions(h *state.Held, pos diag.Pos) {
	for index, spec := range h.Trait.Specs {
		if spec.Kind != model.Option || spec.Default != nil {
			continue
		}
		if _, _, isGiven := k.Stats.GivenValue(h, index); !isGiven {
			k.Fail(pos, diag.New(pos, diag.Arguments, "%s needs a value for %s", h.Name(), spec.Name).
				WithFix("add %s = … to the apply", spec.Name))
		}
	}
}

// Attach adds a new copy of a trait to a unit, or inside one of its copies. With an original, it has that one's options,
// facets and parts. The unit must be refreshed afterwards.
func (k *Keeper) Attach(u *state.Unit, parent *state.Held, trait *model.Trait, original *state.Held) *state.Held {
	h := state.AsHeld(k.unused(u, derived.Need{Trait: trait, Parent: parent}, func() value.Value {
		return k.newCopy(&state.Held{Trait: trait, Holder: u, Parent: parent}, false).Value
	}))
	k.Append(placeOf(h), h.Value)
	if original == nil {
		return h
	}
	k.copyOptions(original, h)
	for inner := range original.Inside {
		if inner.Entry == nil || !inner.Entry.Granted {
			k.Attach(u, h, inner.Trait, inner)
		}
	}
	return h
}

func (k *Keeper) copyOptions(from, to *state.Held) {
	for index, spec := range from.Trait.Specs {
		if v, _, isGiven := k.Stats.GivenValue(from, index); isGiven && spec.Kind == model.Option {
			k.Set(to.Own(spec.Slot), v)
		}
	}
}

// placeOf returns the slot whose list has h.
func placeOf(h *state.Held) *state.Slot {
	switch {
	case h.Mark != state.NoMark:
		return &h.Holder.Slots[state.UnitMarks]
	case h.Parent != nil:
		return &h.Parent.Slots[state.HeldInside]
	}
	return &h.Holder.Slots[state.UnitHeld]
}

// tell runs one copy's handlers for its being applied or removed, and those of the copies inside it.
func (k *Keeper) tell(h *state.Held, event int) {
	for _, rule := range h.Trait.Rules {
		if rule.Kind == model.On && rule.Event == event {
			k.Handle(derived.Attachment{Rule: rule, Holder: h.Holder, Held: h})
		}
	}
	for inner := range h.Inside {
		if derived.Of(h.Holder).IsOnByItself(inner) {
			k.tell(inner, event)
		}
	}
}

// chosen returns the copies that the arguments of remove, activate or deactivate mean.
func (k *Keeper) chosen(c eval.Call) []*state.Held {
	if len(c.Args) > 1 {
		u, within := k.holderOf(c.Args[0], *c.At)
		return slices.Collect(k.Stats.CopiesOf(u, within, eval.AsTrait(k.Thread, c.Args[1], *c.At)))
	}
	list, isList := c.Args[0].AsList()
	if !isList {
		list = c.Args
	}
	var copies []*state.Held
	for _, v := range list {
		h := state.AsHeld(v)
		if h == nil || h.Holder == nil {
			k.Fail(*c.At, v.Mismatch("a held copy").WithFix("give the unit and the trait, like remove(target, Name)"))
		}
		copies = append(copies, h)
	}
	return copies
}

func activate(k *Keeper, c eval.Call) value.Value   { return k.switchTo(true, c) }
func deactivate(k *Keeper, c eval.Call) value.Value { return k.switchTo(false, c) }

func (k *Keeper) switchTo(isOn bool, c eval.Call) value.Value {
	var off value.Value
	if !isOn {
		off = value.Bool(true)
	}
	for _, h := range k.chosen(c) {
		if slot := &h.Slots[state.HeldOff]; slot.Value != off {
			k.Set(slot, off)
			k.Note(h.Holder.Name(), "switches", h.Name(), onOrOff(isOn))
			k.Refresh(h.Holder)
		}
	}
	return value.Value{}
}
