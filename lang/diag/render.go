package diag

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// excerptReach is how many characters of a long line are shown on each side of the caret.
const excerptReach = 70

// Render returns d as a person should see it: the place, the line with a caret, the fix and the related places.
func (d *Diagnostic) Render() string {
	var out strings.Builder
	severity := "error"
	if d.Warning {
		severity = "warning"
	}
	writePlace(&out, d.Pos, fmt.Sprintf("%s[%s]: %s", severity, d.Code, d.Message))
	if d.Fix != "" {
		fmt.Fprintf(&out, "  fix: %s\n", printable(d.Fix))
	}
	for _, note := range d.Related {
		writePlace(&out, note.Pos, "note: "+note.Message)
	}
	return out.String()
}

func writePlace(out *strings.Builder, pos Pos, message string) {
	if !pos.Known() {
		fmt.Fprintln(out, printable(message))
		return
	}
	fmt.Fprintln(out, printable(pos.String()+": "+message))
	// One character more than is shown tells whether the line goes on.
	left, right := pos.around((excerptReach + 1) * utf8.UTFMax)
	before, after := []rune(strings.TrimLeft(left, " \t")), []rune(right)
	if len(before) > excerptReach {
		before = append([]rune("…"), before[len(before)-excerptReach:]...)
	}
	if len(after) > excerptReach {
		after = append(after[:excerptReach], '…')
	}
	fmt.Fprintf(out, "    %s\n    %s^\n", printable(string(before)+string(after)), strings.Repeat(" ", len(before)))
}

// printable blanks control characters, so that a rule text cannot send escape codes to a terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
