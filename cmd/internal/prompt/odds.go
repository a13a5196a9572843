package prompt

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

var odds = Command{
	Name: "odds", Args: "CODE", In: CLI | REPL, Shared: RuleFlags,
	Short: "Work out the exact chance of each result",
	Long:  "Work out the exact chance of each result. To compare several pieces of code, put vs between them.",
	Example: `cowl odds 4d6kh3
cowl odds --exact "3d6 >= 13"
cowl odds 3d6 vs 2d10 vs 1d20 --png dice.png
cowl odds "3d6 + bonus >= 13" --for bonus=0..5
cowl odds -r examples/brawl "attack(Brick, Ace).damage"
:odds 3d6 vs 4d6kh3`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := &oddsOptions{words: flags.Args}
		flags.BoolVar(&options.exact, "exact", false, "give each chance as a fraction too")
		flags.BoolVar(&options.all, "all", false, "give every outcome and every digit, however many there are")
		sweepFlag(flags, &options.sweep)
		options.outputs.declare(flags)
		return onCode(options.run)
	},
}

type oddsOptions struct {
	exact, all bool
	sweep      []string
	outputs    outputs
	words      func() []string // the arguments as the shell split them
}

func (o *oddsOptions) run(ctx context.Context, s *Session, game *runtime.Game, phrase string) error {
	sweep, err := s.parseSweep(ctx, o.sweep, phrase)
	err = cmp.Or(o.outputs.check(s.Host), err)
	if err != nil {
		return err
	}
	oddsOf := (*runtime.Game).Odds
	if o.exact {
		oddsOf = (*runtime.Game).ExactOdds
	}
	result := study.Odds{Sweep: sweep, Codes: codesIn(phrase, o.words()), All: o.all}
	warner := warner{session: s}
	steps, err := runSweep(ctx, game, sweep, func(game *runtime.Game) ([]runtime.Distribution, error) {
		var distributions []runtime.Distribution
		for _, code := range result.Codes {
			d, err := oddsOf(game, ctx, code)
			if err != nil {
				return nil, s.suggestSim(err, s.Rules, code, o.sweep...)
			}
			warner.show(d.Warnings)
			distributions = append(distributions, d)
		}
		return distributions, nil
	})
	if err != nil {
		return err
	}
	for step, distributions := range steps {
		for i, d := range distributions {
			result.Answers = append(result.Answers, study.Answer{Distribution: d, Code: result.Codes[i], Step: step})
		}
	}
	return o.outputs.write(s, result)
}

var versus = regexp.MustCompile(`\s+vs\.?\s+`)

// codesIn returns the pieces of code to compare. A phrase that reads as one piece is never split.
func codesIn(phrase string, words []string) []string {
	isBroken := func(code string) bool {
		_, faults := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
		return faults.Failed()
	}
	pieces := versus.Split(phrase, -1)
	mayBeSeveral := len(pieces) > 1 || len(words) > 1
	if !mayBeSeveral || !isBroken(phrase) {
		return []string{phrase}
	}
	if len(pieces) > 1 {
		return pieces
	}
	if slices.ContainsFunc(words, isBroken) {
		return []string{phrase}
	}
	for i, word := range words {
		words[i] = strings.TrimSpace(word)
	}
	return words
}
