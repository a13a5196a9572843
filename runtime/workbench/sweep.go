package workbench

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// Sweep asks one question at each of some values, and returns the answers in order. Each time, ask is given a fresh copy
// of the game in which name has that value. The name is a setting's if the rules have one, and otherwise a variable's.
// A unit or other thing among the values stands for the one of that name in the copy.
//
// After an error, the answers are those for the values before the one that failed.
func Sweep[Answer any](
	ctx context.Context, game *runtime.Game, name string, values []value.Value, ask func(*runtime.Game) (Answer, error),
) ([]Answer, error) {
	isSetting := hasSetting(game.Rules(), name)
	if !isSetting && !isWord(name) {
		return nil, diag.New(diag.Pos{}, diag.Syntax, "%s is not a setting, and cannot be the name of a variable", name).
			WithFix("choose a word, like n")
	}
	var answers []Answer
	for _, v := range values {
		set := assignment(name, v)
		var item lang.Item = set
		if isSetting {
			set.Keyword = "setting"
			item = &lang.Patch{Change: set}
		}
		copied, err := engine.EvalInCopy(ctx, game, item)
		if err != nil {
			return answers, err
		}
		answer, err := ask(copied)
		if err != nil {
			return answers, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func hasSetting(rules *runtime.Ruleset, name string) bool {
	return slices.ContainsFunc(rules.Declarations(), func(d runtime.Declaration) bool {
		return d.Noun == "setting" && value.Fold(d.Name) == value.Fold(name)
	})
}

// isWord reports whether code would read a text as a name, and not as dice, a number or a keyword.
func isWord(text string) bool {
	items, faults := lang.Parse(&diag.Source{Text: text}, limit.Limits{})
	if faults.Failed() || len(items) != 1 {
		return false
	}
	statement, ok := items[0].(*lang.Eval)
	if !ok {
		return false
	}
	name, ok := statement.Expr.(*lang.Name)
	return ok && name.Text == text
}
