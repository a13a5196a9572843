package table_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// fromFile reads a text as the file that a name such as "loot.md#Gems" stands for.
func fromFile(target, text string) (*table.Table, error) {
	name, part, _ := strings.Cut(target, "#")
	return table.FromFile(&diag.Source{Name: name, Text: text}, part)
}

// numbered writes a line for each key, with format given the key and the line's place.
func numbered(format string, keys ...int) string {
	var text strings.Builder
	for i, key := range keys {
		fmt.Fprintf(&text, format+"\n", key, i+1)
	}
	return text.String()
}

var layouts = []struct{ name, file, text, want string }{
	{"keys along the top", "t.md", "|2|3-5|6|\n|-|-|-|\n|a|b|c|", `2:2 "a"; 3:5 "b"; 6:6 "c"`},
	{"the same with headings", "t.csv", "d3,1,2,3\nsky,a,b,c\nwind,x,y,z", `d3 sky wind; 1:1 "a" "x"; 2:2 "b" "y"; 3:3 "c" "z"`},
	{"the same in two bands", "t.md", "|1|2|3|\n|a|b|c|\n|4|5||\n|d|e||", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"; 5:5 "e"`},
	{"a chart stays as it is", "t.md", "|rank|1|2|3|\n|low|a|b|c|\n|high|d|e|f|", `rank 1 2 3; low "a" "b" "c"; high "d" "e" "f"`},
	{"so does a column for each level", "t.md", "|d2|1|2|3|\n|1|a|b|c|\n|2|d|e|f|", `d2 1 2 3; 1:1 "a" "b" "c"; 2:2 "d" "e" "f"`},
	{"numbers inside the cells", "t.md", "|Arms||\n|-|-|\n|1. Axe|3. Mace|\n|2. Bow||", `1:1 "Axe"; 3:3 "Mace"; 2:2 "Bow"`},
	{"a title in the header", "t.md", "|Night|sky|\n|-|-|\n|d2|star|\n|1|a|\n|2|b|", `d2 star; 1:1 "a"; 2:2 "b"`},
	{"a title across the top", "t.md", "+---+---+\n| Sky   |\n+===+===+\n| d2 | v |\n+---+---+\n| 1 | a |\n| 2 | b |", `d2 v; 1:1 "a"; 2:2 "b"`},
	{"captions below", "t.md#Night", "|1|a|\n|2|b|\n\nTable: Day\n\n|1|c|\n|-|-|\n|2|d|\n\nTable: Night", `1:1 "c"; 2:2 "d"`},
	{"captions above", "t.md#Night", "Table: Day\n\n|1|a|\n|2|b|\n\nTable: Night\n\n|1|c|\n|2|d|", `1:1 "c"; 2:2 "d"`},
	{"rows that no roll gives", "t.md", "|d1|v|\n|—|a|\n|—|b|\n|1|c|", `d1 v; — "a"; — "b"; 1:1 "c"`},
	{"keys after words", "t.md", "- **On 1-4** : rain\n- **On 5** : sun", `1:4 "rain"; 5:5 "sun"`},
	{"numbers that only count", "t.md", "- Gate 1: shut\n- Gate 2: open", `1:1 "Gate 1: shut"; 2:2 "Gate 2: open"`},
	{"slashes", "t.txt", "a, or b / c / d / e / f / g", `1:1 "a, or b"; 2:2 "c"; 3:3 "d"; 4:4 "e"; 5:5 "f"; 6:6 "g"`},
	{"prose", "t.md", "# Rain\nIt may rain.\n\nAsk the GM.", `1:1 "It may rain."; 2:2 "Ask the GM." (warned)`},
	{"some lines of a page", "t.md#lines 3-4", "---\nsky:\n  - rain\n  - sun\nwind:\n---", `1:1 "rain"; 2:2 "sun"`},
	{"some lines of a sheet", "t.csv#lines 4 to 6", "d1;v\n1;a\n\nd2;w\n1;b\n2;c\nA note", `d2 w; 1:1 "b"; 2:2 "c"`},
	{"weights before the entries", "t.txt", "3,a\n1,b\n1,c\n5,d", `weight column2; 3:3 "a"; 1:1 "b"; 1:1 "c"; 5:5 "d" (warned)`},
	{"a line of bare numbers", "t.txt", "d4 Ties\n1 kin 2 faith 3 trade 4 a foe", `1:1 "kin"; 2:2 "faith"; 3:3 "trade"; 4:4 "a foe"`},
	{"two titles", "t.txt", "Army\nRank\n\na\nb\nc\nd\ne", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"; 5:5 "e" (warned)`},
	{"wordy headings", "t.csv", "k,v,It is told at dusk.\na,b,c", `k v It is told at dusk.; a "b" "c" (warned)`},
	{"levels under dice", "t.md", "It deals 1d4.\n\n|Level|v|\n|1|a|\n|2|b|\n|3|c|\n|5|d|", `Level v; 1:1 "a"; 2:2 "b"; 3:3 "c"; 5:5 "d"`},
	{"a heading under a title", "t.csv", "Folk of the vale\n\nName\nAda\nBo", `1:1 "Ada"; 2:2 "Bo" (warned)`},
	{"entries that fold away", "t.md", "<details>\n<summary><b>1. Owl</b></summary>\nIt calls.\n</details>\n<details>\n<summary>2. Bat</summary>\n</details>",
		`1:1 "Owl It calls."; 2:2 "Bat"`},
	{"some rows in HTML", "t.md#lines 2-3", "<table>\n<tr><td>1</td><td>a</td></tr>\n<tr><td>2</td><td>b</td></tr>\n</table>", `1:1 "a"; 2:2 "b"`},
	{"commas among prose", "t.md", "One.\n\nTwo.\n\na, b, c, d, e, f\n\nThree.", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"; 5:5 "e"; 6:6 "f" (warned)`},
	{"subheadings", "t.md", "|n|v|\n|**Near**||\n|1|a|\n||**Far**|\n|n|v|\n|2|b|\n|3|c|", `n v; 1:1 "a"; 2:2 "b"; 3:3 "c"`},
	{"a text over two rows", "t.md", "|d2|v|\n|1|a long|\n||tale|\n|2|b|", `d2 v; 1:1 "a long tale"; 2:2 "b"`},
	{"links as keys, and with bars", "t.md", "|k|v|\n|[Axe](x)|[[p|big]]|\n|Bow|{|", `k v; Axe "big"; Bow "\{"`},
	{"a bar in a text", "t.md", "|d2|v|\n|1|a | b|\n|2|c|", `d2 v; 1:1 "a | b"; 2:2 "c" (warned)`},
	{"a comma in a text", "t.csv", "d2,v\n1,a, b\n2,c", `d2 v; 1:1 "a, b"; 2:2 "c" (warned)`},
	{"two dice, as a square", "t.md", "|d2/d3|1|2-3|\n|1|a|b|\n|2|c|d|", `weight column2; 1:1 "a"; 2:2 "b"; 1:1 "c"; 2:2 "d"`},
	{"two dice, as columns", "t.md", "|k3|k2|v|\n|1-2|–|a|\n|3|1|b|\n||2|c|", `weight v; 4:4 "a"; 1:1 "b"; 1:1 "c"`},
	{"two d6", "t.csv", "d6,d6,v\n1-5,1-6,a\n6,1-2,b\n6,3-6,c", `d66 v; 11:16 "a"; 21:26 "a"; 31:36 "a"; 41:46 "a"; 51:56 "a"; 61:62 "b"; 63:66 "c"`},
	{"HTML", "t.md", "<table>\n<tr><th colspan=2>Sky</th></tr><tr><th>d2</th><th>v</th></tr>\n<tr><td>1</td><td><p>a &amp;\nb</p></td></tr>\n" +
		"<tr><td>2</td><td>c</td></tr></table>", `d2 v; 1:1 "a & b"; 2:2 "c"`},
	{"a list in HTML", "t.md", "<ol><li>a</li>\n<li><b>b</b></li></ol>", `1:1 "a"; 2:2 "b"`},
	{"a block of code", "t.md", "Roll.\nOnce.\n```\n1 a\n2 b\n3 c\n```", `1:1 "a"; 2:2 "b"; 3:3 "c"`},
	{"numbered sections", "t.md", "# Omens\n## 1. Owl\n- It calls.\n- Twice.\n## 2. Bat\n### More\nx\n## 3. Cat\n## 4. Rat\n## Notes\ny",
		`1:1 "Owl\n- It calls.\n- Twice."; 2:2 "Bat\nMore\nx"; 3:3 "Cat"; 4:4 "Rat"`},
	{"keys above their texts", "t.txt", "d4\nFind\n1\n3 coins\n3-4\na gem\n2\na rope", `1:1 "3 coins"; 3:4 "a gem"; 2:2 "a rope"`},
	{"a list of numbers", "t.txt", "1\n2\n3\n4\nJoker", `1:1 1; 2:2 2; 3:3 3; 4:4 4; 5:5 "Joker"`},
	{"lost line breaks", "t.txt", "1. a 2. b\n3. roll 4 dice\n4. d 5. e", `1:1 "a"; 2:2 "b"; 3:3 "roll 4 dice"; 4:4 "d"; 5:5 "e"`},
	{"a numbered line", "t.txt", "1. a 2. b 3. c 4. d", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"`},
	{"a number in the last entry", "t.txt", "1. a\n2. lose 3 coins", `1:1 "a"; 2:2 "lose 3 coins"`},
	{"a list inside an entry", "t.txt", "1-2\ta statue\n- 1: owl\n- 2: cat\n3\tb\n4\tc", `1:2 "a statue - 1: owl - 2: cat"; 3:3 "b"; 4:4 "c"`},
	{"a heading on each page", "t.txt", "d3 Find\n1 a\n2 b\nd3 Find\n3 c", `1:1 "a"; 2:2 "b"; 3:3 "c"`},
	{"commas", "t.md", "**Names:** Al, Bo, Cy,\nDi, Ed, Flo Jo.", `1:1 "Al"; 2:2 "Bo"; 3:3 "Cy"; 4:4 "Di"; 5:5 "Ed"; 6:6 "Flo Jo"`},
	{"one row", "t.csv", "a,b,c,d,e,f", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d"; 5:5 "e"; 6:6 "f"`},
	{"entries with commas", "t.txt", "a, b, c, d, e, f\ng, h", `1:1 "a, b, c, d, e, f"; 2:2 "g, h"`},
	{"no headings over words", "t.csv", "Owl,It calls twice at dusk.\nBat,It flits.", `Owl "It calls twice at dusk."; Bat "It flits." (warned)`},
	{"a heading from the file's name", "dark_omens.csv", "Omen\nOwl\nBat", `1:1 "Owl"; 2:2 "Bat"`},
	{"one column of several", "t.csv#Job", "Name,Job\nAl,cook\n,smith\nBo,", `column1 Job; 1:1 "cook"; 2:2 "smith"`},
	{"one column and its keys", "t.md#Job", "|d2|Name|d3|Job|\n|1|a|1|x|\n|2|b|2|y|\n|||3|z|", `d3 Job; 1:1 "x"; 2:2 "y"; 3:3 "z"`},
	{"one column of rolls", "t.md#Bog", "|Wood|Bog|Beast|\n|1-3|—|elk|\n|4|1-3|toad|\n|—|4|eel|", `Bog Beast; 1:3 "toad"; 4:4 "eel"`},
	{"a slip that the dice settle", "t.md", "# Roll a d4\n1. a\n2. b\n4. c\n5. d", `1:1 "a"; 2:2 "b"; 3:3 "c"; 4:4 "d" (warned)`},
}

func TestLayoutsOfFiles(t *testing.T) {
	for _, c := range layouts {
		t.Run(c.name, func(t *testing.T) {
			read := func(text string) (*table.Table, error) { return fromFile(c.file, text) }
			checkReads(t, read, map[string]string{c.text: c.want})
		})
	}
}

func TestEntriesOfSeveralLines(t *testing.T) {
	const wrapped = "A pedlar sits by the road and sells maps of the\nhills, and none of them is right.\n"
	for name, entry := range map[string]string{
		"under titles":      "The pedlar\n" + wrapped,
		"with blank lines":  wrapped + "He knows it.\n\n",
		"with nothing else": wrapped,
		"not wrapped":       "Pedlar\nHe sells maps, and none is right.\n\n",
	} {
		got, err := fromFile("t.txt", strings.Repeat(entry, 5))
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Join(strings.Fields(entry), " ")
		if len(got.Rows) != 5 || got.Rows[4].Cells[0].Text != want || len(got.Warnings) != 1 {
			t.Errorf("%s: got %s with %d warnings", name, show(got, nil), len(got.Warnings))
		}
	}
}

// oddsOf writes the chance of each row of a table that is rolled with weights or one die.
func oddsOf(t *table.Table) string {
	roll, err := t.Roll()
	if err != nil {
		return err.Error()
	}
	shares := make([]*big.Rat, len(t.Rows))
	total := new(big.Rat)
	for i := range shares {
		shares[i] = new(big.Rat)
		if roll.Weights != nil {
			weight, _ := roll.Weights[i].AsRat()
			shares[i].Set(weight)
		}
	}
	if roll.Weights == nil {
		low, high := roll.Terms[0].Bounds()
		for face := int64(low); face <= int64(high); face++ {
			if row := roll.Keys.Find(value.Int(face + roll.Plus)); row >= 0 {
				shares[row].Add(shares[row], big.NewRat(1, 1))
			} else {
				return fmt.Sprint("no row for ", face)
			}
		}
	}
	for _, share := range shares {
		total.Add(total, share)
	}
	var texts []string
	for _, share := range shares {
		texts = append(texts, share.Quo(share, total).RatString())
	}
	if roll.Warning != nil || len(t.Warnings) > 0 {
		texts = append(texts, "(warned)")
	}
	return strings.Join(texts, " ")
}

func TestOddsOfFiles(t *testing.T) {
	tenths := strings.Repeat("1/10 ", 10)
	for _, c := range []struct{ name, text, want string }{
		{"bounds", "min,max,v\n1,3,a\n4,4,b", "3/4 1/4"},
		{"bounds with no headings", "a,1,3\nb,4,10", "3/10 7/10"},
		{"lowest rolls", "roll,v\n1,a\n26,b\n71,c", "1/4 9/20 3/10 (warned)"},
		{"highest rolls", "d20,v\n5,a\n15,b\n20,c", "1/4 1/2 1/4 (warned)"},
		{"either", "roll,v\n1,a\n40,b\n100,c", "has no row for 2-39"},
		{"levels", "level,v\n1,a\n26,b\n71,c", "has no row for 2-25"},
		{"from 00", "d100,v\n00-04,a\n05-99,b", "1/20 19/20"},
		{"from 0", "id,v\n0,a\n1,b\n2,c", "1/3 1/3 1/3"},
		{"a sentence over names", "Some names that we heard in the vale\n" + strings.Repeat("Ada\n", 10), tenths + "(warned)"},
		{"counts from 0", "hits,v\n0,a\n1,b\n2,c", "ambiguous"},
		{"names that are numbers", "ID,v\n1001,a\n1002,b", "1/2 1/2"},
		{"dice that go unused", "Roll 3d6 for the sky:\nrain\nsun", "1/2 1/2 (warned)"},
		{"a die for each digit", "d222,v\n111-112,a\n121-211,b\n212-222,c", "1/4 3/8 3/8"},
		{"frequencies", "v,Frequency,cost\na,3,x\nb,1,y", "3/4 1/4"},
		{"frequencies first", "Frequency,v\n3,a\n1,b\n2,c", "1/2 1/6 1/3"},
		{"percentages", "v,share\na,25%\nb,75%", "1/4 3/4"},
		{"chances of something else", "v,Chance\na,25%\nb,50%", "may or may not"},
		{"a later weight", "v,weight\na,3\nb,1", "3/4 1/4 (warned)"},
		{"weights with no headings", "a,3\nb,1", "3/4 1/4 (warned)"},
		{"pounds or weights", "v,weight,cost\na,3,5\nb,1,5", "may or may not"},
		{"prices", "v,Cost (gp)\na,3\nb,1", "1/2 1/2"},
		{"unknown numbers", "v,Stufe\na,3\nb,1", "1/2 1/2 (warned)"},
		{"a skipped number", "n,v\n" + numbered("%d,x%d", 1, 2, 3, 5, 6, 7, 8, 9, 10, 11), tenths + "(warned)"},
		{"a repeated number", "n,v\n" + numbered("%d,x%d", 1, 2, 3, 3, 4, 5, 6, 7, 8, 9), tenths + "(warned)"},
		{"a repeated word", "kind,v\n" + numbered("k%d,x%d", 1, 1, 1, 1, 1, 2, 2, 2, 2, 3), tenths + "(warned)"},
		{"a row too few", "d12,v\n" + numbered("%d,x%d", 1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12), "no row for 4"},
	} {
		got, err := fromFile("t.csv", c.text)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		odds := oddsOf(got)
		isRefusal := !strings.Contains(c.want, "/") && strings.Contains(odds, c.want)
		if odds != c.want && !isRefusal {
			t.Errorf("%s: got %s, want %s", c.name, odds, c.want)
		}
	}
}

func TestSlipsThatLeaveTheOddsInDoubtAreRefused(t *testing.T) {
	for _, c := range []struct{ file, text, want string }{
		{"t.txt", "1-50 a\n51-60 b\n60-100 c", "both hold 60"},
		{"t.csv", "d10,v\n" + numbered("%d,x%d", 1, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10), `"3" is repeated`},
		{"t.csv", "n,v\n" + numbered("%d,x%d", 1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6), `"1" is repeated`},
		{"t.csv", "k,v\nAxe,1\nAxe,2", `"Axe" is repeated`},
		{"t.csv", "Name,Job\nAl,cook\n,smith", "no key && # and one heading"},
		{"t.txt#lines 2-4", "a\nb\nc\n", "no lines 2 to 4 && from 1 to 3"},
		{"t.txt#lines 2-3", "a\n1-2. b\n2. c\n", "t.txt:3:1 && both hold 2"},
		{"t.md#v", "|k|v|\n|a||\n|b||", "no rows"},
		{"t.csv#Age", "Name,Job\nAl,cook", "no column called Age"},
		{"t.md", "|d2|a|b|\n|1|x|y|z|", "has 4 cells"},
		{"t.md", "<table><tr><td>1</td><td rowspan=2>a</td></tr><tr><td>2</td></tr></table>", "several rows"},
	} {
		_, err := fromFile(c.file, c.text)
		wantFault(t, c.text, err, c.want)
	}
}

func TestARepeatedWordFindsNoRow(t *testing.T) {
	got, err := fromFile("t.csv", "kind,v\n"+numbered("k%d,x%d", 1, 1, 1, 1, 1, 2, 2, 2, 2, 3))
	if err != nil {
		t.Fatal(err)
	}
	if repeated, single := got.Find(value.Text("K1")), got.Find(value.Text("k3")); repeated != -1 || single != 9 {
		t.Errorf("found rows %d and %d, want none and the last", repeated, single)
	}
}

func TestD66WrittenAsPairs(t *testing.T) {
	text := "2d6,v\n"
	for i := range 36 {
		text += fmt.Sprintf("%d-%d,x%d\n", i/6+1, i%6+1, i)
	}
	got, err := fromFile("t.csv", text)
	if err != nil {
		t.Fatal(err)
	}
	if roll, row := rollOf(got), got.Find(value.Int(23)); roll != "d66" || row != 8 {
		t.Errorf("it is rolled with %s, and 23 finds row %d", roll, row)
	}
}

func TestAFilesNameMayNameItsDice(t *testing.T) {
	got, err := fromFile("moods-2d6.txt", "2-6 sour\n7-12 sweet")
	if err != nil || rollOf(got) != "2d6" {
		t.Errorf("got %s", show(got, err))
	}
}

func TestManyNumberedSectionsOutrankTheListsInThem(t *testing.T) {
	got, err := fromPage(numbered("# %d Job %d\n1. a\n2. b", 11, 12, 13, 14, 15, 16, 21, 22, 23, 24, 25, 26))
	if err != nil || len(got.Rows) != 12 || rollOf(got) != "1d12" {
		t.Errorf("got %s", show(got, err))
	}
}

func TestNamesForAPart(t *testing.T) {
	const text = "# Bog\n## Sky (d2)\n1. a\n2. x\n## Sky at night\n1. b\n2. x\n^late\n" +
		"# Hill\n## Sky (d2)\n1. c\n2. x\n## Finds\n**Gems**\n\n|d100|v|\n|1-99|d|\n|00|x|\n\n**More gems**\n\n|d100|v|\n|01|e|\n|2-00|x|\n" +
		"# Cave\n## Beasts\n- f\n- x"
	for part, want := range map[string]string{
		"Bog/Sky": "a", "hill sky": "c", "Sky at night": "b", "^late": "b", "Gems": "d", "More gems": "e", "Cave": "f",
	} {
		got, err := partOfPage(text, part)
		if err != nil || got.Rows[0].Cells[0].Text != want {
			t.Errorf("%s: got %s, want the table that starts with %s", part, show(got, err), want)
		}
	}
	_, err := partOfPage(text, "Sky")
	wantFault(t, "Sky", err, "#Bog/Sky (d2) or #Hill/Sky (d2)")
}
