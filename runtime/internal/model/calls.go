package model

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Callee is an *Action, a *Define, a *Sheet or a *BuiltIn.
type Callee interface{ Name() string }

// A CallSite is a call with its arguments matched to their places.
type CallSite struct {
	Callee Callee
	// Places has one for each argument: an action's slot, a sheet's stat ID, or the index of a define's or built-in's parameter.
	// It is Open for a named argument that a built-in passes on.
	Places []int
	Names  []string // of the arguments; "" for those with none

	InBuiltInText bool // it is written in built-in rules, which know nothing of a user's parameters
	SeesRefusals  bool // it is inside fails or a question, which must learn of a refusal even in a hook

	Use *Use // nil but in code that has been rewritten for the odds
}

// Open is the place of a named argument that is not one of a built-in's own, and of the name given to a fresh unit.
const Open = -1

// Match fills in site.Places. On a fault it also returns which argument is to blame, or -1.
func (r *Rules) Match(site *CallSite) (blamed int, fault *diag.Diagnostic) {
	params, others := r.signature(site.Callee)
	builtIn, _ := site.Callee.(*BuiltIn)
	if site.InBuiltInText && slices.ContainsFunc(params, Param.isUsersOptional) {
		params = slices.DeleteFunc(slices.Clone(params), Param.isUsersOptional)
	}
	site.Places = make([]int, len(site.Names))
	for i, name := range site.Names {
		var place int
		param := paramIndex(params, name)
		switch {
		case name == "" && builtIn != nil && builtIn.Repeats:
			place = i
		case name == "" && i >= len(params):
			return -1, argumentFault(site, "%s takes %d, not %d, before any named ones", site.Callee.Name(), len(params), count(site.Names, ""))
		case name == "":
			place = params[i].Slot
		case param >= 0:
			place = params[param].Slot
		default:
			place, fault = others(name)
			if fault != nil {
				return i, fault
			}
		}
		if place != Open && slices.Contains(site.Places[:i], place) || name != "" && slices.Contains(site.Names[:i], name) {
			return i, argumentFault(site, "%s is given twice", name)
		}
		site.Places[i] = place
	}
	for _, param := range params {
		if !param.Optional && !slices.Contains(site.Places, param.Slot) {
			return -1, argumentFault(site, "%s needs a value for %s", site.Callee.Name(), param.Name)
		}
	}
	return -1, nil
}

func (p Param) isUsersOptional() bool { return p.IsUsers && p.Optional }

// paramIndex finds a parameter by a name that Spelling gave, or returns -1.
func paramIndex(params []Param, name string) int {
	index := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
	if plain, isBuiltIn := link.CutBuiltIn(name); isBuiltIn && index < 0 {
		return paramIndex(params, plain)
	}
	return index
}

func count(names []string, name string) int {
	return len(names) - len(slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name }))
}

func argumentFault(site *CallSite, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Arguments, format, args...).WithFix("it is called like this: %s", Signature(site.Callee))
}

// signature returns a callee's parameters, and how it places any other named argument.
func (r *Rules) signature(callee Callee) (params []Param, others func(string) (int, *diag.Diagnostic)) {
	unknown := func(name, what string, names []string) (int, *diag.Diagnostic) {
		return 0, diag.New(diag.Pos{}, diag.Unknown, "%s has no %s called %s", callee.Name(), what, name).
			WithFix("it is called like this: %s", Signature(callee)).Suggest(name, slices.Values(names))
	}
	switch callee := callee.(type) {
	case *Action:
		return callee.Params, func(name string) (int, *diag.Diagnostic) {
			if slot := callee.Slot(name); slot >= 0 && slot != StoppedSlot {
				return slot, nil
			}
			return unknown(name, "parameter or step", callee.Shape.Names())
		}
	case *Sheet:
		return nil, func(name string) (int, *diag.Diagnostic) {
			if stat := r.Member(name).Stat; stat != nil && callee.Of.Specs[stat.ID] != nil {
				return stat.ID, nil
			} else if plain, _ := link.CutBuiltIn(name); plain == "name" {
				return Open, nil
			}
			return unknown(name, "stat", NamesOf(callee.Of.Stats))
		}
	case *Define:
		params = callee.Params
	case *BuiltIn:
		params = callee.Params
		if callee.PassesOn {
			return params, func(string) (int, *diag.Diagnostic) { return Open, nil }
		}
	}
	return params, func(name string) (int, *diag.Diagnostic) { return unknown(name, "parameter", nil) }
}

// Signature returns how a callee is called.
func Signature(callee Callee) string {
	var params []Param
	switch callee := callee.(type) {
	case *BuiltIn:
		return callee.Signature
	case *Sheet:
		return Word(callee.name) + "(stat = value, …)"
	case *Action:
		params = callee.Params
	case *Define:
		params = callee.Params
	}
	text := ""
	for i, param := range params {
		if i > 0 {
			text += ", "
		}
		text += param.Name
		if param.Optional {
			text += "?"
		}
	}
	return Word(callee.Name()) + "(" + text + ")"
}
