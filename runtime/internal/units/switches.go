package units

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A modifier of a copy's active overrules its switch. Which copies are overruled follows from the state, so it is part of
// the profile, and is settled again after each change.

// setSettledProfile gives a unit the profile that its sheet, its traits and their modifiers of active call for.
func (k *Keeper) setSettledProfile(u *state.Unit) *derived.Profile {
	p := k.setProfile(u, nil)
	if len(p.Switches) == 0 {
		return p
	}
	recorder, scope := k.Trace, k.Cache.Suspend()
	k.Trace = nil
	p = k.setProfile(u, k.settleSwitches(p))
	k.Trace = recorder
	k.Cache.Resume(scope)
	return p
}

// settleSwitches returns the copies that are overruled. One modifier's when may read what another switches, so it tries
// until nothing changes. It always starts from the profile with none overruled, so that the past has no say.
func (k *Keeper) settleSwitches(plain *derived.Profile) []*state.Held {
	var overruled []*state.Held
	for tries := 0; ; tries++ {
		mark := k.Mark()
		found := k.findOverruled(k.setProfile(plain.Unit, overruled))
		k.Rollback(mark) // a new track that was read has been filled, perhaps from the wrong profile
		if slices.Equal(found, overruled) {
			return overruled
		}
		if tries > len(plain.Switches) {
			k.failToSettle(plain, overruled, found)
		}
		overruled = found
	}
}

func (k *Keeper) findOverruled(p *derived.Profile) []*state.Held {
	var overruled []*state.Held
	for _, h := range p.Copies {
		modifiers := p.SwitchesOf(h)
		v := k.Stats.Settled(modifiers)
		if v != state.Unset && k.Truth(v, modifiers[0].Pos) == h.Slots[state.HeldOff].True() {
			overruled = append(overruled, h)
		}
	}
	return overruled
}

func (k *Keeper) failToSettle(p *derived.Profile, before, after []*state.Held) {
	for _, a := range p.Switches {
		if h := a.Modified(); slices.Contains(before, h) != slices.Contains(after, h) {
			fault := diag.New(a.Pos, diag.Cycle, "%s's %s would switch on and off for ever, since whether it is active depends on itself",
				h.Holder.Name(), h.Name())
			k.Fail(a.Pos, fault.WithFix("make this read nothing that %s changes; self.base has the stats without modifiers", h.Name()))
		}
	}
}

// resettle refreshes a unit if its modifiers of active have come to overrule other copies.
func (k *Keeper) resettle(u *state.Unit) {
	p, mark := derived.Of(u), k.Mark()
	isSame := slices.Equal(k.setSettledProfile(u).Overruled, p.Overruled)
	k.Rollback(mark)
	if !isSame {
		k.Enter(0, &p.Switches[0].Pos) // units that switch one another's traits without end must meet the limit on calls
		k.Refresh(u)
		k.Leave()
	}
}

// noteSwitches traces the copies that modifiers have switched since an older profile.
func (k *Keeper) noteSwitches(old, p *derived.Profile) {
	for _, h := range p.Copies {
		if slices.Contains(old.Overruled, h) != slices.Contains(p.Overruled, h) {
			k.Note(h.Holder.Name()+"'s", h.Name(), "is", onOrOff(p.IsOnByItself(h)))
		}
	}
}

func onOrOff(isOn bool) string {
	if isOn {
		return "on"
	}
	return "off"
}
