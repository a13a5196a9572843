package prompt

import (
	"context"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang"
)

// IsCommand reports whether an entry is a command, and not code.
func IsCommand(entry string) bool {
	_, _, ok := session.SplitCommand(entry)
	return ok
}

// Unfinished reports whether an entry needs more lines.
func (s *Session) Unfinished(entry string) bool {
	if IsCommand(entry) {
		c, rest, err := s.splitCommand(entry)
		return err == nil && takesCode(c) && lang.Unfinished(rest)
	}
	return !s.IsChoice(entry) && lang.Unfinished(entry)
}

func (s *Session) splitCommand(entry string) (c Command, rest string, err error) {
	name, rest, _ := session.SplitCommand(entry)
	c, err = s.find(name)
	return c, rest, err
}

func (s *Session) runCommand(ctx context.Context, entry string) error {
	c, rest, err := s.splitCommand(entry)
	if err != nil {
		return err
	}
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	run := c.Setup(flags)
	if !takesCode(c) {
		rest = withoutComment(rest)
	}
	flagWords, rest := takeFlags(rest, flags)
	if err := flags.Parse(flagWords); err != nil {
		return Usagef("%v; see :help :%s", err, c.Name)
	}
	args := []string{rest}
	if c.Repeats() {
		args = word.FindAllString(rest, -1)
		for i, arg := range args {
			args[i] = unquote(arg)
		}
	}
	args, err = c.Arguments(args)
	if err != nil {
		return err
	}
	return run(ctx, s, args)
}

var (
	word     = regexp.MustCompile(`("[^"]*"|\S)+`)
	longFlag = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^--(\pL[\w-]*)(=|$)`)
	})
)

func takesCode(c Command) bool { return strings.Contains(c.Args, "CODE") }

func withoutComment(line string) string {
	for _, span := range word.FindAllStringIndex(line, -1) {
		if line[span[0]:span[1]] == "#" {
			return line[:span[0]]
		}
	}
	return line
}

func unquote(word string) string { return strings.ReplaceAll(word, `"`, "") }

// takeFlags returns the flags in a line, and the rest of it just as it was typed, since that may be code.
func takeFlags(line string, flags *pflag.FlagSet) (flagWords []string, rest string) {
	from := 0
	wantsValue := false
	for _, span := range word.FindAllStringIndex(line, -1) {
		text := line[span[0]:span[1]]
		flag, isFlag := flagOf(text, flags)
		if !isFlag && !wantsValue {
			continue
		}
		wantsValue = !wantsValue && flag != nil && flag.NoOptDefVal == "" && !strings.Contains(text, "=")
		flagWords = append(flagWords, unquote(text))
		rest += line[from:span[0]]
		from = span[1]
	}
	return flagWords, rest + line[from:]
}

// flagOf reports whether a word is a flag. An unknown one is nil.
func flagOf(word string, flags *pflag.FlagSet) (flag *pflag.Flag, isFlag bool) {
	if parts := longFlag().FindStringSubmatch(word); parts != nil {
		return flags.Lookup(parts[1]), true
	}
	if len(word) == 2 && word[0] == '-' {
		flag = flags.ShorthandLookup(word[1:])
	}
	return flag, flag != nil
}
