package engine

import (
	"context"
	"maps"
	"slices"
	"unicode/utf16"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// A place is a file in the editor, and perhaps the cursor. The page counts in UTF-16 units, and Go in bytes.
type place struct {
	project
	File   string
	Offset int
}

func (p place) text() string { return p.Files[p.File] }

func (p place) byteOffset() int {
	units := utf16.Encode([]rune(p.text()))
	return len(string(utf16.Decode(units[:min(p.Offset, len(units))])))
}

func pageOffset(text string, byteOffset int) int {
	return len(utf16.Encode([]rune(text[:min(byteOffset, len(text))])))
}

func (c call) check(ctx context.Context, p place) (messages []message, _ error) {
	rules, err := c.load(ctx, p.Files, p.rules())
	faults := diag.All(err)
	if err == nil {
		problems, err := rules.Problems(ctx)
		warnings := slices.DeleteFunc(rules.Warnings(), func(w *diag.Diagnostic) bool { return !p.holds(w.Pos) })
		faults = slices.Concat(warnings, problems, diag.All(err))
		for _, test := range rules.Tests(ctx) {
			if test.Pos.Known() && test.Pos.Source.Name == p.File {
				faults = append(faults, diag.All(test.Check(ctx))...)
			}
		}
	}
	for _, fault := range faults.Sorted() {
		messages = append(messages, p.messageOf(fault))
	}
	return messages, ctx.Err()
}

// view returns the best rules that there are for a project, which may have errors.
func (c call) view(ctx context.Context, p project) assist.View {
	rules, err := c.load(ctx, p.Files, p.rules())
	if err == nil {
		return assist.View{Rules: rules, Rulesets: prompt.BuiltIn()}
	}
	if recent := c.recentView(p); recent.Rules != nil {
		return recent
	}
	rules = assist.Salvage(diag.All(err), func(edited map[string]string) (*runtime.Ruleset, diag.List) {
		files := maps.Clone(p.Files)
		maps.Copy(files, edited)
		c.loading.Lock()
		defer c.loading.Unlock()
		rules, err := c.read(context.WithoutCancel(ctx), files, p.rules()) // not kept, since these are not the user's rules
		return rules, diag.All(err)
	})
	return assist.View{Rules: rules, Freshness: assist.Partial, Rulesets: prompt.BuiltIn()}
}

// recentView returns the rules that last loaded, if any have.
func (c call) recentView(p project) assist.View {
	c.loading.Lock()
	defer c.loading.Unlock()
	return assist.View{Rules: c.lastGood[p.Layer], Freshness: assist.LastGood, Rulesets: prompt.BuiltIn()}
}

func (c call) complete(ctx context.Context, p place) (assist.Completion, error) {
	view := c.recentView(p.project) // half a word never loads, so there is no use in waiting for that
	if view.Rules == nil {
		view = c.view(ctx, p.project)
	}
	completion := view.Complete(p.text(), p.byteOffset())
	completion.Start = pageOffset(p.text(), completion.Start)
	return completion, nil
}

// hover has no subjects if there is no name at the place.
func (c call) hover(ctx context.Context, p place) (assist.Hover, error) {
	hover, _ := c.view(ctx, p.project).Hover(ctx, p.text(), p.byteOffset())
	hover.Start = pageOffset(p.text(), hover.Start)
	hover.End = pageOffset(p.text(), hover.End)
	return hover, nil
}

func (call) format(_ context.Context, p place) (string, error) {
	source, err := diag.Decode(p.File, []byte(p.text()))
	if err != nil {
		return "", err
	}
	return lang.Format(source)
}

type rawFile struct {
	Name string
	Data []byte
}

// decode reads a file that the user opens, however it was saved.
func (call) decode(_ context.Context, file rawFile) (string, error) {
	source, err := diag.Decode(file.Name, file.Data)
	if err != nil {
		return "", err
	}
	return source.Text, nil
}
