package session

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// scripting makes the Run of :dice or :cards. It calls a built-in, which unlike Game.FixDice is a step that can be undone.
func scripting(builtIn string, read func(words []string) ([]value.Value, error)) func(context.Context, *Step, string) error {
	return func(ctx context.Context, st *Step, argument string) error {
		game := st.session.game
		switch argument {
		case "":
		case "clear":
			game.ClearScript()
		default:
			args, err := read(Items(argument))
			if err != nil {
				return err
			}
			if _, err := game.Call(ctx, builtIn, args, nil); err != nil {
				return err
			}
		}
		st.notify("Next to come up: %s", cmp.Or(Scripted(game), "whatever chance brings"))
		return nil
	}
}

func faceValues(words []string) (values []value.Value, err error) {
	faces, err := ParseFaces(words)
	for _, face := range faces {
		values = append(values, value.Int(face))
	}
	return values, err
}

func cardValues(names []string) (values []value.Value, err error) {
	for _, name := range names {
		values = append(values, value.Text(name))
	}
	return values, nil
}

// Scripted lists the faces and cards that are waiting.
func Scripted(game *runtime.Game) string {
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
			return nil, usagef("the faces of dice are whole numbers like 2,4,5, not %q", word)
		}
		faces = append(faces, face)
	}
	return faces, nil
}
