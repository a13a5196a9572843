package state

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// A search finds the objects that some values lead to.
type search struct {
	includes func(*Unit) bool // whether to look inside a unit
	seen     map[Object]bool
	pending  []Object
	fresh    []value.Value
}

func newSearch(includes func(*Unit) bool) *search {
	return &search{includes: includes, seen: map[Object]bool{}}
}

func (s *search) add(values ...value.Value) {
	for _, v := range values {
		switch v.Kind() {
		case value.KindList:
			items, _ := v.AsList()
			s.add(items...)
		case value.KindRecord:
			_, fields, _ := v.AsRecord()
			s.add(fields...)
		case value.KindThing:
			s.addThing(v.Thing())
		}
	}
}

func (s *search) addThing(thing any) {
	switch thing := thing.(type) {
	case *Unit:
		if !s.seen[thing] && s.includes(thing) {
			s.addObject(thing)
			if !thing.IsNamed {
				s.fresh = append(s.fresh, thing.Value)
			}
		}
	case *Held:
		if !s.seen[thing] && thing.Holder != nil && s.includes(thing.Holder) {
			s.addObject(thing)
		}
	case Composite:
		s.add(thing.Parts()...)
	}
}

func (s *search) addObject(object Object) {
	s.seen[object] = true
	s.pending = append(s.pending, object)
}

// finish visits all that the added values lead to, and returns the fresh units among it.
func (s *search) finish() []value.Value {
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		object := s.pending[last]
		s.pending = s.pending[:last]
		fixed, slots := object.Makeup()
		s.add(fixed[:]...)
		h, isHeld := object.(*Held)
		for i := range slots {
			if isHeld && i == HeldDependants {
				for _, dependant := range h.Dependants() {
					s.addThing(dependant)
				}
			} else {
				s.add(slots[i].Value)
			}
		}
	}
	return s.fresh
}

func oldestFirst(a, b value.Value) int {
	return cmp.Compare(AsUnit(a).Slots[0].ID, AsUnit(b).Slots[0].ID)
}

// Reachable returns the fresh units that the rules can still name, oldest first: those that the fight, a state,
// a named unit or one of the variables leads to.
func (w *World) Reachable(variables []value.Value) []value.Value {
	s := newSearch(func(*Unit) bool { return true })
	s.add(variables...)
	s.add(w.Fight.Units.Value)
	for i := range w.States {
		s.add(w.States[i].Value)
	}
	for _, u := range w.Named {
		s.add(u.OrNone())
	}
	return slices.SortedFunc(slices.Values(s.finish()), oldestFirst)
}

// Retire takes the fresh units that are not reachable out of the game. Call it only between evaluations.
func (w *World) Retire(variables []value.Value) {
	fresh := w.Fresh.Items()
	if !slices.ContainsFunc(fresh, func(v value.Value) bool { return !AsUnit(v).InScene() }) {
		return
	}
	reachable := w.Reachable(variables)
	if len(reachable) == len(fresh) {
		return
	}
	for _, v := range fresh {
		if _, stays := slices.BinarySearchFunc(reachable, v, oldestFirst); !stays {
			w.Set(&AsUnit(v).retiredBy, w.identity)
		}
	}
	if len(reachable) == 0 {
		w.Set(&w.Fresh, value.Value{})
	} else {
		w.Set(&w.Fresh, value.List(reachable...))
	}
}

// Recall brings back the retired units that some values lead to, and reports whether there were any.
// A host may keep a unit where the game cannot see it.
func (w *World) Recall(values ...value.Value) bool {
	s := newSearch(func(u *Unit) bool { return u.retiredBy.Value == w.identity })
	s.add(values...)
	recalled := s.finish()
	if len(recalled) == 0 {
		return false
	}
	for _, v := range recalled {
		w.Set(&AsUnit(v).retiredBy, value.Value{})
	}
	fresh := slices.Concat(w.Fresh.Items(), recalled)
	slices.SortFunc(fresh, oldestFirst)
	w.Set(&w.Fresh, value.List(fresh...))
	return true
}
