package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// checkType reports a node whose type is known to be none of those allowed. The message names the first of them.
func (s *scope) checkType(n *model.Node, allowed ...model.Sort) *model.Node {
	if !n.Known.IsPlain() {
		return n
	}
	for _, sort := range allowed {
		if n.Known.Sort == sort {
			return n
		}
	}
	fault := s.errorf(n.Pos, diag.Type, "%s is needed here, but this is %s", allowed[0], n.Known)
	switch of := n.Known.Of.(type) {
	case *model.Stat:
		fault.Message = of.Name() + " by itself is the " + of.Noun + ", not anyone's value of it"
		fault.WithFix("say whose it is, like %s.%s", s.likelyOwner(), of.Name())
		if name, isName := n.Syntax.(*lang.Name); isName {
			putBefore(fault, name, s.likelyOwner()+".")
		}
	case *model.Action:
		if n.Known.Sort == model.RecordSort && len(*of.Shape) > 1 {
			fault.WithFix("pick one of its steps, like %s(…).%s", of.Name(), (*of.Shape)[len(*of.Shape)-2])
		}
	case *model.Trait:
		if n.Known.Sort == model.ThingSort {
			fault.WithFix("ask has(%[1]s, %[2]s) or level(%[1]s, %[2]s)", s.likelyOwner(), n.Source())
		}
	default:
		if allowed[0] == model.BoolSort && n.Known.Sort == model.NumberSort {
			fault.WithFix("compare it, like %s > 0", n.Source())
		} else if allowed[0] == model.NumberSort && n.Known.Sort == model.BoolSort {
			fault.WithFix("write (if %s then 1 else 0)", n.Source())
		}
	}
	return n
}

func (s *scope) likelyOwner() string {
	if s.action != nil && !s.hasSelf {
		return "actor"
	}
	return "self"
}
