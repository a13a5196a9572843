package runtime

import (
	"context"
	"io/fs"
	"path/filepath"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Source is one layer of rules.
type Source struct {
	add func(context.Context, *Loader, *link.Stack) *link.Layer
}

func (s Source) addTo(ctx context.Context, l *Loader, stack *link.Stack) *link.Layer {
	if s.add == nil {
		stack.Faults = append(stack.Faults, diag.New(diag.Pos{}, diag.Host, "a source of rules is empty, or has no file system"))
		return nil
	}
	return s.add(ctx, l, stack)
}

// Named is one of the rulesets in the [Loader]'s Library.
func Named(name string) Source {
	return Source{func(ctx context.Context, _ *Loader, stack *link.Stack) *link.Layer {
		return stack.AddNamed(ctx, name, diag.Pos{})
	}}
}

// Path is a file or folder on this machine. Its rules may use other paths.
func Path(path string) Source { return at(link.Disk, filepath.ToSlash(filepath.Clean(path))) }

// FS is a file or folder in fsys, which is all that its rules can see besides the Library.
func FS(fsys fs.FS, path string) Source {
	if fsys == nil {
		return Source{}
	}
	return at(&link.Volume{FS: fsys}, path)
}

func at(volume *link.Volume, path string) Source {
	return Source{func(ctx context.Context, _ *Loader, stack *link.Stack) *link.Layer {
		return stack.Add(ctx, link.Place{Volume: stack.SharedVolume(volume), Path: path}, diag.Pos{})
	}}
}

// Text is rules given directly, as a layer over all those before it. Messages call it name.
func Text(name, text string) Source {
	return Source{func(ctx context.Context, l *Loader, stack *link.Stack) *link.Layer {
		items, faults := parse(name, text, stack.Limits)
		stack.Faults = append(stack.Faults, faults...)
		return stack.AddItems(ctx, name, items, l.folder(), true)
	}}
}

func parse(name, text string, limits limit.Limits) ([]lang.Item, diag.List) {
	source, err := decode(name, text, limits)
	if err != nil {
		return nil, diag.All(err)
	}
	return lang.Parse(source, limits)
}

// parseList reads an input that is a list without its brackets.
func parseList(text string, limits limit.Limits) (lang.Expr, error) {
	source, err := decode(inputName, text, limits)
	if err != nil {
		return nil, err
	}
	list, fault := lang.ParseList(source, limits)
	if fault != nil {
		return nil, fault
	}
	return list, nil
}

func decode(name, text string, limits limit.Limits) (*diag.Source, error) {
	if len(text) > limits.FileBytes {
		return nil, limit.Exceeded(limits.FileBytes, "bytes in a file")
	}
	return diag.Decode(name, []byte(text))
}
