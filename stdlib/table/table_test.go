package table_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/card"
	"github.com/cowl-lang/cowl/stdlib/table"
)

func markdown(text string) (*table.Table, error) {
	source := &diag.Source{Name: "t", Text: text}
	var lines []table.Line
	offset := 0
	for line := range strings.Lines(text) {
		lines = append(lines, table.Line{Text: strings.TrimSuffix(line, "\n"), Pos: source.At(offset)})
		offset += len(line)
	}
	return table.FromMarkdown(source.At(0), lines)
}

func mustRead(tb testing.TB, text string) *table.Table {
	tb.Helper()
	got, err := markdown(text)
	if err != nil {
		tb.Fatalf("%q: %v", text, err)
	}
	return got
}

// show writes a table as `k v; 1:2 "a"; word 3`, or else its error.
func show(t *table.Table, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	text := t.KeyHeading.Text
	for _, heading := range t.Headings {
		text += " " + heading.Text
	}
	for _, row := range t.Rows {
		text += "; " + showKey(row.Key)
		for _, cell := range row.Cells {
			text += " " + cell.Value.Quoted()
		}
	}
	return text
}

func showKey(key table.Key) string {
	if key.Word {
		return key.Text
	}
	return strings.NewReplacer(fmt.Sprint(int64(math.MinInt64)), "", fmt.Sprint(int64(math.MaxInt64)), "").
		Replace(fmt.Sprintf("%d:%d", key.Low, key.High))
}

// keyed reads a table with the keys that bars divide.
func keyed(heading, keys string) (*table.Table, error) {
	return markdown("|" + heading + "|v\n|" + strings.ReplaceAll(keys, "|", "|x\n|") + "|x")
}

// wantFault checks that the faults, as a GM sees them, hold each of the parts that && divides.
func wantFault(t *testing.T, input string, err error, parts string) {
	t.Helper()
	var seen string
	for _, d := range diag.All(err) {
		if seen += d.Render(); d.Code != diag.Table || d.Fix == "" || !d.Pos.Known() {
			t.Errorf("%q: %v lacks the table code, a fix or a place", input, d)
		}
	}
	for part := range strings.SplitSeq(parts, " && ") {
		if !strings.Contains(seen, part) {
			t.Errorf("%q: want a fault with %q, got:\n%s", input, part, seen)
		}
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"| k | v |\n|:--|--:|\n| 1 | a # b |":       `k v; 1:1 "a # b"`,
		"| k | v\n| — | — |\n| 1 | a \\| b\n|2||":   `k v; 1:1 "a | b"; 2:2 none`,
		"|k|v|\n|1|{f(\"}|{\"|\"}\", {a|b})} 6\"|":  `k v; 1:1 "\{f(\"}|\{\"|\"}\", \{a|b})} 6\""`,
		"|k|v|w|\n|1|\\{|{“}|”}|":                   `k v w; 1:1 "\\\{" "\{“}|”}"`,
		"|k|v|\n|a|\u00a0b\u00a0c\u200b |\n|-|-|  ": `k v; a "b c"; - "-"`,
	} {
		if got := show(markdown(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestMarkdownFaults(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "no rows",
		"|k|v|\n|-|-|":               "no rows",
		"|k||v|V|\n|1|a|b|c|":        "two columns && t:1:5 && t:1:7",
		"|1-2|a|\n|3|b|":             "should hold the headings",
		"|k|v|\n|1|a|b|\n|2|\n|3|{x": "t:2:2 && has 3 cells && t:3:2 && has 1 cell, && t:4:4 && no }",
	} {
		_, err := markdown(text)
		wantFault(t, text, err, want)
	}
}

func TestCellValues(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3", "+2": "2", "−1": "-1", "–1": "-1", "0.5": "1/2", ".5": "1/2", "1/2": "1/2", "½": "1/2", "-1½": "-3/2", "-½": "-1/2",
		"2 1/4": "9/4", "1,200": "1200", "1\u202f200.5": "2401/2", "010": "10", "０．５": "1/2", "99999999999999999999": "99999999999999999999",
		"1/0": `"1/0"`, "1,2": `"1,2"`, "0,200": `"0,200"`, "1-2": `"1-2"`, "—": `"—"`, "1d6": `"1d6"`, "{3}": `"\{3}"`, "": "none",
	} {
		if got := mustRead(t, "|k|v|\n|1|"+text+"|").Rows[0].Cells[0].Value.Quoted(); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct{ heading, keys, want string }{
		{"k", "..-3|-2..-1|0|+1|2–3|4 - 5|6 to 7|8…9|1,200|1,201-2,000|2001+", ":-3 -2:-1 0:0 1:1 2:3 4:5 6:7 8:9 1200:1200 1201:2000 2001:"},
		{"k", "−9 or less|−4–−3|-2-1|3.0|5..", ":-9 -4:-3 -2:1 3:3 5:"},
		{"k", "≤0|１－２|11 or more", ":0 1:2 11:"},
		{"k", "<3|3 bis 4|5*|6 a 7|>7", ":2 3:4 5:5 6:7 8:"},
		{"k", "10+|7-9|6-", "10: 7:9 :6"},
		{"k", "1 o menos|2-8|9-", ":1 2:8 9:"},
		{"k", "-5 to -9|1-8|9-0", "-9:-5 1:8 9:10"},
		{"k", "1st|10♠|2nd level|A+|A-", "1st 10♠ 2nd level A+ A-"},
		{"d100", "01–95|96–00", "1:95 96:100"},
		{"d%", "00|01–99", "100:100 1:99"},
		{"k", "01–99|00", "1:99 100:100"},
		{"k", "00|51–99|01–50", "100:100 51:99 1:50"},
		{"k", "00|01–99", "0:0 1:99"},
		{"d100-1", "01–99|00", "1:99 0:0"},
		{"d100", "00–04|05–99", "0:4 5:99"},
		{"d1000", "001–990|991–000", "1:990 991:1000"},
	} {
		got, err := keyed(c.heading, c.keys)
		if err != nil {
			t.Errorf("%s: %v", c.keys, err)
			continue
		}
		var keys []string
		for _, row := range got.Rows {
			keys = append(keys, showKey(row.Key))
		}
		if got := strings.Join(keys, " "); got != c.want {
			t.Errorf("%s under %s: got %s, want %s", c.keys, c.heading, got, c.want)
		}
	}
}

func TestKeyFaults(t *testing.T) {
	faults := map[string]string{
		"5-3": "backwards && 3-5", "1-9|2|4-12": "t:2:2 && t:3:2 && t:4:2 && both hold 4-9", "3|03": "repeated && t:2:2 && t:3:2",
		"a|b|a": "repeated && t:2:2 && t:4:2", "5+|..5": "both hold 5", "1|3-|5": "cannot be read", "1|1O": "among number keys", " ": "no key", "{x}": "expression",
	}
	for _, key := range []string{"1-2-3", "1.5", "1.200", "1/2", "½", "3-", "2,5", "3 till 5", "under 3", "99999999999999999999"} {
		faults[key] = "cannot be read"
	}
	for keys, want := range faults {
		_, err := keyed("k", keys)
		wantFault(t, keys, err, want)
	}
}

func number(text string) value.Value {
	n, _ := value.ParseNumber(text)
	return n
}

func TestFind(t *testing.T) {
	numbers, _ := keyed("k", "11+|1-2|..0|3-4")
	words, _ := keyed("k", "Long sword|ab|AB|true|Q♠|KH|A|A+|*")
	const queenOfHearts, kingOfHearts, queenOfSpades card.Card = 36, 37, 49
	for _, c := range []struct {
		in   *table.Table
		key  value.Value
		want int
	}{
		{numbers, value.Int(2), 1}, {numbers, value.Int(3), 3}, {numbers, value.Int(5), -1}, {numbers, value.Value{}, 2},
		{numbers, number("1.5"), 1}, {numbers, number("2.5"), -1}, {numbers, number("0.5"), -1}, {numbers, number("-0.5"), 2},
		{numbers, number("99999999999999999999"), 0}, {numbers, number("-99999999999999999999.5"), 2},
		{numbers, value.Text("1-2"), -1}, {numbers, value.Bool(true), -1}, {numbers, value.List(), -1},
		{words, value.Text("long_sword"), 0}, {words, value.Text("AB"), 2}, {words, value.Text("Ab"), -1}, {words, value.Bool(true), 3},
		{words, queenOfSpades.Value(), 4}, {words, queenOfHearts.Value(), -1}, {words, kingOfHearts.Value(), 5},
		{words, value.Text("a+"), 7}, {words, value.Text("A-"), -1}, {words, value.Text("?"), -1}, {words, value.Int(0), -1},
	} {
		if got := c.in.Find(c.key); got != c.want {
			t.Errorf("%s: got row %d, want %d", c.key.Describe(), got, c.want)
		}
	}
	half := number("1.5")
	if n := testing.AllocsPerRun(10, func() { numbers.Find(value.Int(3)); numbers.Find(half) }); n > 0 {
		t.Errorf("finding numbers took %v allocations", n)
	}
}

func TestDice(t *testing.T) {
	for heading, want := range map[string]string{
		"1d6": "1d6+0", "D66": "d66+0", "d%": "d%+0", "Roll 2d6+1": "2d6+1", "Roll (2D6 + 1)": "2d6+1", "Roll(d8)": "d8+0",
		"d20 − 2": "d20-2", "4d6kh3": "4d6kh3+0", "d20 roll": "d20+0", "4dF": "4df+0",
		"margin": "", "Roll": "", "d": "", "2d6 + Wits": "", "1d6+1d8": "", "d6x10": "",
	} {
		rolled, _ := keyed(heading, "1")
		got := ""
		if term, plus, ok := rolled.Dice(); ok {
			got = fmt.Sprintf("%s%+d", term, plus)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", heading, got, want)
		}
	}
}

func TestCovers(t *testing.T) {
	totals := []int64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}
	for keys, want := range map[string]string{"1-2|4-6|10": "t:1:2 && roll 3, 7-9,", "0-4|5-9": "roll 10, && d10-1"} {
		gappy, _ := keyed("d10", keys)
		wantFault(t, keys, gappy.Covers(totals), want)
	}
	if whole, _ := keyed("d10", "..4|5+"); whole.Covers(totals) != nil {
		t.Errorf("got %v, want no gap", whole.Covers(totals))
	}
}

func TestPatched(t *testing.T) {
	for _, c := range []struct{ old, patch, want string }{
		{"|k|v\n|1-9|0\n|10+|1", "|k|v\n|5|2\n|9-12|3\n|..0|4", "k v; 1:4 0; 5:5 2; 6:8 0; 9:12 3; 13: 1; :0 4"},
		{"|k|v\n|1|0\n|2|1", "|k|v\n|0+|2", "k v; 0: 2"},
		{"|k|v\n|Axe|0\n|Bow|1", "|K|V\n|Club|2\n|axe|3", "k v; axe 3; Bow 1; Club 2"},
		{"|1d2|a|b\n|1-2|0|1", "|d2|b|a\n|2|3|2", "1d2 a b; 1:1 0 1; 2:2 2 3"},
		{"|d2|v\n|1-2|0", "|d2+1|v\n|2-3|1", "d2+1 v; 2:3 1"},
		{"|k|v\n|1|0", "|k|w\n|2|1", "k w; 2:2 1"},
	} {
		old := mustRead(t, c.old)
		patched, err := old.Patched(mustRead(t, c.patch))
		if got := show(patched, err); got != c.want {
			t.Fatalf("%q: got %s, want %s", c.patch, got, c.want)
		}
		checkRowsAreFound(t, patched)
		if show(old, nil) != show(markdown(c.old)) {
			t.Errorf("%q changed the table that it patched", c.patch)
		}
	}
}

func checkRowsAreFound(t *testing.T, in *table.Table) {
	t.Helper()
	if in.Weighted {
		return
	}
	words := map[string]int{}
	for _, row := range in.Rows {
		words[row.Key.Text]++
	}
	for i, row := range in.Rows {
		if row.Key.Word && words[row.Key.Text] > 1 {
			continue
		}
		first, last := value.Int(row.Key.Low), value.Int(row.Key.High)
		if row.Key.Word {
			first, last = row.Key.Value, row.Key.Value
		}
		if in.Find(first) != i || in.Find(last) != i || len(row.Cells) != len(in.Headings) {
			t.Errorf("row %d, %q, is not found or has the wrong width", i, row.Key.Text)
		}
	}
}
