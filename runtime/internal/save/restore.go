package save

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

type restorer struct {
	game *resolve.Resolver
	*Snapshot
	edited bool

	units  []*state.Unit // nil for one whose sheet is gone
	copies []*state.Held // nil for one that has no place
	groups map[group][]Ref
	inside map[Ref][]Ref // by parent

	tracks   []filledTrack
	findings []Finding
	reported map[Finding]bool
}

// Restore puts a snapshot into a game that has just started, and returns its variables' values. It must be called inside
// an evaluation. What was at its start takes the start that the rules now give it. What they have no place for is left
// out, and named in the findings. edited says that the rules are known to differ from those of the snapshot.
func Restore(game *resolve.Resolver, snapshot *Snapshot, edited bool) (variables []value.Value, findings []Finding) {
	r := &restorer{
		game: game, Snapshot: snapshot, edited: edited,
		units: make([]*state.Unit, len(snapshot.Units)), copies: make([]*state.Held, len(snapshot.Copies)),
		groups: map[group][]Ref{}, inside: map[Ref][]Ref{}, reported: map[Finding]bool{},
	}
	r.indexCopies()
	for i, saved := range r.Units {
		r.units[i] = r.build(saved)
	}
	for i := range r.Copies {
		r.find(Ref(i + 1))
	}
	r.reportLostUnits()
	r.reportLostCopies()
	r.globals()
	r.tables()
	for i, h := range r.copies {
		if h != nil {
			r.fillCopy(h, Ref(i+1))
		}
	}
	for i, u := range r.units {
		if u != nil {
			r.fillUnit(u, r.Units[i])
		}
	}
	r.fight()
	// Every profile must be right before any track is clamped, since one unit's full value may read another's stats.
	game.Units.RefreshAll(slices.DeleteFunc(slices.Clone(r.units), func(u *state.Unit) bool { return u == nil }))
	game.Units.Changed() // for the units that were made at the start, and that the snapshot lacks
	r.reportClampedTracks()
	for _, variable := range r.Variables {
		variables = append(variables, r.value(variable.Value, place{name: "the variable " + variable.Name}))
	}
	return variables, r.findingsThatMatter(variables)
}

func (r *restorer) require(sound bool) {
	if !sound {
		r.game.Fail(diag.Pos{}, diag.New(diag.Pos{}, diag.Save, "this saved game is damaged"))
	}
}

func (r *restorer) unit(ref Ref) *state.Unit {
	r.require(0 <= ref && int(ref) <= len(r.units))
	if ref == 0 {
		return nil
	}
	return r.units[ref-1]
}

func (r *restorer) held(ref Ref) *state.Held {
	r.require(0 <= ref && int(ref) <= len(r.copies))
	if ref == 0 {
		return nil
	}
	return r.copies[ref-1]
}

func flag(set bool) value.Value {
	if set {
		return value.Bool(true)
	}
	return value.Value{}
}

// fill gives a track, a state or an option its saved value.
func (r *restorer) fill(slot *state.Slot, spec *model.Spec, saved Value, at place) {
	v := r.value(saved, at)
	if spec != nil && spec.Kind == model.Track {
		if _, isWhole := v.AsInt(); !isWhole || v.IsNone() {
			r.report(Misfit, at, otherKind)
			return
		}
		r.tracks = append(r.tracks, filledTrack{at, slot, v})
	}
	r.game.Set(slot, v)
}

func (r *restorer) globals() {
	game := r.game
	game.Set(&game.Session, flag(r.Session))
	for _, name := range sortedNames(r.States) {
		at := place{name: withValue("game."+name, r.States[name])}
		if global, ok := declared[*model.Global](game.Rules, Name{Noun: "state", Name: name}); ok {
			r.fill(&game.States[global.ID], &global.Spec, r.States[name], at)
		} else {
			r.report(Misfit, at, notKept)
		}
	}
	for _, name := range sortedNames(r.Decks) {
		if deck, ok := declared[*model.Deck](game.Rules, Name{Noun: "deck", Name: name}); ok {
			game.Set(&game.Decks[deck.ID], value.Int(r.Decks[name]))
		} else {
			r.report(Misfit, place{name: "the cards drawn from " + name}, "the rules no longer have that deck")
		}
	}
}

func (r *restorer) fight() {
	game, saved := r.game, r.Fight
	phase := fight.Phase(saved.Phase)
	r.require(phase.Filled() == saved.Phase && saved.Round >= 0 && saved.Next >= 0)
	game.Set(&game.Fight.Phase, phase)
	game.Set(&game.Fight.Round, value.Int(saved.Round))
	if saved.Winner != nil {
		game.Set(&game.Fight.Winner, value.Text(*saved.Winner))
	}
	if phase.IsNone() {
		return
	}
	var units []value.Value
	for _, ref := range saved.Units {
		u := r.unit(ref)
		switch {
		case u != nil:
			units = append(units, u.Value)
		case ref != 0 && r.Units[ref-1].Fresh:
			r.reportUndeclared(place{name: withDetails(r.Units[ref-1].name(), r.unitState(ref))}, r.Units[ref-1].Sheet)
		}
	}
	game.Set(&game.Fight.Units, value.List(units...))
	game.Set(&game.Fight.Scene, r.value(saved.Scene, place{name: "the scene of the fight under way"}))
	game.Set(&game.Fight.Turn, r.unit(saved.Turn).OrNone())
	var queue []value.Value
	for i, ref := range saved.Queue {
		u := r.unit(ref)
		if u == nil {
			continue
		}
		queue = append(queue, u.Value)
		if int64(i) < saved.Next {
			game.Set(&game.Fight.Next, value.Int(int64(len(queue))))
		}
	}
	if queue != nil {
		game.Set(&game.Fight.Queue, value.List(queue...))
	}
}
