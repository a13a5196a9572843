package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A scope is the variables of one body: in an action, its steps too.
type scope struct {
	eval.Body
	variables map[int]*variable // by slot
}

// A variable is how one slot is set and read.
type variable struct {
	values []*model.Node // that it is given
	// reads counts two for each inside a loop.
	reads int
	// isPlain is set if code that is not rewritten may read or change it. It then holds only ordinary values.
	isPlain bool
	// isReadWhole is set unless all its reads are of fields.
	isReadWhole bool
	fields      []*model.Member
	isParam     bool
}

func newScope(body eval.Body) *scope {
	s := &scope{Body: body, variables: map[int]*variable{}}
	s.survey(body.Node, 1)
	switch {
	case body.Action != nil:
		s.surveyAction(body.Action)
	case body.Define != nil:
		for _, param := range body.Define.Params {
			s.variable(param.Slot).isParam = true
		}
	case body.Typed != nil:
		s.variable(body.Typed.Result).makePlain()
	}
	return s
}

func (s *scope) variable(slot int) *variable {
	if s.variables[slot] == nil {
		s.variables[slot] = &variable{}
	}
	return s.variables[slot]
}

func (v *variable) makePlain() { v.isPlain, v.isReadWhole = true, true }

// isRead reports whether n reads a variable of the scope. A hook's steps are its action's, and not its own.
func (s *scope) isRead(n *model.Node) bool {
	return n.Op == model.Local || n.Op == model.StepValue && s.Action != nil
}

func (s *scope) isStore(n *model.Node) bool {
	return n.Op == model.SetLocal || (n.Op == model.Adjust || n.Op == model.SetStep) && s.Action != nil
}

// staysAsWritten reports whether a node runs its parts in some way of its own.
func staysAsWritten(n *model.Node) bool {
	builtIn := n.BuiltIn()
	return n.Op == model.Lua || builtIn != nil && (builtIn.Has(model.Imagines|model.ReadsCode) || n.Calls(model.FnRedo))
}

// isUnheard reports whether a statement is a say that the odds pass over.
func isUnheard(n *model.Node) bool { return n.Calls(model.FnSay) && n.Effects&model.Unsteady == 0 }

func (s *scope) survey(n *model.Node, times int) {
	switch {
	case staysAsWritten(n):
		s.makePlain(n)
		return
	case s.isRead(n):
		v := s.variable(n.Slot)
		v.reads += times
		v.isReadWhole = true
	case n.Op == model.Field && s.isRead(n.Kids[0]):
		v := s.variable(n.Kids[0].Slot)
		v.reads += times
		v.fields = append(v.fields, n.Member())
		return
	case s.isStore(n):
		v := s.variable(n.Slot)
		v.values = append(v.values, n.Kids[0])
	case n.Op == model.For:
		s.survey(n.Kids[0], times)
		s.survey(n.Kids[1], 2)
		return
	}
	for _, kid := range n.Kids {
		if n.Op != model.Block || !isUnheard(kid) {
			s.survey(kid, times)
		}
	}
}

// makePlain marks every variable that n mentions.
func (s *scope) makePlain(n *model.Node) {
	n.Walk(func(inner *model.Node) {
		if s.isRead(inner) || s.isStore(inner) {
			s.variable(inner.Slot).makePlain()
		}
	})
}

// surveyAction notes what reads an action's steps from outside its body.
func (s *scope) surveyAction(action *model.Action) {
	points := []*model.Point{action.Before, action.After}
	mayRepeat := action.IsReached || action.Body.Body.HasCall(model.FnThisMove) || action.Body.Body.HasCall(model.FnAgain) || action.Body.Body.HasCall(model.FnExtra)
	for slot, step := range action.Steps {
		v := s.variable(slot)
		v.isParam = step.IsParam
		isBounded := step.Min != nil || step.Max != nil || step.Rounding != model.NoRounding
		if slot <= model.TargetSlot || step.IsReached() || isBounded || step.IsParam && mayRepeat {
			v.makePlain()
		}
		if s.Use == nil || !s.Use.IsPartial || s.Use.Wanted.Has(slot) {
			v.reads++
			v.isReadWhole = true
			v.isPlain = v.isPlain || s.Use == nil || !s.Use.IsPartial || !s.Use.TakesBags
		}
		s.makePlain(&model.Node{Extra: []*model.Node{step.Min, step.Max}})
		points = append(points, step.Before, step.Modify, step.After)
	}
	for _, point := range points {
		if point == nil {
			continue
		}
		for slot := range point.Reads.All() {
			s.variable(slot).makePlain()
		}
	}
}

// need returns how a variable's value is used.
func (v *variable) need() model.Need {
	if v.isReadWhole {
		return model.Need{}
	}
	return model.Need{IsPartial: true, Fields: v.fields}
}

// A guess is a look at whether code may give a bag. A wrong yes only costs a little time, and a wrong no gives a list.
type guess struct {
	*game
	*scope
	isBag    func(slot int) bool // of a parameter
	visiting []*variable
}

type givesKey struct {
	body       *model.Node
	hasBagArgs bool
	field      *model.Member
}

// mayGive reports whether n may give a bag or, with a field, a record that has one there.
func (g *guess) mayGive(n *model.Node, field *model.Member) bool {
	switch {
	case g.isRead(n):
		return g.mayHold(n.Slot, field)
	case n.Op == model.Conditional:
		return g.mayGive(n.Kids[1], field) || g.mayGive(n.Kids[2], field)
	case isRebinding(n):
		return g.mayGive(n.Kids[0], field)
	case n.Define() != nil || n.Action() != nil:
		return g.callMayGive(n, field)
	case field != nil:
		return false
	case n.Op == model.Field:
		return g.mayGive(n.Kids[0], n.Member())
	case n.Op == model.List, n.Op == model.Collect:
		return rolls(n) || n.Op == model.Collect && g.goesThroughBag(n) || n.Op == model.List && g.readsOwnRoll(n)
	case n.Calls(model.FnPool):
		return true
	case n.Calls(model.FnPick):
		return isHandful(n)
	}
	op := listOpFor(n)
	return op != nil && op.givesList && slices.ContainsFunc(op.lists(n), func(i int) bool { return g.mayGive(n.Kids[i], nil) })
}

// readsOwnRoll reports whether n is the only reader of a named roll, which may then be made inside it.
func (g *guess) readsOwnRoll(n *model.Node) bool {
	found := false
	n.Walk(func(inner *model.Node) {
		if g.isRead(inner) {
			v := g.variable(inner.Slot)
			found = found || v.reads == 1 && !v.isPlain && len(v.values) == 1 && rolls(v.values[0])
		}
	})
	return found
}

// goesThroughBag reports whether a comprehension's first list may be a bag, or its rule may read one.
func (g *guess) goesThroughBag(n *model.Node) bool {
	found := g.mayGive(n.Kids[0].Kids[0], nil)
	n.Walk(func(inner *model.Node) { found = found || g.isRead(inner) && g.mayHold(inner.Slot, nil) })
	return found
}

func (g *guess) mayHold(slot int, field *model.Member) bool {
	v := g.variable(slot)
	if v.isPlain || field != nil && v.isReadWhole || slices.Contains(g.visiting, v) {
		return false
	}
	if v.isParam && field == nil && g.isBag(slot) {
		return true
	}
	// Whatever the answer, it is the same for every way to this variable, so it need not be visited again.
	g.visiting = append(g.visiting, v)
	return slices.ContainsFunc(v.values, func(n *model.Node) bool { return g.mayGive(n, field) })
}

func (g *guess) callMayGive(n *model.Node, field *model.Member) bool {
	body := eval.Body{Action: n.Action(), Define: n.Define()}
	switch {
	case body.Define != nil:
		body.Node = body.Define.Body.Body
	case field == nil:
		return false
	default:
		body.Node = body.Action.Body.Body
		body.Use = &model.Use{Need: model.Need{IsPartial: true}}
	}
	key := givesKey{body.Node, slices.ContainsFunc(n.Kids, func(arg *model.Node) bool { return g.mayGive(arg, nil) }), field}
	if gives, isKnown := g.gives[key]; isKnown || !key.hasBagArgs && !rolls(body.Node) {
		return gives
	}
	g.gives[key] = false // for a call of itself
	if g.scopes[body.Node] == nil {
		g.scopes[body.Node] = newScope(body)
	}
	inner := &guess{game: g.game, scope: g.scopes[body.Node], isBag: func(int) bool { return key.hasBagArgs }}
	if body.Define != nil {
		g.gives[key] = inner.mayGive(body.Node, field)
	} else if slot := slotOf(body.Action, field); slot >= 0 {
		g.gives[key] = inner.mayHold(slot, nil)
	}
	return g.gives[key]
}

// slotOf returns the step that a field of an action's record shows, or -1.
func slotOf(action *model.Action, field *model.Member) int {
	if index := field.IndexIn(*action.Shape); index >= 0 {
		return action.Shown[index]
	}
	return -1
}
