package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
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
		trait.Specs = slices.Clone(common)
		trait.Shape = slices.Clip(commonShape)
		trait.Slots = model.NoteSpec + 1
		if decl := trait.Decl; decl != nil {
			trait.Parent, _ = b.declared[decl.Parent].(*model.Trait)
			trait.Of, _ = b.declared[decl.Of].(*model.Trait)
			trait.Owner, _ = b.declared[decl.Owner].(*model.Trait)
			trait.IsFacet = decl.Noun == "facet"
			if trait.IsFacet {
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

// A facetKind makes facets of one name count as one kind.
// A facet that built-in rules added after their first release is never of the same kind as a user's.
type facetKind struct {
	name    string
	isAdded bool
}

// kindsOf returns the IDs of every kind that a trait is: itself and its ancestors, then its noun and the noun's ancestors.
// The noun of an ancestor is not among them.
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
		if !ok || !isTraitValue(v) {
			continue
		}
		isFirst := b.noteGiven(seen, trait.Decl.Own.Spelling(v.Name), v.Name)
		if !isFirst {
			continue
		}
		spec := newSpec(v, trait.Decl)
		field := b.addField(spec.Name).Field
		if index := trait.Shape[:model.CommonSpecs].Index(field); index >= 0 {
			common := trait.Specs[index]
			mayBeOption := common.Kind == model.Option || index == model.ActiveSpec || index == model.CostSpec
			if spec.Kept() || spec.Kind == model.Option && !mayBeOption {
				b.errorf(v.Pos(), diag.Misplaced, "every trait has a %s, and it cannot be %s", common.Name, model.WithArticle(v.Keyword)).
					WithFix("choose another name")
			}
			spec.Name = common.Name
			spec.Kind = max(spec.Kind, common.Kind)
			spec.Slot = common.Slot
			trait.Specs[index] = spec
		} else {
			trait.Specs = append(trait.Specs, spec)
			trait.Shape = append(trait.Shape, field)
		}
		if spec.Kind != model.Formula && spec.Slot < 0 {
			spec.Slot = trait.Slots
			trait.Slots++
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
	d := b.newDeclBinder(surroundings{hasSelf: true, trait: trait})
	for _, item := range trait.Decl.Body {
		v, isValue := item.(*lang.Value)
		switch {
		case isValue && isTraitValue(v):
			d.bindValue(trait, v)
		case isDecl(item, "facet") || isDecl(item, "action"):
		default:
			isConduct := d.bindConduct(&trait.Conduct, &trait.Heading, item)
			if isConduct {
				continue
			}
			suggestTraitItem(b.misplaced(item, "in a trait"), trait, item)
		}
	}
}

// suggestTraitItem says what was likely meant by an item that a trait cannot hold.
func suggestTraitItem(fault *diag.Diagnostic, trait *model.Trait, item lang.Item) {
	switch item := item.(type) {
	case *lang.Decl:
		if noun := item.Noun; trait.Shape.Index(value.FieldOf(noun.Text)) >= 0 {
			rest := strings.TrimSpace(strings.TrimPrefix(item.Source(), noun.Source()))
			fault.WithFix("write %s = %s", noun.Text, model.Excerpt(rest))
			putAfter(fault, noun, " =")
			return
		}
		fault.WithFix("to give it with this trait, write grant %s", model.Excerpt(item.Source()))
		putBefore(fault, item.Noun, "grant ")
	case *lang.Assign:
		fault.WithFix("write modify %s, or put it in a hook", model.Excerpt(item.Source()))
		putBefore(fault, item.Target, "modify ")
	}
}

func (d *declBinder) bindValue(trait *model.Trait, v *lang.Value) {
	index := slices.IndexFunc(trait.Specs, func(spec *model.Spec) bool { return spec.Syntax == v })
	if index < 0 {
		return
	}
	spec := trait.Specs[index]
	if v.Value == nil && spec.Kind != model.Option && spec.Kind != model.State {
		d.errorf(v.Pos(), diag.Syntax, "%s has no value", spec.Name).WithFix("write %s = …", spec.Name)
	}
	if index == model.LevelsSpec {
		d.warnOfDashAsRange(v.Value)
	}
	d.bindSpec(spec, v.Value, v.Attrs, "a trait's value", attributesOf[spec.Kind])
	if literal, ok := v.Value.(*lang.Literal); ok && index == model.AboutSpec {
		trait.About = literal.Value.Filled()
	}
	if spec.Default != nil && (index == model.CostSpec || index == model.PriceSpec || index == model.StageSpec) {
		d.innerScope().checkType(spec.Default.Body, model.NumberSort)
	}
}
