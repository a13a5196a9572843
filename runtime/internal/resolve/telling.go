package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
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

// The parameters of ask.
const (
	askQuestion = iota
	askDefault
	askFrom
	askWho
	askSecret
)

// answerIfUnheard returns all that a say or an ask comes to with nobody listening, or nil for other calls. It is nil too if
// another argument may roll: that is always worked out, or a fight that is told would differ from the same one simulated.
func answerIfUnheard(n *model.Node) *model.Node {
	if !n.Calls(model.FnSay, model.FnAsk) {
		return nil
	}
	site := n.Site()
	answer := constantAt(n, value.Value{})
	for i, arg := range n.Kids {
		if n.Calls(model.FnAsk) && site.Places[i] == askDefault {
			answer = arg
		} else if arg.Effects&anyEffect != 0 {
			return nil
		}
	}
	return answer
}

// onlyIfHeard compiles say or ask so that, with nobody listening, no text is made.
func (c *compiler) onlyIfHeard(n *model.Node) expr {
	site := n.Site()
	m, args, isAsk, unheard := c.m, c.operands(n.Kids), n.Calls(model.FnAsk), answerIfUnheard(n)
	if unheard == nil {
		return c.callBuiltin(n, site, args, true)
	}
	answer := c.operand(&model.Node{Op: model.Const})
	for i, arg := range n.Kids {
		if arg == unheard {
			answer = args[i]
		} else {
			loud := args[i]
			args[i].code = func(f *frame) value.Value {
				recorder := m.Trace
				m.Trace = nil
				v := loud.in(f)
				m.Trace = recorder
				return v
			}
		}
	}
	inFull := c.callBuiltin(n, site, args, true)
	return func(f *frame) value.Value {
		if m.Trace != nil || isAsk && (m.Ask != nil || m.forbidden != 0) {
			return inFull(f)
		}
		return answer.in(f)
	}
}

func say(m *Machine, c Call) value.Value {
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Say, Label: c.Args[0].Filled(), Pos: c.Pos})
	}
	return value.Value{}
}

func ask(m *Machine, c Call) value.Value {
	q := Question{Text: c.Args[askQuestion].Filled(), Default: c.Args[askDefault], Choices: m.items(c.Arg(askFrom), c.Pos),
		Who: c.source(), Secret: m.Truth(c.Arg(askSecret), c.Pos)}
	if !c.Arg(askWho).IsNone() {
		q.Who = m.AsUnit(c.Arg(askWho), c.Pos)
	}
	answer := q.Default
	if m.Ask != nil && (m.Explorer == nil || m.triesEveryWay()) {
		given, err := m.Ask(q)
		m.checkAt(c.Pos, err)
		m.Admit(given, c.Pos)
		answer = m.accepted(q, given, c.Pos)
	}
	if m.Trace != nil {
		told := m.Trace.Add(&trace.Node{Kind: trace.Ask, Label: q.Text, Hidden: q.Secret})
		if !q.Secret {
			told.Value = answer
		}
	}
	return answer
}

// accepted returns the choice that an answer means.
func (m *Machine) accepted(q Question, answer value.Value, pos diag.Pos) value.Value {
	if len(q.Choices) == 0 || value.Identical(answer, q.Default) {
		return answer
	}
	i := slices.Index(q.Choices, answer)
	if i < 0 {
		i = slices.IndexFunc(q.Choices, func(choice value.Value) bool { return value.Equal(choice, answer) })
	}
	if i < 0 {
		m.failf(pos, diag.Range, "%s is not one of the choices, which are %s", answer.Quoted(), value.List(q.Choices...))
	}
	return q.Choices[i]
}

// working compiles faces(step) or modifiers(step), which read the step's trace.
func (c *compiler) working(n *model.Node) expr {
	slot, function := n.Kids[0].Slot, n.BuiltIn().ID
	return func(f *frame) value.Value {
		switch told := f.run.told; {
		case told == nil || told[slot] == nil:
			return value.Text("")
		case function == model.FnFaces:
			return value.Text(told[slot].Faces())
		default:
			return value.Text(told[slot].Modifiers())
		}
	}
}

func (c *compiler) why(n *model.Node) expr {
	m, code := c.m, c.expr(n)
	return func(f *frame) value.Value {
		if m.Explorer != nil {
			m.failf(n.Pos, diag.Misplaced, "why tells of one roll, and odds weigh them all")
		}
		outer, own := m.Trace, m.NewRecorder()
		m.Trace = own
		v := code(f)
		m.Trace = outer
		account := trace.Text(own.Root.Children)
		if len(own.Root.Children) != 1 || own.Root.Children[0].Kind == trace.Say {
			account = strings.TrimPrefix(account+"\n= "+v.Quoted(), "\n")
		}
		m.checkAt(n.Pos, m.Meter.MakeText(len(account)))
		return value.Text(account)
	}
}

func (c *compiler) fails(n *model.Node) expr {
	m, kids := c.m, slices.Clone(n.Kids)
	if site := n.Site(); site.Places[0] != 0 {
		slices.Reverse(kids)
	}
	attempt, words := c.forEffect(kids[0]), c.exprs(kids[1:])
	return func(f *frame) value.Value {
		if m.Explorer != nil {
			m.failf(n.Pos, diag.Misplaced, "odds cannot follow fails; ask can(…) before the action instead")
		}
		fault := m.refusal(func() { attempt(f) })
		return value.Bool(fault != nil && (len(words) == 0 || strings.Contains(strings.ToLower(fault.Message), strings.ToLower(words[0](f).Filled()))))
	}
}
