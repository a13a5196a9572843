package report

import (
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// An account is the telling of one action: runs of steps, between what it did.
type account struct {
	lines   []string
	steps   []string      // waiting to share a line
	actions []string      // the lines of the actions that it called
	secrets []value.Value // what secret questions were answered with
	own     bool          // it rolled or changed something itself
}

// deeds tells what was rolled and what changed. An action that did neither, such as weighing tactics, is left out.
func deeds(trace runtime.Trace) []string {
	var a account
	a.add(trace, "")
	return a.finish()
}

func (a *account) finish() []string {
	a.endSteps()
	return a.lines
}

func (a *account) endSteps() {
	a.lines, a.steps = append(a.lines, wrap(a.steps)...), nil
}

func (a *account) tell(lines ...string) {
	if len(lines) > 0 {
		a.endSteps()
		a.lines = append(a.lines, lines...)
	}
}

// add tells some happenings, and credits effects to the trait whose hook they are in.
func (a *account) add(trace runtime.Trace, credit string) {
	for i, h := range trace {
		switch {
		case h.Hidden || h.Kind == "ask" && h.Value == value.Bool(false): // nothing comes of an offer declined
		case h.Kind == "step" && slices.ContainsFunc(h.Inside, isSecret):
			a.secrets = append(a.secrets, h.Value)
		case h.Kind == "effect" && (i > 0 && isSecret(trace[i-1]) || slices.Contains(a.secrets, h.Value)):
		case h.Kind == "action":
			lines := action(h)
			a.actions = append(a.actions, lines...)
			a.tell(lines...)
		case h.Kind == "step":
			a.addStep(h, credit)
		case h.Kind == "roll":
			a.own, a.steps = true, append(a.steps, credit+Roll(h))
		case h.Kind == "effect" || h.Kind == "note" || h.Kind == "ask":
			a.own = true
			a.tell(credit + h.String())
		case h.Kind == "hook" && h.Label != "":
			a.add(h.Inside, h.Label+": ")
		case h.Kind != "stat":
			a.add(h.Inside, credit)
		}
	}
}

func (a *account) addStep(step *runtime.Happening, credit string) {
	var faces, changes []string
	var rest runtime.Trace
	for _, h := range step.Inside {
		switch h.Kind {
		case "roll":
			faces = append(faces, facesOf(h))
		case "modifier":
			if h.Detail != "+0" && h.Detail != "-0" {
				changes = append(changes, strings.Join(append([]string{h.String()}, facesIn(h.Inside)...), " "))
			}
			a.own = a.own || len(facesIn(h.Inside)) > 0
		case "bound":
			changes = append(changes, "its "+h.Label)
		default:
			rest = append(rest, h)
		}
	}
	// What a step calls comes before its value, and the hooks that adjust it come after.
	hooks := slices.IndexFunc(rest, func(h *runtime.Happening) bool { return h.Kind == "hook" })
	if hooks < 0 {
		hooks = len(rest)
	}
	a.add(rest[:hooks], credit)
	if text := stepText(step, valueBeforeHooks(step), faces, changes); text != "" {
		a.own, a.steps = a.own || len(faces) > 0, append(a.steps, credit+text)
	}
	a.add(rest[hooks:], credit)
}

// valueBeforeHooks returns a step's value as it was before any hook adjusted it, or "" if it was rolled again.
func valueBeforeHooks(step *runtime.Happening) string {
	for _, hook := range step.Inside {
		for _, h := range hook.Inside {
			switch {
			case hook.Kind != "hook" || h.Label != step.Label:
			case h.Kind == "effect":
				return h.Detail
			case h.Kind == "step":
				return ""
			}
		}
	}
	return step.Value.Filled()
}

// stepText returns a step in a few words, or "" if it tells a reader nothing.
func stepText(step *runtime.Happening, shown string, faces, changes []string) string {
	words := []string{step.Label}
	switch kind := step.Value.Kind(); {
	case len(faces)+len(changes) == 0 && (step.Detail == "" || shown == "" || kind != value.KindNumber && kind != value.KindBool):
		return ""
	case shown == "false":
		words = []string{"not", step.Label}
	case shown != "true" && shown != "":
		words = append(words, shorten(shown))
	}
	if words = append(words, faces...); len(changes) > 0 {
		words = append(words, "("+strings.Join(changes, ", ")+")")
	}
	return strings.Join(words, " ")
}

func action(h *runtime.Happening) []string {
	var a account
	a.add(h.Inside, "")
	if !a.own && h.Detail == "" && (len(a.actions) == 0 || strings.HasPrefix(h.Label, "turn(")) {
		return a.actions
	}
	lines, inside := []string{h.String()}, a.finish()
	if len(inside) == 1 && strings.HasPrefix(h.Label, "initiative(") { // there is one for each unit, every round
		return []string{lines[0] + ": " + inside[0]}
	}
	for _, text := range inside {
		lines = append(lines, indent+text)
	}
	return lines
}

func facesIn(trace runtime.Trace) (faces []string) {
	for h := range trace.All {
		if h.Kind == "roll" {
			faces = append(faces, facesOf(h))
		}
	}
	return faces
}

func facesOf(roll *runtime.Happening) string {
	if roll.Detail == "" {
		return "[" + shorten(roll.Value.String()) + "]"
	}
	return "[" + shorten(roll.Detail) + "]"
}

// Roll returns a roll with its faces, shortened if there are very many.
func Roll(roll *runtime.Happening) string {
	text := roll.Label + " → " + shorten(roll.Value.String())
	if faces := facesOf(roll); roll.Detail != "" && roll.Detail != roll.Value.String() && faces != roll.Value.String() {
		text += " " + faces
	}
	return text
}

func shorten(text string) string { return runewidth.Truncate(text, 2*pageWidth, "…") }

// wrap joins items with commas, in lines that fit the page.
func wrap(items []string) (lines []string) {
	for _, item := range items {
		last := len(lines) - 1
		if last >= 0 && runewidth.StringWidth(lines[last]+item) < pageWidth-4*len(indent) {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}
