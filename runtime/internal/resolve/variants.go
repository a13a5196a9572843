package resolve

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// More specialised code than this would only take memory, and crowd the processor's cache.
const (
	mostSpecialisedNodes = 30_000 // in one game
	mostVariants         = 32     // of one action for one actor's profile
)

// specialiser is what a resolver keeps for all of its variants.
type specialiser struct {
	specialisedNodes int
	// SpecialisedRuns counts the runs of specialised code, so that a test can tell that there are some.
	SpecialisedRuns int
	unitless        profileActions // for the actions with neither an actor nor a target
}

// profileActions is what the resolver keeps with a profile.
type profileActions struct {
	runs     int        // that it has taken part in, but for those whose variant was at hand
	variants []*variant // by action ID, the first of a list; nil until the profile has had enough runs

	offers []*offer // made when first needed
	moves  *memo.Cell
}

func actionsOf(p *derived.Profile) *profileActions {
	kept, _ := p.Actions.(*profileActions)
	if kept == nil {
		kept = &profileActions{}
		p.Actions = kept
	}
	return kept
}

// A variant is one way in which an action is taken: by one profile, at another, through one copy and with some pins.
type variant struct {
	lower.Assumption
	via     value.Value
	hasPins bool
	form    *form
	next    *variant

	constants []eval.Pin // the parameters that every run has had the same value for
	runs      int
	code      eval.Stmt // nil until there have been enough of those
	locals    int
}

func (v *variant) run(run *eval.Run) {
	f := run.Frame
	f.Locals = f.Locals[:v.locals]
	f.Steps = f.Locals
	v.code(f)
}

// maySpecialise reports whether specialised code would do. It traces nothing, notes no reads, and mostly asks nothing.
func (r *Resolver) maySpecialise() bool {
	suitsQuestions := r.Ask == nil || r.SpecialisesQuestions
	return r.Trace == nil && r.Explorer == nil && suitsQuestions && r.Forbidden == 0 && !r.Cache.IsRecording() && !r.tuning.IsPlain
}

func profileIfAny(u *state.Unit) *derived.Profile {
	if u == nil {
		return nil
	}
	return derived.Of(u)
}

// variantFor returns specialised code for a run that has just been cast, or nil if there is none yet.
func (r *Resolver) variantFor(a *action, run *eval.Run, last **variant) *variant {
	if !r.maySpecialise() {
		return nil
	}
	actor, target := profileIfAny(run.Actor), profileIfAny(run.Target)
	v := *last
	if v == nil || !v.isFor(run, actor, target) {
		v = r.findVariant(a, run, actor, target)
		if v == nil {
			return nil
		}
		*last = v
	}
	if !v.hasConstantsOf(run) || v.Auras != r.Profiles.Auras {
		r.startAgain(v, run)
	}
	if v.code == nil {
		v.runs++
		if v.runs <= r.tuning.SpecialiseAfter || r.specialisedNodes > mostSpecialisedNodes {
			return nil
		}
		r.specialise(v, run)
	}
	r.SpecialisedRuns++
	return v
}

func (v *variant) isFor(run *eval.Run, actor, target *derived.Profile) bool {
	hasSamePins := !v.hasPins && len(run.Pins) == 0 || v.form.hasPinsOf(run)
	return v.Target == target && v.Actor == actor && v.via == run.Frame.Locals[model.ViaSlot] && hasSamePins
}

func (v *variant) hasConstantsOf(run *eval.Run) bool {
	for _, constant := range v.constants {
		if run.Frame.Locals[constant.Slot] != constant.Value {
			return false
		}
	}
	return true
}

// startAgain drops a variant's code, and those of its constants that a run differs in.
func (r *Resolver) startAgain(v *variant, run *eval.Run) {
	v.constants = slices.DeleteFunc(v.constants, func(constant eval.Pin) bool { return run.Frame.Locals[constant.Slot] != constant.Value })
	v.Auras = r.Profiles.Auras
	v.code, v.runs = nil, 0
}

// findVariant returns the variant that a run belongs to, which it adds if it is new. It returns nil if there is no room.
func (r *Resolver) findVariant(a *action, run *eval.Run, actor, target *derived.Profile) *variant {
	kept := &r.unitless
	if owner := cmp.Or(actor, target); owner != nil {
		kept = actionsOf(owner)
	}
	// Many profiles soon pass, and a variant would keep them in memory.
	kept.runs++
	fewestRuns := kept.runs
	if actor != nil && target != nil {
		actionsOf(target).runs++
		fewestRuns = min(fewestRuns, actionsOf(target).runs)
	}
	if fewestRuns <= r.tuning.SpecialiseAfter {
		return nil
	}
	if kept.variants == nil {
		kept.variants = make([]*variant, len(r.actions))
	}
	count := 0
	for v := kept.variants[a.ID]; v != nil; v = v.next {
		if v.isFor(run, actor, target) {
			return v
		}
		count++
	}
	// Any effect may change a profile that has modifiers of active, and specialised code counts on its not doing so.
	if count == mostVariants || hasSwitches(actor) || hasSwitches(target) || r.specialisedNodes > mostSpecialisedNodes {
		return nil
	}
	const nodesPerVariant = 2 // for its memory
	r.specialisedNodes += nodesPerVariant
	v := &variant{via: run.Frame.Locals[model.ViaSlot], hasPins: len(run.Pins) > 0, form: r.formFor(a, run, wholeAction), next: kept.variants[a.ID]}
	v.Actor, v.Target, v.Auras = actor, target, r.Profiles.Auras
	for _, param := range a.Params {
		v.constants = append(v.constants, eval.Pin{Slot: param.Slot, Value: run.Frame.Locals[param.Slot]})
	}
	kept.variants[a.ID] = v
	return v
}

func hasSwitches(p *derived.Profile) bool { return p != nil && len(p.Switches) > 0 }
