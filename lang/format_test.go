package lang

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// layouts returns pairs of files: one as written, and then as it should come out.
func layouts(t testing.TB) []txtar.File {
	archive, err := txtar.ParseFile("../testdata/format.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

// shipped returns the text of each .cowl file under some of the project's folders.
func shipped(t testing.TB, folders ...string) (sources []*diag.Source) {
	for _, folder := range folders {
		err := filepath.WalkDir(filepath.Join("..", folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".cowl" {
				return err
			}
			data, err := os.ReadFile(path)
			sources = append(sources, &diag.Source{Name: path, Text: string(data)})
			return err
		})
		if err != nil || len(sources) == 0 {
			t.Fatalf("no rules in %s: %v", folder, err)
		}
	}
	return sources
}

func TestFormatLayouts(t *testing.T) {
	for pair := range slices.Chunk(layouts(t), 2) {
		t.Run(pair[0].Name, func(t *testing.T) {
			if got := formatFaithfully(t, string(pair[0].Data)); got != string(pair[1].Data) {
				t.Errorf("got\n%s\nwant\n%s", got, pair[1].Data)
			}
		})
	}
}

func TestFormatEnds(t *testing.T) {
	for text, want := range map[string]string{
		"": "", " \n\n": "", "a=1": "a = 1\n", "\n\n# note \t": "# note\n", "a\u00a0=\u200b1 \n\n\n": "a = 1\n",
	} {
		if got := formatFaithfully(t, text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestFormatRefusesWhatDoesNotParse(t *testing.T) {
	text, err := Format(&diag.Source{Text: "a = (1\nb = = 2\n"})
	if faults := diag.All(err); text != "" || len(faults) != 2 || faults[0].Code != diag.Syntax {
		t.Errorf("got %q and %v, want two syntax errors", text, err)
	}
}

func TestShippedRulesAreFormatted(t *testing.T) {
	for _, source := range shipped(t, "examples", "rulesets") {
		if formatFaithfully(t, source.Text) != source.Text {
			t.Errorf("%s changes; run cowl fmt on it", source.Name)
		}
	}
}

func TestFormatUndoesScrambledSpace(t *testing.T) {
	for i, source := range shipped(t, "examples", "rulesets", "testdata/language") {
		t.Run(source.Name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, uint64(i)))
			want, err := Format(source)
			if err != nil {
				t.Fatal(err)
			}
			if got := formatFaithfully(t, scramble(source.Text, random)); got != want {
				t.Errorf("scrambled, it comes out as\n%s\nand otherwise as\n%s", got, want)
			}
		})
	}
}

// scramble changes the space between tokens, except where its presence is part of a name, a fraction or a dice term.
func scramble(text string, random *rand.Rand) string {
	spaces := []string{"", " ", "   ", "\t", "\u00a0 "}
	signs := []string{",", ";", "{", "}", "[", "]", "==", "+=", "*", ".."}
	isFree := func(t token) bool { return slices.ContainsFunc(signs, t.is) || t.kind == newlineToken }
	items, _ := Parse(&diag.Source{Text: text}, limit.Limits{})
	names := newSpacer(text, items).names
	var out strings.Builder
	last, nameEnd := token{kind: newlineToken}, 0
	for _, t := range allTokens(&diag.Source{Text: text}) {
		switch {
		case last.kind == commentToken || last.kind == rowToken:
			out.WriteString(spaces[random.IntN(3)])
		case t.start >= nameEnd && (isFree(last) || isFree(t)):
			out.WriteString(spaces[random.IntN(len(spaces))])
		case t.start > last.end:
			out.WriteString(spaces[1+random.IntN(len(spaces)-1)])
		}
		written := text[t.start:t.end]
		if t.kind == newlineToken && last.kind == newlineToken {
			written = strings.Repeat("\n", 1+random.IntN(3))
		}
		if t.kind == rowToken && !strings.Contains(written, "{") {
			written = padding.ReplaceAllStringFunc(written, func(string) string { return spaces[random.IntN(3)] + "|" })
		}
		out.WriteString(written)
		last, nameEnd = t, max(nameEnd, names[t.start])
	}
	return out.String()
}

var padding = regexp.MustCompile(` +\|`)

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := diag.Decode("fuzz.cowl", data)
		if err != nil {
			return
		}
		if _, faults := Parse(source, limit.Limits{}); len(faults) == 0 {
			formatFaithfully(t, source.Text)
		}
	})
}

// addSeeds gives a fuzzer paragraphs rather than files, since it gets much further with short inputs.
func addSeeds(f *testing.F) {
	for _, file := range layouts(f) {
		f.Add(file.Data)
	}
	for _, source := range shipped(f, "examples", "testdata/errors") {
		for paragraph := range strings.SplitSeq(source.Text, "\n\n") {
			f.Add([]byte(paragraph))
		}
	}
}

// formatFaithfully formats text, and checks that the result says the same and is not changed by formatting it again.
func formatFaithfully(t *testing.T, text string) string {
	t.Helper()
	formatted, err := Format(&diag.Source{Text: text})
	if err != nil {
		t.Fatalf("%v, in\n%s", err, text)
	}
	if again, err := Format(&diag.Source{Text: formatted}); again != formatted {
		t.Fatalf("formatted once:\n%s\ntwice (%v):\n%s", formatted, err, again)
	}
	if before, after := wording(text), wording(formatted); !slices.Equal(before, after) {
		t.Fatalf("the tokens\n%q\nbecame\n%q", before, after)
	}
	if before, after := treeOf(text), treeOf(formatted); before != after {
		t.Fatalf("the tree\n%s\nbecame\n%s", before, after)
	}
	return formatted
}

var (
	aroundBars = regexp.MustCompile(`[ \t]*\|[ \t]*`)
	ruleDashes = regexp.MustCompile(`([-–—])-+(:?(\||$))`)
)

// wording returns each token and comment of text, and where its lines break.
func wording(text string) (words []string) {
	for _, t := range allTokens(&diag.Source{Text: text + "\n"}) {
		word := strings.TrimRight(t.text, " \t")
		if t.kind == rowToken {
			word = ruleDashes.ReplaceAllString(aroundBars.ReplaceAllString(word, "|"), "$1$2")
		}
		if t.kind != newlineToken || len(words) > 0 && words[len(words)-1] != "\n" {
			words = append(words, word)
		}
	}
	return words
}

// treeOf prints the syntax tree of text, without its positions.
func treeOf(text string) string {
	items, _ := Parse(&diag.Source{Text: text}, limit.Limits{})
	var out strings.Builder
	printTree(&out, reflect.ValueOf(items))
	return out.String()
}

func printTree(out *strings.Builder, v reflect.Value) {
	switch node := v.Interface().(type) {
	case diag.Pos:
		return
	case value.Value:
		out.WriteString(node.Quoted())
		return
	case Drop: // its words are matched with no regard to space, and may hold a whole block
		out.WriteString("drop " + strings.Join(strings.Fields(ruleDashes.ReplaceAllString(node.Words.Text, "$1$2")), ""))
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			printTree(out, v.Elem())
		}
	case reflect.Slice:
		for _, item := range v.Seq2() {
			printTree(out, item)
			out.WriteString(",")
		}
	case reflect.Struct:
		out.WriteString(v.Type().Name() + "(")
		for field, part := range v.Fields() {
			if field.IsExported() {
				printTree(out, part)
				out.WriteString(";")
			}
		}
		out.WriteString(")")
	default:
		fmt.Fprintf(out, "%#v", v)
	}
}
