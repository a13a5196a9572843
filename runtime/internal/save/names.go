package save

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
)

// nameOf returns the name that a declared thing is saved under.
func nameOf(thing bind.Declared) Name {
	name := Name{Noun: thing.Header().Noun, Name: thing.Name()}
	if trait, ok := thing.(*bind.Trait); ok && trait.Owner != nil {
		name.Owner = trait.Owner.Name()
	}
	return name
}

// declared returns the thing that a saved name means in some rules.
func declared[T bind.Declared](rules *bind.Rules, name Name) (thing T, ok bool) {
	found, _ := rules.Things.Find(name.Name, func(d bind.Declared) bool {
		_, fits := d.(T)
		return fits && bind.OfNoun(name.Noun)(d) && nameOf(d).Owner == name.Owner
	})
	if len(found) == 0 {
		return thing, false
	}
	thing, ok = found[0].(T)
	return thing, ok
}

// declaredStat returns the stat, track or state of units that a saved name means.
func declaredStat(rules *bind.Rules, name string) (*bind.Stat, bool) {
	return declared[*bind.Stat](rules, Name{Noun: "stat", Name: name})
}

// declaredValue returns the value of a trait that a saved name means, or nil.
func declaredValue(trait *bind.Trait, name string) *bind.Spec {
	index := slices.IndexFunc(trait.Specs, func(spec *bind.Spec) bool { return spec.Name == name })
	if index < 0 {
		index = slices.IndexFunc(trait.Specs, func(spec *bind.Spec) bool { return value.Fold(spec.Name) == value.Fold(name) })
	}
	if index < 0 {
		return nil
	}
	return trait.Specs[index]
}

// String returns the name as it is declared: "power Spikes".
func (n Name) String() string { return n.Noun + " " + n.Name }
