// Package starter fills in the templates that new files start from.
package starter

import (
	_ "embed" // for the starter of a whole game
	"io/fs"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// WholeGame is the kind of starter that stands on no other rules.
const WholeGame = "ruleset"

const folder, extension = "starters/", ".starter"

//go:embed ruleset.starter
var wholeGame Template

// A Template is rules with blanks: $USE, $NAME, $WORD, $TEXT and $FILE.
type Template string

// Offered returns the templates of some rulesets by kind. A later ruleset's replaces an earlier one's.
func Offered(rulesets ...fs.FS) (map[string]Template, error) {
	offered := map[string]Template{}
	for _, ruleset := range rulesets {
		paths, _ := fs.Glob(ruleset, folder+"*"+extension) // only a bad pattern fails
		for _, path := range paths {
			data, err := fs.ReadFile(ruleset, path)
			if err != nil {
				return nil, err
			}
			source, err := diag.Decode(path, data)
			if err != nil {
				return nil, err
			}
			offered[strings.TrimSuffix(strings.TrimPrefix(path, folder), extension)] = Template(source.Text)
		}
	}
	offered[WholeGame] = wholeGame
	return offered, nil
}

// Declares reports whether the template gives the name to something in the rules, and is not merely titled with it.
func (t Template) Declares() bool { return strings.Contains(string(t), "$WORD") }

// Fill returns the rules for a name. file is how a command line names them.
func (t Template) Fill(name, file string, uses []string) string {
	return strings.NewReplacer(
		"$USE", strings.Join(uses, "\n"), "$NAME", assist.AfterNoun(name), "$WORD", Word(name), "$TEXT", value.Text(name).Quoted(), "$FILE", file,
	).Replace(string(t))
}

// Word spells a name for an expression.
func Word(name string) string {
	word := strings.Join(words(name), "")
	if items, faults := lang.Parse(&diag.Source{Text: word}, limit.Limits{}.OrDefaults()); len(faults) == 0 && len(items) == 1 {
		if eval, ok := items[0].(*lang.Eval); ok {
			if _, isName := eval.Expr.(*lang.Name); isName {
				return word
			}
		}
	}
	return value.Text(name).Quoted()
}

// Slug spells a name for a file. It is "" if the name has no letter or digit.
func Slug(name string) string {
	const longest = 60
	slug := []rune(strings.ToLower(strings.Join(words(strings.NewReplacer("'", "", "’", "").Replace(name)), "-")))
	return string(slug[:min(len(slug), longest)])
}

func words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
}
