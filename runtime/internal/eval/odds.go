package eval

import (
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// Odds returns every value that some code can give, in order, with its chance. prepare compiles the code,
// with the thread's Compiler. The game is left as it was.
func (t *Thread) Odds(exact bool, prepare func() func() value.Value) odds.Spread {
	t.Allow(model.Opaque, diag.Pos{})
	if t.forOdds == nil {
		t.forOdds = newCompiler(t, true)
	}
	t.Cache.Untracked()
	outer, meter := t.Mode, *t.Meter
	plan, isOutermost := outer.Plan, outer.Plan == nil
	if isOutermost {
		plan = &odds.Plan{}
		// What one path makes is dropped before the next, so only the outcomes that are kept count as memory.
		t.Meter.Lend(t.Meter.Limits.OddsSteps)
	}
	var spread odds.Spread
	var explorer *odds.Explorer
	explore := func() {
		explorer = odds.New(t, &t.World, t.Meter, exact)
		t.Compiler = t.forOdds
		t.Explorer = explorer
		t.Plan = plan
		t.Forbidden, t.Trace = 0, nil
		spread = explorer.Explore(prepare())
		t.checkNothingForgotten()
	}
	fault := t.Try(explore)
	for isOutermost && (t.forgotTooSoon() || plan.IsRevised) {
		t.Mode, t.forgotAt, plan.IsRevised = outer, -1, false
		fault = t.Try(explore)
	}
	t.Mode = outer
	for method, uses := range explorer.Used {
		t.OddsUsage[method] += uses
	}
	if isOutermost {
		t.forgotAt = -1
		t.Meter.Repay(meter)
		t.frames = t.frames[:min(len(t.frames), t.Meter.Limits.CallDepth)]
	} else if outer.Explorer != nil && explorer.RoundRead {
		outer.Explorer.RoundRead = true
	}
	if fault != nil {
		if fault.Code == diag.Limit && fault.Message != odds.NeverEnds().Message {
			pointAtLargest(t, fault, explorer)
		}
		t.Fail(diag.Pos{}, fault)
	}
	spread.Outcomes = withNoneCounted(spread.Outcomes)
	slices.SortStableFunc(spread.Outcomes, func(a, b odds.Outcome) int { return value.Order(a.Value, b.Value) })
	return spread
}

// pointAtLargest makes a fault point at the user's code that took most of the work, and at any built-in rule inside that.
func pointAtLargest(t *Thread, fault *diag.Diagnostic, explorer *odds.Explorer) {
	fault.Fix = "this is too large to work out exactly; cowl sim estimates it by playing it many times"
	places := explorer.Largest()
	own := slices.IndexFunc(places, func(pos diag.Pos) bool { return !t.Rules.Program.IsBuiltInText(pos) })
	if own < 0 {
		return
	}
	fault.Pos, fault.Related = places[own], nil
	if own > 0 {
		fault.WithNote(places[0], "most of the work was here")
	}
}

// Blank returns what none is counted with among some values: 0 if any is a number, else false if any is a truth, else none.
func Blank(anyIs func(value.Kind) bool) value.Value {
	for _, blank := range []value.Value{value.Int(0), value.Bool(false)} {
		if anyIs(blank.Kind()) {
			return blank
		}
	}
	return value.Value{}
}

func withNoneCounted(outcomes []odds.Outcome) []odds.Outcome {
	none := slices.IndexFunc(outcomes, func(o odds.Outcome) bool { return o.Value.IsNone() })
	if none < 0 {
		return outcomes
	}
	blank := Blank(func(kind value.Kind) bool {
		return slices.ContainsFunc(outcomes, func(o odds.Outcome) bool { return o.Value.Kind() == kind })
	})
	i := slices.IndexFunc(outcomes, func(o odds.Outcome) bool { return o.Value == blank })
	if i < 0 || i == none {
		outcomes[none].Value = blank
		return outcomes
	}
	outcomes[i].Weight = outcomes[i].Weight.Add(outcomes[none].Weight)
	return slices.Delete(outcomes, none, none+1)
}

// question compiles chance, mean or odds.
func (c *Compiler) question(n *model.Node) Expr {
	t := c.t
	var code Expr
	return func(f *Frame) value.Value {
		spread := t.Odds(true, func() func() value.Value {
			if code == nil {
				code = t.forOdds.unmerged(t.forOdds.rewritten(Body{Node: n.Kids[0]}))
			}
			return func() value.Value { return code(f) }
		})
		if n.Calls(model.FnOdds) {
			return listOutcomes(t, spread, n)
		}
		answer, isExact := spread.Completed(average(t, spread, n))
		if !isExact {
			warnOfCutOff(t, n, spread, "is only about "+roughly(answer))
		}
		return answer
	}
}

// average returns the mean of the numbers, or the chance of the truths, that were followed.
func average(t *Thread, spread odds.Spread, question *model.Node) value.Value {
	total, about := value.Int(0), question.Kids[0]
	for _, outcome := range spread.Outcomes {
		chance, v := value.Rat(outcome.Weight.Rat()), outcome.Value
		t.CheckAt(question.Pos, t.Meter.Number(chance))
		switch {
		case question.Calls(model.FnMean) && v.Kind() != value.KindBool:
			total = t.Add(total, t.Operate(model.Times, v, chance, &about.Pos), question.Pos)
		case t.Truth(v, about.Pos):
			total = t.Add(total, chance, question.Pos)
		}
	}
	return total
}

var outcomeShape = value.ShapeOf("value", "chance")

func listOutcomes(t *Thread, spread odds.Spread, question *model.Node) value.Value {
	chances, isExact := spread.Chances()
	if !isExact {
		warnOfCutOff(t, question, spread, "may lack some outcomes, and its chances may be a little low")
	}
	records := make([]value.Value, len(chances))
	for i, chance := range chances {
		t.CheckAt(question.Pos, t.Meter.Number(chance))
		records[i] = value.Record(outcomeShape, []value.Value{spread.Outcomes[i].Value, chance})
	}
	return t.NewList(records, question.Pos)
}

func warnOfCutOff(t *Thread, question *model.Node, spread odds.Spread, upshot string) {
	t.Warn(diag.New(question.Pos, diag.Suspect, "this %s: rolls that could go on for ever were cut off, with %.1g of the chance left out",
		upshot, spread.LeftOut.Float()))
}

func roughly(number value.Value) string {
	const digits = 13 // enough to tell a chance that is near 1 from 1
	x, _ := number.AsFloat()
	return strconv.FormatFloat(x, 'g', digits, 64)
}
