package search

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A fact is a number that a player can read off the table. One that is absent is 0.
type fact struct {
	kind  factKind
	owner owner
	trait string // that the track or state belongs to, if any
	name  string // of the track, state or applied trait
	text  string // that a state holds
	place int    // of a figure, among those in the question
}

type factKind uint8

const (
	roundFact  factKind = iota
	healthFact          // in hundredths
	foesFact
	figureFact
	trackFact
	numberFact // this and the next two are states
	truthFact
	textFact
	appliedFact // how many copies play has given
)

type owner uint8

const (
	ofGame owner = iota
	ofSelf
	ofOther
)

func (f fact) compare(other fact) int {
	return cmp.Or(cmp.Compare(f.kind, other.kind), cmp.Compare(f.owner, other.owner), cmp.Compare(f.trait, other.trait),
		cmp.Compare(f.name, other.name), cmp.Compare(f.text, other.text), cmp.Compare(f.place, other.place))
}

// mayShowSecret reports whether the rules might keep another side's secret answer in the fact.
func (f fact) mayShowSecret() bool {
	return f.kind > trackFact || f.kind == trackFact && f.owner != ofSelf
}

// A condition bounds a fact.
type condition struct {
	fact
	isAtMost bool // or else at least
	bound    float64
}

// A situation is what a unit sees as it decides.
type situation struct {
	*Player
	self     *state.Unit
	other    *state.Unit // the target, the other party to the action, or else the most hurt foe; it may be nil
	question string
}

func (s situation) meets(conditions []condition) bool {
	for _, c := range conditions {
		if c.mayShowSecret() && s.hasSecretFrom(s.self) {
			return false
		}
		if level := s.read(c.fact); c.isAtMost && level > c.bound || !c.isAtMost && level < c.bound {
			return false
		}
	}
	return true
}

func (s situation) read(wanted fact) float64 {
	facts := s.overall
	if wanted.kind >= trackFact {
		facts = s.details(wanted.owner)
	}
	total := 0.0
	for f, level := range facts {
		if f == wanted {
			total += level
		}
	}
	return total
}

// all returns every fact that the unit may go by.
func (s situation) all() map[fact]float64 {
	isSecretKept := s.hasSecretFrom(s.self)
	levels := map[fact]float64{}
	for _, facts := range []iter.Seq2[fact, float64]{s.overall, s.details(ofSelf), s.details(ofOther), s.details(ofGame)} {
		for f, level := range facts {
			if !isSecretKept || !f.mayShowSecret() {
				levels[f] += level
			}
		}
	}
	return levels
}

var figure = regexp.MustCompile(`\d+`)

// overall yields the facts that any game has.
func (s situation) overall(yield func(fact, float64) bool) {
	percent := func(u *state.Unit) float64 { return math.Ceil(100 * s.health(u)) }
	yield(fact{kind: roundFact}, float64(s.loop.Fight.Round.Int()))
	yield(fact{kind: foesFact}, float64(len(s.foes(s.self))))
	yield(fact{kind: healthFact, owner: ofSelf}, percent(s.self))
	if s.other != nil {
		yield(fact{kind: healthFact, owner: ofOther}, percent(s.other))
	}
	for place, digits := range figure.FindAllString(s.question, -1) {
		number, _ := strconv.ParseFloat(digits, 64)
		yield(fact{kind: figureFact, place: place}, number)
	}
}

// details yields the tracks, states and applied traits of a unit or of the game, but for those that are hidden.
func (s situation) details(of owner) iter.Seq2[fact, float64] {
	return func(yield func(fact, float64) bool) {
		if of == ofGame {
			for _, global := range s.loop.Rules.States {
				s.yieldKept(of, s.loop.Stats.KeptByGame(global), yield)
			}
			return
		}
		u := s.self
		if of == ofOther {
			u = s.other
		}
		if u == nil {
			return
		}
		profile := derived.Of(u)
		for i := range profile.Kept {
			s.yieldKept(of, &profile.Kept[i], yield)
		}
		for _, h := range profile.On {
			if h.Entry == nil && h.Trait != nil {
				yield(fact{kind: appliedFact, owner: of, name: h.Name()}, 1)
			}
		}
	}
}

func (s situation) yieldKept(of owner, kept *derived.Kept, yield func(fact, float64) bool) {
	if kept.Spec.Hidden {
		return
	}
	held := kept.Slot.Value
	if held == state.Unset {
		held = s.loop.Stats.Start(kept)
	}
	f := fact{owner: of, name: kept.Spec.Name}
	if kept.Held != nil {
		f.trait = kept.Held.Name()
	}
	level := 1.0
	switch {
	case held.Kind() == value.KindNumber:
		f.kind = numberFact
		if kept.IsTrack() {
			f.kind = trackFact
		}
		level, _ = held.AsFloat()
	case held == value.Bool(true):
		f.kind = truthFact
	case held.Kind() == value.KindText:
		f.kind = textFact
		f.text = held.Filled()
	default:
		return
	}
	yield(f, level)
}

func (p *Player) health(u *state.Unit) float64 { return p.loop.Health(u, p.harm[u.Sheet().Of.ID]) }

func (p *Player) foes(u *state.Unit) []value.Value {
	foes, _ := p.loop.Units.Foes(u).AsList()
	return foes
}

// mostHurt returns the first of the units with the least health, or nil if there are none.
func (p *Player) mostHurt(units []value.Value) *state.Unit {
	if len(units) == 0 {
		return nil
	}
	byHealth := func(a, b value.Value) int { return cmp.Compare(p.health(state.AsUnit(a)), p.health(state.AsUnit(b))) }
	return state.AsUnit(slices.MinFunc(units, byHealth))
}
