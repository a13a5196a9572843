package phrase

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Condition words a condition as a clause.
func (s Speaker) Condition(n *model.Node) string {
	return ifReadable(s.condition(n, true))
}

// when words the condition of a rule, to follow what the rule does. It admits to whatever it leaves out.
func (s Speaker) when(n *model.Node) string {
	var clauses []string
	isPartial := false
	for _, part := range conjuncts(n) {
		clause := s.Condition(part)
		if clause == "" || len(strings.Join(clauses, ""))+len(clause) > longest {
			isPartial = true
			continue
		}
		if part.Op == model.Or && part != n {
			clause = "(" + clause + ")"
		}
		clauses = append(clauses, clause)
	}
	switch {
	case len(clauses) == 0:
		return ", in some cases"
	case isPartial:
		return ", in some cases when " + Join(clauses, "and")
	}
	return ", when " + Join(clauses, "and")
}

func conjuncts(n *model.Node) []*model.Node {
	if n.Op == model.And {
		return slices.Concat(conjuncts(n.Kids[0]), conjuncts(n.Kids[1]))
	}
	return []*model.Node{n}
}

// either returns the first text if holds is true, and otherwise the second.
func either(holds bool, yes, no string) string {
	if holds {
		return yes
	}
	return no
}

// condition words a condition or, if holds is false, its opposite.
func (s Speaker) condition(n *model.Node, holds bool) string {
	switch n.Op {
	case model.Not:
		return s.condition(n.Kids[0], !holds)
	case model.And, model.Or:
		side := func(kid *model.Node) string {
			if isMixed := (kid.Op == model.And || kid.Op == model.Or) && kid.Op != n.Op; isMixed {
				return fill("(%s)", s.condition(kid, holds))
			}
			return s.condition(kid, holds)
		}
		return fill(either((n.Op == model.And) == holds, "%s and %s", "%s or %s"), side(n.Kids[0]), side(n.Kids[1]))
	case model.Comparison:
		return s.comparison(n, holds)
	case model.Contains:
		if choices := s.alternatives(n.Kids[1]); choices != "" {
			return fill(either(holds, "%s is %s", "%s is not %s"), s.value(n.Kids[0]), choices)
		}
		return fill(either(holds, "%s is among %s", "%s is not among %s"), s.value(n.Kids[0]), s.value(n.Kids[1]))
	case model.StepValue:
		if s.Action == nil {
			return ""
		}
		return fill(either(holds, "it is %s", "it is not %s"), s.flag(s.Action.Steps[n.Slot].Name))
	case model.Setting:
		return s.value(n) + either(holds, " is on", " is off")
	case model.Field:
		return s.fieldCondition(n, holds)
	case model.Call:
		return s.callCondition(n, holds)
	}
	return ""
}

// alternatives words a list that is written out, with "or" before its last item.
func (s Speaker) alternatives(list *model.Node) string {
	if list.Op == model.List {
		return Join(all(list.Kids, s.value), "or")
	}
	items, _ := list.Value.AsList()
	return Choices(items)
}

// flag words a step that is true or false, to follow "it is". A short name may be a noun or an adjective, so it is quoted.
func (Speaker) flag(name string) string {
	if name == "hit" || name == "miss" || name == "success" {
		return model.WithArticle(name)
	}
	if strings.HasSuffix(name, "ed") && !strings.Contains(name, "_") {
		return name
	}
	return "marked “" + Words(name) + "”"
}

func (s Speaker) fieldCondition(n *model.Node, holds bool) string {
	owner, name := n.Kids[0], memberName(n.Member())
	if owner.Op != model.This {
		return marking(s.value(owner), name, holds)
	}
	// A formula's name is the author's shorthand, which tells a reader less than the formula does.
	if formula := s.ownFormula(n); formula != nil && formula.Op != model.Const {
		if formula.Op == model.Or || formula.Op == model.And && !holds {
			return fill("(%s)", s.condition(formula, holds))
		}
		return s.condition(formula, holds)
	}
	return s.value(n) + either(holds, " is true", " is false")
}

// marking says that a stat which is true or false holds of a subject. Several words are quoted, unless they start as a verb does.
func marking(subject, name string, holds bool) string {
	first, _, isSeveral := strings.Cut(name, " ")
	if isSeveral && !slices.Contains([]string{"is", "has", "can", "may"}, first) {
		name = "marked “" + name + "”"
	}
	return predicate(subject, name, holds)
}

// predicate says that a name, which is a verb or an adjective, holds of a subject.
func predicate(subject, name string, holds bool) string {
	first, rest, _ := strings.Cut(name, " ")
	isVerb := strings.HasSuffix(first, "s") && !strings.HasSuffix(first, "ss") && !strings.HasSuffix(first, "ous")
	verb := ""
	switch {
	case first == "is" || first == "may":
		verb = first + either(holds, "", " not")
	case first == "can":
		verb = either(holds, "can", "cannot")
	case first == "has":
		verb = either(holds, "has", "does not have")
	case isVerb:
		verb = either(holds, first, "does not "+strings.TrimSuffix(first, "s"))
	default:
		verb = either(holds, "is ", "is not ") + first
	}
	return fill("%s %s", subject, strings.TrimSpace(verb+" "+rest))
}

func (s Speaker) callCondition(n *model.Node, holds bool) string {
	switch {
	case n.Calls(model.FnHas) && !n.HasNamedArguments():
		return fill(either(holds, "%s has %s", "%s lacks %s"), s.value(n.Kids[0]), s.value(n.Kids[1]))
	case n.Calls(model.FnIs) && !n.HasNamedArguments():
		kind := s.value(n.Kids[1])
		if isNoun := kind != "" && kind == strings.ToLower(kind); isNoun {
			kind = model.WithArticle(kind)
		}
		return fill(either(holds, "%s is %s", "%s is not %s"), s.value(n.Kids[0]), kind)
	case n.Define() != nil && len(n.Kids) == 1:
		return predicate(s.value(n.Kids[0]), Words(n.Define().Name()), holds)
	}
	return ""
}

// comparisons has the words for each comparison, and then for its opposite.
var comparisons = map[string][2]string{
	"==": {"is", "is not"},
	"!=": {"is not", "is"},
	"<":  {"is under", "is at least"},
	"<=": {"is at most", "is over"},
	">":  {"is over", "is at most"},
	">=": {"is at least", "is under"},
}

func (s Speaker) comparison(n *model.Node, holds bool) string {
	left, right := n.Kids[0], n.Kids[1]
	words := comparisons[n.Operator.String()]
	verb := either(holds, words[0], words[1])
	isVia := left.Op == model.StepValue && left.Slot == model.ViaSlot
	if isVia && (verb == "is" || verb == "is not") {
		if right.Op == model.Const && right.Value.Kind() == value.KindNone {
			return either(verb == "is", "it is done with nothing else", "it is done with something")
		}
		return fill("it %s done with %s", verb, s.value(right))
	}
	if right.Op == model.Const && right.Value.IsNone() && (verb == "is" || verb == "is not") {
		return fill(either(verb == "is", "%s is not set", "%s is set"), s.operand(left))
	}
	return fill("%s %s %s", s.operand(left), verb, s.operand(right))
}
