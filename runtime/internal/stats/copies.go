package stats

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// NoteCopy notes that the value being cached depends on a copy's options, its switch and what is inside it.
// Its holder's profile stands for those, unless the copy is no part of it.
func (r *Reader) NoteCopy(h *state.Held) {
	if !r.Cache.IsRecording() || h.Holder == nil {
		return
	}
	if p := r.ProfileOf(h.Holder); p == nil || !p.Holds(h) {
		r.Cache.Untracked()
	}
}

// Value returns one of a held copy's values with its modifiers, or what is in its track or state.
func (r *Reader) Value(h *state.Held, index int) value.Value {
	if h.Trait.Specs[index].Kept() && r.Pricing != eval.PricingBought {
		k := derived.KeptValue(h, index)
		return r.Kept(&k)
	}
	return r.FullValue(h, index)
}

// FullValue is Full for a copy.
func (r *Reader) FullValue(h *state.Held, index int) value.Value {
	var place **memo.Cell
	if h.Holder != nil && r.UsesCache() {
		place = r.ProfileOf(h.Holder).ValueCell(h, index)
	}
	if place == nil {
		r.NoteCopy(h)
		return r.workOutValue(h, index)
	}
	if *place == nil {
		*place = memo.NewCell(&h.Holder.Profile, func() value.Value { return r.workOutValue(h, index) })
	}
	return r.Cache.Get(*place)
}

func (r *Reader) workOutValue(h *state.Held, index int) value.Value {
	spec, pricing, start := h.Trait.Specs[index], r.Pricing, len(r.Pending)
	if index == model.CostSpec || index == model.PriceSpec {
		r.Pricing = pricingOf(h)
	}
	r.gatherOnValue(h, index)
	var told *trace.Node
	if r.Trace != nil && len(r.Pending) > start {
		told = r.Trace.Open(&trace.Node{Kind: trace.Stat, Label: h.Name() + "." + fullName(spec, spec.Name)})
	}
	for next := len(r.givenValues); next <= index; next++ {
		r.givenValues = append(r.givenValues, func(f *eval.Frame) value.Value { return r.BaseValue(f.This, next) })
	}
	v := r.bounded(spec, r.modified(r.givenValues[index], start, h.Holder, h), h.Holder, h)
	r.Pricing = pricing
	if told != nil {
		told.Value = v
		r.Trace.Close()
	}
	return v
}

func (r *Reader) gatherOnValue(h *state.Held, index int) {
	switch {
	case h.Holder == nil:
	case r.Pricing != eval.NotPricing:
		r.gatherForPrice(h, index)
	default:
		for _, a := range derived.Of(h.Holder).ValueRules {
			if a.Modifies(h, index) {
				r.Pending = append(r.Pending, a)
			}
		}
	}
}

// BaseValue returns what apply, the entry or the trait says one of a copy's values is.
func (r *Reader) BaseValue(h *state.Held, index int) value.Value {
	r.NoteCopy(h)
	if v, _, ok := r.GivenValue(h, index); ok {
		return v
	}
	return r.Steady(h.Trait.Specs[index].Default, h.Holder, h)
}

// GivenValue returns an option that apply or the entry sets, and where an entry does.
func (r *Reader) GivenValue(h *state.Held, index int) (v value.Value, pos diag.Pos, ok bool) {
	if spec := h.Trait.Specs[index]; spec.Kind == model.Option && h.Own(spec.Slot).Value != state.Unset {
		return h.Own(spec.Slot).Value, pos, true
	}
	if h.Entry == nil {
		return v, pos, false
	}
	for _, given := range h.Entry.Given {
		if given.Index == index {
			return r.Steady(given.Value, h.Holder, h.Granter), given.Pos, true
		}
	}
	return v, pos, false
}

// LookAt returns a copy of a trait that nobody holds, to read its values from.
func (r *Reader) LookAt(trait *model.Trait) *state.Held {
	if r.lookedAt[trait] == nil {
		r.lookedAt[trait] = r.NewHeld(&state.Held{Trait: trait}, true)
	}
	return r.lookedAt[trait]
}

// CountsAsOn is derived.IsOn, but for a price, which no switch changes.
func (r *Reader) CountsAsOn(h *state.Held) bool {
	return r.Pricing != eval.NotPricing || derived.IsOn(h)
}

// Active returns whether a copy is on, and traces the modifiers that have a say in that.
func (r *Reader) Active(h *state.Held) value.Value {
	isOn := value.Bool(r.CountsAsOn(h))
	if r.Trace == nil || h.Holder == nil || r.Pricing != eval.NotPricing {
		return isOn
	}
	if modifiers := derived.Of(h.Holder).SwitchesOf(h); modifiers != nil {
		r.Trace.Open(&trace.Node{Kind: trace.Stat, Label: h.Name() + ".active", Value: isOn})
		r.Settled(modifiers)
		r.Trace.Close()
	}
	return isOn
}

// Settled returns the value that some "=" modifiers settle on, or state.Unset if none applies.
func (r *Reader) Settled(modifiers []derived.Attachment) value.Value {
	return r.ModifyFor(nil, nil, func(*eval.Frame) value.Value { return state.Unset }, modifiers)
}

// CopiesOf yields a unit's copies, or those directly inside one of them, that count as a trait. A nil trait stands for any,
// and a nil unit has none.
func (r *Reader) CopiesOf(u *state.Unit, within *state.Held, trait *model.Trait) iter.Seq[*state.Held] {
	return func(yield func(*state.Held) bool) {
		for _, h := range r.copiesSeen(u) {
			isWanted := (within == nil || h.Parent == within) && (trait == nil || h.Trait.Is(trait))
			if isWanted && !yield(h) {
				return
			}
		}
	}
}

// Best returns the highest of those copies that is on or, failing that, the highest that is off, or nil.
func (r *Reader) Best(u *state.Unit, within *state.Held, trait *model.Trait) *state.Held {
	var best *state.Held
	for h := range r.CopiesOf(u, within, trait) {
		if best == nil || r.isBetter(h, best) {
			best = h
		}
	}
	return best
}

func (r *Reader) isBetter(h, other *state.Held) bool {
	if r.CountsAsOn(h) != r.CountsAsOn(other) {
		return r.CountsAsOn(h)
	}
	order, err := value.Compare(r.Value(h, model.LevelSpec), r.Value(other, model.LevelSpec))
	r.Check(err)
	return order > 0
}

// Inside returns a copy's facets, or else its parts, which are not granted.
func (r *Reader) Inside(h *state.Held, wantsFacets bool) value.Value {
	return value.List(slices.DeleteFunc(slices.Clone(h.Slots[state.HeldInside].Items()), func(v value.Value) bool {
		inner := state.AsHeld(v)
		isGrantedPart := !inner.Trait.IsFacet && inner.Entry != nil && inner.Entry.Granted
		return !r.sees(inner) || inner.Trait.IsFacet != wantsFacets || isGrantedPart
	})...)
}
