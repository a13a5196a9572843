package resolve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A Question is a choice that the rules put to a player.
type Question struct {
	Text    string
	Default value.Value
	Choices []value.Value // empty if the rules give none
	Who     *state.Unit   // nil for the GM
	Secret  bool
	Several bool   // the answer is a list of any of the choices
	Stands  bool   // a player's answer holds for the scene
	Topic   string // its text as it is written, with nothing filled in
}

func (r *Resolver) compileAsk(c *eval.Compiler, n *model.Node) eval.Expr {
	words := n.Kids[slices.Index(n.Site().Places, lower.AskQuestion)].Syntax
	if words != nil && strings.HasPrefix(words.Source(), `"`) {
		r.topics[n.Pos] = words.Source()
	}
	return c.IfHeard(n, func() bool { return r.Trace != nil || r.Ask != nil || r.Forbidden != 0 })
}

func ask(r *Resolver, c eval.Call) value.Value {
	pos := *c.At
	q := Question{
		Text:    c.Args[lower.AskQuestion].Filled(),
		Default: c.Args[lower.AskDefault],
		Choices: r.Items(c.Arg(lower.AskFrom), pos),
		Who:     c.Source(),
		Secret:  r.Truth(c.Arg(lower.AskSecret), pos),
		Several: r.Truth(c.Arg(lower.AskSeveral), pos),
		Stands:  r.Truth(c.Arg(lower.AskStands), pos),
	}
	q.Topic = cmp.Or(r.topics[pos], q.Text)
	if q.Several && q.Default.Kind() != value.KindList {
		r.Fail(pos, q.Default.Mismatch("a list").WithFix("with several = true, give the default as a list, like []"))
	}
	if who := c.Arg(lower.AskWho); !who.IsNone() {
		q.Who = r.Units.AsUnit(who, pos)
	}
	answer := q.Default
	if r.Ask != nil && (r.Explorer == nil || r.TriesEveryWay()) {
		given, err := r.Ask(q)
		r.CheckAt(pos, err)
		r.admit(given, pos)
		answer = r.accepted(q, given, pos)
	}
	if r.Trace != nil {
		told := r.Trace.Add(&trace.Node{Kind: trace.Ask, Label: q.Text, Hidden: q.Secret})
		if !q.Secret {
			told.Value = answer
		}
	}
	return answer
}

// accepted returns the choice, or the list of them, that an answer means.
func (r *Resolver) accepted(q Question, answer value.Value, pos diag.Pos) value.Value {
	switch {
	case value.Identical(answer, q.Default):
		return answer
	case q.Several:
		return r.acceptedList(q, answer, pos)
	case len(q.Choices) == 0:
		return answer
	}
	return q.Choices[r.placeOf(answer, q.Choices, pos)]
}

// acceptedList gives each choice once, in the order of the choices, however the answer lists them.
// A host that knows nothing of several choices gives just one.
func (r *Resolver) acceptedList(q Question, answer value.Value, pos diag.Pos) value.Value {
	isChosen := make([]bool, len(q.Choices))
	items, isList := answer.AsList()
	if !isList && !answer.IsNone() {
		items = []value.Value{answer}
	}
	for _, item := range items {
		isChosen[r.placeOf(item, q.Choices, pos)] = true
	}
	var chosen []value.Value
	for i, choice := range q.Choices {
		if isChosen[i] {
			chosen = append(chosen, choice)
		}
	}
	return r.NewList(chosen, pos)
}

func (r *Resolver) placeOf(answer value.Value, choices []value.Value, pos diag.Pos) int {
	place := slices.Index(choices, answer)
	if place < 0 {
		place = slices.IndexFunc(choices, func(choice value.Value) bool { return value.Equal(choice, answer) })
	}
	if place < 0 {
		r.Failf(pos, diag.Range, "%s is not one of the choices, which are %s", answer.Quoted(), value.List(choices...))
	}
	return place
}

// PossibleAnswers returns every answer to a question, or nil if they are too many to try.
func PossibleAnswers(q Question) []value.Value {
	const mostToCombine = 6
	switch {
	case q.Several && len(q.Choices) > mostToCombine:
		return nil
	case q.Several:
		return append(sublists(q.Choices), q.Default)
	case len(q.Choices) > 0:
		return append(slices.Clip(q.Choices), q.Default)
	case q.Default.Kind() == value.KindBool:
		return []value.Value{value.Bool(false), value.Bool(true)}
	}
	return nil
}

func sublists(items []value.Value) []value.Value {
	lists := []value.Value{value.List()}
	for _, item := range items {
		for _, list := range lists {
			shorter, _ := list.AsList()
			lists = append(lists, value.List(append(slices.Clip(shorter), item)...))
		}
	}
	return lists
}
