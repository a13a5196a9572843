package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A layout is what the binder knows of an action's slots.
type layout struct {
	slots  map[string]int
	places []stepPlace // by slot
}

// A stepPlace is where a step is set.
type stepPlace struct {
	// first and last are the positions of the first and last statements that set the step, counting from 1.
	// Both are 0 for a parameter. first is -1 if the action does not have the step.
	first, last int
	setter      *lang.Name // where it is first set
	folded      string
	isShown     bool
}

func (r *Bound) placeOf(action *model.Action, slot int) *stepPlace {
	return &r.layouts[action.ID].places[slot]
}

// addStep gives an action a slot that it does not set yet.
func (b *binder) addStep(action *model.Action, name string, setter *lang.Name) {
	layout := &b.layouts[action.ID]
	action.Steps = append(action.Steps, model.Step{Name: name})
	layout.places = append(layout.places, stepPlace{first: -1, setter: setter})
}

func (b *binder) declareAction(action *model.Action) {
	if action.Lineage != nil {
		return
	}
	decl := action.Decl
	parent, hasParent := b.declared[decl.Parent].(*model.Action)
	room := len(link.ActionSlots)
	if hasParent {
		b.declareAction(parent)
		room += len(parent.Steps)
	}
	action.Steps = make([]model.Step, 0, room)
	b.layouts[action.ID].places = make([]stepPlace, 0, room)
	for _, name := range link.ActionSlots {
		b.addStep(action, name, nil)
	}
	b.placeOf(action, model.ViaSlot).first = 0
	if hasParent {
		action.Lineage = slices.Clip(parent.Lineage)
		action.Holder = parent.Holder
		action.ActorNoun = parent.ActorNoun
		for slot := len(action.Steps); slot < len(parent.Steps); slot++ {
			name := parent.Steps[slot].Name
			setter := b.placeOf(parent, slot).setter
			if setter != nil && name == setter.Text {
				name = decl.Own.Spelling(setter) // the heir may hide it
			}
			b.addStep(action, name, setter)
		}
	}
	action.Lineage = append(action.Lineage, action)
	switch owner := b.declared[decl.Owner].(type) {
	case *model.Trait:
		action.Holder = owner
	case *model.Noun:
		action.ActorNoun = owner
	}
	b.layOut(action)
	if decl.Owner != nil && !action.Steps[model.ActorSlot].IsParam {
		b.errorf(decl.Pos, diag.Arguments, "an action inside %s needs to know who takes it", decl.Owner.Name).
			WithFix("give it a parameter called actor: action %s(actor)", action.Name())
	}
}

// layOut gives each parameter and step a slot.
func (b *binder) layOut(action *model.Action) {
	slots := make(map[string]int, len(action.Steps))
	for slot, step := range action.Steps {
		slots[step.Name] = slot
	}
	b.layouts[action.ID].slots = slots
	shape := make(value.Shape, 0, len(action.Steps)+1)
	action.Shown = make([]int, 0, cap(shape))
	slotOf := func(name *lang.Name) int {
		spelling := action.Decl.Own.Spelling(name)
		slot, known := slots[spelling]
		if !known {
			slot = len(action.Steps)
			slots[spelling] = slot
			b.addStep(action, spelling, nil)
		}
		if slot == model.StoppedSlot {
			b.errorf(name.Pos(), diag.Duplicate, "every action has a step called stopped, which stop sets").
				WithFix("choose another name")
		}
		const bytesPerStep, slotsPerStep = 200, 32
		b.budget.Charge(1+len(action.Shown)/slotsPerStep, bytesPerStep, name.Pos())
		if step := b.placeOf(action, slot); !step.isShown {
			field := b.addField(spelling)
			shape = append(shape, field.Field)
			action.Shown = append(action.Shown, slot)
			step.isShown = true
			step.folded = field.folded
			step.setter = name
		}
		return slot
	}
	for _, param := range b.paramsOf(action.Decl) {
		slot := slotOf(param.Name)
		action.Steps[slot].IsParam = true
		b.placeOf(action, slot).first = 0
		action.Params = append(action.Params, b.newParam(action.Decl, param, slot))
	}
	order := 0
	eachStepValue(action.Decl.Body, true, func(v *lang.Value) {
		slot := slotOf(v.Name)
		step := b.placeOf(action, slot)
		order++
		if step.first < 0 || slot == model.ViaSlot && step.last == 0 {
			step.first = order
		}
		if !b.readsItself(v) {
			step.last = order
		}
	})
	if action.Holder != nil {
		b.placeOf(action, model.ViaSlot).first = 0
		slotOf(&lang.Name{Text: "via"})
	}
	action.Shape = new(append(shape, b.addField("stopped").Field))
	action.Shown = append(action.Shown, model.StoppedSlot)
}

// isMeta reports whether a top-level value of an action describes it rather than being a step.
func isMeta(v *lang.Value) bool {
	return slices.Contains(link.ActionAttributes, v.Name.Text)
}

func eachStepValue(items []lang.Item, topLevel bool, visit func(*lang.Value)) {
	for _, item := range items {
		switch item := item.(type) {
		case *lang.Value:
			if !topLevel || !isMeta(item) {
				visit(item)
			}
		case *lang.If:
			eachStepValue(item.Then, false, visit)
			eachStepValue(item.Else, false, visit)
		case *lang.For:
			eachStepValue(item.Body, false, visit)
		}
	}
}

// readsItself reports whether name = … reads the name's old value. Modifiers have already applied to that value.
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

func isOptional(param lang.Named) bool { return param.Value != nil || param.Choices != nil }

func (b *binder) newParam(decl *link.Decl, param lang.Named, slot int) model.Param {
	name := decl.Own.Spelling(param.Name)
	return model.Param{Name: name, Slot: slot, Optional: isOptional(param), IsUsers: decl.Own.Has(name)}
}

func (b *binder) bindAction(action *model.Action) {
	s := b.newScope()
	s.action = action
	s.ownsSteps = true
	s.size = len(action.Steps)
	s.set = make([]bool, len(action.Steps))
	s.set[model.ViaSlot] = true
	s.trait = action.Holder
	s.hasSelf = action.Holder != nil || action.ActorNoun != nil
	s.noun = action.ActorNoun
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
	for _, n := range s.stepWrites { // a write to a step also reads whatever the step's bounds read
		if step := &action.Steps[n.Slot]; step.Min != nil || step.Max != nil {
			n.Extra = []*model.Node{step.Min, step.Max}
		}
	}
	for _, param := range action.Params {
		body.Extra = append(body.Extra, param.Default)
	}
	for _, choice := range action.Choices {
		body.Extra = append(body.Extra, choice.Check)
	}
	s.finish(action.Body, body)
	b.checkMove(action)
}

// bindDefaults binds each default after those that it reads, since an heir's parameters need not be in that order.
func (s *scope) bindDefaults(params []lang.Named) {
	action := s.action
	var waiting []int
	for i, param := range params {
		isRequired := !isOptional(param)
		s.set[action.Params[i].Slot] = isRequired
		if !isRequired {
			waiting = append(waiting, i)
		}
	}
	isReady := func(i int) bool {
		isRead := func(other int) bool {
			name := params[other].Name.Text
			return mentionsName(params[i].Value, name) || mentionsName(params[i].Choices, name)
		}
		return !slices.ContainsFunc(waiting, isRead)
	}
	for len(waiting) > 0 {
		next := max(slices.IndexFunc(waiting, isReady), 0)
		param := &action.Params[waiting[next]]
		if written := params[waiting[next]]; written.Choices != nil {
			s.bindChoice(param, written)
		} else {
			param.Default = s.expr(written.Value)
		}
		s.set[param.Slot] = true
		action.Defaults = append(action.Defaults, *param)
		waiting = slices.Delete(waiting, next, next+1)
	}
}

// namesFromOutside returns the names in the steps that a trait's action inherits from an action outside any trait.
// Those names keep their meaning, even if the trait has a value spelled the same.
func (b *binder) namesFromOutside(action *model.Action) map[*lang.Name]bool {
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
		// What a built-in ruleset says of a family does not describe a user's heir.
		if !s.Program.IsBuiltInText(v.Pos()) || s.Program.IsBuiltInText(s.action.Pos) {
			s.action.About = s.plainText(v)
		}
	case "move":
		s.action.Move = s.pure(s.condition(v.Value), "move")
	case "targets":
		s.action.Targets = s.pure(s.expr(v.Value), "targets")
	}
}

// reportUnfilled reports a parameter of a move that has neither a default nor a list of choices.
func (b *binder) reportUnfilled(move *model.Action, param model.Param) {
	fault := b.errorf(move.Pos, diag.Arguments, "%s is a move, but a turn cannot know what to give as its %s", move.Name(), param.Name)
	isSame := func(other model.Param) bool { return other.Name == param.Name }
	for _, ancestor := range slices.Backward(move.Lineage[:len(move.Lineage)-1]) {
		if slices.ContainsFunc(ancestor.Params, isSame) {
			fault.WithFix("%[1]s comes from %[2]s: add a line %[1]s = …, or extend an action that has no %[1]s; cowl help %[2]s describes it",
				param.Name, ancestor.Name())
			return
		}
	}
	fault.WithFix("give it a default, like %[1]s = 1, or a list to choose from, like %[1]s in 1..3", param.Name)
}

func (b *binder) checkMove(action *model.Action) {
	if action.Move == nil || action.Move.Op == model.Const && action.Move.Value == value.Bool(false) {
		action.Move = nil
		return
	}
	b.Moves = append(b.Moves, action)
	b.checkOfferedBeforeChoosing(action)
	for _, param := range action.Params {
		b.warnOfRangeAsDefault(param)
		if !param.Optional && param.Slot != model.ActorSlot && param.Slot != model.TargetSlot {
			b.reportUnfilled(action, param)
		}
	}
	if !action.Steps[model.ActorSlot].IsParam {
		b.errorf(action.Pos, diag.Arguments, "%s is a move, so it needs a parameter called actor", action.Name())
	}
}
