package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// A Narrator narrates one fight, a step at a time, from the traces of a game that has [runtime.Options.Trace].
// It uses the rules' words if they say anything, and otherwise tells what was rolled and what changed.
// The zero value is ready to use.
type Narrator struct {
	// Why gives the whole trace of each step in place of its story.
	Why bool

	told     Narration // what SoFar has returned of the step under way
	answered []string  // the questions of that step that were passed to Asked
	epilogue Narration // what happened after the fight was decided, kept for Ending
}

// Step narrates one finished call on the game, such as Begin, StartTurn or Take. It leaves out what
// [Narrator.SoFar] has already returned, and keeps what follows the deciding of the fight for [Narrator.Ending].
func (n *Narrator) Step(trace runtime.Trace) Narration { return n.Turn("", trace) }

// Turn is [Narrator.Step] for a call of Advance, given the [runtime.Status.Next] from before it.
// If there is nothing to tell, it says that the unit does nothing.
func (n *Narrator) Turn(unit string, trace runtime.Trace) Narration {
	n.epilogue = nil
	end := slices.IndexFunc(trace, isSceneEnd)
	// A question at the scene's end has made SoFar tell part of the epilogue, and then the rest cannot wait.
	if end >= 0 && len(n.told) <= len(n.narrate(trace[:end], false)) {
		n.epilogue = n.narrate(trace[end:], false)
		trace = trace[:end]
	}
	lines := n.untold(trace, false)
	if len(n.told) == 0 && unit != "" {
		lines = Narration{{Kind: Action, Text: unit + " does nothing."}}
	}
	n.told = nil
	n.answered = nil
	return lines
}

// Eval is [Narrator.Step] for a call of Eval, and keeps nothing back.
func (n *Narrator) Eval(trace runtime.Trace) Narration {
	lines := n.Step(trace)
	lines = append(lines, n.epilogue...)
	n.epilogue = nil
	return lines
}

// SoFar narrates the start of a step that is waiting for an answer, from [runtime.Question.SoFar].
// After a secret answer it gives only the rules' own words, since a roll or an effect could give the secret away.
// If that step then fails, go on with a new Narrator.
func (n *Narrator) SoFar(trace runtime.Trace) Narration {
	switch {
	case !hasSecret(trace), !n.Why && len(said(trace)) > 0:
		return n.untold(trace, true)
	case len(n.told) == 0 && trace[0].Kind == "round":
		return n.untold(trace[:1], true)
	}
	return nil
}

// BeforeRoll is [Narrator.SoFar] for a step that is waiting for a real roll. It keeps back a line of rolls and steps that
// this one may add to, so that the line is told once.
func (n *Narrator) BeforeRoll(trace runtime.Trace) Narration {
	told := n.told
	lines := n.SoFar(trace)
	kept := 0
	for kept < len(lines) && lines[len(lines)-1-kept].Kind == Roll {
		kept++
	}
	if len(lines) > 0 && kept == len(lines) {
		n.told = told
		return nil
	}
	n.told = n.told[:len(n.told)-kept]
	return lines[:len(lines)-kept]
}

// Asked notes that the reader has seen a question of the step under way, and its answer, so that neither is told again.
func (n *Narrator) Asked(question string) { n.answered = append(n.answered, question) }

// Ending narrates what happened after a fight was decided. Its last line says who won.
// It returns nothing if the fight is not over.
func (n *Narrator) Ending(status *runtime.Status) Narration {
	if status == nil || !status.Over {
		return nil
	}
	outcome := "A draw"
	if status.Winner != "" {
		outcome = "Winner: " + status.Winner
	}
	rounds := "rounds"
	if status.Round == 1 {
		rounds = "round"
	}
	lines := append(n.epilogue, Line{Kind: Outcome, Text: fmt.Sprintf("%s, after %d %s.", outcome, status.Round, rounds)})
	n.epilogue = nil
	return lines
}

// untold returns the lines of the step under way that the reader has not seen, and notes them as told.
func (n *Narrator) untold(trace runtime.Trace, unfinished bool) Narration {
	lines := n.narrate(trace, unfinished)
	same := 0
	for same < min(len(lines), len(n.told)) && lines[same] == n.told[same] {
		same++
	}
	n.told = lines

	fresh := slices.Clone(lines[same:])
	for h := range trace.All {
		if h.Kind == "ask" && !n.Why && slices.Contains(n.answered, h.Label) {
			// The line may start with the name of the trait that asked.
			fresh = slices.DeleteFunc(fresh, func(line Line) bool { return strings.HasSuffix(line.Text, h.String()) })
		}
	}
	return fresh
}

// narrate returns every line of a step.
func (n *Narrator) narrate(trace runtime.Trace, unfinished bool) Narration {
	var heading Narration
	if len(trace) > 0 && trace[0].Kind == "round" {
		heading = Narration{{Kind: Round, Text: "Round " + trace[0].Value.String()}}
		trace = trace[1:]
	}
	if n.Why {
		return append(heading, details(trace)...)
	}
	if words := said(trace); len(words) > 0 {
		return append(heading, words...)
	}
	return append(heading, accountOf(trace, unfinished).lines...)
}

// Summarize narrates an evaluation outside a fight, such as a roll. It gives the rules' words if they say anything,
// and otherwise each roll and each change. After a secret answer it leaves the changes out.
func Summarize(trace runtime.Trace) Narration {
	if words := said(trace); len(words) > 0 {
		return words
	}
	var lines Narration
	secret := hasSecret(trace)
	for h := range trace.All {
		switch {
		case h.Hidden:
		case h.Kind == "roll":
			lines = append(lines, Line{Kind: Roll, Text: rollText(h)})
		case isChange(h) && !secret:
			lines = append(lines, Line{Kind: Change, Text: shorten(h.String())})
		}
	}
	return lines
}

// said returns the rules' words with the news among them, or nothing if the rules have none.
// What runs out at a turn's or a round's event is news too.
func said(trace runtime.Trace) Narration {
	if !hasWords(trace) {
		return nil
	}
	var lines Narration
	expiries := map[*runtime.Happening]bool{}
	for h := range trace.All {
		switch {
		case h.Kind == "say", h.Kind == "news":
			lines = append(lines, Line{Kind: Said, Text: h.Label})
		case expiries[h]:
			lines = append(lines, Line{Kind: Said, Text: h.Label + "."})
		case h.Kind == "event" && (strings.HasPrefix(h.Label, "turn_") || strings.HasPrefix(h.Label, "round_")):
			noteExpiries(h.Inside, expiries)
		}
	}
	return lines
}

// noteExpiries finds what an event has ended, but for those whose own handlers then tell of it.
func noteExpiries(inEvent runtime.Trace, expiries map[*runtime.Happening]bool) {
	for i, h := range inEvent {
		next := inEvent[i+1 : min(i+2, len(inEvent))]
		if h.Kind == "note" && !h.Hidden && !hasWords(next) {
			expiries[h] = true
		}
	}
}

func hasWords(trace runtime.Trace) bool {
	for h := range trace.All {
		if h.Kind == "say" {
			return true
		}
	}
	return false
}

// details returns the lines of a whole trace, with their indentation as depth.
func details(trace runtime.Trace) Narration {
	if len(trace) == 0 {
		return nil
	}
	var lines Narration
	for text := range strings.SplitSeq(trace.String(), "\n") {
		spaces := len(text) - len(strings.TrimLeft(text, " "))
		depth := spaces / len(indent)
		lines = append(lines, Line{Kind: Detail, Depth: depth, Text: text[depth*len(indent):]})
	}
	return lines
}

func isSceneEnd(h *runtime.Happening) bool { return h.Kind == "event" && h.Label == "scene_end" }

func isChange(h *runtime.Happening) bool {
	return h.Kind == "effect" || h.Kind == "note" || h.Kind == "news" || h.Kind == "ask"
}

func isSecret(h *runtime.Happening) bool { return h.Kind == "ask" && h.Hidden }

func hasSecret(trace runtime.Trace) bool {
	return slices.ContainsFunc(slices.Collect(trace.All), isSecret)
}
