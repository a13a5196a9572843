package main

import (
	"io"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

func TestAnswersSteerTheVoyage(t *testing.T) {
	for typed, want := range map[string]string{
		"\n\n\n":                         "48 miles in all",
		"full\nFULL\nfull\n":             "64 miles in all",
		"oars\nreefed\nreefed\nreefed\n": "32 miles in all, with 6 Hull left.",
	} {
		var out strings.Builder
		if err := play(t.Context(), 1, strings.NewReader(typed), &out); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%q: got %v and\n%s\nwant %q", typed, err, &out, want)
		}
	}
}

func TestAnUnansweredQuestionEndsIt(t *testing.T) {
	if err := play(t.Context(), 1, strings.NewReader("full\n"), io.Discard); err == nil || diag.All(err)[0].Code != diag.Canceled {
		t.Errorf("got %v", err)
	}
}

func TestTheFunctionsErrorHasAPlace(t *testing.T) {
	rules, err := load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	_, err = rules.NewGame(runtime.Options{}).Eval(t.Context(), "sail(Petrel, 9)")
	if err == nil || !strings.HasPrefix(err.Error(), "voyage.cowl:") || !strings.Contains(err.Error(), "no forecast for day 9") {
		t.Errorf("got %v", err)
	}
}
