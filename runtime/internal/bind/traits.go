package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// newCommonSpecs returns the values that a trait has unless it says otherwise.
func (b *binder) newCommonSpecs() []*model.Spec {
	spec := func(kind model.SpecKind, slot int, v value.Value) *model.Spec {
		return &model.Spec{Kind: kind, Slot: slot, Default: b.newScope().routine(&model.Node{Op: model.Const, Value: v})}
	}
	specs := []*model.Spec{
		model.LevelSpec:  spec(model.Option, model.LevelSpec, value.Int(1)),
		model.LabelSpec:  spec(model.Option, model.LabelSpec, value.Value{}),
		model.NoteSpec:   spec(model.Option, model.NoteSpec, value.Value{}),
		model.CostSpec:   spec(model.Formula, -1, value.Int(0)),
		model.PriceSpec:  spec(model.Formula, -1, value.Value{}),
		model.StageSpec:  spec(model.Formula, -1, value.Int(0)),
		model.LevelsSpec: spec(model.Formula, -1, value.Value{}),
		model.StacksSpec: spec(model.Formula, -1, value.Bool(false)),
		model.ActiveSpec: spec(model.Formula, -1, value.Bool(true)),
		model.AboutSpec:  spec(model.Formula, -1, value.Value{}),
	}
	for index, name := range link.TraitValues {
		specs[index].Name = name
		b.addField(name)
	}
	specs[model.PriceSpec].Default.Body.Op = model.Subtotal
	return specs
}

func (b *binder) declareTraits() {
	common := b.newCommonSpecs()
	var commonShape value.Shape
	for _, spec := range common {
		commonShape = append(commonShape, value.FieldOf(spec.Name))
	}
	kinds := map[any]int{}
	for _, trait := range slices.Concat(b.TraitNouns, b.Traits) {
		trait.Specs, trait.Shape, trait.Slots = slices.Clone(common), slices.Clip(commonShape), model.NoteSpec+1
		if decl := trait.Decl; decl != nil {
			trait.Parent, _ = b.declared[decl.Parent].(*model.Trait)
			trait.Of, _ = b.declared[decl.Of].(*model.Trait)
			trait.Owner, _ = b.declared[decl.Owner].(*model.Trait)
			if trait.IsFacet = decl.Noun == "facet"; trait.IsFacet {
				trait.Of = b.facetNoun
			}
			for _, facet := range decl.Facets {
				if declared, ok := b.declared[facet].(*model.Trait); ok {
					trait.Facets = append(trait.Facets, declared)
				}
			}
			b.declareValues(trait)
		}
	}
	for _, trait := range slices.Concat(b.TraitNouns, b.Traits) {
		trait.Kinds = kindsOf(trait, kinds)
	}
	b.declareDropped(common, commonShape)
}

// A facetKind is what facets of one name share. Those that built-in rules have gained share it with no user's.
type facetKind struct {
	name    string
	isAdded bool
}

// kindsOf numbers a trait and what it extends, then its noun and what that extends. It does not take its parent's noun.
func kindsOf(trait *model.Trait, ids map[any]int) []int {
	var kinds []int
	for _, line := range []*model.Trait{trait, trait.Of} {
		for ; line != nil; line = line.Parent {
			var key any = line
			if line.IsFacet && !line.Decl.Hides {
				key = facetKind{line.Name(), line.Origin == link.Added}
			}
			if _, known := ids[key]; !known {
				ids[key] = len(ids)
			}
			kinds = append(kinds, ids[key])
		}
	}
	return kinds
}

func isTraitValue(v *lang.Value) bool {
	return v.Keyword == "" || v.Keyword == "option" || v.Keyword == "track" || v.Keyword == "state"
}

func (b *binder) declareValues(trait *model.Trait) {
	seen := map[string]*lang.Name{}
	for _, item := range trait.Decl.Body {
		v, ok := item.(*lang.Value)
		if !ok || !isTraitValue(v) || !b.once(seen, trait.Decl.Own.Spelling(v.Name), v.Name) {
			continue
		}
		spec := newSpec(v, trait.Decl)
		field := b.addField(spec.Name).Field
		if index := trait.Shape[:model.CommonSpecs].Index(field); index >= 0 {
			common := trait.Specs[index]
			if spec.Kept() || spec.Kind == model.Option && common.Kind != model.Option && index != model.ActiveSpec && index != model.CostSpec {
				b.errorf(v.Pos(), diag.Misplaced, "every trait has a %s, and it cannot be %s", common.Name, model.WithArticle(v.Keyword)).WithFix("choose another name")
			}
			spec.Name, spec.Kind, spec.Slot, trait.Specs[index] = common.Name, max(spec.Kind, common.Kind), common.Slot, spec
		} else {
			trait.Specs, trait.Shape = append(trait.Specs, spec), append(trait.Shape, field)
		}
		if spec.Kind != model.Formula && spec.Slot < 0 {
			spec.Slot, trait.Slots = trait.Slots, trait.Slots+1
		}
		if spec.Kind == model.Track {
			b.traitTracks[spec.Name] = true
		}
	}
}

func (b *binder) bindTrait(trait *model.Trait) {
	if trait.Decl == nil {
		return
	}
	s := &scope{binder: b, hasSelf: true, trait: trait}
	for _, item := range trait.Decl.Body {
		v, isValue := item.(*lang.Value)
		switch {
		case isValue && isTraitValue(v):
			s.bindValue(trait, v)
		case isDecl(item, "facet") || isDecl(item, "action"):
		case !s.conduct(&trait.Conduct, &trait.Heading, item):
			fault := b.misplaced(item, "in a trait")
			if _, isEntry := item.(*lang.Decl); isEntry {
				fault.WithFix("to give it with this trait, write grant %s", oneLine(item.Source()))
			} else if _, isEffect := item.(*lang.Assign); isEffect {
				fault.WithFix("write modify %s, or put it in a hook", oneLine(item.Source()))
			}
		}
	}
}

func (s *scope) bindValue(trait *model.Trait, v *lang.Value) {
	index := slices.IndexFunc(trait.Specs, func(spec *model.Spec) bool { return spec.Pos == v.Name.Pos() })
	if index < 0 {
		return
	}
	spec := trait.Specs[index]
	if v.Value == nil && spec.Kind != model.Option && spec.Kind != model.State {
		s.errorf(v.Pos(), diag.Syntax, "%s has no value", spec.Name).WithFix("write %s = …", spec.Name)
	}
	s.bindSpec(spec, v.Value, v.Attrs, "a trait's value", attributesOf[spec.Kind])
	if literal, ok := v.Value.(*lang.Literal); ok && index == model.AboutSpec {
		trait.About = literal.Value.Filled()
	}
	if spec.Default != nil && (index == model.CostSpec || index == model.PriceSpec || index == model.StageSpec) {
		s.need(spec.Default.Body, model.NumberSort)
	}
}

// checkGrants reports traits that grant one another without end, or beyond what a unit may hold.
func (b *binder) checkGrants() {
	var granted func(entries []*model.Entry) []*model.Trait
	granted = func(entries []*model.Entry) []*model.Trait {
		var traits []*model.Trait
		for _, entry := range entries {
			traits = append(append(traits, entry.Trait), granted(entry.Inside)...)
		}
		return traits
	}
	faults := len(b.faults)
	findCycles(b.Traits, func(trait *model.Trait) []*model.Trait { return granted(trait.Entries) }, func(circle []*model.Trait) {
		b.errorf(circle[0].Pos, diag.Cycle, "these grant one another in a circle: %s", circleOf(model.NamesOf(circle)))
	})
	sizes := map[*model.Trait]int{}
	var size func(*model.Trait) int
	size = func(trait *model.Trait) int {
		if sizes[trait] == 0 {
			total := 1
			for _, inner := range granted(trait.Entries) {
				total = min(total+size(inner), b.Limits.Units+1)
			}
			sizes[trait] = total
		}
		return sizes[trait]
	}
	for _, trait := range b.Traits {
		if len(b.faults) == faults && size(trait) > b.Limits.Units {
			b.reportAt(limit.Exceeded(b.Limits.Units, "traits held by one unit"), trait.Pos)
		}
	}
}
