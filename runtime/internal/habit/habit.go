// Package habit knows how other dice rollers write things, and says how to write the same in Cowl.
//
// It looks only at lines that have failed, so it never changes what anything means.
package habit

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// misreadings are the codes of the faults that another roller's notation leads to.
var misreadings = []diag.Code{diag.Syntax, diag.Dice, diag.Unknown, diag.Misplaced, diag.Type}

// Advise gives a new fix to the first fault on each line that is written for another dice roller.
func Advise(faults diag.List) {
	const mostAdvised, longestLine = 20, 300
	advised := map[string]bool{}
	for _, fault := range faults[:min(len(faults), mostAdvised)] {
		if fault.Warning || !fault.Pos.Known() || !slices.Contains(misreadings, fault.Code) || advised[fault.Pos.FileLine()] {
			continue
		}
		advised[fault.Pos.FileLine()] = true
		text := fault.Pos.Source.Text
		start := strings.LastIndexByte(text[:min(fault.Pos.Offset, len(text))], '\n') + 1
		line, _, _ := strings.Cut(text[start:], "\n")
		if len(line) > longestLine {
			continue
		}
		if fix := fixFor(strings.TrimSpace(line)); fix != "" {
			fault.Fix = fix
		}
	}
}

// fixFor returns advice on a line, or "" if there is none that is sure to run.
func fixFor(line string) string {
	command := botCommand().FindStringSubmatch(line)
	code := line
	if command != nil {
		code = command[2]
	}
	code = outputStatement().ReplaceAllString(code, "$1")
	if strings.Contains(code, `"`) || !anyDie().MatchString(code) {
		return "" // what is in a text must not be rewritten
	}
	code, comment, _ := strings.Cut(code, "#")
	unchanged := strings.TrimSpace(code)
	code, labels := withoutLabels(unchanged)
	if comment = strings.TrimSpace(comment); comment != "" {
		labels = append(labels, comment)
	}
	code = translate(code)

	ending := ""
	if len(labels) > 0 {
		ending = " # " + strings.Join(labels, ", ")
	}
	compared := equalsSign().ReplaceAllString(code, "$1 == $2")
	counted := countedFace().ReplaceAllString(code, "${1}cs$2")
	switch {
	case compared == unchanged && strings.HasPrefix(line, unchanged):
		return ""
	case !isSound(compared) && command != nil:
		return "leave out " + command[1]
	case !isSound(compared):
		return ""
	case counted != code && isSound(counted) && !strings.HasSuffix(code, "{"):
		return "to compare the total, write " + compared + "; to count the dice that show that face, write " + counted
	}
	return "write " + compared + ending
}

// isSound reports whether a line parses, with the block that it may open, and has only dice that can be rolled.
func isSound(line string) bool {
	if strings.HasSuffix(line, "{") {
		line += "}"
	}
	items, faults := lang.Parse(&diag.Source{Text: line}, limit.Limits{})
	sound := len(faults) == 0
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			if term, isDice := node.(*lang.Dice); isDice {
				_, err := dice.Parse(term.Notation)
				sound = sound && err == nil
			}
			return true
		})
	}
	return sound
}
