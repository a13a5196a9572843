package cli

import (
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/session"
)

// sharedFlags are the flags that shape a session, as they were typed.
type sharedFlags struct {
	layers, settings, dice, cards []string
	seed                          string
}

func (f *sharedFlags) declare(flags *pflag.FlagSet, which prompt.Shared) {
	if which&prompt.RuleFlags != 0 {
		flags.StringArrayVarP(&f.layers, "rules", "r", nil, "add a layer of rules, built in or on disk, by `NAME|PATH`; repeats")
		flags.StringArrayVar(&f.settings, "set", nil, "change a setting, as `name=value`; repeats")
	}
	if which&prompt.SeedFlag != 0 {
		flags.StringVar(&f.seed, "seed", "", "roll from seed `N`, so that the run can be repeated")
	}
	if which&prompt.ScriptFlags != 0 {
		flags.StringArrayVar(&f.dice, "dice", nil, "the next `FACES` to come up, like 2,4,5")
		flags.StringArrayVar(&f.cards, "cards", nil, "the next `CARDS` to be drawn, like QH,6C")
	}
}

func (f *sharedFlags) apply(s *command.Session) (err error) {
	s.Rules = prompt.Rules{Layers: f.layers, Settings: map[string]string{}}
	for _, setting := range f.settings {
		name, formula, _ := strings.Cut(setting, "=")
		name, formula = strings.TrimSpace(name), strings.TrimSpace(formula)
		if name == "" || formula == "" {
			return prompt.Usagef("--set takes name=value, not %q", setting)
		}
		s.Rules.Settings[name] = formula
	}
	s.Dice, err = session.ParseFaces(session.Items(strings.Join(f.dice, ",")))
	if err != nil {
		return err
	}
	s.Cards = session.Items(strings.Join(f.cards, ","))
	s.Seed = prompt.ShortSeed()
	s.Seeded = f.seed != ""
	if s.Seeded {
		s.Seed, err = prompt.ParseSeed(f.seed)
	}
	return err
}

var flagShaped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(--$|--\pL|-\pL$|-\pL=)`)
})

// escapeCode puts a space before each word that starts with a minus but is no flag, so that it is read as code.
func escapeCode(words []string, flags *pflag.FlagSet) {
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		word := words[i]
		if !strings.HasPrefix(word, "-") || word == "-" {
			continue
		}
		flag := flags.Lookup(strings.TrimLeft(word, "-"))
		joined := false // its value is in the same word, as in -n100
		if flag == nil && word[1] != '-' {
			flag = flags.ShorthandLookup(word[1:2])
			joined = len(word) > 2
		}
		switch {
		case flag != nil && !joined:
			if flag.NoOptDefVal == "" {
				i++ // its value
			}
		case flagShaped().MatchString(word):
		case flag == nil || flag.NoOptDefVal != "" || strings.ContainsAny(word, "( "):
			words[i] = " " + word
		}
	}
}
