// Package runtime is how a Go program embeds Cowl: load a [Ruleset], start a [Game], and evaluate.
//
// A Ruleset is immutable and may be shared; a Game belongs to one goroutine. Nothing here panics, exits or prints.
// An error that the rules or their input cause is a [diag.List] or a [*diag.Diagnostic], with a place and a stable code;
// [diag.All] turns either into a list.
package runtime

import (
	"context"
	"io/fs"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/bug"
	"github.com/cowl-lang/cowl/runtime/internal/habit"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Loader reads rules. Its zero value is ready to use, and knows no built-in rulesets.
type Loader struct {
	// Library has a folder for each ruleset that [Named] and a bare use may load.
	Library fs.FS
	Limits  limit.Limits
	// Settings changes settings by name. Each value is an expression; for a setting that is a text, quotes are optional.
	Settings  map[string]string
	Functions []Function
	// ReadFiles lets [Text] and evaluated code use paths, from the working folder. Otherwise they reach only the Library.
	ReadFiles bool
}

func (l *Loader) folder() link.Place {
	if l.ReadFiles {
		return link.Place{Volume: link.Disk, Path: "."}
	}
	return link.Place{}
}

// Load reads sources as layers, lowest first, and reports all of their errors at once.
func (l Loader) Load(ctx context.Context, sources ...Source) (rules *Ruleset, err error) {
	defer contain(&err)
	for _, function := range l.Functions {
		if err := function.check(); err != nil {
			return nil, err
		}
	}
	stack := &link.Stack{Limits: l.Limits.OrDefaults()}
	if l.Library != nil {
		stack.Library = &link.Volume{FS: l.Library}
	}
	base := &Ruleset{loader: l}
	for _, source := range sources {
		base.top = source.addTo(ctx, &l, stack)
		if base.top == nil {
			return nil, stack.Faults.Sorted()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.Settings)) {
		Text(settingSource+name, settingPatch(stack, name, l.Settings[name])).add(ctx, &l, stack)
	}
	return base.over(ctx, stack)
}

// over returns the rules of a stack, loaded in the same way as r.
func (r *Ruleset) over(ctx context.Context, stack *link.Stack) (*Ruleset, error) {
	next, err := r.bindStack(ctx, stack)
	if err != nil {
		r.loader.showSettingsAsGiven(diag.All(err))
		habit.Advise(diag.All(err))
		return nil, err
	}
	r.loader.showSettingsAsGiven(next.warnings)
	return next, nil
}

func (r *Ruleset) bindStack(ctx context.Context, stack *link.Stack) (*Ruleset, error) {
	// With a layer unread, every name that it declares would be reported missing as well.
	if stack.Incomplete {
		return nil, stack.Faults.Sorted()
	}
	var bound *bind.Bound
	var inherited diag.List
	var linkFaults, bindFaults diag.List
	budget := link.Budget{Meter: limit.NewMeter(ctx, stack.Limits)}
	fault := budget.Within(func() {
		addsOneLayer := r.bound != nil && len(stack.Layers) == len(r.stack.Layers)+1
		if addsOneLayer && len(stack.Faults) == 0 {
			bound = r.bound.WithSheets(stack, budget)
			if bound != nil {
				inherited = r.warnings
				return
			}
		}
		var program *link.Program
		program, linkFaults = link.Link(stack, budget)
		bound, bindFaults = bind.Bind(program, budget, r.loader.hosted())
	})
	if fault != nil {
		return nil, diag.List{fault}
	}
	faults := slices.Concat(inherited, stack.Faults, linkFaults, bindFaults).Sorted()
	if faults.Failed() {
		return nil, slices.DeleteFunc(faults, func(d *diag.Diagnostic) bool { return d.Warning })
	}
	// Users cannot edit a built-in ruleset, and a value that only its tests read looks unread when they are not loaded.
	faults = slices.DeleteFunc(faults, func(d *diag.Diagnostic) bool {
		return d.Code == diag.Unread && stack.IsBuiltInSource(d.Pos.Source)
	})
	next := &Ruleset{loader: r.loader, top: r.top, stack: stack, bound: bound, warnings: faults}
	if err := next.checkSettings(ctx); err != nil {
		return nil, err
	}
	return next, nil
}

// contain keeps a bug in Cowl from taking its host down.
func contain(err *error) {
	if caught := recover(); caught != nil {
		if onBug != nil {
			onBug(caught)
		}
		*err = bug.Report(caught, diag.Pos{})
	}
}

// onBug lets this package's tests see a panic that contain would hide.
var onBug func(caught any)
