// Package present puts a game into words for people: the narration of a fight, and a sheet to print.
// It returns data and text, and uses no terminal or disk. The wording may change from one release to the next.
package present

import (
	"html"
	"strings"
)

// A Narration is the story of something that happened, line by line.
type Narration []Line

// A Line is one line of a [Narration].
type Line struct {
	Kind Kind
	// Depth is how many actions the line is inside. It belongs to the nearest line above it that is less deep.
	Depth int
	// Text comes in part from the rules, so it may hold any character, even a line break.
	Text string
}

// A Kind says what a [Line] is about. More kinds may be added.
type Kind string

// The kinds of line.
const (
	Round   Kind = "round"   // a round's heading
	Said    Kind = "said"    // the rules' own words
	Action  Kind = "action"  // what a unit does
	Roll    Kind = "roll"    // dice, and the steps that were worked out with them
	Change  Kind = "change"  // an effect, a note, or an answered question
	Detail  Kind = "detail"  // a line of the whole trace
	Outcome Kind = "outcome" // who won the fight
)

const indent = "  "

// String returns the line as plain text, indented unless it is a heading or the outcome.
func (l Line) String() string {
	if l.Kind == Round || l.Kind == Outcome {
		return l.Text
	}
	return strings.Repeat(indent, l.Depth+1) + strings.ReplaceAll(l.Text, "\n", "\n"+indent)
}

// String returns the narration as plain text, with an empty line before each round.
func (n Narration) String() string {
	var text strings.Builder
	for _, line := range n {
		if line.Kind == Round {
			text.WriteString("\n")
		}
		text.WriteString(line.String() + "\n")
	}
	return text.String()
}

// Markdown returns the narration as nested lists under a heading for each round. Nothing in a line is read as markup.
func (n Narration) Markdown() string {
	var blocks []string
	for _, block := range n.blocks() {
		switch first := block[0]; first.Kind {
		case Round:
			blocks = append(blocks, "## "+escapeMarkdown(first.Text)+"\n")
		case Outcome:
			blocks = append(blocks, "**"+escapeMarkdown(first.Text)+"**\n")
		default:
			blocks = append(blocks, markdownList(block, ""))
		}
	}
	return strings.Join(blocks, "\n")
}

func markdownList(lines Narration, margin string) string {
	var text strings.Builder
	for line, inside := range lines.outline {
		text.WriteString(margin + "- " + escapeMarkdownBlock(line.Text) + "\n")
		text.WriteString(markdownList(inside, margin+indent))
	}
	return text.String()
}

// HTML returns the narration as a fragment of a page, laid out as [Narration.Markdown] is. Each line's element has its
// kind as its class, and its text is escaped.
func (n Narration) HTML() string {
	var text strings.Builder
	for _, block := range n.blocks() {
		switch first := block[0]; first.Kind {
		case Round:
			text.WriteString(element("h2", first, ""))
		case Outcome:
			text.WriteString(element("p", first, ""))
		default:
			text.WriteString(htmlList(block))
		}
	}
	return text.String()
}

func htmlList(lines Narration) string {
	if len(lines) == 0 {
		return ""
	}
	var items strings.Builder
	for line, inside := range lines.outline {
		items.WriteString(element("li", line, htmlList(inside)))
	}
	return "<ul>\n" + items.String() + "</ul>\n"
}

func element(tag string, line Line, insideHTML string) string {
	class := html.EscapeString(string(line.Kind))
	return "<" + tag + ` class="` + class + `">` + html.EscapeString(line.Text) + insideHTML + "</" + tag + ">\n"
}

// blocks splits a narration so that each heading and outcome is alone, and the lines between them are together.
func (n Narration) blocks() []Narration {
	var blocks []Narration
	inList := false
	for _, line := range n {
		isItem := line.Kind != Round && line.Kind != Outcome
		if !isItem || !inList {
			blocks = append(blocks, nil)
		}
		last := len(blocks) - 1
		blocks[last] = append(blocks[last], line)
		inList = isItem
	}
	return blocks
}

// outline yields each outermost line with the deeper lines that follow it.
func (n Narration) outline(yield func(Line, Narration) bool) {
	for len(n) > 0 {
		end := 1
		for end < len(n) && n[end].Depth > n[0].Depth {
			end++
		}
		if !yield(n[0], n[1:end]) {
			return
		}
		n = n[end:]
	}
}
