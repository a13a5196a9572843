package model

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Member is a name after a dot, prepared for each kind of owner that it may turn out to have.
type Member struct {
	Name     value.Field
	Spelling string // the name as Rules.Spelling gives it
	Folded   string
	Stat     *Stat
	State    *Global
	Property Property

	hidden *value.Field // what built-in text means by it where a user's name hides it
}

// Member prepares a name that follows a dot, as Spelling gives it.
func (r *Rules) Member(name string) *Member {
	plain, isBuiltIn := link.CutBuiltIn(name)
	member := &Member{Name: value.FieldOf(plain), Spelling: name, Folded: value.Fold(plain)}
	member.Property = propertyNamed[member.Folded]
	if isBuiltIn {
		member.hidden = new(value.FieldOf(name))
	}
	if stats := r.Lookup(name, Is[*Stat]); len(stats) == 1 {
		member.Stat, _ = stats[0].(*Stat)
	}
	if states := r.Lookup(name, IsState); len(states) == 1 {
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

// IsView reports whether the member is base or full, which give another view of their owner's values. m may be nil.
func (m *Member) IsView() bool {
	return m != nil && m.Stat == nil && (m.Property == PropBase || m.Property == PropFull)
}
