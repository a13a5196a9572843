package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// Every action has these slots, and then its parameters and steps.
const (
	ViaSlot = iota
	StoppedSlot
	ActorSlot
	TargetSlot
)

// An Action is named steps and their effects. It keeps its parent's slots, so one rule serves a whole family.
type Action struct {
	Heading
	Lineage   []*Action // from the first ancestor down to this
	Holder    *Trait    // what the actor must hold, if anything
	ActorNoun *Noun     // what the actor must be, if anything
	Params    []Param
	Defaults  []Param // those that have one, in the order to work them out
	Steps     []Step  // by slot
	Body      *Routine

	Before, After *Point
	IsReached     bool  // by any rule of the ruleset, as a whole or at a step
	Move, Targets *Node // nil unless declared; they are read only when moves are listed

	Shape *value.Shape // of its record
	Shown []int        // the slot of each field

	slots map[string]int
}

// Is reports whether a is other or extends it.
func (a *Action) Is(other *Action) bool {
	depth := len(other.Lineage) - 1
	return depth < len(a.Lineage) && a.Lineage[depth] == other
}

// IsGiven reports whether a slot is one of those that every action has, or a parameter.
func (a *Action) IsGiven(slot int) bool {
	return slot <= TargetSlot || slot < len(a.Steps) && a.Steps[slot].IsParam
}

// Slot returns the slot of a parameter or step, or -1.
func (a *Action) Slot(name string) int {
	if slot, ok := a.slots[name]; ok && a.Steps[slot].isShown {
		return slot
	}
	if i := indexOf(*a.Shape, name); i >= 0 {
		return a.Shown[i]
	}
	if plain, _ := link.CutBuiltIn(name); plain == "via" {
		return ViaSlot
	}
	return -1
}

// A Param is a parameter of an action, a define or a built-in.
type Param struct {
	Name     string
	Slot     int
	Optional bool
	Default  *Node

	isUsers bool // a user has added it to a built-in declaration
}

// A Step is one slot of an action.
type Step struct {
	Name                  string
	IsParam               bool
	Min, Max              *Node
	Before, Modify, After *Point // nil where no rule of the ruleset reaches

	// Where it is set among the action's steps, counting from 1; both are 0 for a parameter, and -1 if the action lacks it.
	first, last int
	setter      *lang.Name // where it is first set
	folded      string
	isShown     bool
}

// IsReached reports whether any rule of the ruleset reaches the step.
func (s *Step) IsReached() bool { return s.Before != nil || s.Modify != nil || s.After != nil }

func (b *binder) declareAction(action *Action) {
	if action.Lineage != nil {
		return
	}
	decl := action.Decl
	action.Steps = []Step{{Name: "via"}, {Name: "stopped", first: -1}, {Name: "actor", first: -1}, {Name: "target", first: -1}}
	if parent, ok := b.declared[decl.Parent].(*Action); ok {
		b.declareAction(parent)
		action.Steps = slices.Grow(action.Steps, len(parent.Steps))
		action.Lineage, action.Holder, action.ActorNoun = slices.Clip(parent.Lineage), parent.Holder, parent.ActorNoun
		for _, step := range parent.Steps[len(action.Steps):] {
			name := step.Name
			if step.setter != nil && name == step.setter.Text {
				name = decl.Own.Spelling(step.setter) // the heir may hide it
			}
			action.Steps = append(action.Steps, Step{Name: name, first: -1, setter: step.setter})
		}
	}
	action.Lineage = append(action.Lineage, action)
	switch owner := b.declared[decl.Owner].(type) {
	case *Trait:
		action.Holder = owner
	case *Noun:
		action.ActorNoun = owner
	}
	b.layOut(action)
	if decl.Owner != nil && !action.Steps[ActorSlot].IsParam {
		b.errorf(decl.Pos, diag.Arguments, "an action inside %s needs to know who takes it", decl.Owner.Name).
			WithFix("give it a parameter called actor: action %s(actor)", action.name)
	}
}

// layOut gives each parameter and step a slot.
func (b *binder) layOut(action *Action) {
	slots := make(map[string]int, len(action.Steps))
	for slot, step := range action.Steps {
		slots[step.Name] = slot
	}
	action.slots = slots
	shape := make(value.Shape, 0, len(action.Steps)+1)
	action.Shown = make([]int, 0, cap(shape))
	slotOf := func(name *lang.Name) *Step {
		spelling := action.Decl.Own.Spelling(name)
		slot, known := slots[spelling]
		if !known {
			slot, slots[spelling] = len(action.Steps), len(action.Steps)
			action.Steps = append(action.Steps, Step{Name: spelling, first: -1})
		}
		if slot == StoppedSlot {
			b.errorf(name.Pos(), diag.Duplicate, "every action has a step called stopped, which stop sets").WithFix("choose another name")
		}
		const bytesPerStep, slotsPerStep = 200, 32
		b.budget.Charge(1+len(action.Shown)/slotsPerStep, bytesPerStep, name.Pos())
		if step := &action.Steps[slot]; !step.isShown {
			field := b.addField(spelling)
			shape, action.Shown = append(shape, field.Field), append(action.Shown, slot)
			step.isShown, step.folded, step.setter = true, field.folded, name
		}
		return &action.Steps[slot]
	}
	for _, param := range b.paramsOf(action.Decl) {
		step := slotOf(param.Name)
		step.IsParam, step.first = true, 0
		action.Params = append(action.Params, b.newParam(action.Decl, param, slots[step.Name]))
	}
	order := 0
	eachSetting(action.Decl.Body, true, func(v *lang.Value) {
		step := slotOf(v.Name)
		if order++; step.first < 0 || step.Name == "via" && step.last == 0 {
			step.first = order
		}
		if !b.readsItself(v) {
			step.last = order
		}
	})
	if action.Holder != nil {
		action.Steps[ViaSlot].first = 0
		slotOf(&lang.Name{Text: "via"})
	}
	action.Shape, action.Shown = new(append(shape, b.addField("stopped").Field)), append(action.Shown, StoppedSlot)
}

// isMeta reports whether a top-level value of an action describes it rather than being a step.
func isMeta(v *lang.Value) bool {
	return v.Name.Text == "move" || v.Name.Text == "targets" || v.Name.Text == "about"
}

func eachSetting(items []lang.Item, topLevel bool, visit func(*lang.Value)) {
	for _, item := range items {
		switch item := item.(type) {
		case *lang.Value:
			if !topLevel || !isMeta(item) {
				visit(item)
			}
		case *lang.If:
			eachSetting(item.Then, false, visit)
			eachSetting(item.Else, false, visit)
		case *lang.For:
			eachSetting(item.Body, false, visit)
		}
	}
}

// readsItself reports whether name = … builds on the name's old value, which has been modified already.
func (b *binder) readsItself(v *lang.Value) bool {
	reads, isKnown := b.selfReaders[v]
	if !isKnown {
		reads = v.Value != nil && mentionsName(v.Value, v.Name.Text)
		b.selfReaders[v] = reads
	}
	return reads
}

func mentionsName(e lang.Expr, text string) (found bool) {
	lang.Inspect(e, func(node lang.Node) bool {
		found = found || isName(node, text)
		return !found
	})
	return found
}

// paramsOf returns a declaration's parameters, less any that repeats an earlier one.
func (b *binder) paramsOf(decl *link.Decl) []lang.Named {
	kept := make([]lang.Named, 0, len(decl.Params))
	for _, param := range decl.Params {
		spelling := decl.Own.Spelling(param.Name)
		if slices.ContainsFunc(kept, func(p lang.Named) bool { return decl.Own.Spelling(p.Name) == spelling }) {
			b.errorf(param.Name.Pos(), diag.Duplicate, "there are two parameters called %s", param.Name.Text)
		} else {
			kept = append(kept, param)
		}
	}
	return kept
}

func (b *binder) newParam(decl *link.Decl, param lang.Named, slot int) Param {
	name := decl.Own.Spelling(param.Name)
	return Param{Name: name, Slot: slot, Optional: param.Value != nil, isUsers: decl.Own.Has(name)}
}

func (b *binder) bindAction(action *Action) {
	s := b.newScope()
	s.action, s.ownsSteps, s.size = action, true, len(action.Steps)
	s.set = make([]bool, len(action.Steps))
	s.set[ViaSlot] = true
	s.trait, s.hasSelf, s.noun = action.Holder, action.Holder != nil || action.ActorNoun != nil, action.ActorNoun
	s.outsideTrait = b.namesFromOutside(action)
	s.bindDefaults(b.paramsOf(action.Decl))
	statements := make([]lang.Item, 0, len(action.Decl.Body))
	for _, item := range action.Decl.Body {
		if v, ok := item.(*lang.Value); ok && isMeta(v) {
			s.describeAction(v)
		} else {
			statements = append(statements, item)
		}
	}
	body := s.block(statements)
	for _, n := range s.settings { // each reads whatever the step's bounds read
		if step := &action.Steps[n.Slot]; step.Min != nil || step.Max != nil {
			n.Extra = []*Node{step.Min, step.Max}
		}
	}
	for _, param := range action.Params {
		body.Extra = append(body.Extra, param.Default)
	}
	s.finish(action.Body, body)
	b.checkMove(action)
}

// bindDefaults binds each default after those that it reads, since an heir's parameters need not be in that order.
func (s *scope) bindDefaults(params []lang.Named) {
	action := s.action
	var waiting []int
	for i, param := range params {
		if s.set[action.Params[i].Slot] = param.Value == nil; param.Value != nil {
			waiting = append(waiting, i)
		}
	}
	isReady := func(i int) bool {
		return !slices.ContainsFunc(waiting, func(other int) bool { return mentionsName(params[i].Value, params[other].Name.Text) })
	}
	for len(waiting) > 0 {
		next := max(slices.IndexFunc(waiting, isReady), 0)
		param := &action.Params[waiting[next]]
		param.Default = s.expr(params[waiting[next]].Value)
		s.set[param.Slot] = true
		action.Defaults, waiting = append(action.Defaults, *param), slices.Delete(waiting, next, next+1)
	}
}

// namesFromOutside returns the names in the steps that a trait's action inherits from an action of no trait.
// They keep the meaning that they had there.
func (b *binder) namesFromOutside(action *Action) map[*lang.Name]bool {
	if action.Holder == nil {
		return nil
	}
	var outside *link.Decl
	for _, ancestor := range action.Lineage {
		if ancestor.Holder == nil {
			outside = ancestor.Decl
		}
	}
	if outside != nil && b.namesIn[outside] == nil {
		names := map[*lang.Name]bool{}
		b.namesIn[outside] = names
		lang.Inspect(&lang.Decl{Params: outside.Params, Body: outside.Body}, func(node lang.Node) bool {
			if name, ok := node.(*lang.Name); ok {
				names[name] = true
			}
			return true
		})
	}
	return b.namesIn[outside]
}

func (s *scope) describeAction(v *lang.Value) {
	switch v.Name.Text {
	case "about":
		s.action.About = s.plainText(v)
	case "move":
		s.action.Move = s.steady(s.condition(v.Value), "move")
	case "targets":
		s.action.Targets = s.steady(s.expr(v.Value), "targets")
	}
}

func (b *binder) checkMove(action *Action) {
	if action.Move == nil || action.Move.Op == Const && action.Move.Value == value.Bool(false) {
		action.Move = nil
		return
	}
	b.Moves = append(b.Moves, action)
	for _, param := range action.Params {
		if !param.Optional && param.Slot != ActorSlot && param.Slot != TargetSlot {
			b.errorf(action.Pos, diag.Arguments, "%s is a move, but a turn cannot know what to give as its %s", action.name, param.Name).
				WithFix("give %s a default", param.Name)
		}
	}
	if !action.Steps[ActorSlot].IsParam {
		b.errorf(action.Pos, diag.Arguments, "%s is a move, so it needs a parameter called actor", action.name)
	}
}
