package save

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Finding is a part of a snapshot that could not be put back as it was.
type Finding struct {
	Kind FindingKind
	Text string // the state, in a GM's words, and the reason

	unit *state.Unit // whose state it is, if anyone's
}

// A FindingKind says what became of some state.
type FindingKind int

// The kinds of finding.
const (
	Undeclared FindingKind = iota // it is lost with a declaration that the rules lack
	Misfit                        // it is lost, or cut down, since what holds it has changed
	Guessed                       // it is kept, but perhaps on the wrong copy
)

// A place is what holds a value, for naming in a finding. The zero place holds nothing that is worth a word.
type place struct {
	name string
	unit *state.Unit
}

func (r *restorer) report(kind FindingKind, at place, reason string) {
	finding := Finding{kind, at.name + ": " + reason, at.unit}
	if at.name != "" && !r.reported[finding] {
		r.reported[finding] = true
		r.findings = append(r.findings, finding)
	}
}

func (r *restorer) reportUndeclared(at place, name Name) {
	r.report(Undeclared, at, "the rules no longer have the "+name.String())
}

const (
	notKept     = "the rules no longer keep it"
	otherKind   = "the rules now make it another kind of value"
	notAnEntry  = "it is no longer listed there"
	leftTheGame = " has left the game"
)

func (r *restorer) guess(ref Ref, reason string) {
	if len(r.copyState(ref)) > 0 {
		r.report(Guessed, r.placeOfCopy(ref), reason)
	}
}

// findingsThatMatter leaves out what concerns a unit that nothing can name. Older saves hold every unit ever built.
func (r *restorer) findingsThatMatter(variables []value.Value) []Finding {
	if len(r.findings) == 0 {
		return nil
	}
	reachable := r.game.Reachable(variables)
	return slices.DeleteFunc(r.findings, func(f Finding) bool {
		return f.unit != nil && !f.unit.IsNamed && !slices.Contains(reachable, f.unit.Value)
	})
}

func (u Unit) name() string {
	if u.Name != "" {
		return u.Name
	}
	return u.Sheet.Name
}

// copyName returns a name such as `Zip's Wand "Oak"`.
func (r *restorer) copyName(ref Ref) string {
	return r.Units[r.Copies[ref-1].Holder-1].name() + "'s " + r.traitName(ref)
}

func (r *restorer) traitName(ref Ref) string {
	saved := r.Copies[ref-1]
	switch {
	case saved.Mark != "":
		return "time as " + saved.Mark
	case saved.Label != "":
		return saved.Trait.Name + " " + value.Text(saved.Label).Quoted()
	case saved.Entry > 0 && len(r.groups[groupOf(saved)]) > 1:
		return fmt.Sprintf("%s number %d", saved.Trait.Name, saved.Entry)
	}
	return saved.Trait.Name
}

// placeOfCopy names a copy with what play has done to it.
func (r *restorer) placeOfCopy(ref Ref) place {
	return place{withDetails(r.copyName(ref), r.copyState(ref)), r.unit(r.Copies[ref-1].Holder)}
}

func withDetails(name string, details []string) string {
	const most = 4
	if len(details) > most {
		details = append(details[:most:most], "…")
	}
	if len(details) == 0 {
		return name
	}
	return name + " (" + strings.Join(details, ", ") + ")"
}

// withValue names a track or state with its value, if that is short to tell.
func withValue(name string, v Value) string {
	switch {
	case v.Number != "":
		return name + " = " + v.Number
	case v.Truth != nil:
		return fmt.Sprintf("%s = %t", name, *v.Truth)
	}
	return name
}

// copyState lists what play has done to a copy and to those inside it.
func (r *restorer) copyState(ref Ref) (details []string) {
	saved := r.Copies[ref-1]
	switch {
	case saved.Gone && saved.Entry == 0:
		return nil
	case saved.Gone:
		return []string{"removed in play"}
	case saved.Entry == 0:
		details = append(details, "applied in play")
	case saved.Off && r.wasSwitched(saved):
		details = append(details, "switched off")
	case r.wasSwitched(saved):
		details = append(details, "switched on")
	}
	for _, name := range sortedNames(saved.Own) {
		details = append(details, withValue(name, saved.Own[name]))
	}
	for _, inner := range r.inside[ref] {
		if len(r.copyState(inner)) > 0 {
			details = append(details, "its "+r.traitName(inner))
		}
	}
	return details
}

func (r *restorer) wasSwitched(saved Copy) bool {
	if r.Revision > 0 || !saved.Off {
		return saved.Switched
	}
	// An older save does not say how the copy started.
	trait, ok := declared[*model.Trait](r.game.Rules, saved.Trait)
	return !ok || !trait.Specs[model.ActiveSpec].IsDeclared()
}

// unitState lists what play has done to a unit. It is empty for one that has only been looked at.
func (r *restorer) unitState(ref Ref) (details []string) {
	saved := r.Units[ref-1]
	for _, name := range sortedNames(saved.Kept) {
		details = append(details, withValue(name, saved.Kept[name]))
	}
	if saved.Side != "" {
		details = append(details, "in the fight")
	}
	if saved.Became != nil {
		details = append(details, "in the form of "+saved.Became.Sheet.Name)
	}
	if saved.Holding {
		details = append(details, "holding a turn")
	}
	for i, held := range r.Copies {
		if held.Holder == ref && held.Parent == 0 && held.Mark == "" && len(r.copyState(Ref(i+1))) > 0 {
			details = append(details, r.traitName(Ref(i+1)))
		}
	}
	return details
}

// reportLostUnits names the named units that are gone with state. A fresh one is named by whatever held it.
func (r *restorer) reportLostUnits() {
	for i, saved := range r.Units {
		if r.units[i] != nil || saved.Fresh {
			continue
		}
		if details := r.unitState(Ref(i + 1)); len(details) > 0 {
			r.reportUndeclared(place{name: withDetails(saved.name(), details)}, saved.Sheet)
		}
	}
}

// reportLostCopies names the copies that are gone with state, but for those that went with their holder or parent.
func (r *restorer) reportLostCopies() {
	for i, saved := range r.Copies {
		ref := Ref(i + 1)
		if r.copies[i] != nil || saved.Mark != "" || saved.Gone || !r.placeRemains(saved) || len(r.copyState(ref)) == 0 {
			continue
		}
		if _, ok := declared[*model.Trait](r.game.Rules, saved.Trait); ok {
			r.report(Misfit, r.placeOfCopy(ref), notAnEntry)
		} else {
			r.reportUndeclared(r.placeOfCopy(ref), saved.Trait)
		}
	}
}

// A filledTrack is a track with the value that the snapshot gave it.
type filledTrack struct {
	at    place
	slot  *state.Slot
	value value.Value
}

func (r *restorer) reportClampedTracks() {
	for _, track := range r.tracks {
		if now := track.slot.Value; now != track.value {
			r.report(Misfit, track.at, "the rules now limit it to "+now.String())
		}
	}
}
