package table_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

// An entry is a row of a random table, as its author means it.
type entry struct{ key, text string }

func each(format string) func([]entry) string {
	return func(entries []entry) string {
		var text strings.Builder
		for _, e := range entries {
			fmt.Fprintf(&text, format, e.key, e.text)
		}
		return text.String()
	}
}

func sideways(entries []entry) string {
	return "|Roll|" + each("%[1]s|")(entries) + "\n|Find|" + each("%[2]s|")(entries) + "\n"
}

func halves(entries []entry) string {
	text := "|Roll|Find|Roll|Find|\n|-|-|-|-|\n"
	height := (len(entries) + 1) / 2
	for i, left := range entries[:height] {
		var right entry
		if i+height < len(entries) {
			right = entries[i+height]
		}
		text += each("|%s|%s")([]entry{left, right}) + "|\n"
	}
	return text
}

var printings = []struct {
	file, before string
	rows         func([]entry) string
	after        string
}{
	{"t.md", "| Roll | Find |\n|---|---|\n", each("| **%s** | %s |\n"), "\nRoll once a day.\n"},
	{"t.md", "", sideways, ""},
	{"t.md", "", halves, ""},
	{"t.md", "", each("- **%s:** %s\n"), ""},
	{"t.md", "", each("### %s. %s\n\n"), ""},
	{"t.md", "```\n", each("%s   %s\n"), "```\n"},
	{"t.md", "<table>\n", each("<tr><td>%s</td><td>%s</td></tr>\n"), "</table>\n"},
	{"t.txt", "", each("%s) %s\n"), ""},
	{"t.txt", "", each("%s %s\n\n"), ""},
	{"t.txt", "", each("%s\n%s\n"), ""},
	{"t.txt", "", each("%s. %s "), ""},
	{"t.txt", "Roll\tFind\n", each("%s\t%s\n"), ""},
	{"t.csv", "", each("%s,%q\n"), ""},
	{"t.csv", "Roll;Find\n", each("%s;%s\n"), ";\n"},
}

func TestEveryPrintingOfATableGivesTheSameOdds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	finds := []string{"a rope", "Ada", "2d6 wolves", "A gem, badly cut.", "Roll twice", "An owl (asleep)"}
	for range 100 {
		var entries []entry
		var widths []int64
		var top int64
		widest := 1 + random.Int64N(5)
		for range 4 + random.IntN(1+random.IntN(150)) {
			width := 1 + random.Int64N(widest)
			key := fmt.Sprint(top + 1)
			if width > 1 {
				key += fmt.Sprint("–", top+width)
			}
			entries = append(entries, entry{key, finds[random.IntN(len(finds))]})
			widths = append(widths, width)
			top += width
		}
		var chances []string
		for _, width := range widths {
			chances = append(chances, big.NewRat(width, top).RatString())
		}
		title := []string{"", "# Finds\n\n"}[random.IntN(2)]
		for _, p := range printings {
			text := title + p.before + p.rows(entries) + p.after
			got, err := fromFile(p.file, text)
			if err != nil {
				t.Fatalf("%s: %v\n%s", p.file, err, text)
			}
			if odds := oddsOf(got); odds != strings.Join(chances, " ") {
				t.Fatalf("%s: got %s, want %s\n%s", p.file, odds, chances, text)
			}
			for i, row := range got.Rows {
				if len(row.Cells) != 1 || row.Cells[0].Text != entries[i].text {
					t.Fatalf("%s: row %d is %v\n%s", p.file, i, row.Cells, text)
				}
			}
		}
	}
}
