package runtime

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A Trace is what happened during an evaluation, in order.
type Trace []*Happening

// A Happening is one thing that happened, and what happened inside it.
type Happening struct {
	// Kind says what Label, Value and Detail are. More kinds may be added.
	//
	//	action    the call                           the reason, if it was stopped
	//	step      its name          its value        its formula, or "given"
	//	roll      the dice or deck  the result       the faces
	//	stat      what was read     its value
	//	modifier  the trait         the value after  the change, such as "+2"
	//	skipped   the trait                          why it did not apply
	//	bound     "min" or "max"    the bound
	//	rounded   how, like "down"  the whole number the fraction
	//	hook      the trait                          its header
	//	effect    what changed      its new value    its old value
	//	note      what else happened
	//	news      a sentence of Cowl's own that the table must hear, such as who has arrived
	//	ask       the question      the answer, unless it is secret
	//	say       what the rules said
	//	event     its name
	//	round                       its number       (what follows belongs to that round)
	//	turn      the unit                           (what follows belongs to that turn)
	Kind   string
	Label  string
	Value  value.Value
	Detail string
	Pos    diag.Pos // of the rule, where there is one
	// Hidden marks what a telling at the table leaves out: resets, the rules' bookkeeping, and secret choices.
	Hidden bool
	// Speaks marks an action or event whose rules say whatever is worth telling, so that a telling need not list its steps.
	Speaks bool
	Inside Trace
}

func traceOf(nodes []*trace.Node) Trace {
	var happenings Trace
	for _, n := range nodes {
		happenings = append(happenings, &Happening{
			Kind: string(n.Kind), Label: n.Label, Value: n.Value, Detail: n.Detail,
			Pos: n.Pos, Hidden: n.Hidden, Speaks: n.Speaks, Inside: traceOf(n.Children),
		})
	}
	return happenings
}

func (h *Happening) node() *trace.Node {
	return &trace.Node{Kind: trace.Kind(h.Kind), Label: h.Label, Value: h.Value, Detail: h.Detail, Pos: h.Pos, Hidden: h.Hidden}
}

func (t Trace) nodes() []*trace.Node {
	nodes := make([]*trace.Node, len(t))
	for i, h := range t {
		nodes[i] = h.node()
		nodes[i].Children = h.Inside.nodes()
	}
	return nodes
}

// String returns the happening in one line, without what is inside it.
func (h *Happening) String() string { return h.node().Line() }

// String returns an indented account, with the file and line of each modifier and hook.
func (t Trace) String() string { return trace.Text(t.nodes()) }

// All yields every happening, each before those inside it.
func (t Trace) All(yield func(*Happening) bool) { t.each(yield) }

func (t Trace) each(yield func(*Happening) bool) bool {
	for _, h := range t {
		if !yield(h) {
			return false
		}
		more := h.Inside.each(yield)
		if !more {
			return false
		}
	}
	return true
}
