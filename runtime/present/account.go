package present

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// An account tells what was rolled and what changed inside one action, for rules that say nothing themselves.
type account struct {
	lines   Narration
	pending []string      // rolls and steps that will share a line
	called  Narration     // those of the lines that belong to the actions that this one called
	secrets []value.Value // the values of steps that asked a secret question
	acted   bool          // the action itself rolled or changed something
	// unfinished says that the trace stops at a question, so an action that has words of its own may yet say them.
	unfinished bool
}

func accountOf(trace runtime.Trace, unfinished bool) *account {
	a := &account{unfinished: unfinished}
	a.add(trace, "")
	a.flush()
	return a
}

// flush turns the pending rolls and steps into lines.
func (a *account) flush() {
	for _, text := range joinIntoLines(a.pending) {
		a.lines = append(a.lines, Line{Kind: Roll, Text: text})
	}
	a.pending = nil
}

func (a *account) addLines(lines ...Line) {
	if len(lines) > 0 {
		a.flush()
		a.lines = append(a.lines, lines...)
	}
}

// add tells some happenings. Inside a trait's hook, prefix names the trait.
func (a *account) add(trace runtime.Trace, prefix string) {
	for i, h := range trace {
		followsSecret := i > 0 && isSecret(trace[i-1])
		switch {
		case h.Hidden, h.Kind == "stat":
		case h.Kind == "ask" && h.Value == value.Bool(false):
			// Nothing comes of an offer that is declined.
		case h.Kind == "step" && slices.ContainsFunc(h.Inside, isSecret):
			a.secrets = append(a.secrets, h.Value)
		case h.Kind == "effect" && (followsSecret || slices.Contains(a.secrets, h.Value)):
			// It stores a secret answer.
		case h.Kind == "action":
			lines := a.actionLines(h)
			a.called = append(a.called, lines...)
			a.addLines(lines...)
		case h.Kind == "event" && h.Speaks:
			a.addLines(a.briefLines(h.Inside)...)
		case h.Kind == "step":
			a.addStep(h, prefix)
		case h.Kind == "roll":
			a.acted = true
			a.pending = append(a.pending, prefix+rollText(h))
		case isChange(h):
			a.acted = true
			a.addLines(Line{Kind: Change, Text: prefix + h.String()})
		case h.Kind == "hook" && h.Label != "":
			a.add(h.Inside, h.Label+": ")
		default:
			a.add(h.Inside, prefix)
		}
	}
}

func (a *account) addStep(step *runtime.Happening, prefix string) {
	var faces, adjustments []string
	var rest runtime.Trace
	for _, h := range step.Inside {
		switch h.Kind {
		case "roll":
			a.acted = true
			faces = append(faces, facesOf(h))
		case "modifier":
			rolled := facesIn(h.Inside)
			if len(rolled) > 0 {
				a.acted = true
			}
			if !isIdle(h) {
				adjustments = append(adjustments, strings.Join(append([]string{h.String()}, rolled...), " "))
			}
		case "rounded":
			adjustments = append(adjustments, "rounded")
		case "bound":
			adjustments = append(adjustments, "its "+h.Label)
		default:
			rest = append(rest, h)
		}
	}

	// What a step calls comes before its value, and the hooks that adjust it come after.
	firstHook := slices.IndexFunc(rest, func(h *runtime.Happening) bool { return h.Kind == "hook" })
	if firstHook < 0 {
		firstHook = len(rest)
	}
	a.add(rest[:firstHook], prefix)
	if text := stepText(step, faces, adjustments); text != "" {
		a.pending = append(a.pending, prefix+text)
	}
	a.add(rest[firstHook:], prefix)
}

// isIdle reports whether a modifier is seen to have changed nothing: it adds 0, or is a limit that the value is not at.
func isIdle(modifier *runtime.Happening) bool {
	isLimit := strings.HasPrefix(modifier.Detail, "at ")
	isReached := strings.HasSuffix(modifier.Detail, " "+modifier.Value.Quoted())
	return modifier.Detail == "+0" || modifier.Detail == "-0" || isLimit && !isReached
}

// valueBeforeHooks returns a step's value as it was before any hook adjusted it, or "" if it was rolled again.
func valueBeforeHooks(step *runtime.Happening) string {
	for _, hook := range step.Inside {
		if hook.Kind != "hook" {
			continue
		}
		for _, h := range hook.Inside {
			switch {
			case h.Label == step.Label && h.Kind == "effect":
				return h.Detail
			case h.Label == step.Label && h.Kind == "step":
				return ""
			}
		}
	}
	return step.Value.Filled()
}

// stepText returns a step in a few words, or "" if it tells a reader nothing.
func stepText(step *runtime.Happening, faces, adjustments []string) string {
	shown := valueBeforeHooks(step)
	kind := step.Value.Kind()
	isFigure := step.Detail != "" && shown != "" && (kind == value.KindNumber || kind == value.KindBool)
	if !isFigure && len(faces) == 0 && len(adjustments) == 0 {
		return ""
	}
	var words []string
	switch shown {
	case "false":
		words = []string{"not", step.Label}
	case "true", "":
		words = []string{step.Label}
	default:
		words = []string{step.Label, shorten(shown)}
	}
	words = append(words, faces...)
	if len(adjustments) > 0 {
		words = append(words, "("+strings.Join(adjustments, ", ")+")")
	}
	return strings.Join(words, " ")
}

// actionLines tells an action and what happened inside it. One that did nothing, such as weighing tactics, has no lines.
func (a *account) actionLines(action *runtime.Happening) Narration {
	if action.Speaks {
		return a.briefLines(action.Inside)
	}
	inside := accountOf(action.Inside, a.unfinished)
	stopped := action.Detail != ""
	if !inside.acted && !stopped && (len(inside.called) == 0 || strings.HasPrefix(action.Label, "turn(")) {
		return inside.called
	}
	heading := Line{Kind: Action, Text: action.String()}
	// Every unit rolls initiative in every round, so it gets just one line.
	if len(inside.lines) == 1 && strings.HasPrefix(action.Label, "initiative(") {
		heading.Text += ": " + inside.lines[0].Text
		return Narration{heading}
	}
	lines := Narration{heading}
	for _, line := range inside.lines {
		line.Depth++
		lines = append(lines, line)
	}
	return lines
}

// briefLines tells an action or event that has words of its own, but has said none so far. Its steps are the rules' business, so
// only what was rolled and what changed is told.
func (a *account) briefLines(trace runtime.Trace) (lines Narration) {
	isSecret := hasSecret(trace)
	for _, h := range trace {
		switch {
		case h.Hidden, h.Kind == "ask":
		case h.Kind == "action":
			lines = append(lines, a.actionLines(h)...)
		case h.Kind == "roll":
			lines = append(lines, Line{Kind: Roll, Text: Words(rollText(h))})
		case isChange(h) && a.unfinished && h.Kind != "news":
		case isChange(h) && !isSecret:
			lines = append(lines, Line{Kind: Change, Text: changeText(h)})
		case !isSecret:
			lines = append(lines, a.briefLines(h.Inside)...)
		}
	}
	return lines
}

// changeText puts a change in a player's words: "Ace.Body" is "Ace's Body".
func changeText(change *runtime.Happening) string {
	told := *change
	if dot := strings.LastIndex(told.Label, "."); told.Kind == "effect" && dot >= 0 {
		told.Label = strings.TrimPrefix(told.Label[:dot]+"'s ", "game's ") + told.Label[dot+1:]
	}
	if told.Kind != "effect" {
		return strings.TrimSuffix(Words(told.String()), ".") + "."
	}
	return Words(told.String())
}

func facesIn(trace runtime.Trace) []string {
	var faces []string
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

// rollText returns a roll and its result, with the faces unless they would only repeat the result.
func rollText(roll *runtime.Happening) string {
	result := roll.Value.String()
	faces := facesOf(roll)
	text := roll.Label + " → " + shorten(result)
	if roll.Detail != "" && roll.Detail != result && faces != result {
		text += " " + faces
	}
	return text
}
