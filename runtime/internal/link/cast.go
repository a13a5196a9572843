package link

import (
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
)

// Cast links a layer that only adds sheets and scenes, which change nothing that is declared already.
// It returns nil for any other layer, and for one with a fault: those need a whole Link.
func (p *Program) Cast(stack *Stack, budget Budget) (grown *Program, added []*Decl) {
	l := *p.linker
	l.Program, l.budget, l.faults, l.layers, l.index = new(*p), budget, nil, stack.Layers, len(stack.Layers)-1
	l.Decls, l.decls, l.doneDrops, l.linker = slices.Clip(p.Decls), l.decls.Clone(), maps.Clone(l.doneDrops), &l
	l.owners, l.Dropped, l.Unreadable = map[string][]*Decl{}, p.Dropped.Clone(), map[string]bool{}
	l.hasUsersLayer = true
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
