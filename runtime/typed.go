package runtime

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// typedInputs are the declarations of a game's inputs, item by item.
type typedInputs [][]*link.Typed

func (r *Ruleset) parseTyped(declared []string) typedInputs {
	inputs := make(typedInputs, len(declared))
	for i, text := range declared {
		items, faults := parse(inputName, text, r.stack.Limits)
		for _, item := range items {
			inputs[i] = append(inputs[i], &link.Typed{Item: item, Text: item.Source()})
		}
		if len(faults) > 0 {
			return nil // only a damaged save has such text, and loading it says so
		}
	}
	return inputs
}

func (inputs typedInputs) items() []*link.Typed { return slices.Concat(inputs...) }

// texts returns what is left of each input, without those that have nothing left.
func (inputs typedInputs) texts() (declared []string) {
	for _, input := range inputs {
		var texts []string
		for _, typed := range input {
			if typed.Text != "" {
				texts = append(texts, typed.Text)
			}
		}
		if len(texts) > 0 {
			declared = append(declared, strings.Join(slices.Compact(texts), "\n"))
		}
	}
	return declared
}

// redeclared returns base with the declarations of earlier inputs on top.
func redeclared(ctx context.Context, base *Ruleset, declared []string) (*Ruleset, error) {
	if len(declared) == 0 {
		return base, nil
	}
	sources := make([]Source, len(declared))
	for i, text := range declared {
		sources[i] = Text(inputName, text)
	}
	return base.With(ctx, sources...)
}

// A retyping is what became of a game's declarations on top of other rules.
type retyping struct {
	rules    *Ruleset
	declared []string
	lost     []string
	warnings diag.List
}

// retype applies a game's typed declarations to r. old outlines the rules that they were typed over.
// It leaves out those that r's files have too, and those that do not load.
func (r *Ruleset) retype(ctx context.Context, declared []string, old *outline) (retyping, error) {
	result := retyping{declared: declared}
	if inputs := r.parseTyped(declared); inputs != nil {
		edit := link.Edit{Stack: r.stack, Program: r.bound.Program}
		if old != nil {
			edit.OldDigests = old.Digests
			edit.OldPatched = old.Patched
		}
		result.warnings = edit.Reconcile(inputs.items())
		result.declared = inputs.texts()
	}
	for {
		var err error
		result.rules, err = redeclared(ctx, r, result.declared)
		if err == nil || isOverBudget(err) {
			return result, err
		}
		inputs := r.parseTyped(result.declared)
		lost := inputs.removeFaulty(diag.All(err))
		if len(lost) == 0 {
			lost = r.removeFirstToFail(ctx, inputs)
		}
		if len(lost) == 0 {
			return result, err
		}
		result.lost = append(result.lost, lost...)
		result.declared = inputs.texts()
	}
}

func isOverBudget(err error) bool {
	return slices.ContainsFunc(diag.All(err), func(fault *diag.Diagnostic) bool {
		return fault.Code == diag.Canceled || fault.Code == diag.Limit || fault.Code == diag.Internal
	})
}

// removeFaulty removes each item that has a fault in it. For a fault in a file, it removes the items that the fault's
// notes point to. It returns a description of each removed item.
func (inputs typedInputs) removeFaulty(faults diag.List) (lost []string) {
	for _, fault := range faults {
		places := []diag.Pos{fault.Pos}
		if !isTyped(fault.Pos) {
			for _, note := range fault.Related {
				places = append(places, note.Pos)
			}
		}
		for _, typed := range inputs.items() {
			if typed.Text != "" && slices.ContainsFunc(places, func(pos diag.Pos) bool { return isInside(pos, typed) }) {
				lost = append(lost, remove(typed, fault))
			}
		}
	}
	return lost
}

func isTyped(pos diag.Pos) bool { return pos.Known() && pos.Source.Name == inputName }

func isInside(pos diag.Pos, typed *link.Typed) bool {
	start := typed.Item.Pos()
	if !isTyped(pos) || pos.Source.Text != start.Source.Text {
		return false
	}
	return start.Offset <= pos.Offset && pos.Offset < start.Offset+len(typed.Text)
}

// removeFirstToFail removes the first input after which the rules do not load, for a fault that points to no input.
func (r *Ruleset) removeFirstToFail(ctx context.Context, inputs typedInputs) (lost []string) {
	for i, input := range inputs {
		_, err := redeclared(ctx, r, inputs[:i+1].texts())
		if err == nil {
			continue
		}
		if isOverBudget(err) {
			return nil
		}
		for _, typed := range input {
			lost = append(lost, remove(typed, diag.All(err)[0]))
		}
		break
	}
	return lost
}

func remove(typed *link.Typed, fault *diag.Diagnostic) (lost string) {
	firstLine, _, _ := strings.Cut(typed.Text, "\n")
	typed.Text = ""
	return "the typed " + cmp.Or(link.Title(typed.Item), firstLine) + ": " + fault.Message
}
