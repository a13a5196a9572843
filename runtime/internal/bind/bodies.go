package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A declBinder binds the items in the body of one declaration: its values, entries and rules.
// Each formula among them is a routine, with a scope of its own.
type declBinder struct {
	*binder
	surroundings
}

func (b *binder) newDeclBinder(around surroundings) *declBinder { return &declBinder{b, around} }

// innerScope returns the scope for a routine that is written in the declaration.
func (d *declBinder) innerScope() *scope {
	return &scope{binder: d.binder, surroundings: d.surroundings}
}

// formula binds a pure expression as a routine of its own. It returns nil if there is no expression.
func (d *declBinder) formula(e lang.Expr, what string, allowed ...model.Sort) *model.Routine {
	if e == nil {
		return nil
	}
	inner := d.innerScope()
	body := inner.pure(inner.expr(e), what)
	if len(allowed) > 0 {
		inner.checkType(body, allowed...)
	}
	return inner.routine(body)
}

// bindConduct binds the items that nouns, sheets, traits and scenes have in common. It reports whether item is one.
func (d *declBinder) bindConduct(c *model.Conduct, owner *model.Heading, item lang.Item) bool {
	var rule *model.Rule
	switch item := item.(type) {
	case *lang.Modify:
		if d.scene != nil {
			return false
		}
		rule = d.newRuleBinder().modifier(item)
	case *lang.Hook:
		if d.scene != nil && item.Keyword != "on" {
			return false
		}
		rule = d.newRuleBinder().hook(item)
	case *lang.Check:
		if item.Keyword == "require" {
			c.Requires = append(c.Requires, d.require(item))
		}
		return item.Keyword == "require"
	case *lang.Grant:
		entry := d.entry(item.Entry, d.trait, nil)
		if entry != nil {
			entry.Granted = true
			c.Entries = append(c.Entries, entry)
		}
		return d.scene == nil
	default:
		return false
	}
	if rule != nil {
		rule.Owner = owner.Name()
		rule.Layer = owner.Decl.Layer
		c.Rules = append(c.Rules, rule)
		d.rules = append(d.rules, rule)
	}
	return true
}

func (d *declBinder) require(item *lang.Check) *model.Require {
	return &model.Require{
		Cond:    d.formula(item.Cond, "a sheet's rule", model.BoolSort),
		Message: d.formula(item.Message, "a sheet's rule"),
		Pos:     item.Pos(),
		Source:  item.Cond.Source(),
	}
}
