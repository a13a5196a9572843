package units

import (
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// setProfile gives a unit the profile that its sheet and traits call for, with the switches of some copies overruled.
func (k *Keeper) setProfile(u *state.Unit, overruled []*state.Held) *derived.Profile {
	p, isNew, work := k.Profiles.Profile(u, overruled)
	k.Check(k.Meter.Spend(work))
	if len(p.Copies) > k.Meter.Limits.Units {
		k.Check(limit.Exceeded(k.Meter.Limits.Units, "traits held by one unit"))
	}
	if isNew {
		const bytesPerEntry = 24
		k.Check(k.Meter.Take(bytesPerEntry * (len(p.Stats) + len(p.Copies) + len(p.ActionRules()))))
		const bytesWithCells = 12 << 10 // a cell that is still watching something keeps its whole profile
		k.Cache.Retains(bytesWithCells)
	}
	k.Set(&u.Profile, p.Value)
	return p
}

// Refresh must follow every change to a unit's sheet or traits. It gives the unit its new profile, gives any new tracks
// and states their first values, and clamps the old ones.
func (k *Keeper) Refresh(u *state.Unit) {
	old := derived.Of(u)
	p := k.setSettledProfile(u)
	if k.Trace != nil && old != nil {
		k.noteSwitches(old, p)
	}
	recorder := k.Trace
	k.Trace = nil
	for i := range p.Kept {
		if kept := &p.Kept[i]; kept.Slot.Value == state.Unset {
			k.Stats.Held(kept)
		}
	}
	if !p.HasBounds {
		k.findBounds(p)
	}
	k.Trace = recorder
	if len(p.Varying) > 0 || len(p.Switches) > 0 {
		k.watch(u)
	}
	for _, track := range p.Tracks {
		k.clamp(track)
	}
	k.Changed()
}

// RefreshAll is Refresh for several units that have all changed.
func (k *Keeper) RefreshAll(units []*state.Unit) {
	for _, u := range units {
		k.setProfile(u, nil)
	}
	// A switch may depend on another unit's, so all of them are settled before any track is clamped.
	for range units {
		isSettled := true
		for _, u := range units {
			if old := derived.Of(u); len(old.Switches) > 0 {
				p := k.setSettledProfile(u)
				isSettled = isSettled && slices.Equal(p.Overruled, old.Overruled)
			}
		}
		if isSettled {
			break
		}
	}
	for _, u := range units {
		k.Refresh(u)
	}
}

// findBounds sorts a new profile's tracks into those whose bounds are fixed, and those whose bounds follow the state.
func (k *Keeper) findBounds(p *derived.Profile) {
	var varying []*derived.Kept
	for _, track := range p.Tracks {
		var least, most value.Value
		isFixed := k.Cache.DependsOnlyOn([]*state.Slot{&p.Unit.Profile}, func() { least, most = k.Stats.Bounds(track) })
		if !isFixed {
			varying = append(varying, track)
			continue
		}
		low, isLowWhole := wholeOr(least, math.MinInt64)
		high, isHighWhole := wholeOr(most, math.MaxInt64)
		track.Least, track.Most = low, high
		track.HasFixedBounds = isLowWhole && isHighWhole
	}
	p.Varying, p.HasBounds = varying, true
}

func wholeOr(bound value.Value, unbounded int64) (int64, bool) {
	if bound.IsNone() {
		return unbounded, true
	}
	return bound.AsInt()
}

// watch keeps named units in the order of their names. The order in which they were first needed is not state, so a copy
// of the game would have another. The list is made anew, since Changed may be going through it.
func (k *Keeper) watch(u *state.Unit) {
	k.isWatching = true
	if u.IsNamed && !slices.Contains(k.watched, u) {
		byName := func(a, b *state.Unit) int { return strings.Compare(a.Origin.Name(), b.Origin.Name()) }
		at, _ := slices.BinarySearchFunc(k.watched, u, byName)
		k.watched = slices.Insert(slices.Clip(k.watched), at, u)
	}
}

// clamp brings one of a profile's tracks within its bounds.
func (k *Keeper) clamp(track *derived.Kept) {
	var clamped value.Value
	if track.HasFixedBounds {
		clamped = k.Stats.Clamped(track, k.Stats.Held(track))
	} else {
		if track.Clamped == nil {
			track.Clamped = memo.NewCell(nil, func() value.Value { return k.Stats.Clamped(track, k.Stats.Held(track)) })
		}
		clamped = k.Cached(track.Clamped)
	}
	if clamped != track.Slot.Value {
		k.store(track, clamped, false)
	}
}

// Changed must follow every change of state. It may have switched a trait, or lowered a full value, and raising that
// again must not heal.
func (k *Keeper) Changed() {
	if k.isWatching && !k.IsBuilding {
		k.followChange()
	}
}

func (k *Keeper) followChange() {
	for _, u := range k.watched {
		k.keepUp(u)
	}
	for _, v := range k.Fresh.Items() {
		k.keepUp(state.AsUnit(v))
	}
}

func (k *Keeper) keepUp(u *state.Unit) {
	if len(derived.Of(u).Switches) > 0 {
		k.resettle(u)
	}
	for _, track := range derived.Of(u).Varying {
		k.clamp(track)
	}
}
