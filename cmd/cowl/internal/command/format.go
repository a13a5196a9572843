package command

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

var format = prompt.Command{
	Name: "fmt", Args: "[PATH...]", In: prompt.CLI,
	Short: "Tidy the layout of rules",
	Long: `Tidy the indents, spacing and tables of rules, and name each file that changes.
Each PATH is a .cowl file, or a folder of them. With none, or with -, standard input is tidied to standard output.
A file keeps its encoding and line endings, and one with a syntax error is left as it is.`,
	Example: `cowl fmt house.cowl
cowl fmt --check examples`,
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		options := new(formatOptions)
		flags.BoolVar(&options.check, "check", false, "change nothing, and fail if a file is not tidy")
		return options.run
	},
}

type formatOptions struct{ check bool }

const standardInput = "standard input"

func (o *formatOptions) run(ctx context.Context, s *prompt.Session, paths []string) (failure error) {
	if len(paths) == 0 {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return prompt.Usagef("name the files or folders to tidy, like cowl fmt house.cowl")
		}
		paths = []string{"-"}
	}
	note := func(err error) {
		if err == nil {
			return
		}
		failure = prompt.ErrReported
		if !errors.Is(err, prompt.ErrReported) {
			s.Err.Faults(diag.All(err))
		}
	}
	for _, path := range paths {
		if path == "-" {
			note(o.formatInput(s))
			continue
		}
		files, err := ruleFiles(path)
		note(err)
		for _, file := range files {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			note(o.formatFile(s, file))
		}
	}
	return failure
}

// ruleFiles returns a .cowl file itself, or the .cowl files of a folder that are not hidden.
func ruleFiles(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, "read", err)
	}
	if !info.IsDir() {
		// Some tables and notes parse as rules, and cowl fmt * would turn their 1,200 into 1, 200.
		if !isCowlFile(path) {
			return nil, diag.New(diag.Pos{}, diag.File, "%s is not a .cowl file, so it is left as it is", path)
		}
		return []string{path}, nil
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(path, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fileError(file, "read", err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && isCowlFile(name):
			files = append(files, file)
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = diag.New(diag.Pos{}, diag.File, "%s has no .cowl files", path)
	}
	return files, err
}

func isCowlFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".cowl") }

func (o *formatOptions) formatInput(s *prompt.Session) error {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, int64(limit.Limits{}.OrDefaults().FileBytes)+1))
	if err != nil {
		return fileError(standardInput, "read", err)
	}
	tidy, err := tidied(standardInput, data)
	switch {
	case err != nil:
		return err
	case !o.check:
		_, _ = s.Out.Write(tidy) // the printer keeps a failure, and it is reported on the way out
	case !bytes.Equal(tidy, data):
		s.Out.Line(standardInput)
		return prompt.ErrReported
	}
	return nil
}

func (o *formatOptions) formatFile(s *prompt.Session, path string) error {
	data, err := readSave(path)
	if err != nil {
		return fileError(path, "read", err)
	}
	tidy, err := tidied(path, data)
	if err != nil || bytes.Equal(tidy, data) {
		return err
	}
	if o.check {
		s.Out.Line(path)
		return prompt.ErrReported
	}
	if err := disk.WriteFile(path, tidy); err != nil {
		return fileError(path, "changed", err)
	}
	s.Out.Line(path)
	return nil
}

// tidied returns a file's bytes as they are after formatting.
func tidied(name string, data []byte) ([]byte, error) {
	if most := (limit.Limits{}).OrDefaults().FileBytes; len(data) > most {
		return nil, limit.Exceeded(most, "bytes in "+name)
	}
	source, err := diag.Decode(name, data)
	if err != nil {
		return nil, err
	}
	text, err := lang.Format(source)
	if err != nil || text == source.Text {
		return data, err
	}
	// Writing UTF-8 instead would make a wrong guess at an old code page permanent.
	if tidy, ok := diag.EncodeLike(data, text); ok {
		return tidy, nil
	}
	return nil, diag.New(diag.Pos{}, diag.File, "%s mixes encodings, so tidying it could spoil some of its letters", name).
		WithFix("save it as UTF-8 first")
}
