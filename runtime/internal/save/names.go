package save

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// nameOf returns the name that a declared thing is saved under.
func nameOf(thing model.Declared) Name {
	name := Name{Noun: thing.Header().Noun, Name: thing.Header().StoredName()}
	if trait, ok := thing.(*model.Trait); ok && trait.Owner != nil {
		name.Owner = trait.Owner.StoredName()
	}
	return name
}

// declared returns the thing that a saved name means in some rules.
func declared[T model.Declared](rules *model.Rules, name Name) (thing T, ok bool) {
	isMeant := func(d model.Declared) bool {
		_, fits := d.(T)
		stored := nameOf(d)
		return fits && model.OfNoun(name.Noun)(d) && stored.Owner == name.Owner && value.Fold(stored.Name) == value.Fold(name.Name)
	}
	found, _ := rules.Things.Find(name.Name, isMeant)
	if len(found) == 0 {
		found, _ = rules.Things.Find(model.PlainName(name.Name), isMeant)
	}
	if len(found) == 0 {
		return thing, false
	}
	thing, ok = found[0].(T)
	return thing, ok
}

// declaredStat returns the stat, track or state of units that a saved name means.
func declaredStat(rules *model.Rules, name string) (*model.Stat, bool) {
	return declared[*model.Stat](rules, Name{Noun: "stat", Name: name})
}

// declaredValue returns the value of a trait that a saved name means, or nil.
func declaredValue(rules *model.Rules, trait *model.Trait, name string) *model.Spec {
	for _, spec := range trait.Specs {
		if value.Fold(rules.StoredValueName(trait, spec)) == value.Fold(name) {
			return spec
		}
	}
	return nil
}

// String returns the name as it is declared: "power Spikes".
func (n Name) String() string { return n.Noun + " " + n.Name }
