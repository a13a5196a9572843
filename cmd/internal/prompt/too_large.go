package prompt

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// suggestSim turns advice to simulate some code into the command that does it. sweep is the values of any --for.
func (s *Session) suggestSim(err error, rules Rules, code string, sweep ...string) error {
	if err == nil {
		return nil
	}
	faults := slices.Clone(diag.All(err))
	fault := *faults[0]
	if fault.Code != diag.Limit || !strings.Contains(fault.Fix, "sim") {
		return err
	}
	code, ok := withoutExactQuestion(code)
	if !ok {
		faults[0] = fault.WithFix("give sim just what is inside chance, mean or odds, and it will estimate that")
		return faults
	}
	faults[0] = fault.WithFix("%s%s", estimateInstead, s.simCommand(rules, code, sweep))
	return faults
}

const estimateInstead = "estimate it instead: "

// EstimateFor returns the command that an error suggests for a question that is too large, or "".
func EstimateFor(err error) string {
	fault := diag.All(err)[0]
	command, isSuggested := strings.CutPrefix(fault.Fix, estimateInstead)
	if !isSuggested || fault.Code != diag.Limit {
		return ""
	}
	return command
}

func (s *Session) simCommand(rules Rules, code string, sweep []string) string {
	if s.InREPL {
		words := []string{":sim"}
		for _, values := range sweep {
			words = append(words, "--for", promptWord(values))
		}
		return strings.Join(append(words, code), " ")
	}
	words := append([]string{"cowl sim"}, rules.Flags()...)
	for _, values := range sweep {
		words = append(words, "--for", ShellWord(values))
	}
	if strings.HasPrefix(code, "-") {
		words = append(words, "--")
	}
	return strings.Join(append(words, ShellWord(code)), " ")
}

// promptWord quotes the value of a flag for the prompt.
func promptWord(word string) string {
	if strings.Contains(word, " ") {
		return `"` + word + `"`
	}
	return word
}

// withoutExactQuestion returns code that ends in X where it ended in chance(X), mean(X) or odds(X).
// It fails if the code has such a call anywhere else, since a simulation would have to work that out too.
func withoutExactQuestion(code string) (_ string, ok bool) {
	items, _ := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	var questions []*lang.Call
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			if call, isCall := node.(*lang.Call); isCall && isExactQuestion(call) && !declares(items, call.Callee.Source()) {
				questions = append(questions, call)
			}
			return true
		})
	}
	if len(questions) == 0 {
		return code, true
	}
	question := questions[0]
	last, isExpression := items[len(items)-1].(*lang.Eval)
	if len(questions) > 1 || !isExpression || last.Expr != question {
		return "", false
	}
	before := code[:question.Pos().Offset]
	argument := question.Args[0].Source()
	if strings.Contains(argument, "\n") || strings.HasPrefix(argument, "if") {
		argument = "(" + argument + ")"
	}
	return before + argument, true
}

func isExactQuestion(call *lang.Call) bool {
	return len(call.Args) == 1 && slices.Contains([]string{"chance", "mean", "odds"}, call.Callee.Source())
}

func declares(items []lang.Item, name string) bool {
	return slices.ContainsFunc(items, func(item lang.Item) bool {
		decl, isDecl := item.(*lang.Decl)
		return isDecl && decl.Name.Text == name
	})
}
