package prompt

import (
	"regexp"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

var sides = regexp.MustCompile(`(?i)\s(vs\.?|versus)\s`)

// isFight tells a scene, or sides, from code.
func isFight(rules *runtime.Ruleset, subject string) bool {
	scene := session.Unquoted(subject)
	isCodeWithVersus := sides.MatchString(scene) && scene == subject && isCode(subject)
	return rules.IsScene(scene) && !isCodeWithVersus
}

// isCode reports whether a phrase reads as code, with any "vs" inside a text or a comment.
func isCode(phrase string) bool {
	items, faults := lang.Parse(&diag.Source{Text: phrase}, limit.Limits{}.OrDefaults())
	if faults.Failed() || len(items) == 0 {
		return false
	}
	for _, item := range items {
		// Sides such as "A vs B, C" read as a declaration with nothing in it.
		if decl, isDecl := item.(*lang.Decl); isDecl && sides.MatchString(" "+decl.Noun.Text+" "+decl.Name.Text+" ") {
			return false
		}
	}
	return true
}
