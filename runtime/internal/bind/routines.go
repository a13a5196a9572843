package bind

import (
	"github.com/cowl-lang/cowl/runtime/internal/analysis"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// forwardRoutine returns a routine that may be called before its body is bound.
func (b *binder) forwardRoutine() *model.Routine { return b.newRoutine(&model.Node{}) }

func (b *binder) newRoutine(body *model.Node) *model.Routine {
	routine := &model.Routine{ID: -1, Body: body}
	if !b.forTyped {
		routine.ID = b.Routines
		b.Routines++
	}
	b.routines = append(b.routines, routine)
	return routine
}

func (s *scope) finish(routine *model.Routine, body *model.Node) {
	routine.Body = body
	routine.Locals = s.size
}

func (s *scope) routine(body *model.Node) *model.Routine {
	routine := s.newRoutine(body)
	s.finish(routine, body)
	return routine
}

// pure marks a node that must not roll, ask or change anything.
func (s *scope) pure(n *model.Node, what string) *model.Node { return s.restrict(n, 0, what) }

func (s *scope) restrict(n *model.Node, allowed model.Effects, what string) *model.Node {
	s.restrictions = append(s.restrictions, analysis.Restriction{Node: n, Allowed: allowed | model.Opaque, What: what})
	return n
}
