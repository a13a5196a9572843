package link

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Visibility is where some text stands among the layers, which decides the names that it can see.
type Visibility struct {
	Layer   int  // the highest layer whose names it can see
	BuiltIn bool // it is from the library, so users cannot edit it
}

// VisibilityAt returns where the text at pos stands. What is typed, or in the test being run, stands above them all.
func (p *Program) VisibilityAt(pos diag.Pos) Visibility {
	if visibility, ok := p.visibilities[pos.Source]; ok && !p.inTest(pos) {
		return visibility
	}
	return Above
}

// IsBuiltInText reports whether the text at pos is from a built-in ruleset.
func (p *Program) IsBuiltInText(pos diag.Pos) bool { return p.VisibilityAt(pos).BuiltIn }

func (p *Program) inTest(pos diag.Pos) bool {
	if p.test == nil {
		return false
	}
	start := p.test.Pos()
	return pos.Source == start.Source && start.Offset <= pos.Offset && pos.Offset < start.Offset+len(p.test.Source())
}

// StatClaim returns the claim of a stat, track or state of units, by its name as OwnNames spells it.
func (p *Program) StatClaim(name string) Claim {
	plain, isHidden := CutBuiltIn(name)
	key := value.Fold(plain)
	first := p.firstStats[key]
	switch {
	case isHidden:
		return Claim{Added, first.Layer}
	case p.history.stats[key] || first.BuiltIn && p.history.items == nil:
		return Claim{Original, first.Layer}
	case first.BuiltIn && !p.hiddenStats.Has(name):
		return Claim{Added, first.Layer}
	}
	return Claim{User, first.Layer}
}

func (p *Program) noteVisibilities(stack *Stack) {
	p.visibilities = map[*diag.Source]Visibility{}
	p.firstStats = map[string]Visibility{}
	for index, layer := range stack.Layers {
		p.test = layer.test
		if layer.released != nil {
			p.history.read(layer.released)
		}
		for _, source := range layer.sources {
			p.visibilities[source] = Visibility{index, stack.IsBuiltIn(layer)}
		}
		for _, item := range layer.Items {
			if patch, ok := item.(*lang.Patch); ok {
				item = patch.Change
			}
			if decl, ok := item.(*lang.Decl); ok && value.Fold(decl.Noun.Text) == "unit" {
				p.noteStats(decl, Visibility{index, stack.IsBuiltIn(layer)})
			}
			if source := item.Pos().Source; !layer.Typed && layer.sources == nil {
				p.visibilities[source] = Visibility{Layer: index}
			}
		}
	}
}

func (p *Program) noteStats(noun *lang.Decl, visibility Visibility) {
	for _, item := range noun.Body {
		if v, ok := item.(*lang.Value); ok {
			if _, known := p.firstStats[value.Fold(v.Name.Text)]; !known {
				p.firstStats[value.Fold(v.Name.Text)] = visibility
			}
		}
	}
}
