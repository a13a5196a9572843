package report

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

const (
	pageWidth = 100
	indent    = "  "
)

// A Teller tells a fight one step at a time: in the rules' words if they say anything, and otherwise in its own.
type Teller struct {
	Out Printer
	Why bool // give the whole trace

	told  []line   // of the step under way
	asked []string // its questions whose answers are on the screen
	after []line   // what followed the deciding of the fight, held back for Ending
}

type line struct {
	style Style
	text  string
}

// SoFar tells the start of a step that is waiting for an answer. Tell will not repeat it.
// Once a secret has been kept, only the rules themselves may tell what follows.
func (t *Teller) SoFar(trace runtime.Trace) {
	if !keepsSecret(trace) || !t.Why && len(Said(trace)) > 0 {
		t.goOn(trace)
	} else if len(t.told) == 0 && trace[0].Kind == "round" {
		t.goOn(trace[:1])
	}
}

// Asked notes a question that the user has seen and answered, so that the step does not tell it again.
func (t *Teller) Asked(question string) { t.asked = append(t.asked, question) }

func isSecret(h *runtime.Happening) bool { return h.Kind == "ask" && h.Hidden }

func keepsSecret(trace runtime.Trace) bool {
	return slices.ContainsFunc(slices.Collect(trace.All), isSecret)
}

func (t *Teller) goOn(trace runtime.Trace) {
	lines, repeats := t.lines(trace), t.repeats(trace)
	same := 0
	for same < min(len(lines), len(t.told)) && lines[same] == t.told[same] {
		same++
	}
	for _, l := range lines[same:] {
		if !slices.ContainsFunc(repeats, func(text string) bool { return strings.HasSuffix(l.text, text) }) {
			t.Out.In(l.style).Line(l.text)
		}
	}
	t.told = lines
}

// repeats returns the lines that would only repeat what was just asked and answered.
func (t *Teller) repeats(trace runtime.Trace) (texts []string) {
	for h := range trace.All {
		if h.Kind == "ask" && !t.Why && slices.Contains(t.asked, h.Label) {
			texts = append(texts, h.String())
		}
	}
	return texts
}

// Tell tells a step, and reports whether there was anything to tell.
func (t *Teller) Tell(trace runtime.Trace) bool {
	t.after = nil
	if end := slices.IndexFunc(trace, isSceneEnd); end >= 0 && len(t.told) <= len(t.lines(trace[:end])) {
		trace, t.after = trace[:end], t.lines(trace[end:])
	}
	t.goOn(trace)
	anything := len(t.told) > 0
	t.told, t.asked = nil, nil
	return anything
}

func isSceneEnd(h *runtime.Happening) bool { return h.Kind == "event" && h.Label == "scene_end" }

// Ending shows the units as they stood when the fight was decided, then what followed, and then who won.
func (t *Teller) Ending(status *runtime.Status) {
	t.Out.Line("")
	Standing(t.Out, status)
	for _, l := range t.after {
		t.Out.In(l.style).Line(l.text)
	}
	t.after = nil
	winner(t.Out, status)
}

func (t *Teller) lines(trace runtime.Trace) (lines []line) {
	if len(trace) > 0 && trace[0].Kind == "round" {
		lines, trace = []line{{}, {Bold, "Round " + trace[0].Value.String()}}, trace[1:]
	}
	texts := Said(trace)
	switch {
	case t.Why && len(trace) > 0:
		texts = strings.Split(trace.String(), "\n")
	case len(texts) == 0:
		texts = deeds(trace)
	}
	for _, text := range texts {
		lines = append(lines, line{Plain, indent + strings.ReplaceAll(text, "\n", "\n"+indent)})
	}
	return lines
}

// Said returns what the rules said.
func Said(trace runtime.Trace) (texts []string) {
	for h := range trace.All {
		if h.Kind == "say" {
			texts = append(texts, h.Label)
		}
	}
	return texts
}
