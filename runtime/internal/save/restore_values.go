package save

import (
	"math/big"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// value rebuilds a saved value. A part of it that the game lacks becomes none, and is reported as lost from at.
func (r *restorer) value(saved Value, at place) value.Value { return r.nested(saved, at, 0) }

func (r *restorer) items(saved []Value, at place, depth int) []value.Value {
	r.game.Check(r.game.Meter.MakeList(len(saved)))
	values := make([]value.Value, len(saved))
	for i, v := range saved {
		values[i] = r.nested(v, at, depth+1)
	}
	return values
}

func (r *restorer) nested(saved Value, at place, depth int) value.Value {
	r.require(depth <= r.game.Meter.Limits.Nesting+1)
	switch {
	case saved.Truth != nil:
		return value.Bool(*saved.Truth)
	case saved.Number != "":
		r.require(len(saved.Number) <= 2*r.game.Meter.Limits.Digits && strings.Trim(saved.Number, "-/0123456789") == "")
		number, ok := new(big.Rat).SetString(saved.Number)
		r.require(ok)
		return value.Rat(number)
	case saved.Text != nil:
		return value.Text(*saved.Text)
	case saved.List != nil:
		return value.List(r.items(saved.List, at, depth)...)
	case saved.Record != nil:
		names, values := make([]string, len(saved.Record)), make([]Value, len(saved.Record))
		for i, field := range saved.Record {
			names[i], values[i] = field.Name, field.Value
		}
		return value.Record(value.ShapeOf(names...), r.items(values, at, depth))
	default:
		return r.thing(saved, at, depth)
	}
}

func (r *restorer) thing(saved Value, at place, depth int) value.Value {
	switch {
	case saved.Unit != 0:
		u := r.unit(saved.Unit)
		if u == nil {
			r.reportUndeclared(at, r.Units[saved.Unit-1].Sheet)
		}
		return u.OrNone()
	case saved.Copy != 0:
		h := r.held(saved.Copy)
		r.require(h == nil || h.Trait != nil)
		if h == nil {
			r.report(Misfit, at, r.copyName(saved.Copy)+leftTheGame)
		}
		return h.OrNone()
	case saved.Card != nil:
		r.require(0 <= *saved.Card && *saved.Card < card.Suited+card.MaxJokers)
		return card.Card(*saved.Card).Value()
	case saved.Thing != nil:
		if thing, ok := declared[model.Declared](r.game.Rules, *saved.Thing); ok {
			return thing.Header().Value
		}
		r.reportUndeclared(at, *saved.Thing)
	case saved.Parts != nil:
		if v, ok := resolve.Compose(r.items(saved.Parts, at, depth)); ok {
			return v
		}
		r.report(Misfit, at, "it holds a move that the rules no longer allow")
	}
	return value.Value{}
}
