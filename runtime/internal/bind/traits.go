package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Settable returns the index of a value that an entry may set. In play, states and tracks may be set as well.
func (t *Trait) Settable(name string, inPlay bool) (int, *diag.Diagnostic) {
	may := func(spec *Spec) bool { return spec.Kind == Option || inPlay && spec.Kept() }
	index := indexOf(t.Shape, name)
	if index >= 0 && may(t.Specs[index]) {
		return index, nil
	}
	if index >= 0 {
		return 0, diag.New(diag.Pos{}, diag.Misplaced, "the %s of %s is not an option, so it cannot be set here", name, t.name).
			WithFix("to change it for everyone, write patch %s %s { %s = … }", t.Noun, t.name, name)
	}
	var names []string
	for _, spec := range t.Specs {
		if may(spec) {
			names = append(names, spec.Name)
		}
	}
	return 0, diag.New(diag.Pos{}, diag.Unknown, "%s has no option called %s", t.name, name).Suggest(name, slices.Values(names))
}

// newCommonSpecs returns the values that a trait has unless it says otherwise.
func (b *binder) newCommonSpecs() []*Spec {
	spec := func(name string, kind SpecKind, slot int, v value.Value) *Spec {
		b.addField(name)
		return &Spec{Name: name, Kind: kind, Slot: slot, Default: b.newScope().routine(&Node{Op: Const, Value: v})}
	}
	specs := []*Spec{
		LevelSpec:  spec("level", Option, LevelSpec, value.Int(1)),
		LabelSpec:  spec("label", Option, LabelSpec, value.Value{}),
		NoteSpec:   spec("note", Option, NoteSpec, value.Value{}),
		CostSpec:   spec("cost", Formula, -1, value.Int(0)),
		PriceSpec:  spec("price", Formula, -1, value.Value{}),
		StageSpec:  spec("stage", Formula, -1, value.Int(0)),
		LevelsSpec: spec("levels", Formula, -1, value.Value{}),
		StacksSpec: spec("stacks", Formula, -1, value.Bool(false)),
		ActiveSpec: spec("active", Formula, -1, value.Bool(true)),
		AboutSpec:  spec("about", Formula, -1, value.Value{}),
	}
	specs[PriceSpec].Default.Body.Op = Subtotal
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
		trait.Specs, trait.Shape, trait.Slots = slices.Clone(common), slices.Clip(commonShape), NoteSpec+1
		if decl := trait.Decl; decl != nil {
			trait.Parent, _ = b.declared[decl.Parent].(*Trait)
			trait.Of, _ = b.declared[decl.Of].(*Trait)
			trait.Owner, _ = b.declared[decl.Owner].(*Trait)
			if trait.IsFacet = decl.Noun == "facet"; trait.IsFacet {
				trait.Of = b.facetNoun
			}
			for _, facet := range decl.Facets {
				if declared, ok := b.declared[facet].(*Trait); ok {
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
func kindsOf(trait *Trait, ids map[any]int) []int {
	var kinds []int
	for _, line := range []*Trait{trait, trait.Of} {
		for ; line != nil; line = line.Parent {
			var key any = line
			if line.IsFacet && !line.Decl.Hides {
				key = facetKind{line.name, line.Origin == link.Added}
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

func (b *binder) declareValues(trait *Trait) {
	seen := map[string]*lang.Name{}
	for _, item := range trait.Decl.Body {
		v, ok := item.(*lang.Value)
		if !ok || !isTraitValue(v) || !b.once(seen, trait.Decl.Own.Spelling(v.Name), v.Name) {
			continue
		}
		spec := newSpec(v, trait.Decl)
		field := b.addField(spec.Name).Field
		if index := trait.Shape[:commonSpecs].Index(field); index >= 0 {
			common := trait.Specs[index]
			if spec.Kept() || spec.Kind == Option && common.Kind != Option && index != ActiveSpec && index != CostSpec {
				b.errorf(v.Pos(), diag.Misplaced, "every trait has a %s, and it cannot be %s", common.Name, WithArticle(v.Keyword)).WithFix("choose another name")
			}
			spec.Name, spec.Kind, spec.Slot, trait.Specs[index] = common.Name, max(spec.Kind, common.Kind), common.Slot, spec
		} else {
			trait.Specs, trait.Shape = append(trait.Specs, spec), append(trait.Shape, field)
		}
		if spec.Kind != Formula && spec.Slot < 0 {
			spec.Slot, trait.Slots = trait.Slots, trait.Slots+1
		}
		if spec.Kind == Track {
			b.traitTracks[spec.Name] = true
		}
	}
}

func (b *binder) bindTrait(trait *Trait) {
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

func (s *scope) bindValue(trait *Trait, v *lang.Value) {
	index := slices.IndexFunc(trait.Specs, func(spec *Spec) bool { return spec.Pos == v.Name.Pos() })
	if index < 0 {
		return
	}
	spec := trait.Specs[index]
	if v.Value == nil && spec.Kind != Option && spec.Kind != State {
		s.errorf(v.Pos(), diag.Syntax, "%s has no value", spec.Name).WithFix("write %s = …", spec.Name)
	}
	s.bindSpec(spec, v.Value, v.Attrs, "a trait's value", attributesOf[spec.Kind])
	if literal, ok := v.Value.(*lang.Literal); ok && index == AboutSpec {
		trait.About = literal.Value.Filled()
	}
	if spec.Default != nil && (index == CostSpec || index == PriceSpec || index == StageSpec) {
		s.need(spec.Default.Body, numberSort)
	}
}

// checkGrants reports traits that grant one another without end, or beyond what a unit may hold.
func (b *binder) checkGrants() {
	var granted func(entries []*Entry) []*Trait
	granted = func(entries []*Entry) []*Trait {
		var traits []*Trait
		for _, entry := range entries {
			traits = append(append(traits, entry.Trait), granted(entry.Inside)...)
		}
		return traits
	}
	faults := len(b.faults)
	findCycles(b.Traits, func(trait *Trait) []*Trait { return granted(trait.Entries) }, func(circle []*Trait) {
		b.errorf(circle[0].Pos, diag.Cycle, "these grant one another in a circle: %s", circleOf(namesOf(circle)))
	})
	sizes := map[*Trait]int{}
	var size func(*Trait) int
	size = func(trait *Trait) int {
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
