package repl

import (
	"context"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/internal/session"
)

func splitCommand(entry string) (c command.Command, rest string, err error) {
	name, rest, _ := session.SplitCommand(entry)
	c, err = command.Find(name)
	return c, rest, err
}

func runCommand(ctx context.Context, s *command.Session, entry string) error {
	c, rest, err := splitCommand(entry)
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
		return command.Usagef("%v; see :help :%s", err, c.Name)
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

func takesCode(c command.Command) bool { return strings.Contains(c.Args, "CODE") }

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
