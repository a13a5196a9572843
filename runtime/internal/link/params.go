package link

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
)

func (o OwnNames) paramIndex(params []lang.Named, name *lang.Name) int {
	spelling := o.Spelling(name)
	return slices.IndexFunc(params, func(p lang.Named) bool { return o.Spelling(p.Name) == spelling })
}

// mergeParams keeps the order of the old parameters, since calls depend on it. A user's new parameters go before any that
// the built-in rules added after their first release, so that the user's calls by position keep their meaning.
func (m merger) mergeParams(released releasedItems, old, changes []lang.Named) []lang.Named {
	merged := slices.Clone(old)
	for _, change := range changes {
		switch i := m.own.paramIndex(merged, change.Name); {
		case i < 0 && m.IsBuiltInText(change.Name.Pos()):
			merged = append(merged, change)
		case i < 0:
			merged = slices.Insert(merged, len(merged)-len(m.laterParams(released, merged)), change)
		case change.Value != nil || change.Choices != nil:
			merged[i] = completed(change, merged[i])
		}
	}
	return merged
}

// completed gives a parameter the default and the choices of the one that it replaces, where it has none of its own.
func completed(param, old lang.Named) lang.Named {
	param.Value = cmp.Or(param.Value, old.Value)
	param.Choices = cmp.Or(param.Choices, old.Choices)
	return param
}

// laterParams returns the last parameters, which a built-in declaration did not have when it was first released.
func (p *Program) laterParams(released releasedItems, params []lang.Named) []lang.Named {
	first := len(params)
	for first > 0 && p.IsBuiltInText(params[first-1].Name.Pos()) && !released.has(value.Fold(params[first-1].Name.Text)) {
		first--
	}
	return params[first:]
}

// patchDefaults carries out each "patch name = …" in a body that names a built-in parameter, and returns the rest.
func (p *Program) patchDefaults(params []lang.Named, body []lang.Item) ([]lang.Named, []lang.Item) {
	for at, item := range slices.Backward(body) {
		change := patchedValue(item)
		if change == nil || change.Value == nil {
			continue
		}
		i := slices.IndexFunc(params, func(param lang.Named) bool {
			return param.Name.Text == change.Name.Text && p.IsBuiltInText(param.Name.Pos())
		})
		if i >= 0 {
			params = slices.Clone(params)
			body = slices.Delete(slices.Clone(body), at, at+1)
			params[i].Value = change.Value
		}
	}
	return params, body
}

// patchedValue returns the value in "patch name = …", or nil for any other item.
func patchedValue(item lang.Item) *lang.Value {
	patch, ok := item.(*lang.Patch)
	if !ok {
		return nil
	}
	change, _ := patch.Change.(*lang.Value)
	return change
}

// inheritParams gives an action the parameters of its parent that it does not list, and their defaults.
// If the action sets one of them as a step, and the formula reads no other step, that becomes its last parameter with
// the formula as its default. Rules written for the parent expect it to be set from the start.
func (o OwnNames) inheritParams(decl *Decl) {
	params := slices.Clone(decl.Params)
	steps := slices.Concat(o.stepsSet(decl.Body...), o.stepsSet(decl.Parent.Body...))
	var fixed []lang.Named
	for _, param := range decl.Parent.Params {
		name := o.Spelling(param.Name)
		i := o.paramIndex(params, param.Name)
		setting := slices.IndexFunc(decl.Body, func(item lang.Item) bool {
			v, ok := item.(*lang.Value)
			return ok && o.Spelling(v.Name) == name && v.Value != nil && len(v.Attrs) == 0
		})
		switch {
		case i >= 0:
			params[i] = completed(params[i], param)
		case setting < 0:
			params = append(params, param)
		case !overlap(o.namesRead(decl.Body[setting]), steps):
			v, _ := decl.Body[setting].(*lang.Value)
			fixed = append(fixed, lang.Named{Name: v.Name, Value: v.Value})
			decl.Body = slices.Delete(slices.Clone(decl.Body), setting, setting+1)
			steps = slices.DeleteFunc(steps, func(step string) bool { return step == name })
		}
	}
	decl.Params = append(params, fixed...)
}
