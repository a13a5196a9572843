package runtime

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// textsInOrder returns the texts in some outcomes of code, in the order in which the rules name them.
// One that they never spell out, such as "{n} hits", is left out.
func (r *Ruleset) textsInOrder(code *model.Code, outcomes []Outcome) []string {
	search := textSearch{rules: r.bound.Rules, wanted: map[string]bool{}}
	for _, outcome := range outcomes {
		search.want(outcome.Value)
	}
	if len(search.wanted) == 0 {
		return nil
	}
	// Where a text is given says more than where it is tested for, so the tests are read only after all else.
	for _, search.readsTests = range []bool{false, true} {
		search.seen = map[any]bool{}
		search.node(code.Body)
		search.everywhere()
	}
	return search.found
}

// A textSearch reads code from top to bottom, going into each call as it meets it.
type textSearch struct {
	rules      *model.Rules
	wanted     map[string]bool
	found      []string
	seen       map[any]bool
	readsTests bool
}

func (s *textSearch) want(v value.Value) {
	eachText(v, func(text string) { s.wanted[text] = true })
}

func (s *textSearch) meet(text string) {
	if s.wanted[text] {
		delete(s.wanted, text)
		s.found = append(s.found, text)
	}
}

func eachText(v value.Value, visit func(string)) {
	if v.Kind() == value.KindText {
		visit(v.Filled())
		return
	}
	items, _ := v.AsList()
	if _, fields, isRecord := v.AsRecord(); isRecord {
		items = fields
	}
	for _, item := range items {
		eachText(item, visit)
	}
}

// enters reports whether something is still worth reading, and notes that it has been read.
func (s *textSearch) enters(part any) bool {
	isNew := len(s.wanted) > 0 && !s.seen[part]
	s.seen[part] = true
	return isNew
}

func (s *textSearch) routine(routine *model.Routine) {
	if routine != nil && s.enters(routine) {
		s.node(routine.Body)
	}
}

func (s *textSearch) node(n *model.Node) {
	if n == nil || len(s.wanted) == 0 {
		return
	}
	if isTest := n.Op == model.Comparison || n.Op == model.Contains; isTest && !s.readsTests {
		return
	}
	for _, kid := range n.Kids {
		s.node(kid)
	}
	switch {
	case n.Op == model.Const:
		s.constant(n.Value)
	case n.Table() != nil:
		s.table(n.Table())
	case n.Action() != nil:
		s.routine(n.Action().Body)
	case n.Define() != nil:
		s.routine(n.Define().Body)
	case n.Global() != nil:
		s.spec(&n.Global().Spec)
	case n.Member() != nil && n.Member().Stat != nil:
		s.stat(n.Member().Stat)
	case n.Script() != nil:
		for _, text := range n.Script().Chunk.Texts {
			s.meet(text)
		}
		for _, name := range n.Script().Names {
			s.node(name)
		}
	}
}

func (s *textSearch) constant(v value.Value) {
	eachText(v, s.meet)
	switch thing := v.Thing().(type) {
	case *model.Table:
		s.table(thing)
	case *model.Scene:
		s.scene(thing)
	}
}

func (s *textSearch) table(table *model.Table) {
	if !s.enters(table) {
		return
	}
	for _, row := range table.Rows {
		s.meet(row.Key.Text)
		for _, cell := range row.Cells {
			s.meet(cell.Text)
		}
	}
	for _, formula := range table.Routines {
		s.routine(formula)
	}
}

func (s *textSearch) scene(scene *model.Scene) {
	for _, side := range scene.Sides {
		s.meet(side.Name.Filled())
	}
}

func (s *textSearch) stat(stat *model.Stat) {
	for _, noun := range s.rules.Nouns {
		s.spec(noun.Specs[stat.ID])
	}
}

// spec reads the list of what a value may be before its first value, which may be from the middle of that list.
func (s *textSearch) spec(spec *model.Spec) {
	if spec != nil {
		s.routine(spec.Allowed)
		s.routine(spec.Default)
	}
}

// everywhere reads what the code may reach without naming it, as through a hook or a move.
func (s *textSearch) everywhere() {
	for _, action := range s.rules.Actions {
		s.routine(action.Body)
	}
	for _, trait := range slices.Concat(s.rules.TraitNouns, s.rules.Traits) {
		for _, spec := range trait.Specs {
			s.spec(spec)
		}
		for _, rule := range trait.Rules {
			s.routine(rule.Body)
		}
	}
	for _, define := range s.rules.Defines {
		s.routine(define.Body)
	}
	for _, table := range s.rules.Tables {
		s.table(table)
	}
}
