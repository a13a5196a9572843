package save

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
)

// nameOf returns the name that a declared thing is saved under.
func nameOf(thing bind.Declared) Name {
	name := Name{Noun: thing.Header().Noun, Name: thing.Header().StoredName()}
	if trait, ok := thing.(*bind.Trait); ok && trait.Owner != nil {
		name.Owner = trait.Owner.StoredName()
	}
	return name
}

// declared returns the thing that a saved name means in some rules.
func declared[T bind.Declared](rules *bind.Rules, name Name) (thing T, ok bool) {
	isMeant := func(d bind.Declared) bool {
		_, fits := d.(T)
		stored := nameOf(d)
		return fits && bind.OfNoun(name.Noun)(d) && stored.Owner == name.Owner && value.Fold(stored.Name) == value.Fold(name.Name)
	}
	found, _ := rules.Things.Find(name.Name, isMeant)
	if len(found) == 0 {
		found, _ = rules.Things.Find(bind.PlainName(name.Name), isMeant)
	}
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
func declaredValue(rules *bind.Rules, trait *bind.Trait, name string) *bind.Spec {
	for _, spec := range trait.Specs {
		if value.Fold(rules.StoredValueName(trait, spec)) == value.Fold(name) {
			return spec
		}
	}
	return nil
}

// String returns the name as it is declared: "power Spikes".
func (n Name) String() string { return n.Noun + " " + n.Name }
