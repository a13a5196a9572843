package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// meansAnothersStat reports whether a modifier tries to reach the stats of other units, as in "modify any character.Move".
func (r *ruleBinder) meansAnothersStat(item *lang.Modify, owner, name *lang.Name) bool {
	stat := r.Member(name.Text).Stat
	if stat == nil || stat.Noun == "state" || isName(owner, "this") || isName(owner, "parent") {
		return false
	}
	if isName(owner, "self") {
		return item.Reach != ""
	}
	isUnit := slices.Contains([]string{"actor", "target", "foe", "foes", "ally", "allies"}, owner.Text) || r.nounNamed(owner) != nil
	actions, _ := r.things(owner, model.Is[*model.Action])
	return isUnit && len(actions) == 0
}

func (r *ruleBinder) nounNamed(name *lang.Name) *model.Noun {
	for _, noun := range r.Nouns {
		if value.Fold(noun.Name()) == value.Fold(name.Text) {
			return noun
		}
	}
	return nil
}

// reportAnothersStat gives the way to write an aura: every unit has the modifier, and looks for someone with the trait.
func (r *ruleBinder) reportAnothersStat(item *lang.Modify, owner, name *lang.Name) {
	stat := r.Member(name.Text).Stat
	fault := r.errorf(item.Target.Pos(), diag.Misplaced, "a modifier changes only its own holder's %s", stat.Name())
	noun := r.nounNamed(owner)
	if noun == nil {
		noun = r.widestNounWith(stat)
	}
	target := "self." + name.Text
	if stat.Noun == "track" {
		target = "self.full." + name.Text
	}
	modifier := "modify " + target + " " + item.Op + " " + item.Value.Source()
	if noun == nil || r.trait == nil {
		fault.WithFix("give the other unit a trait that says %s", modifier)
		return
	}
	fault.WithFix("to reach its foes, put this outside the trait: patch unit %s { %s when any([has(foe, %s) for foe in foes(self)]) }",
		noun.Name(), modifier, r.trait.Name())
}

// widestNounWith returns a noun that has a stat and does not inherit it, or nil.
func (r *ruleBinder) widestNounWith(stat *model.Stat) *model.Noun {
	has := func(noun *model.Noun) bool { return noun != nil && slices.Contains(noun.Stats, stat) }
	for _, noun := range r.Nouns {
		if has(noun) && !has(noun.Parent) {
			return noun
		}
	}
	return nil
}
