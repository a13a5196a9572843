package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A placedCall is a call of an action whose arguments are all worked out already, as in tailored code.
// Most are made with the same units every time, and so it keeps links straight to their fittings.
type placedCall struct {
	links []link
	m     *Machine
	pos   *diag.Pos
	args  []placed
	bound *model.Action
}

type placed struct {
	from       *value.Value
	slot       int
	isConstant bool
}

// A link starts a run of one fitting with no casting and no search.
type link struct {
	signs   []sign // among the caller's values and the outfits
	fit     *fitting
	code    *seam // that the fitting had
	run     *run
	start   []value.Value // the frame, with the arguments that never vary
	varying []placed
}

// placesOf returns where some arguments are, or nil unless each is in a fixed place.
func (m *Machine) placesOf(args []argument) (places []placed) {
	for _, arg := range args {
		if arg.at == nil {
			return nil
		}
		places = append(places, placed{arg.at, arg.place, m.places[*arg.at] == arg.at})
	}
	return places
}

// giving returns code for the call that gives one step, or nothing.
//
//go:noinline
func (s *placedCall) giving(taken int) expr {
	return func(*frame) value.Value {
		if steps := s.run(); taken != nothing {
			return steps[taken]
		}
		return value.Value{}
	}
}

// run returns the steps, which are good until anything else is run.
func (s *placedCall) run() []value.Value {
	m := s.m
	var l *link
	for i := range s.links {
		if allShow(s.links[i].signs) {
			l = &s.links[i]
			break
		}
	}
	if l == nil || l.fit.code != l.code || l.code.auras != m.auras || !m.mayTailor(wholeAction) || !m.isFree(l.code.f) {
		return s.runUnlinked()
	}
	r := l.run
	m.pushFree(r.frame, s.pos)
	r.restart(l.start)
	for _, arg := range l.varying {
		r.steps[arg.slot] = *arg.from
	}
	r.checked = m.changes
	r.actor, r.target, r.outer, r.at, m.run = l.code.actor, l.code.target, m.run, s.pos, r
	l.code.run()
	m.run = r.outer
	m.leave()
	return r.steps
}

func (s *placedCall) runUnlinked() []value.Value {
	m := s.m
	r := m.begin(m.plain.action(s.bound), s.pos)
	for _, arg := range s.args {
		r.steps[arg.slot] = *arg.from
	}
	if fit := r.last; m.mayTailor(wholeAction) {
		s.linkIfExpected(r, fit.next[0])
		s.linkIfExpected(r, fit.next[1])
	}
	m.perform(r, s.pos)
	m.leave()
	return r.steps
}

// linkIfExpected adds a link to a fitting, if a run that has just been given its arguments is of that kind.
func (s *placedCall) linkIfExpected(r *run, fit *fitting) {
	const mostLinks = 4
	s.links = slices.DeleteFunc(s.links, func(l link) bool { return l.fit.code != l.code })
	if len(s.links) == mostLinks || !fit.isExpected(r, wholeAction) || slices.ContainsFunc(s.links, func(l link) bool { return l.fit == fit }) {
		return
	}
	l := link{fit: fit, code: fit.code, run: r, start: slices.Clone(r.steps)}
	for _, arg := range s.args {
		switch {
		case arg.isConstant:
		case slices.ContainsFunc(fit.constant, func(given pin) bool { return given.slot == arg.slot }):
			l.signs = append(l.signs, sign{arg.from, *arg.from})
		default:
			l.varying = append(l.varying, arg)
		}
	}
	l.signs = append(l.signs, fit.code.outfits()...)
	s.links = append(s.links, l)
}
