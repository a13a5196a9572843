package resolve

import (
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// Odds returns every value that some code can give, in order, with its chance. prepare compiles the code.
// The game is left as it was.
func (m *Machine) Odds(exact bool, prepare func() func() value.Value) odds.Spread {
	if m.allow(model.Opaque, diag.Pos{}); m.forOdds == nil {
		m.forOdds = newCompiler(m, true)
	}
	saved, explorer, recorder, meter := m.registers, m.Explorer, m.Trace, *m.Meter
	outermost := !m.asking
	if m.asking = true; outermost {
		// What one path makes is dropped before the next, so only the outcomes that are kept count as memory.
		m.Meter.Lend(m.Meter.Limits.OddsSteps)
	}
	var spread odds.Spread
	var lapRead bool
	explore := func() {
		m.code, m.forbidden, m.Trace, m.Explorer = m.forOdds, 0, nil, odds.New(m, &m.World, m.Meter, exact)
		spread = m.Explorer.Explore(prepare())
		lapRead = m.Explorer.LapRead
		m.checkNotStale()
	}
	fault := m.Try(explore)
	for outermost && m.stale {
		m.forgot, m.stale = false, false
		fault = m.Try(explore)
	}
	m.registers, m.Explorer, m.Trace, m.touched = saved, explorer, recorder, true
	if outermost {
		m.forgot = false
		m.Meter.Repay(meter)
	} else if lapRead && explorer != nil {
		explorer.LapRead = true
	}
	if fault != nil {
		if fault.Code == diag.Limit {
			fault.Fix = "this is too large to work out exactly; cowl sim estimates it by playing it many times"
		}
		m.Fail(diag.Pos{}, fault)
	}
	spread.Outcomes = inOrderOfValue(withNoneCounted(spread.Outcomes))
	return spread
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

func inOrderOfValue(outcomes []odds.Outcome) []odds.Outcome {
	slices.SortStableFunc(outcomes, func(a, b odds.Outcome) int { return value.Order(a.Value, b.Value) })
	return outcomes
}

var outcomeShape = value.ShapeOf("value", "chance")

// question compiles chance, mean or odds.
func (c *compiler) question(n *model.Node) expr {
	m, about, function := c.m, n.Kids[0], n.BuiltIn().ID
	var code expr
	return func(f *frame) value.Value {
		spread := m.Odds(true, func() func() value.Value {
			if code == nil {
				code = m.forOdds.bare(about)
			}
			return func() value.Value { return code(f) }
		})
		if function == model.FnOdds {
			return m.listOutcomes(spread, n)
		}
		answer, isExact := spread.Completed(m.average(spread, n, function))
		if !isExact {
			m.warnOfCutOff(n, spread, "is only about "+roughly(answer))
		}
		return answer
	}
}

// average returns the mean of the numbers, or the chance of the truths, that were followed.
func (m *Machine) average(spread odds.Spread, question *model.Node, function model.BuiltInID) value.Value {
	total, about := value.Int(0), question.Kids[0]
	for _, outcome := range spread.Outcomes {
		chance, v := value.Rat(outcome.Weight.Rat()), outcome.Value
		m.checkAt(question.Pos, m.Meter.Number(chance))
		switch {
		case function == model.FnMean && v.Kind() != value.KindBool:
			total = m.add(total, m.slowly(model.Times, v, chance, &about.Pos), &question.Pos)
		case m.Truth(v, about.Pos):
			total = m.add(total, chance, &question.Pos)
		}
	}
	return total
}

func (m *Machine) listOutcomes(spread odds.Spread, question *model.Node) value.Value {
	chances, isExact := spread.Chances()
	if !isExact {
		m.warnOfCutOff(question, spread, "may lack some outcomes, and its chances may be a little low")
	}
	records := make([]value.Value, len(chances))
	for i, chance := range chances {
		m.checkAt(question.Pos, m.Meter.Number(chance))
		records[i] = value.Record(outcomeShape, []value.Value{spread.Outcomes[i].Value, chance})
	}
	return m.newList(records, question.Pos)
}

func (m *Machine) warnOfCutOff(question *model.Node, spread odds.Spread, upshot string) {
	m.Warn(diag.New(question.Pos, diag.Suspect, "this %s: rolls that could go on for ever were cut off, with %.1g of the chance left out",
		upshot, spread.LeftOut.Float()))
}

func roughly(number value.Value) string {
	const digits = 13 // enough to tell a chance that is near 1 from 1
	x, _ := number.AsFloat()
	return strconv.FormatFloat(x, 'g', digits, 64)
}
