package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// compileField compiles owner.name.
func (r *Resolver) compileField(c *eval.Compiler, n *model.Node) eval.Expr {
	owner, member := n.Kids[0], n.Member()
	// These three never make the owner's value.
	if action := owner.Action(); action != nil && action.Slot(member.Spelling) >= 0 {
		return r.compileActionCall(c, owner, c.Operands(owner.Kids), action.Slot(member.Spelling))
	}
	if table := owner.Table(); table != nil && table.Shape.Index(member.Name) >= 0 {
		return c.Column(owner, table.Shape.Index(member.Name))
	}
	if owner.Member().IsView() {
		viewed, isBase := c.Expr(owner.Kids[0]), owner.Member().Property == model.PropBase
		return func(f *eval.Frame) value.Value { return r.ofView(view{viewed(f), isBase}, member, &n.Pos) }
	}
	site := &fieldSite{Resolver: r, Member: member, owner: c.Operand(owner), at: &n.Pos}
	if stat := member.Stat; stat != nil && !member.Property.Is(model.OfUnit) {
		holder, reader, at := site.owner, r.Stats, site.at
		return func(f *eval.Frame) value.Value {
			v := holder.In(f)
			if u := state.AsUnit(v); u != nil {
				return reader.Stat(u, stat, at)
			}
			return site.of(v)
		}
	}
	return site.read
}

// A fieldSite is one place where a member is read. It remembers where that is in the last shape that it met.
type fieldSite struct {
	*Resolver
	*model.Member
	owner eval.Operand
	at    *diag.Pos
	shape *value.Shape
	index int
}

func (s *fieldSite) read(f *eval.Frame) value.Value { return s.of(s.owner.In(f)) }

func (s *fieldSite) of(owner value.Value) value.Value {
	switch thing := owner.Thing().(type) {
	case *state.Held:
		return s.ofCopy(thing, s.Member, s.indexIn(&thing.Trait.Shape), s.at)
	case *move:
		return s.ofMove(thing, s.Member, s.indexIn(thing.action.Shape), s.at)
	case card.Card:
		return s.ofCard(thing, s.Member, s.at)
	}
	if shape, values, ok := owner.AsRecord(); ok && s.indexIn(shape) >= 0 {
		return values[s.index]
	}
	return s.member(owner, s.Member, s.at)
}

func (s *fieldSite) indexIn(shape *value.Shape) int {
	if shape != s.shape {
		s.shape, s.index = shape, s.IndexIn(*shape)
	}
	return s.index
}

func (r *Resolver) compileIndex(c *eval.Compiler, n *model.Node) eval.Expr {
	p := c.Pair(n)
	return func(f *eval.Frame) value.Value { return r.item(p.Left.In(f), p.Right.In(f), &p.Node.Pos) }
}

// item returns owner[key].
func (r *Resolver) item(owner, key value.Value, pos *diag.Pos) value.Value {
	if items, isList := owner.AsList(); isList {
		i := r.Whole(key, *pos)
		if i < 1 || i > int64(len(items)) {
			r.Fail(*pos, noSuchItem(i, len(items)))
		}
		return items[i-1]
	}
	switch thing := owner.Thing().(type) {
	case *state.Unit:
		if stat, ok := key.Thing().(*model.Stat); ok {
			return r.Stats.Stat(thing, stat, pos)
		}
	case *model.Table:
		return r.LookUp(thing, key, eval.WholeRow, *pos)
	}
	return r.member(owner, r.memberFor(key, *pos), pos)
}

func noSuchItem(i int64, count int) *diag.Diagnostic {
	fault := diag.New(diag.Pos{}, diag.Range, "there is no item %d in a list of %d", i, count)
	if i < 1 {
		fault.WithFix("the first item is number 1, and last(list) is the last")
	}
	return fault
}

// memberFor returns the member that a stat or a text names.
func (r *Resolver) memberFor(key value.Value, pos diag.Pos) *model.Member {
	if stat, ok := key.Thing().(*model.Stat); ok {
		return stat.Member
	}
	if key.Kind() != value.KindText {
		r.Fail(pos, key.Mismatch("a stat or a name"))
	}
	name := r.Rules.NameIn(key)
	if r.members[name] == nil {
		const mostKept = 4096
		if r.members == nil || len(r.members) > mostKept {
			r.members = map[string]*model.Member{}
		}
		r.members[name] = r.Rules.Member(name)
	}
	return r.members[name]
}
