package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/table"
)

func fromCSV(text string) (*table.Table, error) {
	return table.FromCSV(&diag.Source{Name: "t", Text: text})
}

const lootCSV = "1d6,Find,Worth\n1-2,Rope,0.5\n3-6,\"Gem, cut\",1200\n"

var sameLoot = map[string]string{
	"commas":          lootCSV,
	"tabs":            "1d6\tFind\tWorth\n1-2\tRope\t½\n3-6\tGem, cut\t1,200",
	"semicolons":      "1d6;Find;Worth\n1–2;Rope;0,5\n3–6;Gem, cut;1.200\n",
	"English numbers": "1d6;Find;Worth\n1–2;Rope;0.5\n3–6;Gem, cut;1,200\n",
	"sep line":        "sep=;\n1d6;Find;Worth\n1-2;Rope;0,5\n3-6;Gem, cut;1\u00a0200\n",
	"title":           "Treasure,,\n,,\n" + lootCSV + ",,\n\n",
	"wide title":      "Treasure, part one; draft\nPrinted,2024-01-02,twice\n" + lootCSV,
	"empty columns":   ",1d6,,Find,Worth,\n,1-2,,Rope,.5,\n\n,3-6,,\"Gem, cut\",\"1,200\",\n",
	"spare commas":    "1d6,Find,Worth\n1-2,Rope,0.5,\n3-6,\"Gem, cut\",1200,\n",
	"padding":         " 1d6 , Find , Worth \n 1-2\u00a0, Rope , 0.5\n 3-6 ,  \"Gem,\u00a0cut\" , 1200 \n",
	"guards":          "1d6,Find,Worth\n=\"1-2\",Rope,'0.5\n'3-6,\"Gem, cut\",\"=\"\"1200\"\"\"\n",
}

func TestCSVGivesTheSameTableAsMarkdown(t *testing.T) {
	want := show(mustRead(t, "|1d6|Find|Worth|\n|1-2|Rope|1/2|\n|3-6|Gem, cut|1200|"), nil)
	for name, text := range sameLoot {
		loot, err := fromCSV(text)
		if got := show(loot, err); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
			continue
		}
		for _, row := range loot.Rows {
			for _, cell := range append(row.Cells, row.Key.Cell) {
				if text[cell.Pos.Offset] != cell.Text[0] {
					t.Errorf("%s: %q is not at %s", name, cell.Text, cell.Pos)
				}
			}
		}
	}
}

func TestCSVKeepsWhatIsMeant(t *testing.T) {
	for text, want := range map[string]string{
		"k,v\n1,6\" pole\n2,'Tis\n3,\"a\n\"\"b\"\"\"": `k v; 1:1 "6\" pole"; 2:2 "'Tis"; 3:3 "a\n\"b\""`,
		"k,v\n1,a; b\n2,c; d":                         `k v; 1:1 "a; b"; 2:2 "c; d"`,
		"k;v\nAxe, big;1\nBow, long;2":                `k v; Axe, big 1; Bow, long 2`,
		"k;v\n1;1,200\n2;0,5":                         `k v; 1:1 6/5; 2:2 1/2`,
		"k,v\n1,1.200\n2,2/4/10\n3,=\"2-Jan\"":        `k v; 1:1 6/5; 2:2 "2/4/10"; 3:3 "2-Jan"`,
		"k,Due date\n1,2024-01-02":                    `k Due date; 1:1 "2024-01-02"`,
		"rank,1,2\nlow,3,4":                           `rank 1 2; low 3 4`,
		"Arms,v2\n\nk,a,b\nAxe,1,2":                   `k a b; Axe 1 2`,
	} {
		if got := show(fromCSV(text)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestQuotesThatWereNotDoubled(t *testing.T) {
	checkReads(t, fromCSV, map[string]string{
		"\"1\",a; b\n\"2\",c; d":                    `1:1 "a; b"; 2:2 "c; d"`,
		"k,v,w\n1, \"The \"Ox\" Inn, shut\" ,\"a\"": `k v w; 1:1 "The \"Ox\" Inn, shut" "a"`,
		"k,v\n1,\"A sign, \"Go\"\"\n2,b":            `k v; 1:1 "A sign, \"Go\""; 2:2 "b"`,
		"k,v\n1,\"Hi\" he said\n2,\"b\"":            `k v; 1:1 "\"Hi\" he said"; 2:2 "b"`,
		"k\tv\n1\t\"Hi, you\" or \"Bye\"":           `k v; 1:1 "\"Hi, you\" or \"Bye\""`,
	})
}

func TestCSVFaults(t *testing.T) {
	faults := map[string]string{
		"":                           "no table",
		"k,v\n":                      "no rows",
		"Axe,3\nBow,far":             "should hold the headings",
		"k,v\n1,Gem,cut":             "t:2:1 && has 3 cells && a comma",
		"k,v,w\n1,Gem, cut,\n2,a,":   "t:2:1 && has 4 cells",
		"k,v,w\n1,a":                 "t:2:1 && has 2 cells",
		"k,v\n1,\"Rope\n2,Gem":       "t:2:3 && quote",
		"k,v\n1,\"Hi, you\" he\n2,b": "t:2:3 && quote",
		"k,v\n1,\"6\" pole\"\n2,b":   "t:2:3 && quote",
		"k;v\n1;1.200":               `t:2:3 && "1.200" is ambiguous && 1200`,
		"k;v\n1;1,200":               "ambiguous",
		"k\tv\n1\t0,5":               "t:2:3 && decimal comma && 0.5",
		"k,v\n1,#REF!\n2,1.2E+11":    "t:2:3 && error && t:3:3 && lost digits",
		"k,v\n1,(4)\n2,4-\n3,5":      "t:2:3 && t:3:3 && write -4",
		"k,v\n1,2-Jan":               "t:2:3 && date",
		"d2,v\n1-2,a\nFrom a book,b": "t:3:1 && a note",
		"k,v\nAxe,1\nk,v\nTotal,1":   "t:3:1 && t:4:1",
	}
	for _, date := range []string{
		"2-Jan", "Jan-02", "02.01.2024", "1/2/2024", "1/2/24", "2024-01-02", "2024-01-02 00:00:00", "02. Jan", "01. Mrz",
		"02-janv.", "ene-02", "02/fev", "2 Jan", "1月2日", "02.янв", "45293",
	} {
		faults["1d6,v\n"+date+",a\n3-6,b"] = "t:2:1 && date && " + date
	}
	for text, want := range faults {
		_, err := fromCSV(text)
		wantFault(t, text, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range sameLoot {
		f.Add(text)
	}
	f.Add("| d% | v |\n|---|:-:|\n| 01–99 | {f(\"|\")} \\| |\n| 00 | 1½ |")
	for text := range lists {
		f.Add(text)
	}
	for text := range pages {
		f.Add(text)
	}
	for _, c := range layouts {
		f.Add(c.text)
	}
	f.Add("|k|v\n|..0|a\n|5+|b\n|Q♥|c")
	base := mustRead(f, "|k|v\n|..3|a\n|4+|b\n|word|c")
	readers := []func(string) (*table.Table, error){fromCSV, markdown, fromPage, fromText}
	for _, target := range []string{"t.md#v", "t.md#2", "t.csv#v", "t.txt#lines 2-4"} {
		readers = append(readers, func(text string) (*table.Table, error) { return fromFile(target, text) })
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range readers {
			got, err := read(text)
			if err != nil {
				wantFault(t, text, err, "error[table]")
				continue
			}
			checkRowsAreFound(t, got)
			rollOf(got)
			patched, err := base.Patched(got)
			if err != nil {
				t.Fatal(err)
			}
			checkRowsAreFound(t, patched)
		}
	})
}

func longCSV(rows int) string {
	var text strings.Builder
	text.WriteString("roll,find,worth\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d-%d,\"Gem %d, cut\",%d.5\n", 2*i+1, 2*i+2, i, i)
	}
	return text.String()
}

func BenchmarkFromCSV(b *testing.B) {
	for _, rows := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			text := longCSV(rows)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := fromCSV(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkFind(b *testing.B) {
	for _, rows := range []int{8, 10_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			long, err := fromCSV(longCSV(rows))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				long.Find(value.Int(int64(i % (2 * rows))))
			}
		})
	}
}
