package dice

import (
	"fmt"
	"strconv"
	"strings"
)

// A long roll shows only its first dice, and a long-lived die only its first changes.
const (
	diceShown    = 30
	changesShown = 8
)

type eventKind uint8

const (
	replaced eventKind = iota // by a reroll or a clamp
	exploded                  // into a new die
	grew                      // by exploding into itself
)

// An event is something that happened to a die, kept only to be shown.
type event struct {
	die      int
	kind     eventKind
	from, to int64
}

func (r *Roller) change(i int, kind eventKind, face int64) {
	if i < diceShown {
		r.events = append(r.events, event{i, kind, r.dice[i].Face, face})
	}
	r.dice[i].Face = face
}

// Faces shows the last roll to a person: "6, 5, 4, (1)" has a dropped die, "6!, 2" an explosion, "6!+2" one into
// the same die, "1→4" a reroll or clamp, and "8*, 3" a die that cs counted. A long roll is shortened.
func (r *Roller) Faces() string {
	var shown []string
	for i, die := range r.dice[:min(len(r.dice), diceShown)] {
		text := r.history(i)
		switch {
		case die.Dropped:
			text = "(" + text + ")"
		case die.Hit:
			text += "*"
		}
		shown = append(shown, text)
	}
	if more := len(r.dice) - diceShown; more > 0 {
		shown = append(shown, fmt.Sprintf("… %d more", more))
	}
	return strings.Join(shown, ", ")
}

// history shows die i with the rerolls and explosions that led to its face.
func (r *Roller) history(i int) string {
	var text []byte
	last := strconv.FormatInt(r.dice[i].Face, 10)
	changes := 0
	for _, e := range r.events {
		if e.die != i {
			continue
		}
		changes++
		if changes == 1 {
			text = strconv.AppendInt(text, e.from, 10)
		} else if changes > changesShown {
			return string(text) + "…→" + last
		}
		switch e.kind {
		case replaced:
			text = fmt.Appendf(text, "→%d", e.to)
		case exploded:
			text = append(text, '!')
		case grew:
			text = fmt.Appendf(text, "!%+d", e.to-e.from)
		}
	}
	if changes == 0 {
		return last
	}
	return string(text)
}
