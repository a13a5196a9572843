package prompt

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

// Complete is what Tab does: it splits the line before the cursor into a head that stays, and the endings that fit.
// above is the finished lines of the same entry.
func (s *Session) Complete(ctx context.Context, above, line string) (head string, endings []string) {
	game, err := s.Game(ctx)
	if err != nil {
		return line, nil
	}
	typed, names := s.candidates(game, above+line)
	return strings.TrimSuffix(line, typed), matching(names, typed)
}

// candidates returns the unfinished name that an entry ends with, and all that may stand in its place.
func (s *Session) candidates(game *runtime.Game, entry string) (typed string, names []string) {
	if !IsCommand(entry) {
		return candidatesInCode(game, entry, assist.Prompt)
	}
	entry = strings.TrimLeftFunc(entry, unicode.IsSpace)
	if !strings.ContainsFunc(entry, unicode.IsSpace) {
		for _, c := range s.atPrompt() {
			names = append(names, c.Name)
		}
		return strings.TrimPrefix(entry, ":"), names
	}
	c, args, _ := s.splitCommand(entry) // an unknown command is completed like any other
	lastArg := entry[strings.LastIndexAny(entry, " \t\n")+1:]
	switch {
	case strings.Contains(c.Args, "FILE"):
		return lastArg, s.Host.Paths(lastArg)
	case strings.Contains(c.Args, "PATH"):
		return lastArg, append(s.Host.Paths(lastArg), BuiltIn()...)
	case strings.Contains(c.Args, "NOUN"):
		return lastArg, game.Rules().Nouns()
	case lastArg == "":
		args += " "
	}
	// A scene or a name may be in quotes, as it would be in a shell.
	return candidatesInCode(game, strings.ReplaceAll(args, `"`, " "), assist.Expression)
}

func candidatesInCode(game *runtime.Game, code string, input assist.Input) (typed string, names []string) {
	view := assist.View{Rules: game.Rules(), Input: input, Rulesets: BuiltIn(), Variables: game.Variables()}
	completion := view.Complete(code, len(code))
	for _, candidate := range completion.Candidates {
		names = append(names, candidate.Text)
	}
	return code[completion.Start:], names
}

// matching returns the names that start with what was typed: in the same case if there are any.
func matching(names []string, typed string) []string {
	var exact, loose []string
	for _, name := range names {
		switch {
		case name != report.Printable(name): // it would send control codes to the terminal
		case strings.HasPrefix(name, typed):
			exact = append(exact, name)
		case strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)):
			loose = append(loose, name)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	slices.Sort(exact)
	return slices.Compact(exact)
}
