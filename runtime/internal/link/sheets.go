package link

import (
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
)

// WithSheets links a layer that only adds sheets and scenes, which change nothing that is declared already.
// It returns nil for any other layer, and for one with a fault: those need a whole Link.
func (p *Program) WithSheets(stack *Stack, budget Budget) (grown *Program, added []*Decl) {
	// The new linker starts as a copy of the old one, with its own copy of everything that it may change.
	l := *p.linker
	l.Program = new(*p)
	l.linker = &l
	l.budget = budget
	l.faults = nil
	l.layers = stack.Layers
	l.index = len(stack.Layers) - 1
	l.hasUsersLayer = true
	l.decls = l.decls.Clone()
	l.doneDrops = maps.Clone(l.doneDrops)
	l.owners = map[string][]*Decl{}
	l.Decls = slices.Clip(p.Decls)
	l.Dropped = p.Dropped.Clone()
	l.Unreadable = map[string]bool{}
	l.Replaced = maps.Clone(p.Replaced)
	for _, item := range l.layers[l.index].Items {
		decl, ok := item.(*lang.Decl)
		if !ok || decl.Noun.Text != "scene" && !(&Decl{Noun: decl.Noun.Text}).isUnitSheet(&l) {
			return nil, nil
		}
		if rivals, _ := l.decls.Find(decl.Name.Text, nil); len(rivals) > 0 {
			return nil, nil
		}
		l.declareNamed(decl, l.layers[l.index])
	}
	added = l.Decls[len(p.Decls):]
	for _, decl := range added {
		l.findNoun(decl)
	}
	for _, decl := range added {
		l.extend(decl)
	}
	if len(l.faults) > 0 {
		return nil, nil
	}
	return l.Program, added
}
