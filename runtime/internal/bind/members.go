package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Property is a built-in name after a dot. A ruleset's own names hide these.
type Property string

// The properties, by what has them.
var (
	UnitProperties = []Property{"name", "noun", "base", "full", "spent", "problems", "side", "source", "holding", "sheet"}
	HeldProperties = []Property{"name", "noun", "trait", "holder", "parent", "source", "facets", "parts", "subtotal", "base", "full", "rounds", "ends"}
	GameProperties = []Property{"round", "scene", "units", "turn", "order"}

	otherProperties = []Property{"rank", "suit", "color", "joker", "left", "action", "winner", "value", "chance"}
)

func (b *binder) addBuiltInFields() {
	for _, property := range slices.Concat(UnitProperties, HeldProperties, GameProperties, otherProperties) {
		b.addField(string(property))
	}
	for _, name := range []string{"via", "stopped", "actor", "target"} {
		b.addField(name)
	}
}

// A field is a name in its prepared forms, which take longer to make than to look up.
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

// Member prepares a name that follows a dot, as Spelling gives it.
func (r *Rules) Member(name string) *Member {
	plain, isBuiltIn := link.CutBuiltIn(name)
	member := &Member{Name: value.FieldOf(plain), Spelling: name, Property: Property(value.Fold(plain))}
	if isBuiltIn {
		member.hidden = new(value.FieldOf(name))
	}
	if stats := r.Lookup(name, is[*Stat]); len(stats) == 1 {
		member.Stat, _ = stats[0].(*Stat)
	}
	if states := r.Lookup(name, isState); len(states) == 1 {
		member.State, _ = states[0].(*Global)
	}
	return member
}

// IndexIn returns the place of the member in a shape, or -1.
func (m *Member) IndexIn(shape value.Shape) int {
	if m.hidden != nil {
		if index := shape.Index(*m.hidden); index >= 0 {
			return index
		}
	}
	return shape.Index(m.Name)
}

// memberAt is Member for a name as it is written.
func (b *binder) memberAt(name *lang.Name) *Member {
	spelling := b.Spelling(name.Text, name.Pos())
	if b.members[spelling] == nil {
		b.members[spelling] = b.Member(spelling)
	}
	return b.members[spelling]
}

func is[T Declared](thing Declared) bool {
	_, ok := thing.(T)
	return ok
}

func (s *scope) field(e *lang.Field) *Node {
	if qualified := s.qualified(e); qualified != nil {
		return qualified
	}
	owner := s.wanting(e.Owner, "thing")
	n := s.member(owner, e.Name, e)
	if member, _ := n.Ref.(*Member); owner.known.of == Declared(Game) && member.State != nil {
		return &Node{Op: GameState, Ref: member.State, Syntax: e, Pos: e.Pos()}
	}
	return n
}

func isState(thing Declared) bool { return is[*Global](thing) && thing.Header().Noun == "state" }

func (s *scope) member(owner *Node, name *lang.Name, syntax lang.Node) *Node {
	member := s.memberAt(name)
	if folded := string(member.Property); owner.known.sort == heldSort || owner.known.sort == thingSort {
		s.readValues[folded] = true
	} else if owner.known.sort == recordSort {
		s.readSteps[folded] = true
	} else if owner.known.sort != unitSort {
		s.readFields[folded] = true
	}
	if !plainlyHas(owner.known, member) {
		s.checkMember(owner.known, name)
	}
	n := &Node{Op: Field, Ref: member, Kids: []*Node{owner}, Syntax: syntax, Pos: name.Pos()}
	if isView := member.Property == "base" || member.Property == "full"; isView && member.Stat == nil && owner.known.sort == unitSort {
		n.known = owner.known
	}
	return n
}

// plainlyHas spares the usual case the work of checkMember.
func plainlyHas(owner Type, member *Member) bool {
	switch of := owner.of.(type) {
	case nil:
		return member.Stat != nil && (owner.sort == anySort || owner.sort == unitSort)
	case *Noun:
		return owner.sort == unitSort && member.Stat != nil && of.Specs[member.Stat.ID] != nil
	case *Action:
		return owner.sort == recordSort && member.IndexIn(*of.Shape) >= 0
	case *Trait:
		return owner.sort == heldSort && member.IndexIn(of.Shape) >= 0
	}
	return false
}

// checkMember reports a name that the owner plainly lacks or, once all names are known, that nothing at all has.
func (s *scope) checkMember(owner Type, name *lang.Name) {
	var names []string
	what := "value"
	switch of := owner.of.(type) {
	case *Action:
		if owner.sort == recordSort {
			names, what = append(of.Shape.Names(), "via"), "step of "+of.name
		}
	case *Table:
		if owner.sort == recordSort {
			names, what = of.Shape.Names(), "column of "+of.name
		}
	case *Trait:
		if owner.sort == heldSort {
			names, what = withProperties(of.Shape.Names(), HeldProperties), "value of "+of.name
		}
	case *Heading:
		names, what = withProperties(namesOf(s.States), GameProperties), "state of the game"
	}
	if noun, ok := owner.of.(*Noun); ok && owner.sort == unitSort {
		names, what = withProperties(namesOf(noun.Stats), UnitProperties), "stat of "+WithArticle(noun.name)
	} else if owner.sort == unitSort {
		names, what = withProperties(namesOf(s.Stats), UnitProperties), "stat"
	}
	folded := value.Fold(name.Text)
	switch {
	case names != nil && !slices.Contains(names, name.Text) && !slices.ContainsFunc(names, func(n string) bool { return value.Fold(n) == folded }):
		s.missing(name, what, slices.Values(names))
	case owner.sort == numberSort || owner.sort == boolSort || owner.sort == listSort:
		s.errorf(name.Pos(), diag.Type, "this is %s, which has no .%s", owner, name.Text)
	case names == nil && owner.sort != openSort:
		s.looseFields = append(s.looseFields, name)
	}
}

func withProperties(names []string, properties []Property) []string {
	for _, property := range properties {
		names = append(names, string(property))
	}
	return names
}

func namesOf[T value.Thing](things []T) []string {
	names := make([]string, len(things))
	for i, thing := range things {
		names[i] = thing.Name()
	}
	return names
}

func (b *binder) checkLooseFields() {
	if slices.ContainsFunc(b.faults, func(fault *diag.Diagnostic) bool { return fault.Code == diag.Dropped }) {
		return // the fields of what was dropped are gone too
	}
	for _, name := range b.looseFields {
		if b.withDropped != nil && b.Program.SightOf(name.Pos()).BuiltIn {
			continue // it may be a value of a dropped trait, read only from a copy
		}
		if found, _ := b.fields.Find(name.Text, nil); len(found) == 0 && !b.luaFields[value.Fold(name.Text)] && !b.Rules.luaFields[value.Fold(name.Text)] {
			b.missing(name, "stat, step or value", b.fields.Spellings(nil))
		}
	}
}

// mentions is what the rules read, by folded name, so that the rest can be warned of.
type mentions struct {
	readValues map[string]bool // of traits, and settings
	readSteps  map[string]bool
	readFields map[string]bool // of owners that could be anything
	luaFields  map[string]bool
}

func newMentions() mentions {
	return mentions{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

// Fields returns every name that may follow a dot.
func (r *Rules) Fields() []string { return slices.Sorted(r.fields.Spellings(nil)) }
