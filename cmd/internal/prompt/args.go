package prompt

import (
	"regexp"
	"strings"
)

// Repeats reports whether the command takes a list of arguments, and not one phrase.
func (c Command) Repeats() bool { return strings.HasSuffix(strings.TrimSuffix(c.Args, "]"), "...") }

// Arguments returns what Run is to be given for some words, or why they do not fit.
func (c Command) Arguments(words []string) ([]string, error) {
	phrase := strings.TrimSpace(strings.Join(words, " "))
	switch {
	case c.Args == "" && phrase != "":
		return nil, Usagef("%s takes no arguments, but was given %q", c.Name, phrase)
	case c.Args != "" && phrase == "" && !strings.HasPrefix(c.Args, "["):
		return nil, Usagef("%s needs %s", c.Name, c.Args)
	case c.Repeats():
		return words, nil
	}
	return []string{phrase}, nil
}

var plainWord = regexp.MustCompile(`^[\w./+=,:@-]+$`)

// ShellWord quotes a word for a command that we suggest.
func ShellWord(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case !strings.ContainsAny(word, "\"$`\\!"):
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
