package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/stdlib/table"
)

func fromPage(text string) (*table.Table, error) { return partOfPage(text, "") }

func partOfPage(text, part string) (*table.Table, error) {
	return table.FromFile(&diag.Source{Name: "t.md", Text: text}, part)
}

func fromText(text string) (*table.Table, error) {
	return table.FromFile(&diag.Source{Name: "t.txt", Text: text}, "")
}

// rollOf writes what a table is rolled with, or why it is not.
func rollOf(t *table.Table) string {
	roll, err := t.Roll()
	if err != nil {
		return diag.All(err)[0].Render()
	}
	text := strings.Trim(fmt.Sprint(roll.Terms), "[]")
	if roll.Weights != nil {
		text = "weights"
	}
	if roll.Plus != 0 {
		text += fmt.Sprintf(" %+d", roll.Plus)
	}
	return text
}

// checkReads compares the rows and warnings that each text gives. Columns with no heading are left out of what is shown.
func checkReads(t *testing.T, read func(string) (*table.Table, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got, err := read(text)
		shown := strings.TrimPrefix(show(got, err), "column1 column2; ")
		if err == nil && len(got.Warnings) > 0 {
			shown += " (warned)"
		}
		if shown != want {
			t.Errorf("%q:\n got %s\nwant %s", text, shown, want)
		}
	}
}

func TestLayoutsOfPrint(t *testing.T) {
	checkReads(t, markdown, map[string]string{
		"|k|v|\n|1|a|\n| | |\n|\n|2|b|":                  `k v; 1:1 "a"; 2:2 "b"`,
		"|**d2**|_v_|\n|**1**|**a**|\n|*2*|b|":           `d2 v; 1:1 "**a**"; 2:2 "b"`,
		"| | |\n|-|-|\n|d2|v|\n|1|a|\n|2|b|":             `d2 v; 1:1 "a"; 2:2 "b"`,
		"| | |\n|**k**|**v**|\n|Axe|a|":                  `k v; Axe "a"`,
		"| | |\n|1|a|\n|2|b|":                            `1:1 "a"; 2:2 "b"`,
		"|k|v|\n|1.|a|\n|2, 3|b|\n|4 or 6|c|\n|5)|d|":    `k v; 1:1 "a"; 2:3 "b"; 4:4 "c"; 6:6 "c"; 5:5 "d"`,
		"|k|v|\n|1-98|a|\n|99, 00|b|":                    `k v; 1:98 "a"; 99:100 "b"`,
		"|d3|v||d3|v|\n|1|a||3|c|\n|2|b||—|—|":           `d3 v; 1:1 "a"; 2:2 "b"; 3:3 "c"`,
		"|||||\n|1|a|2|b|\n|3|c|4|d|":                    `1:1 "a"; 3:3 "c"; 2:2 "b"; 4:4 "d"`,
		"|||||\n|1|a|5|b|\n|2|c|9|d|":                    `column1 column2 column3 column4; 1:1 "a" 5 "b"; 2:2 "c" 9 "d"`,
		"|d2|name|d2|job|\n|1|a|1|b|\n|2|c|2|d|":         `d2 name job; 1:1 "a" "b"; 2:2 "c" "d"`,
		"|Bug|\n|flea|\n|tick|":                          `column1 Bug; 1:1 "flea"; 2:2 "tick"`,
		"|k|v|\n|snake_case_name|a|\n|*|b|\n|**Axe**|c|": `k v; snake_case_name "a"; * "b"; Axe "c"`,
		"|2d10|v|\n|01-50|a|\n|51-00|b|":                 `2d10 v; 1:50 "a"; 51:100 "b" (warned)`,
	})
}

var lists = map[string]string{
	"flea\ntick\n":                             `1:1 "flea"; 2:2 "tick"`,
	"flea\n\ntick\n\nlouse":                    `1:1 "flea"; 2:2 "tick"; 3:3 "louse"`,
	"flea\ntick\n\nlouse":                      `1:1 "flea"; 2:2 "tick"; 3:3 "louse"`,
	"Bugs:\nflea\ntick":                        `1:1 "flea"; 2:2 "tick"`,
	"Bugs\n====\nflea\ntick":                   `1:1 "flea"; 2:2 "tick"`,
	"d2 Bugs\nflea\ntick":                      `1:1 "flea"; 2:2 "tick"`,
	"Bugs\n\nflea\ntick":                       `1:1 "flea"; 2:2 "tick" (warned)`,
	"d2 fleas\nd4 ticks\na louse":              `1:1 "d2 fleas"; 2:2 "d4 ticks"; 3:3 "a louse"`,
	"3 fleas\n2 ticks\n10 lice":                `1:1 "3 fleas"; 2:2 "2 ticks"; 3:3 "10 lice"`,
	"1 flea\n2 ticks\na louse":                 `1:1 "1 flea"; 2:2 "2 ticks"; 3:3 "a louse"`,
	"1. a   3. 2 c\n2. b   4. d":               `1:1 "a"; 2:2 "b"; 3:3 "2 c"; 4:4 "d"`,
	"1. roll 3 times\n2. b":                    `1:1 "roll 3 times"; 2:2 "b"`,
	"Omens\nIt rains.\nIt snows.\nRun!":        `1:1 "It rains."; 2:2 "It snows."; 3:3 "Run!"`,
	"#Bugs\nflea\n// was rare\ntick\n#1 louse": `1:1 "flea"; 2:2 "tick"; 3:3 "#1 louse"`,
	"#lost\n#found\n#ff8800":                   `1:1 "#lost"; 2:2 "#found"; 3:3 "#ff8800"`,
	"#Dead ends\nred\n#ff8800\nblue":           `1:1 "red"; 2:2 "#ff8800"; 3:3 "blue"`,
	"- flea\n- 2 ticks":                        `1:1 "flea"; 2:2 "2 ticks"`,
	"Bugs\n1. flea\n2) 2d6 ticks\n3: 10":       `1:1 "flea"; 2:2 "2d6 ticks"; 3:3 10`,
	"1-2 flea\n3 - 4 10 ticks\n5 a louse":      `1:2 "flea"; 3:4 "10 ticks"; 5:5 "a louse"`,
	"1\tflea\n2\ttick":                         `1:1 "flea"; 2:2 "tick"`,
	"1.flea\n2 tick\n3.louse":                  `1:1 "flea"; 2:2 "tick"; 3:3 "louse"`,
	"1. a flea,\n10 feet tall\n2. tick":        `1:1 "a flea, 10 feet tall"; 2:2 "tick"`,
	"1. flea\n2. tick\n\nFrom my notes.":       `1:1 "flea"; 2:2 "tick"`,
	"1. flea\n\nIt bites.\n\n2. tick":          `1:1 "flea It bites."; 2:2 "tick"`,
	"01-98 flea\n99 tick\n00 louse":            `1:98 "flea"; 99:99 "tick"; 100:100 "louse"`,
	"d2\tbug\tlegs\n1\tflea\t6\n2\tx\t8":       `d2 bug legs; 1:1 "flea" 6; 2:2 "x" 8`,
	"weight,bug\n3,flea\n1,tick":               `weight bug; 3:3 "flea"; 1:1 "tick"`,
}

func TestLists(t *testing.T) { checkReads(t, fromText, lists) }

var pages = map[string]string{
	"---\ntags: [a]\n---\n# Bugs\n\n- a note\n- another\n\nd2 | v\n--|--\n1 | a\n2 | b\n^bugs": `d2 v; 1:1 "a"; 2:2 "b"`,
	"```\n|k|v|\n|1|x|\n```\n> |k|v|w|\n> |-|-|-|\n> |1|a|":                                    `k v w; 1:1 "a" none`,
	"|k|v|\n|-|-|\n|1|**5**|\n|2|[_a_](b) &amp; [[c\\|d]]<br>2*3*4|\n|3|{d4} *x*|":             `k v; 1:1 5; 2:2 "a & d\n2*3*4"; 3:3 "\{d4} *x*"`,
	"|k|v|\n|-|-|\n|1, 3|\\*a\\*|\n|2|b|":                                                      `k v; 1:1 "*a*"; 3:3 "*a*"; 2:2 "b"`,
	"|1|a|\n|-|-|\n|2|b|":                                                                      `1:1 "a"; 2:2 "b"`,
	"|k|v|v|\n|-|-|-|\n|1|a|b|":                                                                `k v column3; 1:1 "a" "b"`,
	"|k|v|\n|-|-|\n|1|a|\n\n## More\n\n|k|v|\n|-|-|\n|2|b|":                                    `k v; 1:1 "a"; 2:2 "b"`,
	"Roll once.\n\n1. **Flea** bites\n1. tick":                                                 `1:1 "Flea bites"; 2:2 "tick"`,
	"1. flea\n   1. big\n   2. small\n2. tick":                                                 `1:1 "flea 1. big 2. small"; 2:2 "tick"`,
	"## Common\n1. flea\n2. tick\n## Rare\n3. louse":                                           `1:1 "flea"; 2:2 "tick"; 3:3 "louse"`,
	"- **1-2:** flea\n- **3. Tick** bites":                                                     `1:2 "flea"; 3:3 "Tick bites"`,
	"# Bugs\nPick one.\n* flea\n* tick\n\nThe end.":                                            `1:1 "flea"; 2:2 "tick"`,
}

func TestPages(t *testing.T) { checkReads(t, fromPage, pages) }

func TestAPageWithSeveralTablesMustBeToldWhich(t *testing.T) {
	const text = "# Day\n|d2|beast|\n|-|-|\n|1|a|\n|2|b|\n|d1|bird|\n|1|c|\n# Night (d2)\n1. e\n2. f\n"
	for part, want := range map[string]string{"1": "a", "2": "c", "bird": "c", "night": "e"} {
		got, err := partOfPage(text, part)
		if err != nil || got.Rows[0].Cells[0].Text != want {
			t.Errorf("%s: got %s, want the table that starts with %s", part, show(got, err), want)
		}
	}
	for part, want := range map[string]string{"": "holds 2 tables && #1 or #2", "Day": "2 tables or lists called Day", "Dusk": "no table or list called Dusk"} {
		_, err := partOfPage(text, part)
		wantFault(t, part, err, want)
	}
	_, err := fromText("Day:\na\nb\n\nNight:\nc\nd")
	wantFault(t, "two lists", err, "#Day: or #Night:")
}

func TestSpreadsheetsWithNoHeadingsOrOneColumn(t *testing.T) {
	checkReads(t, fromCSV, map[string]string{
		"1-2,Rope\n3,Gem":                  `1:2 "Rope"; 3:3 "Gem"`,
		",v\nAxe,big\nBow,far":             `column1 v; Axe "big"; Bow "far"`,
		"Name\nAda\nBo":                    `1:1 "Ada"; 2:2 "Bo"`,
		"Bug\nflea\ntick":                  `1:1 "flea"; 2:2 "tick"`,
		"#!use(more.csv)\nBug\nflea\ntick": `1:1 "flea"; 2:2 "tick"`,
		"Ada\nBo\nCy":                      `1:1 "Ada"; 2:2 "Bo"; 3:3 "Cy" (warned)`,
		"It rains.\nA dog, wet\nIt snows.": `1:1 "It rains."; 2:2 "A dog, wet"; 3:3 "It snows."`,
		"weight;v\n0,5;a\n1,5;b":           `weight v; 1:0 "a"; 1:0 "b"`,
	})
}

func TestWhatATableIsRolledWith(t *testing.T) {
	for _, c := range []struct{ caption, heading, keys, want string }{
		{"", "d12+d8", "2-20", "d12 d8"},
		{"", "`dice: 1d4 + 1d6 + 1`", "3-11", "1d4 1d6 +1"},
		{"", "Weather (2W6)", "2-12", "2d6"},
		{"", "2k6", "2-6|7-12", "2d6"},
		{"", "3T6", "3-9|10-18", "3d6"},
		{"# Погода (2к6)", "Roll", "2-6|7-12", "2d6"},
		{"", "2k6 + Wits", "1-6|7-12", "more than a sum"},
		{"", "T4", "1-6", "1d6"},
		{"", "Roll", "1-3|4", "1d4"},
		{"", "Roll", "00-49|50-99", "1d100 -1"},
		{"", "Roll", "11-16|21-26|31-36|41-46|51-56|61-66", "d66"},
		{"", "Chance", "25%|75%", "weights"},
		{"Reactions (2d6)", "Roll", "2-6|7-12", "2d6"},
		{"Roll 2d6.", "Roll", "1-6|7-9|10+", "2d6"},
		{"When hurt, roll 3d6.\n\n# Injuries\n\n## Blunt", "Roll", "3-9|10-18", "3d6"},
		{"When hurt, roll 3d6 + Wits.\n\n# Injuries\n\n## Blunt", "Roll", "3-9|10-18", "ambiguous"},
		{"Roll 3d6, or roll d16+2.\n\n# Injuries\n\n## Blunt", "Roll", "3-9|10-18", "ambiguous"},
		{"Roll 1d4 times.", "Roll", "1-6", "1d6"},
		{"", "Roll", "2-6|7-12", "ambiguous && 2d6, or d11+1"},
		{"", "Name", "Axe|Bow|Club", "1d3"},
		{"", "Roll", "1|2|4", "no row for 3 && add the row"},
		{"", "Roll", "1|2+", "open end"},
		{"", "Roll", "1|Axe", "is a word"},
		{"", "2d6 + Wits", "1-6|7-12", "more than a sum"},
		{"", "d6/d8", "1-8", "more than a sum"},
		{"", "weight", "1-2|3", "weights are not all numbers"},
		{"Roll 2d6 + Wits.", "Roll", "1-6|7-12", "adds something"},
		{"# d8", "Roll", "1-6", "rows from 1 to 8"},
		{"Roll 2d2.", "Roll", "1|2|3", "not numbered as those roll"},
		{"Roll 2d6 or d12.", "Roll", "1-6|7-12", "both 2d6 and d12"},
	} {
		got, err := fromPage(c.caption + "\n\n|" + c.heading + "|v\n|" + strings.ReplaceAll(c.keys, "|", "|x\n|") + "|x")
		if err != nil {
			t.Errorf("%+v: %v", c, err)
			continue
		}
		roll := rollOf(got)
		for part := range strings.SplitSeq(c.want, " && ") {
			isInError := strings.Contains(roll, "error") && strings.Contains(roll, part)
			if roll != part && !isInError {
				t.Errorf("%+v: got %s", c, roll)
			}
		}
	}
}

func TestALaterColumnOfDiceIsTheKeyIfTheFirstRepeats(t *testing.T) {
	got, err := fromPage("|Rating|Monster|d6\n|2|Bog beast|1-2\n|2|Toad|3-5\n|4|Hag|6")
	if err != nil {
		t.Fatal(err)
	}
	if roll, last := rollOf(got), got.Rows[2]; roll != "d6" || last.Key.Low != 6 || last.Cells[0].Text != "4" || last.Cells[1].Text != "Hag" {
		t.Errorf("it is rolled with %s, and its last row is %+v", roll, last)
	}
}

func TestMarkupIsNotAListOfEntries(t *testing.T) {
	const text = ".. entry::\n  :roll: 1\n\n  flea\n\n.. entry::\n  :roll: 2\n\n  tick"
	_, err := fromText(text)
	wantFault(t, text, err, "t.txt:1:1 && reStructuredText")
}

func TestTitledPartsOfAPlainListAreSeparateLists(t *testing.T) {
	const text = "Day\nIt rains 1d2 days.\nIt snows.\nIt clears.\n\nLate night\nAn owl calls twice\nA bat flies past\nA dog barks far off"
	_, err := fromText(text)
	wantFault(t, text, err, "#Day or #Late night")

	got := show(table.FromFile(&diag.Source{Name: "t.txt", Text: text}, "Day"))
	if want := `column1 column2; 1:1 "It rains 1d2 days."; 2:2 "It snows."; 3:3 "It clears."`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	checkReads(t, fromText, map[string]string{
		"a\nb\nc\nd\n\ne\nf\ng\nh": `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"; 5:5 "e"; 6:6 "f"; 7:7 "g"; 8:8 "h"`,
	})
}
