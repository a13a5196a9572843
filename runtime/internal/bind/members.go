package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (b *binder) addBuiltInFields() {
	for _, name := range model.PropertyNames(model.OfAnything) {
		b.addField(name)
	}
}

// A field is a name with its interned and folded forms, which take longer to make than to look up.
type field struct {
	value.Field
	folded string
}

func (b *binder) addField(name string) field {
	known, ok := b.prepared[name]
	if ok {
		return known
	}
	if _, exact := b.fields.Find(name, nil); !exact {
		b.fields.Add(name, name)
	}
	b.prepared[name] = field{value.FieldOf(name), value.Fold(name)}
	return b.prepared[name]
}

// memberAt is Member for a name as it is written.
func (b *binder) memberAt(name *lang.Name) *model.Member {
	spelling := b.Spelling(name.Text, name.Pos())
	if b.members[spelling] == nil {
		b.members[spelling] = b.Member(spelling)
	}
	return b.members[spelling]
}

func (s *scope) field(e *lang.Field) *model.Node {
	qualified := s.qualified(e)
	if qualified != nil {
		return qualified
	}
	owner := s.exprOfKind(e.Owner, model.ThingArg, "thing")
	n := s.member(owner, e.Name, e)
	if member := n.Member(); owner.Known.Of == model.Declared(model.Game) && member.State != nil {
		return &model.Node{Op: model.GameState, Ref: member.State, Syntax: e, Pos: e.Pos()}
	}
	return n
}

func (s *scope) member(owner *model.Node, name *lang.Name, syntax lang.Node) *model.Node {
	member := s.memberAt(name)
	switch owner.Known.Sort {
	case model.HeldSort, model.ThingSort:
		s.mentions.Values[member.Folded] = true
	case model.RecordSort:
		s.mentions.Steps[member.Folded] = true
	case model.UnitSort:
	default:
		s.mentions.Fields[member.Folded] = true
	}
	if !isKnownToHave(owner.Known, member) {
		s.checkMember(owner.Known, name)
	}
	n := &model.Node{Op: model.Field, Ref: member, Kids: []*model.Node{owner}, Syntax: syntax, Pos: name.Pos()}
	if member.IsView() && owner.Known.Sort == model.UnitSort {
		n.Known = owner.Known
	}
	return n
}

// isKnownToHave is a fast path: it reports true in the common cases where checkMember would find nothing wrong.
func isKnownToHave(owner model.Type, member *model.Member) bool {
	switch of := owner.Of.(type) {
	case nil:
		return member.Stat != nil && (owner.Sort == model.AnySort || owner.Sort == model.UnitSort)
	case *model.Noun:
		return owner.Sort == model.UnitSort && member.Stat != nil && of.Specs[member.Stat.ID] != nil
	case *model.Action:
		return owner.Sort == model.RecordSort && member.IndexIn(*of.Shape) >= 0
	case *model.Trait:
		return owner.Sort == model.HeldSort && member.IndexIn(of.Shape) >= 0
	}
	return false
}

// checkMember reports a name that the owner's type is known to lack.
// If the type is not known, it leaves the name for checkRemainingFields.
func (b *binder) checkMember(owner model.Type, name *lang.Name) {
	var names []string
	what := "value"
	switch of := owner.Of.(type) {
	case *model.Action:
		if owner.Sort == model.RecordSort {
			names, what = append(of.Shape.Names(), "via"), "step of "+of.Name()
		}
	case *model.Table:
		if owner.Sort == model.RecordSort {
			names, what = of.Shape.Names(), "column of "+of.Name()
		}
	case *model.Trait:
		if owner.Sort == model.HeldSort {
			names, what = withProperties(of.Shape.Names(), model.OfHeld), "value of "+of.Name()
		}
	case *model.Heading:
		names, what = withProperties(model.NamesOf(b.States), model.OfGame), "state of the game"
	}
	if noun, ok := owner.Of.(*model.Noun); ok && owner.Sort == model.UnitSort {
		names, what = withProperties(model.NamesOf(noun.Stats), model.OfUnit), "stat of "+model.WithArticle(noun.Name())
	} else if owner.Sort == model.UnitSort {
		names, what = withProperties(model.NamesOf(b.Stats), model.OfUnit), "stat"
	}
	folded := value.Fold(name.Text)
	foldsAlike := func(other string) bool { return value.Fold(other) == folded }
	switch {
	case names != nil && !slices.Contains(names, name.Text) && !slices.ContainsFunc(names, foldsAlike):
		b.missing(name, what, slices.Values(names))
	case owner.Sort == model.NumberSort || owner.Sort == model.BoolSort || owner.Sort == model.ListSort:
		b.errorf(name.Pos(), diag.Type, "this is %s, which has no .%s", owner, name.Text)
	case names == nil && owner.Sort != model.OpenSort:
		b.uncheckedFields = append(b.uncheckedFields, name)
	}
}

func withProperties(names []string, owner model.Owners) []string {
	return append(names, model.PropertyNames(owner)...)
}

// checkRemainingFields reports the names after a dot that nothing at all has. It runs once every name is declared.
func (b *binder) checkRemainingFields() {
	if slices.ContainsFunc(b.faults, func(fault *diag.Diagnostic) bool { return fault.Code == diag.Dropped }) {
		return // the fields of what was dropped are gone too
	}
	for _, name := range b.uncheckedFields {
		if b.withDropped != nil && b.Program.IsBuiltInText(name.Pos()) {
			continue // it may be a value of a dropped trait, read only from a copy
		}
		if found, _ := b.fields.Find(name.Text, nil); len(found) > 0 {
			continue
		}
		if folded := value.Fold(name.Text); !b.mentions.LuaFields[folded] && !b.Bound.mentions.LuaFields[folded] {
			b.missing(name, "stat, step or value", b.fields.Spellings(nil))
		}
	}
}

// Fields returns every name that may follow a dot.
func (r *Bound) Fields() []string { return slices.Sorted(r.fields.Spellings(nil)) }
