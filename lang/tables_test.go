package lang

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

func allKeywords() (all []keyword) {
	for k := noKeyword + 1; k < keywordCount; k++ {
		all = append(all, k)
	}
	return all
}

func allOperators() (all []operator) {
	for o := noOperator + 1; o < operatorCount; o++ {
		all = append(all, o)
	}
	return all
}

// onlyItem returns the one item of a text that must be sound, and already in the formatter's layout.
func onlyItem(t *testing.T, text string) Item {
	t.Helper()
	items, faults := Parse(&diag.Source{Text: text}, limit.Limits{})
	if len(faults) > 0 || len(items) != 1 {
		t.Fatalf("%q gives %d items and the faults %v", text, len(items), faults)
	}
	if formatted := formatFaithfully(t, text); formatted != text+"\n" {
		t.Errorf("%q is formatted as %q", text, formatted)
	}
	return items[0]
}

// keywordUses shows each keyword at work, in an item of the given node type.
var keywordUses = [keywordCount]struct{ text, node string }{
	ifKeyword:       {"if a { b }", "If"},
	thenKeyword:     {"if a then b else c", "Eval"},
	elseKeyword:     {"if a { b } else { c }", "If"},
	forKeyword:      {"for a in b { c }", "For"},
	whenKeyword:     {"modify a += 1 when b", "Modify"},
	trueKeyword:     {"a = true", "Value"},
	falseKeyword:    {"a = false", "Value"},
	noneKeyword:     {"a = none", "Value"},
	useKeyword:      {"use a", "Use"},
	patchKeyword:    {"patch power A { b }", "Patch"},
	dropKeyword:     {"drop power A", "Drop"},
	grantKeyword:    {"grant power A 2", "Grant"},
	requireKeyword:  {"require (a)", "Check"},
	expectKeyword:   {"expect -a < 0", "Check"},
	modifyKeyword:   {"modify a *= 2", "Modify"},
	beforeKeyword:   {"before a { b }", "Hook"},
	afterKeyword:    {"after a.b { c }", "Hook"},
	onKeyword:       {"on a { b }", "Hook"},
	settingKeyword:  {"setting a = 1", "Value"},
	statKeyword:     {"stat a", "Value"},
	trackKeyword:    {"track a { b }", "Value"},
	stateKeyword:    {"state a = 1", "Value"},
	optionKeyword:   {"option a = 1", "Value"},
	sideKeyword:     {"side a = [B]", "Value"},
	rulesetKeyword:  {"ruleset a", "Decl"},
	defineKeyword:   {"define a(b, c = 1) = b", "Decl"},
	unitKeyword:     {"unit a { b }", "Decl"},
	traitKeyword:    {"trait a { b }", "Decl"},
	facetKeyword:    {"facet ×2 { b }", "Decl"},
	actionKeyword:   {"action a(b) { c }", "Decl"},
	tableKeyword:    {"table a { b }", "Decl"},
	deckKeyword:     {"deck a", "Decl"},
	sceneKeyword:    {"scene A { b }", "Decl"},
	testKeyword:     {`test "a" { b }`, "Decl"},
	extendsKeyword:  {"action a(b) extends c { e }", "Decl"},
	fromKeyword:     {`table a from "b.csv"`, "Decl"},
	atKeyword:       {"modify a at least 1", "Modify"},
	leastKeyword:    {"modify a at least -1", "Modify"},
	mostKeyword:     {"modify a at most -1", "Modify"},
	incomingKeyword: {"modify incoming a.b += 1", "Modify"},
	anyKeyword:      {"after any a { b }", "Hook"},
	luaKeyword:      {"lua { return 1 }", "Eval"},
}

func TestEveryKeywordIsRead(t *testing.T) {
	for _, k := range allKeywords() {
		use := keywordUses[k]
		if !slices.Contains(strings.Fields(use.text), k.String()) {
			t.Fatalf("keywordUses has no use of %q", k)
		}
		if got := fmt.Sprintf("%T", onlyItem(t, use.text)); got != "*lang."+use.node {
			t.Errorf("%q is read as a %s, want a %s", use.text, got, use.node)
		}
		_, faults := Parse(&diag.Source{Text: "stat " + k.String()}, limit.Limits{})
		if refused := len(faults) > 0; refused != k.info().reserved {
			t.Errorf("as a name, %q gives the faults %v", k, faults)
		}
	}
}

func TestItemKeywordsIgnoreCase(t *testing.T) {
	for _, k := range allKeywords() {
		rest, isFirst := strings.CutPrefix(keywordUses[k].text, k.String())
		if !isFirst || k == luaKeyword {
			continue
		}
		upper := strings.ToUpper(k.String()) + rest
		if got, want := treeOf(upper), treeOf(keywordUses[k].text); got != want {
			t.Errorf("%q is read as %s, want %s", upper, got, want)
		}
	}
}

func TestEveryOperatorIsRead(t *testing.T) {
	for _, o := range allOperators() {
		info := o.info()
		tokens := allTokens(&diag.Source{Text: "a " + info.text})
		if len(tokens) != 2 || tokens[1].operator != o {
			t.Errorf("%q is not lexed as one operator", o)
		}
		if info.prefix != loosest {
			text := info.text + " a"
			if info.prefix == signPrecedence {
				text = info.text + "a"
			}
			if unary, ok := onlyItem(t, text).(*Eval).Expr.(*Unary); !ok || unary.Op != info.text {
				t.Errorf("%q is not read as a Unary", text)
			}
		}
		if info.assigns && onlyItem(t, "a.b "+info.text+"\n  c").(*Assign).Op != info.text {
			t.Errorf("%q is not read as an Assign", o)
		}
		if info.infix == loosest {
			continue
		}
		op := info.text
		if o == notOperator {
			op = "not in"
		}
		text := "a " + op + "\n  b"
		if info.unspaced {
			text = "a" + op + "\n  b"
		}
		if binary, ok := onlyItem(t, text).(*Eval).Expr.(*Binary); !ok || binary.Op != op {
			t.Errorf("%q is not read as a Binary", text)
		}
	}
}

func TestTheGrammarUsesOnlyKnownWords(t *testing.T) {
	literals := regexp.MustCompile(`"([a-z]+|[^\s"a-z(),.]+)"`).FindAllStringSubmatch(grammar().String(), -1)
	if len(literals) == 0 {
		t.Fatalf("no literals found in\n%s", grammar())
	}
	for _, literal := range literals {
		if text := literal[1]; findKeyword(text) == noKeyword && findOperator(text, "") == noOperator {
			t.Errorf("the grammar has %q, which is neither a keyword nor an operator", text)
		}
	}
}

type editorRule struct {
	Name, Match, Begin string
	Patterns           []editorRule
}

// editorRules returns a part of the editors' grammar, and the rules inside it.
func editorRules(t *testing.T, parts ...string) (rules []editorRule) {
	data, err := os.ReadFile("../docs/editors/vscode/cowl.tmLanguage.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Repository map[string]editorRule }
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		rules = append(rules, file.Repository[part])
		rules = append(rules, file.Repository[part].Patterns...)
	}
	return rules
}

// wordsIn returns the words that some rules' patterns spell out, sorted.
func wordsIn(rules []editorRule) []string {
	escapes, word := regexp.MustCompile(`\\p\{\w+\}|\\.`), regexp.MustCompile(`[a-z]{2,}`)
	var words []string
	for _, rule := range rules {
		words = append(words, word.FindAllString(escapes.ReplaceAllString(rule.Match+" "+rule.Begin, " "), -1)...)
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func TestEditorsKnowTheSameWords(t *testing.T) {
	var reserved, others []string
	for _, k := range allKeywords() {
		if k.info().reserved {
			reserved = append(reserved, k.String())
		} else if !k.info().isNoun { // editors color every noun alike, a ruleset's own included
			others = append(others, k.String())
		}
	}
	for _, o := range allOperators() {
		if startsWord(rune(o.String()[0])) {
			reserved = append(reserved, o.String())
		}
	}
	colored := slices.DeleteFunc(editorRules(t, "expression"), func(rule editorRule) bool {
		return !strings.HasPrefix(rule.Name, "keyword.") && rule.Name != "constant.language.cowl"
	})
	slices.Sort(reserved)
	if got := wordsIn(colored); !slices.Equal(got, reserved) {
		t.Errorf("in expressions, editors color %v, want %v", got, reserved)
	}
	all := slices.Sorted(slices.Values(slices.Concat(reserved, others)))
	if got := wordsIn(editorRules(t, "items", "keyword", "declaration", "lua")); !slices.Equal(got, all) {
		t.Errorf("in items, editors know %v, want %v", got, all)
	}
}

func TestEditorsColorEveryOperator(t *testing.T) {
	var patterns []string
	for _, rule := range editorRules(t, "expression") {
		if strings.HasPrefix(rule.Name, "keyword.operator.") {
			patterns = append(patterns, strings.ReplaceAll(rule.Match, "(?=.)", "")) // Go has no look-ahead
		}
	}
	colored := regexp.MustCompile(strings.Join(patterns, "|"))
	for _, o := range allOperators() {
		if o != divideAssignOperator && colored.FindString(o.String()) != o.String() {
			t.Errorf("editors do not color %q as one operator", o)
		}
	}
}
