package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (d *declBinder) bindSide(v *lang.Value) {
	// The sides' names are not in scope here, so in "side crowd = [Crowd]" the side does not refer to itself.
	inner := d.innerScope()
	inner.scene = &model.Scene{Heading: d.scene.Heading, Shape: d.scene.Shape, Specs: d.scene.Specs}
	var units *model.Node
	if list, ok := v.Value.(*lang.List); ok {
		units = node(model.List, list, model.ListSort)
		for _, item := range list.Items {
			unit := inner.exprOfKind(item, model.UnitArg, "unit")
			units.Kids = append(units.Kids, inner.checkType(unit, model.UnitSort, model.ListSort))
		}
	} else {
		units = inner.checkType(inner.exprOfKind(v.Value, model.UnitArg, "unit"), model.ListSort, model.UnitSort)
	}
	for i, side := range d.scene.Sides {
		if side.Name.String() == v.Name.Text {
			d.scene.Sides[i].Units = inner.routine(units)
			d.bindTerms(&d.scene.Sides[i], v.Attrs)
		}
	}
}

// bindTerms binds the attributes of a side. One that is none is left out, so that a patch can lift it.
func (d *declBinder) bindTerms(side *model.Side, items []lang.Item) {
	given := map[string]*lang.Value{}
	faults := len(d.faults)
	attrs := d.attributes(items, "a side", model.SideAttributes...)
	for _, fault := range d.faults[faults:] {
		fault.Warning = true // released rules may have anything in a side's block
	}
	for _, attr := range attrs {
		literal, _ := attr.Value.(*lang.Literal)
		if literal != nil && literal.Value.IsNone() {
			continue
		}
		d.scene.HasTerms = true
		given[attr.Name.Text] = attr
		switch attr.Name.Text {
		case "bystanders":
			side.AreBystanders = d.plainTruth(attr)
		case "about":
			if literal != nil { // released rules may have anything here
				side.About = literal.Value.Filled()
			}
		case "wins":
			side.Wins = d.formula(attr.Value, "an objective", model.BoolSort)
		case "holds_out":
			side.HoldsOut = d.formula(attr.Value, "an objective", model.NumberSort)
		case "stays":
			side.Stays = d.formula(attr.Value, "whether a side stays", model.BoolSort)
		case "arrives":
			side.Arrives = d.formula(attr.Value, "when a side arrives", model.NumberSort, model.BoolSort)
		case "awaited":
			side.Awaited = d.formula(attr.Value, "whether a side is awaited", model.BoolSort)
		case "joins":
			side.Joins = d.sideNamed(attr.Value)
		}
	}
	d.checkTerms(side, given)
	if side.Name.Filled() == "bystanders" && len(items) == 0 {
		warning := suspect(side.Units.Body.Pos, "this side fights like any other, whatever it is called")
		d.warn(warning.WithFix("add { bystanders = true } after its units"))
	}
}

func (b *binder) plainTruth(attr *lang.Value) bool {
	literal, ok := attr.Value.(*lang.Literal)
	if !ok || literal.Value.Kind() != value.KindBool {
		b.errorf(attr.Value.Pos(), diag.Type, "%s is just true or false", attr.Name.Text).
			WithFix("write %s = true; to draw a unit in later, set its .side", attr.Name.Text)
		return false
	}
	return literal.Value == value.Bool(true)
}

// sideNamed returns the name of one of the scene's sides, which is written as a word or a text.
func (d *declBinder) sideNamed(e lang.Expr) value.Value {
	text := e.Source()
	if literal, ok := e.(*lang.Literal); ok {
		text = literal.Value.Filled()
	}
	var names []string
	for _, side := range d.scene.Sides {
		if side.Name.Filled() == text {
			return side.Name
		}
		names = append(names, side.Name.Filled())
	}
	d.errorf(e.Pos(), diag.Unknown, "this scene has no side called %s", text).
		WithFix("its sides are %s", strings.Join(names, ", ")).Suggest(text, slices.Values(names))
	return value.Value{}
}

// checkTerms reports the attributes that do not go together.
func (d *declBinder) checkTerms(side *model.Side, given map[string]*lang.Value) {
	for _, name := range model.SideAttributes {
		attr := given[name]
		isForArrivals := name == "joins" || name == "awaited"
		switch {
		case attr == nil || name == "arrives" || name == "about":
		case isForArrivals && side.Arrives == nil:
			d.errorf(attr.Pos(), diag.Misplaced, "%s is for a side that arrives later", name).
				WithFix("say when, with a round or a condition, like arrives = 3")
		case !isForArrivals && !side.Joins.IsNone():
			d.errorf(attr.Pos(), diag.Misplaced, "%s fights as part of %s, so it has no %s of its own", side.Name, side.Joins, name).
				WithFix("move this to the side %s", side.Joins)
		case side.AreBystanders && (name == "stays" || name == "awaited"):
			d.errorf(attr.Pos(), diag.Misplaced, "bystanders never keep a fight going").
				WithFix("leave out %s, or put it on a side that fights", name)
		}
	}
}

// checkJoins reports reinforcements for a side that is itself only part of one.
func (b *binder) checkJoins(scene *model.Scene) {
	for _, side := range scene.Sides {
		isJoined := func(other model.Side) bool { return other.Name == side.Joins && !other.Joins.IsNone() }
		if slices.ContainsFunc(scene.Sides, isJoined) {
			b.errorf(side.Units.Body.Pos, diag.Misplaced, "%s joins %s, which is not a side of its own", side.Name, side.Joins).
				WithFix("name a side that has no joins")
		}
	}
}
