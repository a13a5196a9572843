package eval

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A rival is one of several modifiers that do not stack.
type rival struct {
	*model.Rule
	applies Cond
	amount  Operand
}

// A bid is what a rival that applies would do: add a signed number, or multiply by a factor.
type bid struct {
	*model.Rule
	by   value.Value
	told *trace.Node
}

// strongest compiles modifiers of one type. Only the one that raises the value most counts, and the one that lowers it most.
func (c *Compiler) strongest(n *model.Node) Expr {
	ref, _ := n.Ref.(*lower.Rivals)
	t, unmodified := c.t, c.Operand(n.Kids[0])
	rivals := make([]rival, len(ref.Rules))
	for i, rule := range ref.Rules {
		rivals[i] = rival{rule, c.Cond(n.Kids[1+2*i]), c.Operand(n.Kids[2+2*i])}
	}
	op, neutral := model.Plus, value.Int(0)
	if rivals[0].Change == model.Multiply {
		op, neutral = model.Times, value.Int(1)
	}
	return func(f *Frame) value.Value {
		v := unmodified.In(f)
		const usualCount = 4
		bids := make([]bid, 0, usualCount)
		for i := range rivals {
			if rivals[i].applies(f) {
				bids = append(bids, t.bidOf(f, &rivals[i], neutral))
			}
		}
		for i, b := range bids {
			stronger, was := outranking(bids, i, neutral), v
			if stronger < 0 {
				v = t.Operate(op, v, b.by, &b.Pos)
			}
			if b.told != nil {
				b.told.Was = was
				tellBid(b, bids, stronger, v)
			}
		}
		return v
	}
}

func (t *Thread) bidOf(f *Frame, r *rival, neutral value.Value) bid {
	b := bid{Rule: r.Rule}
	if t.Trace != nil {
		b.told = t.Trace.Open(&trace.Node{Kind: trace.Modifier, Label: r.Owner, Pos: r.Pos})
	}
	amount := r.amount.In(f)
	if amount.Kind() > value.KindNumber {
		t.Fail(r.Pos, amount.Mismatch("a number").WithFix("only numbers can have a type, so leave that out"))
	}
	b.by = t.Operate(r.Operator, neutral, amount, &r.Pos)
	if b.told != nil {
		b.told.Detail = describeChange(t, r.Rule, amount)
		t.Trace.Close()
	}
	return b
}

// outranking returns the index of the bid that counts in place of one, or -1 if that one counts. Of equals, the first does.
func outranking(bids []bid, index int, neutral value.Value) int {
	direction := value.Order(bids[index].by, neutral)
	best := index
	for i, other := range bids {
		lead := direction * value.Order(other.by, bids[best].by)
		if direction != 0 && (lead > 0 || lead == 0 && i < best) {
			best = i
		}
	}
	if best == index {
		return -1
	}
	return best
}

// tellBid completes a bid's line in the trace, once it is known whether a stronger one counts instead.
func tellBid(b bid, bids []bid, stronger int, v value.Value) {
	if stronger < 0 {
		b.told.Value = v
		return
	}
	b.told.Kind = trace.Skipped
	b.told.Detail = "its " + b.Type + " " + b.told.Detail + " is outranked by " + bids[stronger].told.Line()
}
