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

var specKinds = map[string]model.SpecKind{"stat": model.Option, "option": model.Option, "track": model.Track, "state": model.State}

var attributesOf = [...][]string{
	model.Formula: {"min", "max", "round", "about"},
	model.Option:  {"min", "max", "round", "allowed", "cost", "about", "hidden"},
	model.Track:   {"min", "max", "round", "allowed", "cost", "reset", "about", "hidden"},
	model.State:   {"min", "max", "round", "allowed", "reset", "about", "hidden"},
}

func newSpec(v *lang.Value, owner *link.Decl) *model.Spec {
	return &model.Spec{Name: owner.Own.Spelling(v.Name), Kind: specKinds[v.Keyword], Pos: v.Name.Pos(), Syntax: v, Slot: -1}
}

// bindSpec binds the formula and the attributes of a named value.
func (d *declBinder) bindSpec(spec *model.Spec, formula lang.Expr, attrs []lang.Item, what string, allowed []string) {
	if formula != nil {
		spec.Default = d.formula(formula, what)
	}
	for _, attr := range d.attributes(attrs, what, allowed...) {
		literal, _ := attr.Value.(*lang.Literal)
		givesNone := literal != nil && literal.Value.IsNone()
		switch name := attr.Name.Text; {
		case name == "min" && givesNone:
			spec.NoMin = true
		case name == "max" && givesNone:
			spec.NoMax = true
		case givesNone:
		case name == "min":
			spec.Min = d.formula(attr.Value, "a bound", model.NumberSort)
		case name == "max":
			spec.Max = d.formula(attr.Value, "a bound", model.NumberSort)
		case name == "round":
			spec.Rounding = d.rounding(attr)
		case name == "allowed":
			spec.Allowed = d.formula(attr.Value, "allowed", model.ListSort)
		case name == "cost":
			inner := d.innerScope()
			inner.addLocal(&lang.Name{Text: "value"}, true)
			spec.Cost = inner.routine(inner.pure(inner.number(attr.Value), "a cost"))
		case name == "reset":
			spec.Reset = d.event(attr.Value)
		case name == "about":
			spec.About = d.plainText(attr)
		case name == "hidden":
			spec.Hidden = literal != nil && literal.Value == value.Bool(true)
		}
	}
}

// rounding reads the attribute round. None lifts one that is inherited.
func (b *binder) rounding(attr *lang.Value) model.Rounding {
	if literal, ok := attr.Value.(*lang.Literal); ok {
		rounding := model.RoundingSpelled(literal.Value.Filled())
		if rounding != model.NoRounding || literal.Value.IsNone() {
			return rounding
		}
	}
	b.errorf(attr.Value.Pos(), diag.Type, "round takes a text that says which way").
		WithFix(`write round = "down", "up" or "nearest", with the quotes`)
	return model.NoRounding
}

func (d *declBinder) event(e lang.Expr) *model.Event {
	n := d.innerScope().exprOfKind(e, model.EventArg, "event")
	event, ok := n.Known.Of.(*model.Event)
	if (!ok || event.ID >= model.Applied) && !isNone(n) {
		d.errorf(e.Pos(), diag.Type, "an event is needed here").WithFix("name one, like scene_start")
	}
	return event
}

// attributes returns the items of a block that are name = value with one of the allowed names, and reports the rest.
func (b *binder) attributes(items []lang.Item, of string, allowed ...string) []*lang.Value {
	var attrs []*lang.Value
	for _, item := range items {
		v, ok := item.(*lang.Value)
		switch {
		case !ok || v.Keyword != "" || v.Value == nil:
			fault := b.misplaced(item, "among the attributes of "+of)
			if slices.Contains(allowed, item.Source()) {
				fault.WithFix("give it a value: %s = …", item.Source())
			}
		case !slices.Contains(allowed, v.Name.Text):
			b.errorf(v.Pos(), diag.Unknown, "%s has no attribute called %s", of, v.Name.Text).
				WithFix("it may have %s", strings.Join(allowed, ", ")).Suggest(v.Name.Text, slices.Values(allowed))
		case slices.ContainsFunc(attrs, func(other *lang.Value) bool { return other.Name.Text == v.Name.Text }):
			b.errorf(v.Pos(), diag.Duplicate, "%s is given twice", v.Name.Text)
		default:
			attrs = append(attrs, v)
		}
	}
	return attrs
}

// plainText returns the text of a value that only describes, and so is never worked out.
func (b *binder) plainText(v *lang.Value) string {
	literal, ok := v.Value.(*lang.Literal)
	if !ok {
		b.errorf(v.Pos(), diag.Type, "%s takes a plain text", v.Name.Text).WithFix(`put it in quotes, and write \{ for a brace`)
		return ""
	}
	return literal.Value.Filled()
}

// noteGiven adds a name to those that a body has set. If it is there already, it reports a fault and returns false.
func (b *binder) noteGiven(seen map[string]*lang.Name, spelling string, name *lang.Name) (isFirst bool) {
	key := value.Fold(spelling)
	if first := seen[key]; first != nil {
		b.errorf(name.Pos(), diag.Duplicate, "%s is given twice", name.Text).
			WithFix("keep one").WithNote(first.Pos(), "first given here")
		return false
	}
	seen[key] = name
	return true
}
