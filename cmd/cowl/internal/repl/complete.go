package repl

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/runtime"
)

func (r *REPL) complete(before string) (head string, endings []string) {
	game, err := r.session.Game(context.Background())
	if err != nil {
		return before, nil
	}
	return completions(game, before)
}

var (
	lastWord    = lazy.Regexp(`[\pL\pN_]*$`)
	lastPath    = lazy.Regexp(`\S*$`)
	commandWord = lazy.Regexp(`^\s*:\w*$`)
)

func completions(game *runtime.Game, before string) (head string, endings []string) {
	typed := lastWord().FindString(before)
	var names []string
	switch c, _, _ := splitCommand(before); {
	case commandWord().MatchString(before):
		for _, c := range command.AtPrompt() {
			names = append(names, c.Name)
		}
	case !isCommand(before):
		names = namesAfter(game, strings.TrimSuffix(before, typed))
	case strings.Contains(c.Args, "FILE"):
		typed = lastPath().FindString(before)
		names = paths(typed)
	case strings.Contains(c.Args, "PATH"):
		typed = lastPath().FindString(before)
		names = append(paths(typed), command.BuiltIn()...)
	case strings.Contains(c.Args, "NOUN"):
		names = game.Rules().Nouns()
	default:
		names = namesAfter(game, strings.TrimSuffix(before, typed))
	}
	return strings.TrimSuffix(before, typed), matching(names, typed)
}

// matching returns the names that start with what was typed: in the same case if there are any.
func matching(names []string, typed string) []string {
	var exact, loose []string
	for _, name := range names {
		switch {
		case name != report.Printable(name):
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

func paths(typed string) (found []string) {
	folder, _ := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that is not there has nothing to offer
	for _, entry := range entries {
		name := folder + entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		found = append(found, name)
	}
	return found
}

// namesAfter returns the names that may follow some code.
func namesAfter(game *runtime.Game, code string) (names []string) {
	if owner, isMember := strings.CutSuffix(code, "."); isMember && !strings.HasSuffix(owner, ".") {
		return members(game, owner)
	}
	for _, d := range game.Rules().Declarations() {
		names = append(names, d.Word)
	}
	if open := unclosed(code); open >= 0 {
		names = append(names, declaredMembers(game, lastWord().FindString(code[:open]))...)
	}
	return slices.AppendSeq(names, maps.Keys(game.Variables()))
}

// members returns what may follow code and a dot: its own members if we can tell what it is, and otherwise any.
func members(game *runtime.Game, code string) (names []string) {
	if call, isCall := strings.CutSuffix(code, ")"); isCall {
		code = call[:max(0, unclosed(call))]
	}
	name := lastWord().FindString(code)
	if variable, ok := game.Variables()[name]; ok {
		if shape, _, isRecord := variable.AsRecord(); isRecord {
			return shape.Names()
		}
		name = variable.String()
	}
	if names = declaredMembers(game, name); len(names) > 0 {
		return names
	}
	return game.Rules().Members()
}

func declaredMembers(game *runtime.Game, name string) (names []string) {
	found, _ := game.Rules().Lookup(name) // an unknown name has none
	for _, d := range found {
		names = append(names, d.Members...)
	}
	return names
}

// unclosed returns the place of the last "(" that is still open, or -1.
func unclosed(code string) int {
	depth := 0
	for i := len(code) - 1; i >= 0; i-- {
		switch code[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
