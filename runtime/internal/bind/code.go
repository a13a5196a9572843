package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Code is typed statements or a test, bound against finished rules.
type Code struct {
	*Routine
	Variables  []string // by slot; "" for a slot that is not a variable
	Result     int      // the slot that the last statement's value goes to
	HasValue   bool     // the last statement is an expression or sets a variable
	EndsInDeed bool     // it is a call or a Lua block, which may be there only for what it does
}

// Code binds statements that may use the variables, which take the first slots, and add to them.
func (r *Rules) Code(budget link.Budget, items []lang.Item, variables []string, isTest bool) (*Code, diag.List) {
	b := newBinder(r, budget)
	b.forTyped = true
	s := b.newScope()
	s.inTest, s.typed = isTest, !isTest
	for _, name := range variables {
		s.addLocal(&lang.Name{Text: name}, false).known.sort = openSort
	}
	body := s.block(items)
	s.reportMistakes()
	code := &Code{Result: s.size}
	s.size++
	if last := len(body.Kids) - 1; last >= 0 && !isTest {
		code.keepValue(body, body.Kids[last])
	}
	code.Routine, code.Variables = s.routine(body), make([]string, s.size)
	for _, l := range s.locals {
		code.Variables[l.slot] = l.name.Text
	}
	b.settleEffects()
	b.checkLooseFields()
	if !b.faults.Failed() && !b.incomplete {
		b.checkSuspects(nil, nil)
	}
	return code, append(b.faults, b.warnings...)
}

func (c *Code) keepValue(body, last *Node) {
	result := &Node{Op: SetLocal, Slot: c.Result, Pos: last.Pos}
	switch {
	case last.Op < Block:
		c.EndsInDeed = last.Op == Lua || last.Op == Call && last.isDeed()
		result.Kids, body.Kids = []*Node{last}, body.Kids[:len(body.Kids)-1]
	case last.Op == SetLocal:
		result.Kids = []*Node{{Op: Local, Slot: last.Slot}}
	default:
		return
	}
	body.Kids, c.HasValue = append(body.Kids, result), true
}

func (n *Node) isDeed() bool {
	site, _ := n.Ref.(*CallSite)
	builtIn, ok := site.Callee.(*BuiltIn)
	return ok && builtIn.Effects&(Changes|Says) != 0
}
