package stats

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// tellsOfPrices reports whether a price shows its working. In an action or a fight, that would bury the account of the play.
func (r *Reader) tellsOfPrices() bool { return r.Trace != nil && r.Run == nil && !r.Fighting() }

// tellPrice is Price, with a line for the cost, each stage, each facet, and any change that the price formula makes.
func (r *Reader) tellPrice(h *state.Held) value.Value {
	price := eval.Quietly(r.Thread, func() value.Value { return r.Price(h) })
	told := r.Trace.Open(&trace.Node{Kind: trace.Stat, Label: "price of " + r.titleOf(h), Value: price})

	// A price formula need not read the subtotal, so a fault in that is not the price's.
	var subtotal value.Value
	fault := r.Try(func() { subtotal = r.stages(h, nil, h.Trait.Pos, true) })
	if fault != nil || !value.Equal(subtotal, price) {
		line := r.openLine("price", h.Trait.Specs[model.PriceSpec].Default)
		if fault == nil {
			r.Trace.Add(&trace.Node{Kind: trace.Stat, Label: "subtotal", Value: subtotal})
		}
		r.closeLine(line, r.Value(h, model.PriceSpec))
	}
	r.Trace.Close()

	// A price that is only its cost needs one line.
	if len(told.Children) == 1 {
		cost := told.Children[0]
		told.Kind = trace.Step
		told.Detail = cost.Detail
		told.Children = cost.Children
	}
	return price
}

// titleOf names a copy as a sheet does.
func (r *Reader) titleOf(h *state.Held) string {
	return eval.Quietly(r.Thread, func() string {
		title := h.Name()
		if level := r.BaseValue(h, model.LevelSpec); level != value.Int(1) {
			title += " " + level.String()
		}
		if label := r.BaseValue(h, model.LabelSpec); !label.IsNone() {
			title += " (" + label.Filled() + ")"
		}
		return title
	})
}

// openLine starts a line of a price's working, and returns nil if there is no trace.
func (r *Reader) openLine(label string, formula *model.Routine) *trace.Node {
	if r.Trace == nil {
		return nil
	}
	line := &trace.Node{Kind: trace.Step, Label: label}
	if formula != nil && formula.Body.Op != model.Const {
		line.Detail = strings.Join(strings.Fields(formula.Body.Source()), " ")
	}
	return r.Trace.Open(line)
}

// openStage starts the line of a facet's stage, whose facets see a subtotal.
func (r *Reader) openStage(facet *state.Held, subtotal value.Value) *trace.Node {
	if r.Trace == nil {
		return nil
	}
	line := r.openLine(fmt.Sprintf("subtotal after stage %s", r.Value(facet, model.StageSpec)), nil)
	line.Detail = "from " + subtotal.String()
	return line
}

func (r *Reader) closeLine(line *trace.Node, v value.Value) {
	if line != nil {
		line.Value = v
		r.Trace.Close()
	}
}

func (r *Reader) tellStatCost(u *state.Unit, stat *model.Stat, cost value.Value) {
	if value.Equal(cost, value.Int(0)) {
		return
	}
	base := eval.Quietly(r.Thread, func() value.Value { return r.Base(u, stat, stat.Pos) })
	r.closeLine(r.openLine(fmt.Sprintf("price of %s %s", stat.Name(), base), nil), cost)
}
