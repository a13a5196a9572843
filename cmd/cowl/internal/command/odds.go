package command

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

var odds = Command{
	Name: "odds", Args: "CODE", In: CLI | REPL, Shared: RuleFlags,
	Short: "Work out the exact chance of each result",
	Example: `cowl odds 4d6kh3
cowl odds --exact "3d6 >= 13"
cowl odds -r examples/brawl "attack(Brick, Ace).damage"`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(oddsOptions)
		flags.BoolVar(&options.exact, "exact", false, "give each chance as a fraction too")
		flags.BoolVar(&options.all, "all", false, "give every outcome and every digit, however many there are")
		jsonFlag(flags, &options.json)
		return onGame(options.run)
	},
}

type oddsOptions struct{ exact, all, json bool }

func (o *oddsOptions) run(ctx context.Context, s *Session, game *runtime.Game, code string) error {
	weigh := game.Odds
	if o.exact {
		weigh = game.ExactOdds
	}
	d, err := weigh(ctx, code)
	switch {
	case err != nil:
		return suggestSim(err, s.Rules, code)
	case o.json:
		return s.Out.JSON(oddsAsJSON(d))
	}
	report.Odds(s.Out, d, o.all)
	return nil
}

// suggestSim turns advice to simulate into the command that does it.
func suggestSim(err error, rules Rules, code string) error {
	faults := diag.All(err)
	if fault := *faults[0]; fault.Code == diag.Limit && strings.Contains(fault.Fix, "sim") {
		words := slices.Concat([]string{"cowl sim"}, rules.flags(), []string{ShellWord(code)})
		return fault.WithFix("estimate it instead: %s", strings.Join(words, " "))
	}
	return err
}

type oddsJSON struct {
	Outcomes  []outcomeJSON `json:"outcomes"`
	Mean      *float64      `json:"mean"`
	Median    value.Value   `json:"median"`
	Deviation *float64      `json:"deviation"`
	LeftOut   float64       `json:"left_out"`
}

type outcomeJSON struct {
	Value value.Value `json:"value"`
	P     float64     `json:"p"`
	Exact string      `json:"exact,omitempty"`
}

func oddsAsJSON(d runtime.Distribution) oddsJSON {
	shape := oddsJSON{Outcomes: make([]outcomeJSON, len(d.Outcomes)), LeftOut: d.LeftOut}
	for i, outcome := range d.Outcomes {
		shape.Outcomes[i] = outcomeJSON{Value: outcome.Value, P: outcome.P}
		if outcome.Exact != nil {
			shape.Outcomes[i].Exact = outcome.Exact.RatString()
		}
	}
	if mean, deviation, ok := d.Moments(); ok {
		shape.Mean, shape.Median, shape.Deviation = finite(mean), report.Median(d), finite(deviation)
	}
	return shape
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}
