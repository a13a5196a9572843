package link

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

func (l *linker) drop(drop *lang.Drop) {
	first, rest, _ := strings.Cut(drop.Words.Text, " ")
	if strings.EqualFold(first, "on") {
		l.dropOn(drop)
		return
	}
	word, name := *drop.Words, *drop.Words
	word.Text = first
	name.Text = strings.Trim(rest, `"“”`)
	noun := l.noun(&word)
	if noun == "" {
		return
	}
	owner := l.ownerOf(noun, &name)
	if owner != nil {
		l.patchBody(owner, nil, []lang.Item{drop})
		return
	}
	// Two house rules may well drop the same thing.
	if earlier, _ := l.Dropped.Find(name.Text, func(r Removal) bool { return r.Noun == noun }); len(earlier) > 0 {
		if left, _ := l.decls.Find(name.Text, ofNoun(noun)); len(left) == 0 {
			return
		}
	}
	decl := l.find(&name, noun, ofNoun(noun))
	if decl != nil {
		l.recordEdit(decl, wholeDecl, drop.Pos())
		decl.dropped = true
		l.noteGone(decl, drop.Pos())
	}
}

// noteGone records a dropped declaration, and the facets and actions that go with it.
func (l *linker) noteGone(decl *Decl, at diag.Pos) {
	l.Gone = append(l.Gone, decl)
	l.Dropped.Add(decl.Name, Removal{decl.Noun, at})
	for _, item := range decl.Body {
		if inner, ok := item.(*lang.Decl); ok && isInner(inner) && !decl.isUnitSheet(l) {
			gone := &Decl{
				Noun: inner.Noun.Text, Name: inner.Name.Text, Pos: inner.Name.Pos(),
				Claim: decl.Claim, Owner: decl, Body: inner.Body,
			}
			l.noteGone(gone, at)
		}
	}
}

func (l *linker) dropOn(drop *lang.Drop) {
	before := len(l.Ons)
	l.Ons = slices.DeleteFunc(l.Ons, func(on On) bool { return matchesWords(on.Hook, drop.Words.Text) })
	if len(l.Ons) == before {
		fault := diag.New(drop.Words.Pos(), diag.Unknown, "no lower layer has %s", drop.Words.Text)
		l.reportMissing(fault, drop, slices.ContainsFunc(l.Ons, func(on On) bool { return l.IsBuiltInText(on.Pos()) }))
	}
}

// reportMissing reports a drop that found nothing. A built-in ruleset keeps its names, but may reword or move a rule,
// and a file that dropped that rule by its words must still load.
func (l *linker) reportMissing(fault *diag.Diagnostic, drop *lang.Drop, isAmongBuiltIns bool) {
	first, _, _ := strings.Cut(drop.Words.Text, " ")
	isByWords := slices.Contains([]string{"before", "after", "on", "modify", "require", "if", "for"}, first) || strings.ContainsAny(drop.Words.Text, "(=")
	if isAmongBuiltIns && isByWords && !l.IsBuiltInText(drop.Pos()) {
		fault.Warning = true
		fault.WithFix("nothing was dropped; cowl help NAME --source shows the built-in rules as they are now")
	}
	l.report(fault)
}
