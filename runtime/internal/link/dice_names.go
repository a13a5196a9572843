package link

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// warnOfDie warns of a name that is a die when it stands in code, such as D2.
func (l *linker) warnOfDie(decl *Decl) {
	if !strings.HasPrefix(strings.ToLower(decl.Name), "d") || !isDie(decl.Name) {
		return
	}
	// An underscore makes it a word, and makes no difference to what it names.
	word := decl.Name[:1] + "_" + decl.Name[1:]
	warning := diag.New(decl.Pos, diag.Suspect, "in code, %s means a die, and not this %s", decl.Name, decl.Noun).
		WithFix("choose another name, or write %s wherever code means this %s", word, decl.Noun)
	warning.Warning = true
	l.report(warning)
}

func isDie(name string) bool {
	parsed, _ := lang.ParseList(&diag.Source{Text: name}, limit.Limits{})
	list, isList := parsed.(*lang.List)
	if !isList || len(list.Items) != 1 {
		return false
	}
	_, isDice := list.Items[0].(*lang.Dice)
	return isDice
}
