package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/analysis"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Code binds typed statements or a test's. The given variables take the first slots, and the statements may add more.
func (r *Bound) Code(budget link.Budget, items []lang.Item, variables []string, isTest bool) (*model.Code, diag.List) {
	b := newBinder(r, budget)
	b.forTyped = true
	s := b.newScope()
	s.inTest = isTest
	s.typed = !isTest
	for _, name := range variables {
		s.addLocal(&lang.Name{Text: name}, false).known.Sort = model.OpenSort
	}
	body := s.block(items)
	s.reportMistakes()
	code := &model.Code{Result: s.size}
	s.size++
	if last := len(body.Kids) - 1; last >= 0 && !isTest {
		keepValue(code, body, body.Kids[last])
	}
	code.Routine = s.routine(body)
	code.Variables = make([]string, s.size)
	for _, l := range s.locals {
		code.Variables[l.slot] = l.name.Text
	}
	b.report(analysis.InferEffects(b.routines, b.firstRoutine, b.restrictions))
	b.checkRemainingFields()
	if !b.faults.Failed() && !b.incomplete {
		b.checkSuspects(nil, nil)
		if s.typed {
			b.warnOfUnusedValue(items)
		}
	}
	return code, append(b.faults, b.warnings...)
}

// keepValue makes the last statement store its value, if it has one, in the code's result slot.
func keepValue(c *model.Code, body, last *model.Node) {
	result := &model.Node{Op: model.SetLocal, Slot: c.Result, Pos: last.Pos}
	switch {
	case last.Op < model.Block:
		c.EndsInEffect = last.Op == model.Lua || last.Op == model.Call && isCalledForEffect(last)
		result.Kids = []*model.Node{last}
		body.Kids = body.Kids[:len(body.Kids)-1]
	case last.Op == model.SetLocal:
		result.Kids = []*model.Node{{Op: model.Local, Slot: last.Slot}}
	default:
		return
	}
	body.Kids = append(body.Kids, result)
	c.HasValue = true
}

func isCalledForEffect(call *model.Node) bool {
	builtIn := call.BuiltIn()
	return builtIn != nil && builtIn.Effects&(model.Changes|model.Says) != 0
}
