package lang_test

import (
	"testing"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

func TestParseListNeedsNoBrackets(t *testing.T) {
	parse := func(text string) (lang.Expr, *diag.Diagnostic) {
		return lang.ParseList(&diag.Source{Text: text}, limit.Limits{})
	}
	for text, want := range map[string]int{"": 0, "1": 1, "1..3, f(a, b),\n 4, # last": 3, "[1, 2]": 1} {
		expr, fault := parse(text)
		if list, ok := expr.(*lang.List); !ok || len(list.Items) != want {
			t.Errorf("%q: got %v and %v, want %d items", text, expr, fault, want)
		}
	}
	expr, _ := parse("n for n in 1..3 if n > 1")
	if comprehension, ok := expr.(*lang.Comprehension); !ok || len(comprehension.Clauses) != 2 {
		t.Errorf("got %v, want a comprehension", expr)
	}
	for text, offset := range map[string]int{"1] + [2": 1, "1 2": 2, "1 +": 3, "1; 2": 1, "n for n in m, 2": 14} {
		if _, fault := parse(text); fault == nil || fault.Pos.Offset != offset {
			t.Errorf("%q: got %v, want an error at %d", text, fault, offset)
		}
	}
}

func TestWithoutSpacingKeepsTheSpacesInTexts(t *testing.T) {
	for code, want := range map[string]string{
		"a +\n b":                  "a+b",
		`say( "a b" )`:             `say("a b")`,
		"say( “a b” )":             "say(“a b”)",
		`"{f("a b")}" + c`:         `"{f("a b")}"+c`,
		"lua {\n  return 'a b'\n}": "lua{return 'a b'}",
		"| 1 - 2 | x |":            "|1-2|x|",
		`6" tall`:                  `6"tall`,
		"# 1":                      "#1",
	} {
		if got := lang.WithoutSpacing(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}
