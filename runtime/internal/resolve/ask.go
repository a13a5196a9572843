package resolve

import (
	"slices"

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
}

func (r *Resolver) compileAsk(c *eval.Compiler, n *model.Node) eval.Expr {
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

// accepted returns the choice that an answer means.
func (r *Resolver) accepted(q Question, answer value.Value, pos diag.Pos) value.Value {
	if len(q.Choices) == 0 || value.Identical(answer, q.Default) {
		return answer
	}
	i := slices.Index(q.Choices, answer)
	if i < 0 {
		i = slices.IndexFunc(q.Choices, func(choice value.Value) bool { return value.Equal(choice, answer) })
	}
	if i < 0 {
		r.Failf(pos, diag.Range, "%s is not one of the choices, which are %s", answer.Quoted(), value.List(q.Choices...))
	}
	return q.Choices[i]
}
