package command

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

var seed = Command{
	Name: "seed", Args: "[N]", In: REPL,
	Short: "Show the seed, or start the dice again from a new one",
	Setup: plain(onGame(func(_ context.Context, s *Session, game *runtime.Game, text string) error {
		if text == "" && s.resumed {
			s.Out.Line("The dice go on from the saved game.")
			return nil
		}
		if text == "" {
			s.Out.Linef("seed %d", s.Seed)
			return nil
		}
		n, err := ParseSeed(text)
		if err == nil {
			s.Seed = n
			s.Seeded = true
			s.resumed = false
			game.Seed(n)
		}
		return err
	})),
}

var dice = Command{
	Name: "dice", Args: "[FACES|clear]", In: REPL,
	Short:   "Give the faces of real dice, to come up next",
	Example: ":dice 6 4 1\n:dice clear",
	Setup: plain(scripting(func(words []string) (string, error) {
		_, err := ParseFaces(words)
		return "fix_dice(" + strings.Join(words, ", ") + ")", err
	})),
}

var cards = Command{
	Name: "cards", Args: "[CARDS|clear]", In: REPL,
	Short:   "Give real cards, to be drawn next",
	Example: ":cards QH 6C",
	Setup: plain(scripting(func(words []string) (string, error) {
		for i, word := range words {
			words[i] = value.Text(word).Quoted()
		}
		return "fix_cards(" + strings.Join(words, ", ") + ")", nil
	})),
}

// scripting makes the Run of :dice or :cards. They go through code so that they are steps that can be undone.
func scripting(codeFor func(words []string) (string, error)) Run {
	return onGame(func(ctx context.Context, s *Session, game *runtime.Game, text string) error {
		switch text {
		case "":
		case "clear":
			game.ClearScript()
		default:
			code, err := codeFor(Items(text))
			if err == nil {
				_, err = game.Eval(ctx, code)
			}
			if err != nil {
				return err
			}
		}
		s.Err.Line("Next to come up: " + cmp.Or(scriptOf(game), "whatever chance brings"))
		return nil
	})
}

// scriptOf lists the faces and cards that are waiting.
func scriptOf(game *runtime.Game) string {
	faces, cards := game.Scripted()
	var words []string
	for _, face := range faces {
		words = append(words, strconv.FormatInt(face, 10))
	}
	return strings.Join(append(words, cards...), ", ")
}

// Items splits a list at its commas and spaces.
func Items(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// ParseFaces reads the faces of dice.
func ParseFaces(words []string) (faces []int64, err error) {
	for _, word := range words {
		face, err := strconv.ParseInt(word, 10, 64)
		if err != nil {
			return nil, Usagef("the faces of dice are whole numbers like 2,4,5, not %q", word)
		}
		faces = append(faces, face)
	}
	return faces, nil
}

// ParseSeed reads a seed.
func ParseSeed(text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, Usagef("a seed is a whole number from 0 up, not %q", text)
	}
	return n, nil
}
