package workbench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
)

func isMove(action *model.Action) bool {
	return action.Move != nil && (action.Move.Op != model.Const || action.Move.Value == value.Bool(true))
}

func (w *cardWriter) action(action *model.Action) {
	speaker := phrase.Speaker{Trait: action.Holder, Action: action, Self: "the actor", NamesSteps: true}
	w.say("", w.standing(speaker, action)...)
	if action.About == "" {
		w.say("What it does", phrase.Sentence(speaker.Effects(ownStatements(action))))
	}
	w.add(parameters(speaker, action))
	w.steps(speaker, action)
}

// ownStatements returns an action's body, less what it inherits.
func ownStatements(action *model.Action) *model.Node {
	body := *action.Body.Body
	if depth := len(action.Lineage); depth > 1 {
		inherited := action.Lineage[depth-2].Body.Body.Kids
		body.Kids = slices.DeleteFunc(slices.Clone(body.Kids), func(statement *model.Node) bool {
			return slices.ContainsFunc(inherited, func(other *model.Node) bool { return other.Pos == statement.Pos })
		})
	}
	return &body
}

// summaryOf returns what an action's author says of it, or else what it extends or does.
func summaryOf(action *model.Action) string {
	if action.About != "" {
		return action.About
	}
	if depth := len(action.Lineage); depth > 1 {
		return "It is a kind of " + action.Lineage[depth-2].Name() + "."
	}
	speaker := phrase.Speaker{Trait: action.Holder, Action: action, Self: "the actor"}
	return phrase.Sentence(speaker.Effects(action.Body.Body))
}

// standing returns sentences on who may take an action, and on its family.
func (c *catalog) standing(speaker phrase.Speaker, action *model.Action) []string {
	var sentences []string
	switch {
	case !isMove(action):
		sentences = append(sentences, "It is not offered on a turn: other rules call it, or you do.")
	case action.Move.Op == model.Const:
		sentences = append(sentences, "It is a move, offered on a turn.")
	default:
		sentences = append(sentences, "It is a move, offered on a turn when "+cmp.Or(speaker.Condition(action.Move), "it may be of use")+".")
	}
	if holder := action.Holder; holder != nil && holder.Of == nil {
		sentences = append(sentences, "The actor must have "+model.WithArticle(holder.Name())+".")
	} else if holder != nil {
		sentences = append(sentences, "The actor must have "+holder.Name()+".")
	}
	if noun := action.ActorNoun; noun != nil {
		sentences = append(sentences, "The actor must be "+model.WithArticle(noun.Name())+".")
	}
	if depth := len(action.Lineage); depth > 1 {
		parent := action.Lineage[depth-2].Name()
		sentences = append(sentences, "It is a kind of "+parent+", so whatever changes "+parent+" changes it too.")
	}
	var heirs []string
	for _, other := range c.bound.Actions {
		if other != action && other.Is(action) && !other.Hidden {
			heirs = append(heirs, other.Name())
		}
	}
	return append(sentences, sentenceOn("whatever changes it also changes ", phrase.Some(heirs, mostNames)))
}

func parameters(speaker phrase.Speaker, action *model.Action) CardSection {
	section := CardSection{Heading: "Parameters"}
	for _, param := range action.Params {
		var sentences []string
		switch {
		case param.Slot == model.ActorSlot:
			sentences = append(sentences, "Who does it.")
		case param.Slot == model.TargetSlot:
			sentences = append(sentences, "Whom it is aimed at.")
		case param.Slot == model.ViaSlot:
			sentences = append(sentences, "The trait that it is done with.")
		case !param.Optional:
			sentences = append(sentences, "It must be given.")
		}
		for _, choice := range action.Choices {
			if choice.Slot == param.Slot {
				sentences = append(sentences, "A choice from "+cmp.Or(speaker.Value(choice.List), "a list that the rules work out")+".")
			}
		}
		if param.Optional && param.Default != nil {
			sentences = append(sentences, defaultOf(speaker, param.Default))
		}
		section.Rows = append(section.Rows, []string{param.Name, paragraph(sentences...)})
	}
	return section
}

// A stepUse is what is known of one step, to judge whether a GM would want to modify it.
type stepUse struct {
	model.Step
	slot      int
	formula   *model.Node // the first that sets it, or a parameter's default
	changedBy []string
	isRead    bool // by some trait's rule
}

// mostSteps is how many steps a card explains.
const mostSteps = 12

// steps explains the steps that are of most interest, and names the others.
func (w *cardWriter) steps(speaker phrase.Speaker, action *model.Action) {
	all := w.stepsOf(action)
	ranked := slices.Clone(all)
	slices.SortStableFunc(ranked, func(x, y *stepUse) int { return cmp.Compare(y.interest(), x.interest()) })
	if len(ranked) > mostSteps {
		ranked = slices.DeleteFunc(ranked[:mostSteps], func(step *stepUse) bool { return step.interest() == 0 })
	}

	section := CardSection{Heading: "Steps worth modifying"}
	var tested, others []string
	for _, step := range all {
		switch {
		case slices.ContainsFunc(ranked, func(chosen *stepUse) bool { return chosen == step || chosen.input(all) == step }):
			changers := sentenceOn("changed by ", phrase.Some(step.changedBy, 2))
			section.Rows = append(section.Rows, []string{step.Name, paragraph(step.describe(speaker), changers)})
		case step.isRead:
			tested = append(tested, step.Name)
		default:
			others = append(others, step.Name)
		}
	}
	w.add(section)
	w.say("Steps that traits look at", strings.Join(tested, ", "))
	w.say("Other steps", strings.Join(others, ", "))

	number := slices.IndexFunc(ranked, func(step *stepUse) bool { return step.isAmount() && step.interest() > 0 })
	if number < 0 {
		return
	}
	modifier := action.Name() + "." + cmp.Or(ranked[number].input(all), ranked[number]).Name
	examples := CardSection{Heading: "To change it, write in a trait"}
	examples.Rows = append(examples.Rows, []string{"modify " + modifier + " += 1", "when the holder does it"})
	if slices.ContainsFunc(action.Params, func(p model.Param) bool { return p.Slot == model.TargetSlot }) {
		examples.Rows = append(examples.Rows, []string{"modify incoming " + modifier + " -= 1", "when it is aimed at the holder"})
	}
	w.add(examples)
}

// describe tells what a step is before anything changes it.
func (s *stepUse) describe(speaker phrase.Speaker) string {
	if s.formula == nil {
		return ""
	}
	words := speaker.Value(s.formula)
	switch {
	case words == "":
		words = workedOutFrom(s.formula, speaker.Action)
	case s.formula.Op == model.Dice:
		words = "a roll of " + words
	case s.formula.Known.Sort != model.BoolSort || s.formula.Op == model.Const || s.formula.Op == model.StepValue:
		words = "starts as " + words
	}
	return paragraph(s.remark(), phrase.Sentence(words))
}

// remark returns the comment beside a step's formula.
func (s *stepUse) remark() string {
	if s.formula == nil || s.formula.Syntax == nil {
		return ""
	}
	return remarkOn(s.formula.Syntax)
}

// input returns the first step with a remark that goes into the sum of a bounded step, as force goes into damage, or nil.
// A bonus to the bounded step gets past whatever its sum takes off, so a GM more often wants the input.
func (s *stepUse) input(all []*stepUse) (input *stepUse) {
	if s.formula == nil || s.Min == nil && s.Max == nil {
		return nil
	}
	s.formula.Walk(func(n *model.Node) {
		for _, other := range all {
			isTerm := func(kid *model.Node) bool { return kid.Op == model.StepValue && kid.Slot == other.slot }
			if input == nil && n.Op == model.Arithmetic && slices.ContainsFunc(n.Kids, isTerm) && other.remark() != "" {
				input = other
			}
		}
	})
	return input
}

// interest ranks a step by how many traits change it. One that is rolled, or that its author has bounded, ranks high too.
func (s *stepUse) interest() int {
	const mostThatCount = 6
	if s.Name == worthStep {
		return 0
	}
	interest := min(len(s.changedBy), mostThatCount)
	if s.Min != nil || s.Max != nil {
		interest += mostThatCount
	}
	if s.formula != nil && s.formula.Op == model.Dice || interest > 0 && s.isAmount() {
		interest += 2
	}
	return interest
}

// isAmount reports whether a step is plainly a number that a trait might add to.
func (s *stepUse) isAmount() bool {
	isNumber := s.formula != nil && s.formula.Known.Sort == model.NumberSort && s.formula.Op != model.Dice
	return s.Name != worthStep && (isNumber || s.Min != nil || s.Max != nil)
}

// stepsOf returns an action's steps in the order that they are worked out, after any parameters that traits change.
func (c *catalog) stepsOf(action *model.Action) []*stepUse {
	var steps []*stepUse
	isListed := map[int]bool{}
	add := func(slot int, formula *model.Node) {
		if isListed[slot] {
			return
		}
		isListed[slot] = true
		reaches := func(rule *model.Rule) bool { return rule.Action != nil && action.Is(rule.Action) }
		changes := func(rule *model.Rule) bool {
			return reaches(rule) && rule.Slot == slot && (rule.Kind == model.ModifyStep || rule.Adjusts)
		}
		reads := func(rule *model.Rule) bool { return reaches(rule) && rule.Reads.Has(slot) }
		step := &stepUse{action.Steps[slot], slot, formula, c.traitsWith(changes), len(c.traitsWith(reads)) > 0}
		if !action.IsGiven(slot) || len(step.changedBy) > 0 {
			steps = append(steps, step)
		}
	}
	for _, param := range action.Params {
		if param.Slot > model.TargetSlot {
			add(param.Slot, param.Default)
		}
	}
	action.Body.Body.Walk(func(n *model.Node) {
		if n.Op == model.SetStep {
			add(n.Slot, n.Kids[0])
		}
	})
	return steps
}
