package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

// ErrQuit says that the user wants to leave. From a [Console], it leaves the question pending, so that it can be saved.
var ErrQuit = errors.New("quit")

// asides are the commands that can be run while a question is pending.
var asides = []string{"help", "status", "why", "answers", "sheet", "list", "odds", "save", "quit"}

// Waiting reports whether a question is pending.
func (s *Session) Waiting() bool { return s.core != nil && s.core.Pending() != nil }

// reply takes one input while a question is pending: its answer, or a command that leaves it pending.
func (s *Session) reply(ctx context.Context, input string) error {
	if s.core.IsAnswer(input) {
		_, err := s.core.Enter(ctx, input)
		return err
	}
	c, _, err := s.splitCommand(input)
	if err != nil {
		return err
	}
	if !slices.Contains(asides, c.Name) {
		return Refusal(":%s must wait until the question is answered", c.Name).
			WithFix("answer it, or type :undo or one of :%s", strings.Join(asides, ", :"))
	}
	_, err = s.core.Aside(func(aside *session.Step) error {
		s.step = aside
		defer func() { s.step = nil }()
		return s.runCommand(ctx, input)
	})
	return err
}

// converse puts each question to the console, if there is one, until none is pending or the user has left.
// err is that of the input before, and is returned if there is no question.
func (s *Session) converse(ctx context.Context, err error) error {
	for s.Console != nil && s.Waiting() {
		err = s.answer(ctx)
		if errors.Is(err, ErrQuit) {
			return nil
		}
	}
	return err
}

// answer reads one line for the pending question. It asks a person again after a wrong answer, and fails a script.
func (s *Session) answer(ctx context.Context) error {
	question := s.core.Pending()
	s.hintAtStanding(question)
	typed, err := s.Console.Answer(answerPrompt(question), question.Secret)
	if errors.Is(err, ErrQuit) {
		return err
	}
	if err != nil {
		return s.decline(ctx, err)
	}
	err = s.reply(ctx, typed)
	switch {
	case err == nil || !s.Waiting() || errors.Is(err, ErrQuit):
		return err
	case s.Console.Scripted():
		return s.decline(ctx, err)
	case IsCommand(typed):
		s.Err.Faults(FaultsOf(err))
		return nil
	}
	fault := diag.All(err)[0]
	if question.IsRoll() {
		s.Err.Linef("No: %s.", fault.Message)
	}
	s.Err.Line("Please " + fault.Fix + ".")
	return nil
}

// hintAtStanding tells a person, at their first choice, how to be asked less.
func (s *Session) hintAtStanding(question *session.Question) {
	if !s.hasHinted && !question.IsRoll() && !s.Console.Scripted() {
		s.Err.In(report.Dim).Line("(An answer that ends with ! stands for the scene. A ! alone leaves that choice to the rules.)")
		s.hasHinted = true
	}
}

func (s *Session) decline(ctx context.Context, reason error) error {
	_, err := s.core.Decline(ctx, reason)
	return err
}

func answerPrompt(question *session.Question) string {
	if question.Secret {
		return question.Expected + ", in secret? "
	}
	return fmt.Sprintf("%s [%s]? ", question.Expected, question.Default)
}

func printQuestion(p report.Printer, question session.Question) {
	if question.IsRoll() {
		p.In(report.Bold).Line(question.Text)
		return
	}
	p.In(report.Bold).Printf("%s: %s", cmp.Or(question.Who, "GM"), question.Text)
	if question.Stands {
		p.In(report.Dim).Print(" (This stands for the scene, or until :answers clear.)")
	}
	p.Line("")
	if question.Numbered {
		printChoices(p, question.Choices)
	}
}

// printChoices lists some choices by number. A long list of short ones is set in columns.
func printChoices(p report.Printer, choices []string) {
	const mostInOneColumn, lineWidth, widthOfNumber = 4, 80, 8
	columns := 1
	if len(choices) > mostInOneColumn {
		longest := slices.MaxFunc(choices, func(a, b string) int { return len(a) - len(b) })
		columns = max(1, lineWidth/(len(longest)+widthOfNumber))
	}
	table := report.Table{Indent: "  ", Align: strings.Repeat("rl", columns)}
	var row []string
	for i, choice := range choices {
		row = append(row, strconv.Itoa(i+1), choice)
		if len(row) == 2*columns || i == len(choices)-1 {
			table.Add(row...)
			row = nil
		}
	}
	table.Print(p)
}

func printAnswers(p report.Printer, answers session.Answers) {
	table := report.Table{Indent: "  "}
	for _, standing := range answers.Standing {
		answer := cmp.Or(standing.Answer, "(left to Cowl)")
		if standing.Secret {
			answer = "(secret)"
		}
		table.Add(cmp.Or(standing.Who, "GM"), standing.Question, answer)
	}
	table.Print(p)
}
